// The tiles that Hopper's GEMM comes in, and the tensor maps that each needs.
#include <array>
#include <utility>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/kernels/gemm/tuned.hpp"
#include "backends/cuda/kernels/gemm/wgmma_kernel.cuh"
#include "backends/cuda/kernels/grid.hpp"

namespace bench4xpu::cuda::gemm {
namespace {

/// A batch of matrices, moved in swizzled boxes of `box_rows` x 128 bytes.
CUtensorMap tensor_map(const void* address, Type type, std::array<cuuint64_t, 3> extents,
                       std::uint64_t stride, std::uint32_t box_rows) {
    static const auto encode = B4X_DRIVER_FUNCTION(cuTensorMapEncodeTiled);
    const std::uint64_t bytes = size_of(type);
    // Loading as tf32 rounds each operand, where the tensor cores would cut it short.
    const CUtensorMapDataType format = type == Type::Tf32 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32
                                       : bytes == 4       ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                                       : bytes == 2       ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                                          : CU_TENSOR_MAP_DATA_TYPE_UINT8;
    const cuuint64_t strides[]{stride * bytes, stride * extents[1] * bytes};
    const cuuint32_t box[]{static_cast<cuuint32_t>(kRowBytes / bytes), box_rows, 1};
    const cuuint32_t steps[]{1, 1, 1};
    CUtensorMap map;
    check(encode(&map, format, 3, const_cast<void*>(address), extents.data(), strides, box, steps,
                 CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                 CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
          "cuTensorMapEncodeTiled");
    return map;
}

bool has_half_results(Type type) {
    return size_of(type) == 2 || type == Type::Fp8;
}

Output output_of(const Product& product) {
    const Product upright = product.transposed ? product.mirrored() : product;
    const Type type = has_half_results(product.type) ? Type::Fp16 : Type::Uint32;
    Output output{{},
                  product.c,
                  upright.m,
                  upright.n,
                  product.c_stride,
                  product.c_stride * size_of(type) % 16 == 0,
                  product.transposed};
    if (output.mapped) {
        output.map = tensor_map(product.c, type, {upright.n, upright.m, product.batch},
                                product.c_stride, kWarpgroupRows);
    }
    return output;
}

struct TileKernel {
    Grid grid;
    std::uint32_t rows;
    std::uint32_t columns;
    bool chunked;
};

template <class Tile>
TileKernel tile_kernel() {
    return {
        {reinterpret_cast<const void*>(wgmma_gemm<Tile>), 1, Tile::kThreads, Tile::kSharedBytes},
        Tile::kRows,
        Tile::kColumns,
        Tile::kChunked};
}

template <Type kType, int kConsumers, int... kColumns>
void add_tile_kernels(std::vector<TileKernel>& into) {
    (into.push_back(tile_kernel<WgmmaTile<kType, kConsumers, kColumns>>()), ...);
}

/// Wide tiles run fastest; the others let small products, and awkward counts of tiles, fill the
/// card. The narrowest, transposed, stream B past an A of a few rows. Each costs a second to
/// compile, so only the types that models run in get the fine steps.
template <Type kType>
std::vector<TileKernel> tile_kernels() {
    std::vector<TileKernel> kernels;
    if constexpr (size_of(kType) == 2) {
        add_tile_kernels<kType, 2, 256, 240, 224, 208, 192, 176, 160, 144, 128, 96, 64>(kernels);
        add_tile_kernels<kType, 1, 192, 128, 64, 32, 16>(kernels);
    } else if constexpr (kType == Type::Fp8) {
        add_tile_kernels<kType, 2, 256, 192, 144, 128, 64>(kernels);
        add_tile_kernels<kType, 1, 64, 16>(kernels);
    } else if constexpr (kType == Type::Fp32) {
        add_tile_kernels<kType, 2, 192, 128>(kernels);
        add_tile_kernels<kType, 1, 64>(kernels);
    } else {
        add_tile_kernels<kType, 2, 256, 192, 128, 64>(kernels);
        add_tile_kernels<kType, 1, 192, 64, 16>(kernels);
    }
    return kernels;
}

std::vector<TileKernel> tile_kernels(Type type) {
    switch (type) {
        case Type::Bf16:
            return tile_kernels<Type::Bf16>();
        case Type::Fp32:
            return tile_kernels<Type::Fp32>();
        case Type::Fp8:
            return tile_kernels<Type::Fp8>();
        case Type::Fp16:
            return tile_kernels<Type::Fp16>();
        case Type::Tf32:
            return tile_kernels<Type::Tf32>();
        case Type::Int8:
            return tile_kernels<Type::Int8>();
        default:
            return {};
    }
}

/// Which operands go through L2 without displacing what it holds.
struct Streaming {
    bool a = false;
    bool b = false;

    [[nodiscard]] const char* name() const {
        return a && b ? " streaming" : a || b ? " half streaming" : "";
    }
};

/// It pays for an operand whose parts are each read at one time: by one team, by a few that run
/// side by side, or by all in a single wave. On operands far larger than L2 it can also cost.
std::vector<Streaming> streamings(const Product& product, const Workers& workers,
                                  const TileKind& kind) {
    const std::uint64_t down = ceil_div(product.m, kind.rows);
    const std::uint64_t across = ceil_div(product.n, kind.columns);
    const bool a_larger = product.m >= product.n;
    const std::uint64_t readers = a_larger ? across : down;
    const double bytes = static_cast<double>(product.m + product.n) * product.k * product.batch *
                         static_cast<double>(size_of(product.type));
    std::vector<Streaming> found;
    if (readers > 1 || bytes > 4.0 * static_cast<double>(workers.device->info.cache_bytes)) {
        found.emplace_back();
    }
    if (readers <= 8) {
        found.push_back({a_larger, !a_larger});
    }
    if (down * across == 1 || down * across * product.batch * kind.team_groups <= workers.groups) {
        found.push_back({true, true});
    }
    return found;
}

void add_tile(Candidates& into, const TileKernel& kernel, const Product& product,
              const Workers& workers, std::uint32_t team_groups) {
    if (team_groups == 2 && product.m <= kernel.rows) {
        return;  // the partner would have no rows
    }
    Grid grid = kernel.grid;
    grid.cluster = team_groups;
    const auto operand = [&](const void* address, std::uint32_t rows, std::uint32_t box_rows) {
        return tensor_map(address, product.type, {product.k, rows, product.batch},
                          product.operand_stride, box_rows);
    };
    const CUtensorMap a = operand(product.a, product.m, kernel.rows);
    const CUtensorMap b = operand(product.b, product.n, kernel.columns / team_groups);
    const Output output = output_of(product);
    const std::uint32_t bytes = size_of(product.type);
    const double products_per_cycle = product.type == Type::Fp32 ? 2048 / 3.0 : 4096.0 / bytes;
    const std::string name =
        tile_name("wgmma", kernel.rows, kernel.columns) + (team_groups == 2 ? " paired" : "");
    TileKind kind{name,
                  kernel.rows * team_groups,
                  kernel.columns,
                  kRowBytes / bytes,
                  products_per_cycle * team_groups,
                  512.0 * team_groups,
                  team_groups};
    for (const Streaming streaming : streamings(product, workers, kind)) {
        kind.name = name + streaming.name();
        add_schedules(into, product, workers, kind, [=, device = workers.device](const Work& work) {
            grid.with_groups(work.schedule.teams() * team_groups)
                .launch(device->stream, WgmmaArguments{a, b, output, team_groups - 1, streaming.a,
                                                       streaming.b, work});
        });
    }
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

void add_wgmma_kernels(Candidates& into, const Product& product, const Workers& workers) {
    if (!workers.instructions.wgmma || product.operand_stride * size_of(product.type) % 16 != 0) {
        return;
    }
    for (const TileKernel& kernel : tile_kernels(product.type)) {
        kernel.grid.allow_shared_bytes();
        for (std::uint32_t team_groups = 2 - workers.groups % 2; team_groups > 0; --team_groups) {
            add_tile(into, kernel, product, workers, team_groups);
            if (has_half_results(product.type) || !kernel.chunked) {
                add_tile(into, kernel, product.mirrored(), workers, team_groups);
            }
        }
    }
}

}  // namespace bench4xpu::cuda::gemm
