// The tiles that Hopper's GEMM comes in, and the tensor maps that each needs.
#include <array>
#include <utility>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/kernels/gemm/tuned.hpp"
#include "backends/cuda/kernels/gemm/wgmma_kernel.cuh"

namespace bench4xpu::cuda::gemm {
namespace {

/// A batch of matrices, moved in swizzled boxes of `box_rows` x 128 bytes.
CUtensorMap tensor_map(const void* address, Type type, std::array<cuuint64_t, 3> extents,
                       std::uint32_t box_rows) {
    static const auto encode = B4X_DRIVER_FUNCTION(cuTensorMapEncodeTiled);
    const std::uint64_t bytes = size_of(type);
    // Loading as tf32 rounds each operand, where the tensor cores would cut it short.
    const CUtensorMapDataType format = type == Type::Tf32 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                                       : bytes == 4       ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                                       : bytes == 2       ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                          : CU_TENSOR_MAP_DATA_TYPE_UINT8;
    const cuuint64_t strides[]{extents[0] * bytes, extents[0] * extents[1] * bytes};
    const cuuint32_t box[]{static_cast<cuuint32_t>(kRowBytes / bytes), box_rows, 1};
    const cuuint32_t steps[]{1, 1, 1};
    CUtensorMap map;
    check(encode(&map, format, 3, const_cast<void*>(address), extents.data(), strides, box, steps,
                 CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                 CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
          "cuTensorMapEncodeTiled");
    return map;
}

Output output_of(const Product& product, bool transposed) {
    const Type type = size_of(product.type) == 2 ? product.type : Type::Uint32;
    Output output{{},        product.c, product.m, product.n, product.n * size_of(type) % 16 == 0,
                  transposed};
    if (output.mapped) {
        output.map =
            tensor_map(product.c, type, {product.n, product.m, product.batch}, kWarpgroupRows);
    }
    return output;
}

struct TileKernel {
    const void* function;
    std::uint32_t rows;
    std::uint32_t columns;
    std::uint32_t threads;
    std::uint32_t shared_bytes;
};

template <Type kType, int kConsumers, int kColumns, int kStages>
TileKernel tile_kernel() {
    using Tile = WgmmaTile<kType, kConsumers, kColumns, kStages>;
    return {reinterpret_cast<const void*>(wgmma_gemm<Tile>), Tile::kRows, kColumns, Tile::kThreads,
            Tile::kSharedBytes};
}

/// Wide tiles run fastest; the others let small products, and awkward counts of tiles, fill the
/// card. Transposing gives each its mirror image.
template <Type kType>
std::vector<TileKernel> tile_kernels() {
    return {tile_kernel<kType, 2, 256, 4>(), tile_kernel<kType, 2, 192, 5>(),
            tile_kernel<kType, 2, 128, 6>(), tile_kernel<kType, 2, 64, 8>(),
            tile_kernel<kType, 1, 192, 6>(), tile_kernel<kType, 1, 64, 8>()};
}

std::vector<TileKernel> tile_kernels(Type type) {
    switch (type) {
        case Type::Fp16:
            return tile_kernels<Type::Fp16>();
        case Type::Bf16:
            return tile_kernels<Type::Bf16>();
        case Type::Tf32:
            return tile_kernels<Type::Tf32>();
        case Type::Int8:
            return tile_kernels<Type::Int8>();
        default:
            return {};
    }
}

Candidate wgmma_candidate(const TileKernel& kernel, Product product, const Team& team, bool paired,
                          bool transposed) {
    const Output output = output_of(product, transposed);
    if (transposed) {
        std::swap(product.a, product.b);
        std::swap(product.m, product.n);
    }
    const std::uint32_t together = paired ? 2 : 1;
    const std::uint64_t bytes = size_of(product.type);
    WgmmaArguments arguments{
        tensor_map(product.a, product.type, {product.k, product.m, product.batch}, kernel.rows),
        tensor_map(product.b, product.type, {product.k, product.n, product.batch},
                   kernel.columns / together),
        output,
        Tiling(product, kernel.rows * together, kernel.columns),
        static_cast<std::uint32_t>(ceil_div(product.k * bytes, kRowBytes)),
        together - 1};
    const std::uint32_t teams = arguments.tiling.teams_needed(team.groups / together);
    check(cudaFuncSetAttribute(kernel.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               kernel.shared_bytes),
          "cudaFuncSetAttribute");

    const auto enqueue = [=]() mutable {
        cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
        cluster.val.clusterDim = {together, 1, 1};
        const cudaLaunchConfig_t launch{teams * together,    kernel.threads, kernel.shared_bytes,
                                        team.device->stream, &cluster,       together - 1};
        void* pointer = &arguments;
        check(cudaLaunchKernelExC(&launch, kernel.function, &pointer), "kernel launch");
    };
    return {
        tile_name("wgmma", kernel.rows, kernel.columns) + (paired ? " paired" : "") +
            (transposed ? " transposed" : ""),
        enqueue,
        arguments.tiling.rough_cycles(product, teams, 4096.0 / bytes * together, 256.0 * together)};
}

/// Read back to learn which of the module's builds the driver chose for this card.
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
__device__ Instructions compiled_for{90, true};
#elif defined(__CUDA_ARCH__)
__device__ Instructions compiled_for{__CUDA_ARCH__ / 10, false};
#else
__device__ Instructions compiled_for;
#endif

}  // namespace

Instructions loaded_instructions() {
    Instructions instructions;
    check(cudaMemcpyFromSymbol(&instructions, compiled_for, sizeof instructions),
          "cudaMemcpyFromSymbol");
    return instructions;
}

void add_wgmma_kernels(Candidates& into, const Product& product, const Team& team) {
    if (!team.instructions.wgmma || product.k * size_of(product.type) % 16 != 0) {
        return;
    }
    for (const TileKernel& kernel : tile_kernels(product.type)) {
        for (const bool paired : {true, false}) {
            if (paired && team.groups % 2 != 0) {
                continue;
            }
            into.push_back(wgmma_candidate(kernel, product, team, paired, false));
            if (size_of(product.type) == 2 && kernel.rows != kernel.columns) {
                into.push_back(wgmma_candidate(kernel, product, team, paired, true));
            }
        }
    }
}

}  // namespace bench4xpu::cuda::gemm
