#include "backends/openmp/vector.hpp"

#include "backends/openmp/host.hpp"

namespace bench4xpu::openmp {

InstructionSet instruction_set() {
    return {kVectorBytes == 64   ? "avx512"
            : kVectorBytes == 32 ? "avx2"
                                 : "baseline",
            kLanes<float>};
}

}  // namespace bench4xpu::openmp
