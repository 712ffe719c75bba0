// For tuned kernels written as templates: picks the instance that a kernel name's tags ask for.
#pragma once

#include <type_traits>

#include "core/backend.hpp"
#include "workloads/pi/paired.h"

namespace bench4xpu {

/// Returns `make(generator, type)`, whose arguments are `std::integral_constant`s.
template <class Make>
Kernel specialise_pi(const KernelName& name, const Make& make) {
    const auto by_type = [&](auto generator) {
        return name.has("int32")   ? make(generator, std::integral_constant<int, kPiInt32>{})
               : name.has("int64") ? make(generator, std::integral_constant<int, kPiInt64>{})
               : name.has("fp32")  ? make(generator, std::integral_constant<int, kPiFp32>{})
                                   : make(generator, std::integral_constant<int, kPiFp64>{});
    };
    return name.has("cong")   ? by_type(std::integral_constant<int, kPiCong>{})
           : name.has("shr3") ? by_type(std::integral_constant<int, kPiShr3>{})
           : name.has("mwc")  ? by_type(std::integral_constant<int, kPiMwc>{})
                              : by_type(std::integral_constant<int, kPiKiss>{});
}

}  // namespace bench4xpu
