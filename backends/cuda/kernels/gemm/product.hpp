// One matrix product on the device.
#pragma once

#include <cstdint>

#include "backends/cuda/runtime.hpp"
#include "core/types.hpp"

namespace bench4xpu::cuda::gemm {

/// C = A B^T for each of the batch, laid out as workloads/gemm/params.h says.
struct Product {
    Type type = Type::Fp32;
    std::uint32_t m = 1;
    std::uint32_t k = 1;
    std::uint32_t n = 1;
    std::uint32_t batch = 1;
    const void* a = nullptr;
    const void* b = nullptr;
    void* c = nullptr;
};

Product product_of(const Launch& launch, Buffers buffers);

}  // namespace bench4xpu::cuda::gemm
