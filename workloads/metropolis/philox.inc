// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (SC 2011). The includer defines `SpinWord`, one or a vector of u32, and its `multiply_wide`.

typedef struct {
    SpinWord words[4];
} PhiloxBlock;

B4X_FUNCTION WideProduct times_first_factor(SpinWord word) {
    return multiply_wide(word, 0xD2511F53U);
}

B4X_FUNCTION WideProduct times_second_factor(SpinWord word) {
    return multiply_wide(word, 0xCD9E8D57U);
}

/// For a block that has been through `done` of the ten rounds.
B4X_FUNCTION PhiloxBlock finish_philox(PhiloxBlock block, PhiloxKey key, u32 done) {
    B4X_UNROLL
    for (u32 turn = done; turn < 10; ++turn) {
        const WideProduct first = times_first_factor(block.words[0]);
        const WideProduct second = times_second_factor(block.words[2]);
        block.words[0] = second.high ^ block.words[1] ^ key.rounds[turn][0];
        block.words[1] = second.low;
        block.words[2] = first.high ^ block.words[3] ^ key.rounds[turn][1];
        block.words[3] = first.low;
    }
    return block;
}

B4X_FUNCTION PhiloxBlock philox(SpinWord column, u32 row, u32 step, u32 draw, PhiloxKey key) {
    const SpinWord zero = {0};
    const PhiloxBlock counter = {{column, zero + row, zero + step, zero + draw}};
    return finish_philox(counter, key, 0);
}
