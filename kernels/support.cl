// The untimed work around every experiment.

kernel void fillConstant(global uint* words, ulong first, ulong count, uint value) {
    FOR_MY_SHARE(i, count) { words[first + i] = value; }
}

kernel void fillWords(global uint* words, ulong first, ulong count, uint key) {
    FOR_MY_SHARE(i, count) { words[first + i] = pattern(i, key); }
}

// Writes only where a launch has, so that it leaves no other line of the caches dirty.
kernel void fillChanged(global uint* words, ulong first, ulong count, uint key) {
    FOR_MY_SHARE(i, count) {
        if (words[first + i] != pattern(i, key)) words[first + i] = pattern(i, key);
    }
}

kernel void fillFloats(global float* words, ulong first, ulong count, uint key) {
    FOR_MY_SHARE(i, count) { words[first + i] = patternFloat(i, key); }
}

kernel void fillScaled(global float* words, ulong first, ulong count, uint key) {
    FOR_MY_SHARE(i, count) { words[first + i] = patternScaled(i, key); }
}

// Each work-item's part of a number that changes when any word does.
kernel void digest(global const uint* words, ulong first, ulong count, uint key, global uint* parts) {
    uint sum = 0;
    FOR_MY_SHARE(i, count) { sum += pattern(i, words[first + i] ^ key); }
    parts[get_global_id(0)] = sum;
}

// Evicts by reading: writing would leave dirty lines for the timed launch to write back.
kernel void evict(global const uint* words, ulong count, global uint* sink, uint mask, uint key) {
    uint sum = 0;
    FOR_MY_SHARE(i, count) { sum += words[i]; }
    if ((sum & mask) == key) {
        *sink = sum;
    }
}

// Keeps the device busy. With no rounds it is the empty launch.
kernel void spin(global uint* sink, uint rounds, uint mask, uint key) {
    uint x = (uint)get_global_id(0);
    for (uint round = 0; round < rounds; ++round) {
        x = NOISE(x) + round;
    }
    if ((x & mask) == key) {
        *sink = x;
    }
}
