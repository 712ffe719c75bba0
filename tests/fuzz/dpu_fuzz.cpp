// The output of the DPU tools, and what is worked out from it.
#include "plan/dpu/output.hpp"
#include "plan/dpu/reader.hpp"
#include "tests/fuzz/driver.hpp"

namespace bench4xpu {

void fuzz(std::string_view bytes) {
    dpu::Description description;
    dpu::read_path(as_file(bytes), description);
    const dpu::Analysis analysis = dpu::analyse(description, std::vector{1e-3, 2e-3});
    dpu::description_text(description, analysis);
    dpu::description_json(description, analysis);
}

}  // namespace bench4xpu
