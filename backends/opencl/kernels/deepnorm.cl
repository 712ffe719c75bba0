// Tuned DeepNorm, compiled for its WIDTH. DRAM limits it. A team of TEAM work-items takes a row, in
// packs of PACK elements, and a group of THREADS draws one tile of rows at a time. Where HELD, the
// row stays in registers; otherwise each of the three passes reads it, the later two from the
// cache.
#include "backends/opencl/kernels/tickets.h"
#include "core/portable/compensated_sum.h"
#include "core/portable/narrow_floats.h"
#include "workloads/deepnorm/params.h"

#include "core/portable/element.inc"

#define ROW_PACKS (WIDTH / PACK)
#define TURNS ((ROW_PACKS + TEAM - 1) / TEAM)
#define TILE_ROWS (THREADS / TEAM)
#define RUN_TURNS (HELD ? TURNS : 32)  // summed plainly, before they join a compensated sum
#define FAN 16                         // partial sums that one work-item adds

#if HELD
#define EACH_TURN(first, end) _Pragma("unroll") for (u32 turn = 0; turn < TURNS; ++turn)
#define VALUES(turn) held[turn]
#else
#define EACH_TURN(first, end) for (u64 turn = (first); turn < min((u64)(end), (u64)TURNS); ++turn)
#define VALUES(turn) shifted(x, gx, row_packs + lane + (turn)*TEAM, origin)
#endif
#define IN_ROW(turn) (ROW_PACKS % TEAM == 0 || lane + (turn)*TEAM < ROW_PACKS)
#define EACH_ELEMENT _Pragma("unroll") for (u32 index = 0; index < PACK; ++index)

typedef union {
    WORD word;  // an integer type of the same size, which makes it one load or store
    Element elements[PACK];
} Pack;

typedef struct {
    float at[PACK];
} Values;

typedef struct {
    float alpha;
    float x;
    float gx;
} Origin;

/// alpha x + gx, less the row's first such value. Subtracting first keeps the digits that a large
/// mean would round away.
B4X_FUNCTION Values shifted(__global const WORD* x, __global const WORD* gx, u64 pack,
                            Origin origin) {
    const Pack xs = {x[pack]};
    const Pack gxs = {gx[pack]};
    Values values;
    EACH_ELEMENT {
        values.at[index] = fma(origin.alpha, to_value(xs.elements[index]) - origin.x,
                               to_value(gxs.elements[index]) - origin.gx);
    }
    return values;
}

B4X_FUNCTION float sum_of(__local const float* partials, u32 first, u32 count, u32 stride) {
    float sum = 0;
#pragma unroll
    for (u32 index = 0; index < count; ++index) {
        sum += partials[first + index * stride];
    }
    return sum;
}

/// The team's total, and a barrier. `partials` is free again after the next call's.
B4X_FUNCTION float team_sum(float value, __local float* partials) {
    const u32 thread = get_local_id(0);
    const u32 first = thread - thread % TEAM;
    partials[thread] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
#if TEAM > FAN
    if (thread % TEAM < FAN) {
        partials[thread] = sum_of(partials, thread, TEAM / FAN, FAN);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return sum_of(partials, first, min(TEAM, FAN), 1);
}

/// Sets `result` to the row's mean of `term`, an expression in `value`.
#define ROW_MEAN(result, term, partials)                           \
    {                                                              \
        CompensatedSum sum = {0, 0};                               \
        for (u64 run = 0; run < TURNS; run += RUN_TURNS) {         \
            Values sums = {{0}};                                   \
            EACH_TURN(run, run + RUN_TURNS) {                      \
                if (IN_ROW(turn)) {                                \
                    const Values values = VALUES(turn);            \
                    EACH_ELEMENT {                                 \
                        const float value = values.at[index];      \
                        sums.at[index] += (term);                  \
                    }                                              \
                }                                                  \
            }                                                      \
            float total = 0;                                       \
            EACH_ELEMENT {                                         \
                total += sums.at[index];                           \
            }                                                      \
            sum = add_term(sum, total);                            \
        }                                                          \
        (result) = team_sum(sum.total, partials) * (1.0F / WIDTH); \
    }

__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void run_job(
    Job job, DeepNormParams params, __global const WORD* restrict x,
    __global const WORD* restrict gx, __global const WORD* restrict gamma,
    __global const WORD* restrict beta, __global WORD* restrict y, __global float* restrict means,
    __global float* restrict variances, volatile __global u32* counter) {
#pragma OPENCL FP_CONTRACT ON
    __local float partials[2][THREADS];
    __local u64 next_tile;
    const u32 thread = get_local_id(0);
    const u32 lane = thread % TEAM;
    const u64 all_tiles = (params.rows.end - params.rows.first + TILE_ROWS - 1) / TILE_ROWS;
    // A CPU's core does better with one run of rows than with tickets.
    const Range all = {0, all_tiles};
    const Range own = THREADS == 1 ? piece_of(all, get_group_id(0), get_num_groups(0)) : all;
    for (u64 tile = THREADS == 1 ? own.first : get_group_id(0); tile < own.end;) {
        const u32 ticket = THREADS > 1 && thread == 0 ? draw_ticket(counter) : 0;
        // A team past the last row repeats it, for the barriers' sake, and stores nothing.
        const u64 row = params.rows.first + tile * TILE_ROWS + thread / TEAM;
        const u64 row_packs = min(row, params.rows.end - 1) * ROW_PACKS;
        const Origin origin = {params.alpha, to_value(*(__global const Element*)(x + row_packs)),
                               to_value(*(__global const Element*)(gx + row_packs))};
#if HELD
        Values held[TURNS];
        EACH_TURN(0, TURNS) {
            held[turn] =
                shifted(x, gx, row_packs + (IN_ROW(turn) ? lane + turn * TEAM : 0), origin);
        }
#endif
        if (thread == 0) {
            next_tile = THREADS > 1 ? tile_of_ticket(ticket, counter, all_tiles) : tile + 1;
        }
        float mean;
        ROW_MEAN(mean, value, partials[0])
        tile = next_tile;
        float variance;
        ROW_MEAN(variance, (value - mean) * (value - mean), partials[1])
        const float scale = rsqrt(variance + params.epsilon);
        EACH_TURN(0, TURNS) {
            if (IN_ROW(turn) && row < params.rows.end) {
                const Values values = VALUES(turn);
                const Pack gains = {gamma[lane + turn * TEAM]};
                const Pack biases = {beta[lane + turn * TEAM]};
                Pack outputs;
                EACH_ELEMENT {
                    outputs.elements[index] = to_element((values.at[index] - mean) * scale *
                                                             to_value(gains.elements[index]) +
                                                         to_value(biases.elements[index]));
                }
                y[row_packs + lane + turn * TEAM] = outputs.word;
            }
        }
        if (lane == 0 && row < params.rows.end) {
            means[row] = fma(origin.alpha, origin.x, origin.gx) + mean;
            variances[row] = variance;
        }
    }
}
