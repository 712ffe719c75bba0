// The tuned Splutter, for CUDA and OpenCL alike. A group counts in a table in local memory, then
// adds the table to the histogram. Without bank conflicts the limit is instruction issue: an update
// is six and a half instructions. The includer defines `B4X_LOCAL`, `increment_local` and
// `group_barrier`.

/// One half of MWC in a shift and two multiply-adds: the second takes back what the carry added.
B4X_FUNCTION u32 next_half(u32 state, u32 factor) {
    return factor * state + (state >> 16) * (1 - (factor << 16));
}

/// Where only a value's low half counts, `z` has no effect on the histogram and is left alone.
B4X_FUNCTION u32 next_row(TallyPlan plan, u32 rule, u32* z, u32* w) {
    if (rule == kTallyMask) {
        *w = next_half(*w, 18000);
        return tally_row(plan, rule, *w);
    }
    return tally_row(plan, rule, next_mwc(z, w));
}

/// `rule` is the plan's, passed as a constant.
B4X_FUNCTION void tally_group(Job job, TallyPlan plan, u32 rule, u32 thread, u32 threads,
                              B4X_LOCAL u32* table, B4X_GLOBAL u32* histogram,
                              B4X_GLOBAL u32* cell_sums) {
    for (u32 counter = thread; counter < plan.rows * plan.columns; counter += threads) {
        table[counter] = 0;
    }
    group_barrier();

    const u32 j = (u32)job_index(job);
    u32 z = plan.splutter.seed_z - j;
    u32 w = plan.splutter.seed_w + j;
    u32 row_sum = 0;
    B4X_LOCAL char* column = (B4X_LOCAL char*)(table + thread % plan.columns);
    const u32 row_bytes = plan.columns * 4;
    for (u64 left = plan.splutter.updates; left > 0;) {
        const u32 run = left < 1U << 30 ? (u32)left : 1U << 30;  // a 32-bit count is cheaper
        left -= run;
#pragma unroll 32
        for (u32 update = 0; update < run; ++update) {
            const u32 row = next_row(plan, rule, &z, &w);
            increment_local((B4X_LOCAL u32*)(column + row * row_bytes));
            row_sum += row;
        }
    }
    group_barrier();

    if (rule == kTallySlice) {
        const u32 first_cell = j * plan.job_stride;
        cell_sums[job_slot(job)] = slice_cell_sum(plan, first_cell, row_sum);
        for (u32 row = 0; row < plan.rows; ++row) {
            histogram[first_cell + row * plan.row_stride] += table[row * plan.columns + thread];
        }
        return;
    }
    cell_sums[job_slot(job)] = row_sum;
    for (u32 row = thread; row < plan.rows; row += threads) {
        u32 count = 0;
        for (u32 copy = 0; copy < plan.columns; ++copy) {  // staggered, to spread over the banks
            count += table[row * plan.columns + ((copy + thread) & (plan.columns - 1))];
        }
        atomic_add_u32(histogram + row, count);
    }
}
