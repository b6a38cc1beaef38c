// Stands after every experiment that defines expected(), and compares a whole output with it.
// Each work-item reports how many words it saw, so a launch that did nothing cannot pass.
kernel void check(global const uint* words, ulong first, ulong count, uint key, ulong4 shape,
                  uint floats, global ulong4* tallies) {
    ulong seen = 0;
    uint differs = 0;
    FOR_MY_SHARE(i, count) {
        differs |= words[first + i] ^ expected(i, key, shape);
        ++seen;
    }
    ulong wrong = 0;
    ulong firstWrong = ULONG_MAX;
    float difference = 0;
    if (differs) {
        FOR_MY_SHARE(i, count) {
            const uint got = words[first + i];
            const uint want = expected(i, key, shape);
            if (got != want) {
                ++wrong;
                firstWrong = min(firstWrong, i);
                difference += floats ? fabs(as_float(got) - as_float(want))
                                     : (float)(max(got, want) - min(got, want));
            }
        }
    }
    tallies[get_global_id(0)] = (ulong4)(seen, wrong, firstWrong, (ulong)as_uint(difference));
}
