// The tuned Splutter, for CUDA and OpenCL alike. A group counts in a table in local memory, then
// adds the table to the histogram. With 1024 cells an update is little over five instructions, and
// the limit is the rate of local atomics; the other rules are bound by their multiplies.
// The includer defines `B4X_LOCAL`, `increment_local` and `group_barrier`.

/// Counts one value in the column that starts `column_bytes` into the table, and returns its row.
B4X_FUNCTION u32 tally_value(TallyPlan plan, u32 rule, u32 z_pair, u32 w_pair, bool second,
                             B4X_LOCAL u32* table, u32 column_bytes) {
    // The mask keeps nothing of `z`, so the compiler drops that half of the generator.
    const u32 value =
        rule == kTallyMask ? w_pair >> (second ? 16 : 0) : joined_halves(z_pair, w_pair, second);
    const u32 row = tally_row(plan, rule, value);
    const u32 offset_bytes = row * (plan.columns * 4) + column_bytes;
    increment_local((B4X_LOCAL u32*)((B4X_LOCAL char*)table + offset_bytes));
    return row;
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
    next_mwc(&z, &w);
    PairedMwc z_pairs = start_paired_mwc(z, kMwcZ);
    PairedMwc w_pairs = start_paired_mwc(w, kMwcW);
    const u32 column_bytes = thread % plan.columns * 4;
    u32 row_sum = 0;
    for (u64 left = plan.splutter.updates / 2; left > 0;) {
        const u32 run = left < 1U << 30 ? (u32)left : 1U << 30;  // a 32-bit count is cheaper
        left -= run;
#pragma unroll 16
        for (u32 pair = 0; pair < run; ++pair) {
            z = next_paired_mwc(&z_pairs, kMwcZ);
            w = next_paired_mwc(&w_pairs, kMwcW);
            row_sum += tally_value(plan, rule, z, w, false, table, column_bytes);
            row_sum += tally_value(plan, rule, z, w, true, table, column_bytes);
        }
    }
    if (plan.splutter.updates % 2 != 0) {
        row_sum +=
            tally_value(plan, rule, z_pairs.quotient, w_pairs.quotient, false, table, column_bytes);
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
