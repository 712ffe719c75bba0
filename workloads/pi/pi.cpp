#include "core/workload.hpp"
namespace bench4xpu {
Workload pi_workload() {
    return {.name = "pi"};
}
}  // namespace bench4xpu
