// Philox4x32-10, from Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3"
// (SC 2011). The includer defines `SpinWord`, one or a vector of u32, and its `multiply_wide`.

typedef struct {
    SpinWord words[4];
} PhiloxBlock;

B4X_FUNCTION PhiloxBlock philox(SpinWord c0, SpinWord c1, SpinWord c2, SpinWord c3, PhiloxKey key) {
    B4X_UNROLL
    for (u32 turn = 0; turn < 10; ++turn) {
        const WideProduct first = multiply_wide(c0, 0xD2511F53U);
        const WideProduct second = multiply_wide(c2, 0xCD9E8D57U);
        c0 = second.high ^ c1 ^ key.rounds[turn][0];
        c1 = second.low;
        c2 = first.high ^ c3 ^ key.rounds[turn][1];
        c3 = first.low;
    }
    const PhiloxBlock block = {{c0, c1, c2, c3}};
    return block;
}
