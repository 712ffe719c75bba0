// The tuned product. Persistent groups take TILE_M x TILE_N tiles of C in turn. Slices of A and B,
// DEPTH deep, go transposed into one half of local memory while the other half is multiplied, with
// one barrier a slice. Each work-item keeps ITEM_M rows of ITEM_N vectors of sums in registers.
// The limit is the multiply-add units, which share their issue slots with the local loads.
//
// The host defines GROUP_M, GROUP_N, ITEM_M, ITEM_N, WIDTH (of a vector) and DEPTH, and
// WHOLE_SLICES where DEPTH divides k.
#include "core/portable/narrow_floats.h"
#include "workloads/gemm/params.h"

#include "core/portable/element.inc"
#include "workloads/gemm/result.inc"

#define THREADS (GROUP_M * GROUP_N)
#define TILE_M (GROUP_M * ITEM_M)
#define TILE_N (GROUP_N * ITEM_N * WIDTH)
// The padding puts the two halves of a transposed row into different banks.
#define STRIDE_M (TILE_M + 4)
#define STRIDE_N (TILE_N + WIDTH)
// A quad is four neighbours along k. Each work-item carries this many into local memory.
#define QUADS(rows) ((rows)*DEPTH / 4 / THREADS)

#define PASTE(left, right) left##right
#define JOIN(left, right) PASTE(left, right)
#define UNROLLED _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))

#if defined(B4X_TAG_FP64)
#define VALUE double
typedef double4 ElementQuad;
#elif defined(B4X_TAG_INT8)
#define VALUE int
typedef char4 ElementQuad;
#elif defined(B4X_TAG_FP32)
#define VALUE float
typedef float4 ElementQuad;
#else
#define VALUE float
typedef ushort4 ElementQuad;
#endif
typedef JOIN(VALUE, 4) Quad;
typedef JOIN(VALUE, WIDTH) Lanes;

INLINE Lanes multiply_add(Value factor, Lanes lanes, Lanes sums) {
#if defined(B4X_TAG_INT8)
    return factor * lanes + sums;
#else
    return fma((Lanes)factor, lanes, sums);
#endif
}

/// Pairs of work-items read 8 neighbouring elements, and then the next row.
INLINE uint quad_row(uint quad, uint rows) {
    return (quad * THREADS + (uint)get_local_id(0)) / 2 % rows;
}

INLINE uint quad_depth(uint quad, uint rows) {
    const uint place = quad * THREADS + (uint)get_local_id(0);
    return place / 2 / rows * 8 + place % 2 * 4;
}

/// A tile that overhangs its matrix reads the last row again, and drops those sums.
INLINE void aim(__global const Element* matrix, u64 first_row, u64 matrix_rows, u64 k,
                const uint rows, __global const Element** sources) {
    UNROLLED for (uint quad = 0; quad < QUADS(rows); ++quad) {
        const u64 row = min(first_row + quad_row(quad, rows), matrix_rows - 1);
        sources[quad] = matrix + row * k + quad_depth(quad, rows);
    }
}

INLINE void fetch(__global const Element** sources, int depth_left, const uint rows,
                  ElementQuad* quads) {
    UNROLLED for (uint quad = 0; quad < QUADS(rows); ++quad) {
        __global const Element* from = sources[quad];
#if defined(WHOLE_SLICES)
        quads[quad] = *(__global const ElementQuad*)from;
#else
        const int left = depth_left - (int)quad_depth(quad, rows);
        const Element zero = 0;
        quads[quad] = left >= 4
                          ? vload4(0, from)
                          : (ElementQuad)(left > 0 ? from[0] : zero, left > 1 ? from[1] : zero,
                                          left > 2 ? from[2] : zero, zero);
#endif
        sources[quad] += DEPTH;
    }
}

INLINE void stage(const ElementQuad* quads, const uint rows, const uint stride,
                  __local Value* slice) {
    UNROLLED for (uint quad = 0; quad < QUADS(rows); ++quad) {
        __local Value* to = slice + quad_depth(quad, rows) * stride + quad_row(quad, rows);
        to[0] = to_value(quads[quad].x);
        to[stride] = to_value(quads[quad].y);
        to[2 * stride] = to_value(quads[quad].z);
        to[3 * stride] = to_value(quads[quad].w);
    }
}

/// Neighbouring work-items share B's values and every other one shares A's, which lets a GPU
/// serve each vector load from local memory in the fewest turns.
INLINE uint item_row(void) {
    const uint item = get_local_id(0);
    return (item / (2 * GROUP_N) * 2 + item % 2) * 4;
}

INLINE uint item_column(void) {
    return (uint)get_local_id(0) / 2 % GROUP_N * WIDTH;
}

INLINE void multiply_slice(__local const Value* a, __local const Value* b,
                           Lanes sums[ITEM_M][ITEM_N]) {
    a += item_row();
    b += item_column();
    _Pragma("unroll 16") for (uint at = 0; at < DEPTH; ++at) {
        Lanes right[ITEM_N];
        UNROLLED for (uint j = 0; j < ITEM_N; ++j) {
            right[j] = *(__local const Lanes*)(b + at * STRIDE_N + j * GROUP_N * WIDTH);
        }
        UNROLLED for (uint i = 0; i < ITEM_M; i += 4) {
            const Quad left = *(__local const Quad*)(a + at * STRIDE_M + i * GROUP_M);
            UNROLLED for (uint j = 0; j < ITEM_N; ++j) {
                sums[i][j] = multiply_add(left.x, right[j], sums[i][j]);
                sums[i + 1][j] = multiply_add(left.y, right[j], sums[i + 1][j]);
                sums[i + 2][j] = multiply_add(left.z, right[j], sums[i + 2][j]);
                sums[i + 3][j] = multiply_add(left.w, right[j], sums[i + 3][j]);
            }
        }
    }
}

INLINE void store_lanes(Lanes sums, u64 column, u64 n, __global Result* row) {
    if (sizeof(Result) == sizeof(Value) && n % WIDTH == 0 && column < n) {
        *(__global Lanes*)(row + column) = sums;
        return;
    }
    Value values[WIDTH];
    JOIN(vstore, WIDTH)(sums, 0, values);
    for (uint lane = 0; lane < WIDTH; ++lane) {
        if (column + lane < n) {
            row[column + lane] = to_result(values[lane]);
        }
    }
}

INLINE void store_tile(Lanes sums[ITEM_M][ITEM_N], GemmParams size, u64 first_row, u64 first_column,
                       __global Result* c) {
    UNROLLED for (uint i = 0; i < ITEM_M; ++i) {
        const u64 row = first_row + item_row() + i / 4 * 4 * GROUP_M + i % 4;
        UNROLLED for (uint j = 0; j < ITEM_N; ++j) {
            if (row < size.m) {
                store_lanes(sums[i][j], first_column + item_column() + j * GROUP_N * WIDTH, size.n,
                            c + row * size.n);
            }
        }
    }
}

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void run_job(
    Job job, GemmParams size, __global const Element* restrict a,
    __global const Element* restrict b, __global Result* restrict c) {
    __local Value a_slices[2][DEPTH * STRIDE_M] __attribute__((aligned(64)));
    __local Value b_slices[2][DEPTH * STRIDE_N] __attribute__((aligned(64)));
    const u64 across = (size.n + TILE_N - 1) / TILE_N;
    const u64 tiles = (size.m + TILE_M - 1) / TILE_M * across;
    uint side = 0;

    for (u64 tile = get_group_id(0); tile < tiles * size.batch; tile += get_num_groups(0)) {
        const u64 product = tile / tiles;
        const u64 first_row = tile % tiles / across * TILE_M;
        const u64 first_column = tile % across * TILE_N;
        __global const Element* a_sources[QUADS(TILE_M)];
        __global const Element* b_sources[QUADS(TILE_N)];
        aim(a + product * size.m * size.k, first_row, size.m, size.k, TILE_M, a_sources);
        aim(b + product * size.n * size.k, first_column, size.n, size.k, TILE_N, b_sources);

        ElementQuad a_quads[QUADS(TILE_M)];
        ElementQuad b_quads[QUADS(TILE_N)];
        Lanes sums[ITEM_M][ITEM_N] = {{(Lanes)0}};
        int depth_left = size.k;
        fetch(a_sources, depth_left, TILE_M, a_quads);
        fetch(b_sources, depth_left, TILE_N, b_quads);
        do {
            // Everyone has left this side, since each has passed the barrier that followed it.
            stage(a_quads, TILE_M, STRIDE_M, a_slices[side]);
            stage(b_quads, TILE_N, STRIDE_N, b_slices[side]);
            barrier(CLK_LOCAL_MEM_FENCE);
            depth_left -= DEPTH;
            if (depth_left > 0) {
                fetch(a_sources, depth_left, TILE_M, a_quads);
                fetch(b_sources, depth_left, TILE_N, b_quads);
            }
            multiply_slice(a_slices[side], b_slices[side], sums);
            side ^= 1;
        } while (depth_left > 0);
        store_tile(sums, size, first_row, first_column, c + product * size.m * size.n);
    }
}
