// The plain product: the jobs take 4 x 4 patches of C in turn, straight from global memory.
#include "core/portable/narrow_floats.h"
#include "workloads/gemm/params.h"

#include "core/portable/element.inc"
#include "workloads/gemm/result.inc"

/// A patch that overhangs the matrix reads its last row again, and drops those sums.
B4X_FUNCTION u64 clamp_row(u64 row, u64 rows) {
    return row < rows ? row : rows - 1;
}

B4X_FUNCTION void multiply_patch(GemmParams size, u64 row, u64 column, B4X_GLOBAL const Element* a,
                                 B4X_GLOBAL const Element* b, B4X_GLOBAL Result* c) {
    Value sums[4][4] = {{0}};
    for (u64 at = 0; at < size.k; ++at) {
        Value left[4];
        Value right[4];
        for (int i = 0; i < 4; ++i) {
            left[i] = to_value(a[clamp_row(row + i, size.m) * size.k + at]);
            right[i] = to_value(b[clamp_row(column + i, size.n) * size.k + at]);
        }
        for (int i = 0; i < 4; ++i) {
            for (int j = 0; j < 4; ++j) {
                sums[i][j] += left[i] * right[j];
            }
        }
    }
    for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) {
            if (row + i < size.m && column + j < size.n) {
                c[(row + i) * size.n + column + j] = to_result(sums[i][j]);
            }
        }
    }
}

B4X_KERNEL run_job(Job job, GemmParams size, B4X_GLOBAL const Element* a,
                   B4X_GLOBAL const Element* b, B4X_GLOBAL Result* c) {
    const u64 across = (size.n + 3) / 4;
    const u64 patches = (size.m + 3) / 4 * across;
    for (u64 patch = job_index(job); patch < patches * size.batch; patch += job_count(job)) {
        const u64 product = patch / patches;
        multiply_patch(size, patch % patches / across * 4, patch % across * 4,
                       a + product * size.m * size.k, b + product * size.n * size.k,
                       c + product * size.m * size.n);
    }
}
