// DeepNorm with one row per thread and three passes over it: mean, variance, output.
#include "core/portable/compensated_sum.h"
#include "core/portable/narrow_floats.h"
#include "workloads/deepnorm/params.h"

#include "core/portable/element.inc"

/// alpha x + gx, less the row's first such value. Subtracting first keeps the digits that a large
/// mean would round away.
B4X_FUNCTION float shifted(float alpha, B4X_GLOBAL const Element* x, B4X_GLOBAL const Element* gx,
                           u64 column) {
    return alpha * (to_value(x[column]) - to_value(x[0])) +
           (to_value(gx[column]) - to_value(gx[0]));
}

/// The mean of (shifted - centre), or of its square. Short runs are added plainly, which is faster.
B4X_FUNCTION float moment(DeepNormParams params, B4X_GLOBAL const Element* x,
                          B4X_GLOBAL const Element* gx, float centre, bool squared) {
    CompensatedSum sum = {0, 0};
    for (u64 first = 0; first < params.width; first += 64) {
        const u64 end = first + 64 < params.width ? first + 64 : params.width;
        float run = 0;
        for (u64 column = first; column < end; ++column) {
            const float deviation = shifted(params.alpha, x, gx, column) - centre;
            run += squared ? deviation * deviation : deviation;
        }
        sum = add_term(sum, run);
    }
    return sum.total / (float)params.width;
}

B4X_KERNEL run_job(Job job, DeepNormParams params, B4X_GLOBAL const Element* x,
                   B4X_GLOBAL const Element* gx, B4X_GLOBAL const Element* gamma,
                   B4X_GLOBAL const Element* beta, B4X_GLOBAL Element* y, B4X_GLOBAL float* mean,
                   B4X_GLOBAL float* variance) {
    const Range rows = piece_of(params.rows, job_slot(job), params.jobs);
    for (u64 row = rows.first; row < rows.end; ++row) {
        const u64 start = row * params.width;
        const float centre = moment(params, x + start, gx + start, 0, false);
        const float spread = moment(params, x + start, gx + start, centre, true);
        const float scale = 1 / sqrt(spread + params.epsilon);
        for (u64 column = 0; column < params.width; ++column) {
            const float deviation = shifted(params.alpha, x + start, gx + start, column) - centre;
            y[start + column] =
                to_element(deviation * scale * to_value(gamma[column]) + to_value(beta[column]));
        }
        mean[row] = fma(params.alpha, to_value(x[start]), to_value(gx[start])) + centre;
        variance[row] = spread;
    }
}
