// cuBLASLt, opened at run time: a missing library costs only the vendor variant.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "backends/cuda/kernels/gemm/product.hpp"
#include "backends/cuda/kernels/gemm/search.hpp"

struct cublasLtContext;

namespace bench4xpu::cuda::gemm {

/// A handle and a workspace, for one stream at a time.
class CublasLt {
public:
    /// Throws Unsupported where the library, or at build time its header, is absent.
    explicit CublasLt(Device& device);

    [[nodiscard]] static std::string version();

    /// The algorithms that the library proposes for this many SMs, its favourite first.
    [[nodiscard]] Candidates algorithms(const Product& product, std::uint64_t sms) const;

private:
    Device& m_device;
    std::shared_ptr<cublasLtContext> m_handle;
    Memory m_workspace;
};

}  // namespace bench4xpu::cuda::gemm
