// Multi-spin coding: the Metropolis rule on every bit of a `SpinWord` at once, by logic alone.
// It follows column_draws.inc and an `any_set` for that type. `ferromagnet` is the plan's, passed
// as a constant so that the compiler keeps only one of the two rules.

/// A number from 0 to 4 in each bit position.
typedef struct {
    SpinWord ones;
    SpinWord twos;
    SpinWord fours;
} SlicedCount;

typedef struct {
    SlicedCount count;   ///< what selects each site's threshold
    SpinWord flips;      ///< the sites known to flip
    SpinWord undecided;  ///< those whose number has equalled their threshold so far
} SlicedTrial;

B4X_FUNCTION SpinWord majority_of(SpinWord a, SpinWord b, SpinWord c) {
    return (a & b) | (c & (a | b));
}

B4X_FUNCTION SpinWord blend_bits(SpinWord choice, SpinWord if_set, SpinWord if_clear) {
    return (choice & if_set) | (~choice & if_clear);
}

B4X_FUNCTION SlicedCount count_set(SpinWord a, SpinWord b, SpinWord c, SpinWord d) {
    const SpinWord sum = a ^ b ^ c;
    const SpinWord carry = majority_of(a, b, c);
    const SlicedCount count = {sum ^ d, carry ^ (sum & d), carry & sum & d};
    return count;
}

/// In each position, the bit of the mask that the count there selects.
B4X_FUNCTION SpinWord look_up_masks(CountMasks masks, SlicedCount count, bool at_most_one) {
    const SpinWord zero = {0};
    const SpinWord low = blend_bits(count.ones, zero + masks.at[1], zero + masks.at[0]);
    if (at_most_one) {
        return low;
    }
    const SpinWord high = blend_bits(count.ones, zero + masks.at[3], zero + masks.at[2]);
    return blend_bits(count.fours, zero + masks.at[4], blend_bits(count.twos, high, low));
}

/// Settles the sites that need no random number. `valid` marks the bits that hold sites.
B4X_FUNCTION SlicedTrial open_trial(const MultispinPlan* plan, bool ferromagnet, SpinWord spins,
                                    SpinWord above, SpinWord below, SpinWord level, SpinWord aside,
                                    SpinWord valid) {
    const SlicedCount count =
        ferromagnet ? count_set(above ^ spins, below ^ spins, level ^ spins, aside ^ spins)
                    : count_set(above, below, level, aside);
    const SpinWord climbs = ferromagnet
                                ? ~(count.twos | count.fours)
                                : blend_bits(spins, look_up_masks(plan->down_climbs, count, false),
                                             look_up_masks(plan->up_climbs, count, false));
    const SlicedTrial trial = {count, valid & ~climbs, valid & climbs};
    return trial;
}

/// Compares one draw's four planes. Going from the least significant up takes two three-input
/// operations a plane, one fewer than going down.
B4X_FUNCTION SlicedTrial compare_draw(const MultispinPlan* plan, bool ferromagnet,
                                      SlicedTrial trial, PhiloxBlock block, u32 draw) {
    SpinWord less = {0};
    SpinWord equal = trial.undecided;
    B4X_UNROLL
    for (int word = 3; word >= 0; --word) {
        const SpinWord limit =
            look_up_masks(plan->planes[4 * draw + word], trial.count, ferromagnet);
        less = majority_of(limit, ~block.words[word], less);
        equal &= ~(limit ^ block.words[word]);
    }
    const SlicedTrial next = {trial.count, trial.flips | (trial.undecided & less), equal};
    return next;
}

/// Draws for as long as a site is undecided, and returns the sites that flip.
B4X_FUNCTION SpinWord close_trial(const MultispinPlan* plan, bool ferromagnet, SlicedTrial trial,
                                  ColumnDraws draws, SpinWord column, u32 row) {
    B4X_UNROLL
    for (u32 draw = 0; draw < kEagerDraws; ++draw) {
        const PhiloxBlock block = column_draw(draws, row, draw, plan->lattice.key);
        trial = compare_draw(plan, ferromagnet, trial, block, draw);
    }
    B4X_UNROLL
    for (u32 draw = kEagerDraws; draw < kDrawsPerWord; ++draw) {
        if (!any_set(trial.undecided)) {
            break;
        }
        const PhiloxBlock block = philox(column, row, plan->lattice.step, draw, plan->lattice.key);
        trial = compare_draw(plan, ferromagnet, trial, block, draw);
    }
    return trial.flips;
}
