#include "backends/cuda/kernels/gemm/cublas_lt.hpp"

#if __has_include(<cublasLt.h>) && !defined(B4X_WITHOUT_CUBLAS)
#include <cublasLt.h>
#endif

#include <array>
#include <vector>

#include "core/shared_library.hpp"

namespace bench4xpu::cuda::gemm {

#if __has_include(<cublasLt.h>) && !defined(B4X_WITHOUT_CUBLAS)

namespace {

constexpr std::uint64_t kWorkspaceBytes = std::uint64_t{64} << 20U;
constexpr int kMaxAlgorithms = 16;

/// What is used here has the same binary interface in versions 12 and 13, so either serves.
const SharedLibrary& cublas_lt_library() {
    static const std::string folder = "/usr/local/cuda/lib64/";
    static const std::string file = "libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR);
    static const std::string other =
        CUBLAS_VER_MAJOR == 12 ? "libcublasLt.so.13" : "libcublasLt.so.12";
    static const SharedLibrary library({file, folder + file, other, folder + other});
    return library;
}

#define B4X_LT(name) cublas_lt_library().function<decltype(cublasLt##name)>("cublasLt" #name)
#define B4X_LT_CALL(name, ...) check_lt(B4X_LT(name)(__VA_ARGS__), "cublasLt" #name)

void check_lt(cublasStatus_t status, const char* call) {
    if (status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH) {
        throw Unsupported("cuBLASLt does not take this type and shape on this card");
    }
    if (status != CUBLAS_STATUS_SUCCESS) {
        cudaGetLastError();  // or the next launch would be blamed for this error
        throw DeviceError(std::string(call) + ": " + B4X_LT(GetStatusString)(status));
    }
}

template <class Value>
constexpr std::array<Value, 2> kOneAndZero{1, 0};

struct Arithmetic {
    cudaDataType operand;
    cudaDataType result;
    cublasComputeType_t sums;
    cudaDataType scale = CUDA_R_32F;
    const void* alpha = &kOneAndZero<float>[0];
    const void* beta = &kOneAndZero<float>[1];
};

Arithmetic arithmetic_of(Type type) {
    switch (type) {
        case Type::Fp64:
            return {CUDA_R_64F,
                    CUDA_R_64F,
                    CUBLAS_COMPUTE_64F,
                    CUDA_R_64F,
                    &kOneAndZero<double>[0],
                    &kOneAndZero<double>[1]};
        case Type::Int8:
            return {CUDA_R_8I,  CUDA_R_32I,           CUBLAS_COMPUTE_32I,
                    CUDA_R_32I, &kOneAndZero<int>[0], &kOneAndZero<int>[1]};
        case Type::Tf32:
            return {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32};
        case Type::Fp16:
            return {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F};
        case Type::Bf16:
            return {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F};
        case Type::Fp8:  // fast accumulation stays off, so partial sums move on to fp32
            return {CUDA_R_8F_E4M3, CUDA_R_16BF, CUBLAS_COMPUTE_32F};
        default:
            return {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
    }
}

/// The library counts in columns, so our row-major matrix is its transpose.
auto make_layout(cudaDataType type, std::uint64_t rows, std::uint64_t columns, std::int32_t batch) {
    cublasLtMatrixLayout_t layout = nullptr;
    B4X_LT_CALL(MatrixLayoutCreate, &layout, type, columns, rows, columns);
    std::shared_ptr<cublasLtMatrixLayoutOpaque_t> owner(layout, B4X_LT(MatrixLayoutDestroy));
    const auto set = [&](cublasLtMatrixLayoutAttribute_t name, auto value) {
        B4X_LT_CALL(MatrixLayoutSetAttribute, layout, name, &value, sizeof value);
    };
    set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, batch);
    set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, rows * columns);
    return owner;
}

/// In the library's terms, C^T = (B^T)^T A^T.
auto make_operation(const Arithmetic& arithmetic, std::int32_t sms) {
    cublasLtMatmulDesc_t operation = nullptr;
    B4X_LT_CALL(MatmulDescCreate, &operation, arithmetic.sums, arithmetic.scale);
    std::shared_ptr<cublasLtMatmulDescOpaque_t> owner(operation, B4X_LT(MatmulDescDestroy));
    const auto set = [&](cublasLtMatmulDescAttributes_t name, std::int32_t value) {
        B4X_LT_CALL(MatmulDescSetAttribute, operation, name, &value, sizeof value);
    };
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    set(CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, sms);
    return owner;
}

auto make_preference(const Arithmetic& arithmetic) {
    cublasLtMatmulPreference_t preference = nullptr;
    B4X_LT_CALL(MatmulPreferenceCreate, &preference);
    std::shared_ptr<cublasLtMatmulPreferenceOpaque_t> owner(preference,
                                                            B4X_LT(MatmulPreferenceDestroy));
    const auto set = [&](cublasLtMatmulPreferenceAttributes_t name, auto value) {
        B4X_LT_CALL(MatmulPreferenceSetAttribute, preference, name, &value, sizeof value);
    };
    set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, kWorkspaceBytes);
    // The other ways to split k round their partial sums to the result's type.
    if (arithmetic.result != arithmetic.scale) {
        set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK,
            std::uint32_t{CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE});
    }
    return owner;
}

std::string algorithm_name(const cublasLtMatmulAlgo_t& algorithm) {
    const auto get = [&](cublasLtMatmulAlgoConfigAttributes_t name) {
        std::int32_t value = 0;
        std::size_t written = 0;
        B4X_LT_CALL(MatmulAlgoConfigGetAttribute, &algorithm, name, &value, sizeof value, &written);
        return std::to_string(value);
    };
    return "algorithm " + get(CUBLASLT_ALGO_CONFIG_ID) + " tile " +
           get(CUBLASLT_ALGO_CONFIG_TILE_ID);
}

std::shared_ptr<cublasLtContext> make_handle() {
    cublasLtHandle_t handle = nullptr;
    B4X_LT_CALL(Create, &handle);
    return {handle, B4X_LT(Destroy)};
}

}  // namespace

CublasLt::CublasLt(Device& device)
    : m_device(device), m_handle(make_handle()), m_workspace(device, kWorkspaceBytes) {}

std::string CublasLt::version() {
    const std::size_t number = B4X_LT(GetVersion)();
    return "cuBLASLt " + std::to_string(number / 10000) + '.' + std::to_string(number / 100 % 100) +
           '.' + std::to_string(number % 100);
}

Candidates CublasLt::algorithms(const Product& product, std::uint64_t sms) const {
    const Arithmetic arithmetic = arithmetic_of(product.type);
    const auto operation = make_operation(arithmetic, sms);
    const auto a = make_layout(arithmetic.operand, product.m, product.k, product.batch);
    const auto b = make_layout(arithmetic.operand, product.n, product.k, product.batch);
    const auto c = make_layout(arithmetic.result, product.m, product.n, product.batch);

    std::vector<cublasLtMatmulHeuristicResult_t> proposed;
    const auto ask = [&](std::int32_t for_sms) {
        std::array<cublasLtMatmulHeuristicResult_t, kMaxAlgorithms> found{};
        int count = 0;
        B4X_LT_CALL(MatmulAlgoGetHeuristic, m_handle.get(),
                    make_operation(arithmetic, for_sms).get(), b.get(), a.get(), c.get(), c.get(),
                    make_preference(arithmetic).get(), kMaxAlgorithms, found.data(), &count);
        proposed.insert(proposed.end(), found.begin(), found.begin() + count);
    };
    ask(sms);
    // The library cannot see how a partition's SMs lie, and may propose only clusters that do not
    // fit there. Those for two SMs fit anywhere. (For one, cuBLASLt 13 divides by zero on tf32.)
    if (sms < static_cast<std::uint64_t>(m_device.properties.multiProcessorCount)) {
        ask(2);
    }

    Candidates candidates;
    for (const auto& proposal : proposed) {
        const auto enqueue = [=, this, matmul = B4X_LT(Matmul)] {
            check_lt(
                matmul(m_handle.get(), operation.get(), arithmetic.alpha, product.b, b.get(),
                       product.a, a.get(), arithmetic.beta, product.c, c.get(), product.c, c.get(),
                       &proposal.algo, m_workspace.data(), m_workspace.bytes(), m_device.stream),
                "cublasLtMatmul");
        };
        candidates.push_back({algorithm_name(proposal.algo), enqueue});
    }
    return candidates;
}

#undef B4X_LT_CALL
#undef B4X_LT

#else

CublasLt::CublasLt(Device& device) : m_device(device), m_workspace(device, 0) {
    throw Unsupported("not built: cublasLt.h was not found; install cuBLAS and rebuild");
}

std::string CublasLt::version() {
    return {};
}

Candidates CublasLt::algorithms(const Product& /*product*/, std::uint64_t /*sms*/) const {
    return {};
}

#endif

}  // namespace bench4xpu::cuda::gemm
