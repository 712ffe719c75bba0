// How the tuned kernels count close to the core: in a table with a row for each cell that a job can
// hit, and `columns` counters in a row. A job keeps to one column.
#pragma once

#include "workloads/splutter/params.h"

B4X_NAMESPACE_BEGIN

/// How a value picks its row.
enum {
    kTallyMask,    ///< shared, with a power of two up to 2^16 cells: the value's low bits
    kTallyModulo,  ///< shared otherwise
    kTallySlice,   ///< dense and sparse: the place in the job's own slice, and a column per thread
};

typedef struct {
    SplutterParams splutter;
    u32 rule;
    u32 rows;
    u32 columns;
    u32 reciprocal;  ///< floor((2^32 - 1) / cells)
    u32 minus_rows;  ///< negated on the host, which saves the device an instruction
    u32 job_stride;  ///< a slice's cell is job x job_stride + row x row_stride
    u32 row_stride;
} TallyPlan;

/// `rule` is the plan's, passed as a constant.
B4X_FUNCTION u32 tally_row(TallyPlan plan, u32 rule, u32 value) {
    if (rule == kTallyMask) {
        return value & (u16)(plan.rows - 1);
    }
    if (rule == kTallySlice) {
        return (u32)((u64)value * plan.rows >> 32);
    }
    // The quotient is at most one too small; if it is right, the difference wraps around.
    const u32 rest = value + (u32)((u64)value * plan.reciprocal >> 32) * plan.minus_rows;
    const u32 less = rest + plan.minus_rows;
    return less < rest ? less : rest;
}

B4X_FUNCTION u32 slice_cell_sum(TallyPlan plan, u32 first_cell, u32 row_sum) {
    return (u32)plan.splutter.updates * first_cell + row_sum * plan.row_stride;
}

B4X_NAMESPACE_END
