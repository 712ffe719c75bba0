// Philox for one column of words. Only the row changes on the way down it, so most of the first
// three rounds is done once: a draw then takes 14 multiplies in place of 20, and a row takes 2.
// The includer defines Philox and `pinned` for `SpinWord`, and `kEagerDraws`.

/// All that is added by exclusive or to a value that depends on the row.
typedef struct {
    SpinWord round_one;
    SpinWord round_two;
    SpinWord round_three[kEagerDraws][3];
} ColumnDraws;

B4X_FUNCTION ColumnDraws start_column(SpinWord column, u32 step, PhiloxKey key) {
    const SpinWord zero = {0};
    const WideProduct of_column = times_first_factor(column);
    const WideProduct of_step = times_second_factor(zero + step);
    ColumnDraws draws;
    draws.round_one = pinned(of_step.high ^ key.rounds[0][0]);
    draws.round_two = pinned(of_column.low ^ key.rounds[1][1]);
    B4X_UNROLL
    for (u32 draw = 0; draw < kEagerDraws; ++draw) {
        const WideProduct second = times_second_factor(of_column.high ^ draw ^ key.rounds[0][1]);
        const WideProduct third = times_first_factor(second.high ^ of_step.low ^ key.rounds[1][0]);
        draws.round_three[draw][0] = pinned(second.low ^ key.rounds[2][0]);
        draws.round_three[draw][1] = pinned(third.high ^ key.rounds[2][1]);
        draws.round_three[draw][2] = pinned(third.low);
    }
    return draws;
}

/// Equals `philox(column, row, step, draw, key)`.
B4X_FUNCTION PhiloxBlock column_draw(ColumnDraws draws, u32 row, u32 draw, PhiloxKey key) {
    const WideProduct second = times_first_factor(row ^ draws.round_one);
    const WideProduct third = times_second_factor(second.high ^ draws.round_two);
    const PhiloxBlock block = {{third.high ^ draws.round_three[draw][0], third.low,
                                second.low ^ draws.round_three[draw][1],
                                draws.round_three[draw][2]}};
    return finish_philox(block, key, 3);
}
