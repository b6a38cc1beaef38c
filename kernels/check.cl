// Stands after every experiment that defines expected(), and compares an output with it. Each
// work-item reports how many words it saw, so a launch that did nothing cannot pass.

// The bits of a word that a right kernel leaves as it found them.
#ifndef KEPT
#define KEPT(i, shape) 0u
#endif

// rule: the poison's key, the gate's mask and key, and how often a sum is added to its word.
// core/measure/output.cpp has the host's twin.
__attribute__((always_inline)) uint rightWord(ulong i, uint key, ulong4 shape, uint4 rule) {
    const uint value = expected(i, key, shape), poison = pattern(i, rule.s0);
    return (value & rule.s1) == rule.s2 ? value * rule.s3 + (poison & KEPT(i, shape)) : poison;
}

// Looks at one word in every `step`. The secret `salt` chooses which.
kernel void check(global const uint* words, ulong first, ulong count, ulong step, uint salt,
                  uint key, ulong4 shape, uint4 rule, uint floats, global ulong4* tallies) {
    ulong seen = 0;
    uint differs = step > 1;
    if (step == 1) {
        FOR_MY_SHARE(i, count) {
            differs |= words[first + i] ^ rightWord(i, key, shape, rule);
            ++seen;
        }
    }
    ulong wrong = 0;
    ulong firstWrong = ULONG_MAX;
    float difference = 0;
    if (differs) {
        seen = 0;
        FOR_MY_SHARE(stretch, (count + step - 1) / step) {
            const ulong i = min(stretch * step + (pattern(stretch, salt) & (step - 1)), count - 1);
            const uint got = words[first + i];
            const uint want = rightWord(i, key, shape, rule);
            ++seen;
            if (got != want) {
                ++wrong;
                firstWrong = min(firstWrong, i);
                difference += floats ? fabs(as_float(got) - as_float(want))
                                     : (float)(max(got, want) - min(got, want));
            }
        }
    }
    // With the salt, an earlier launch's tally cannot pass for this one's.
    tallies[get_global_id(0)] =
        (ulong4)(seen + salt, wrong, firstWrong, (ulong)as_uint(difference));
}
