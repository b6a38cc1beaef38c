// out[i] = in[0] + in[1] + ... + in[i], modulo 2^32.

//@ param length = DEVICE_IS_CPU ? 1 << 24 : DEVICE_ARRAY_BYTES / 4 in 1..2^31
//@ in in: uint[length]
//@ out out: uint[length]
//@ let tiles(each) = (length + each - 1) / each
//@ scratch totals: uint[tiles(256)]
//@ scratch states: ulong[tiles(8192) + 1]
//@ run kogge-stone: koggeStone<<<tiles(256), 256>>>(in, out, totals, length);
//@     scanTotals<<<1, 256>>>(totals, tiles(256));
//@     addTotals<<<tiles(1024), 256>>>(out, totals, length, 8)
//@ run brent-kung: brentKung<<<tiles(512), 256>>>(in, out, totals, length);
//@     scanTotals<<<1, 256>>>(totals, tiles(512));
//@     addTotals<<<tiles(1024), 256>>>(out, totals, length, 9)
//@ run three-pass: sumTiles<<<tiles(8192), 256>>>(in, totals, length);
//@     scanTotals<<<1, 256>>>(totals, tiles(8192));
//@     scanTiles<<<tiles(8192), 256>>>(in, out, totals, length)
//@ search vectors = 8,16
//@ let PIECES = variant == tuned ? vectors : 8
//@ let TILE = 4 * PIECES * 256
//@ run tuned if DEVICE_IS_NVIDIA: clear<<<tiles(TILE) / 256 + 1, 256>>>(states, tiles(TILE) + 1);
//@     singlePass<<<tiles(TILE), 256>>>(in, out, states, length)
//@ run tuned if DEVICE_IS_CPU: sumOnCpu<<<tiles(65536), 1>>>(in, totals, length);
//@     scanOnCpu<<<tiles(65536), 1>>>(in, out, totals, length)
//@ run tuned: sumTiles<<<tiles(TILE), 256>>>(in, totals, length);
//@     scanTotals<<<1, 256>>>(totals, tiles(TILE));
//@     scanTiles<<<tiles(TILE), 256>>>(in, out, totals, length)

#define GROUP 256
// One unused word after every 32 moves places that are a power of two apart into different banks.
#define PADDED(i) ((i) + (i) / 32)

// Gives each work-item the sum of the values up to its own, and leaves those sums in `sums`. In
// each step, every work-item adds the sum that lies twice as far back as in the step before.
uint groupScan(uint value, local uint* sums) {
    const int item = get_local_id(0);
    sums[item] = value;
    for (int distance = 1; distance < GROUP; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item >= distance) value += sums[item - distance];
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

// Each work-group scans 256 elements, and reports their total.
kernel void koggeStone(global const uint* in, global uint* out, global uint* totals, uint length) {
    local uint sums[GROUP];
    const uint i = get_global_id(0);
    const uint sum = groupScan(i < length ? in[i] : 0, sums);
    if (i < length) out[i] = sum;
    if (get_local_id(0) == GROUP - 1) totals[get_group_id(0)] = sum;
}

// Each work-group scans 512 elements with about 2 additions per element, and not 8. One tree adds
// them up, and a second hands the sums back down.
kernel void brentKung(global const uint* in, global uint* out, global uint* totals, uint length) {
    local uint sums[PADDED(2 * GROUP)];
    const uint item = get_local_id(0), first = get_group_id(0) * 2 * GROUP;
    sums[PADDED(item)] = first + item < length ? in[first + item] : 0;
    sums[PADDED(item + GROUP)] = first + item + GROUP < length ? in[first + item + GROUP] : 0;
    for (uint distance = 1; distance <= GROUP; distance *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint i = (item + 1) * 2 * distance - 1;
        if (i < 2 * GROUP) sums[PADDED(i)] += sums[PADDED(i - distance)];
    }
    for (uint distance = GROUP / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const uint i = (item + 1) * 2 * distance - 1;
        if (i + distance < 2 * GROUP) sums[PADDED(i + distance)] += sums[PADDED(i)];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first + item < length) out[first + item] = sums[PADDED(item)];
    if (first + item + GROUP < length) out[first + item + GROUP] = sums[PADDED(item + GROUP)];
    if (item == 0) totals[get_group_id(0)] = sums[PADDED(2 * GROUP - 1)];
}

// The last pass of both. Every element gets the total of the sections before its own, and a section
// has 2^shift elements.
kernel void addTotals(global uint* out, global const uint* totals, uint length, int shift) {
    const uint first = get_group_id(0) * 4 * GROUP + get_local_id(0);
    uint sums[4];
    for (uint p = 0, i = first; p < 4; ++p, i += GROUP) {
        sums[p] = i < length ? out[i] + (i >> shift > 0 ? totals[(i >> shift) - 1] : 0) : 0;
    }
    for (uint p = 0, i = first; p < 4; ++p, i += GROUP) {
        if (i < length) out[i] = sums[p];
    }
}

// The kernels below work on tiles of TILE elements, of which a work-item holds PIECES vectors of 4.
#define EACH_PIECE _Pragma("unroll") for (int p = 0; p < PIECES; ++p)

void loadTile(uint4* mine, global const uint* in, uint tile, uint length) {
    const uint first = tile * TILE + 4 * get_local_id(0);
    if ((tile + 1) * TILE <= length) {
        EACH_PIECE mine[p] = ((global const uint4*)(in + first))[p * GROUP];
        return;
    }
    EACH_PIECE {
        const uint i = first + p * 4 * GROUP;
        mine[p] = (uint4)(i < length ? in[i] : 0, i + 1 < length ? in[i + 1] : 0,
                          i + 2 < length ? in[i + 2] : 0, i + 3 < length ? in[i + 3] : 0);
    }
}

void storeTile(const uint4* mine, uint before, global uint* out, uint tile, uint length) {
    EACH_PIECE {
        const uint i = tile * TILE + 4 * (p * GROUP + get_local_id(0));
        if (i + 3 < length) {
            *(global uint4*)(out + i) = mine[p] + before;
        } else {
            if (i < length) out[i] = mine[p].x + before;
            if (i + 1 < length) out[i + 1] = mine[p].y + before;
            if (i + 2 < length) out[i + 2] = mine[p].z + before;
        }
    }
}

// Scans the tile in place, and gives its total. Most additions are made one after another by a
// single work-item, so one groupScan serves the whole tile.
uint scanTile(uint4* mine, local uint* vectors, local uint* sums) {
    const uint item = get_local_id(0);
    EACH_PIECE {
        mine[p].y += mine[p].x;
        mine[p].z += mine[p].y;
        mine[p].w += mine[p].z;
        vectors[PADDED(p * GROUP + item)] = mine[p].w;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum = 0;
    EACH_PIECE {
        const uint own = vectors[PADDED(item * PIECES + p)];
        vectors[PADDED(item * PIECES + p)] = sum;
        sum += own;
    }
    groupScan(sum, sums);
    EACH_PIECE {
        const uint place = p * GROUP + item;
        mine[p] += vectors[PADDED(place)] + (place >= PIECES ? sums[place / PIECES - 1] : 0);
    }
    return sums[GROUP - 1];
}

// The middle pass. One work-group scans the totals of all the others.
kernel void scanTotals(global uint* totals, uint count) {
    local uint vectors[PADDED(PIECES * GROUP)], sums[GROUP];
    uint before = 0;
    for (uint tile = 0; tile * TILE < count; ++tile) {
        uint4 mine[PIECES];
        loadTile(mine, totals, tile, count);
        const uint total = scanTile(mine, vectors, sums);
        storeTile(mine, before, totals, tile, count);
        before += total;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// The first of three passes only adds each tile up, so it writes next to nothing.
kernel void sumTiles(global const uint* in, global uint* totals, uint length) {
    local uint sums[GROUP];
    uint4 mine[PIECES], sum = 0;
    loadTile(mine, in, get_group_id(0), length);
    EACH_PIECE sum += mine[p];
    const uint total = groupScan(sum.x + sum.y + sum.z + sum.w, sums);
    if (get_local_id(0) == GROUP - 1) totals[get_group_id(0)] = total;
}

// The third reads each tile again, and writes its final sums.
kernel void scanTiles(global const uint* in, global uint* out, global const uint* totals,
                      uint length) {
    local uint vectors[PADDED(PIECES * GROUP)], sums[GROUP];
    const uint tile = get_group_id(0);
    uint4 mine[PIECES];
    loadTile(mine, in, tile, length);
    scanTile(mine, vectors, sums);
    storeTile(mine, tile > 0 ? totals[tile - 1] : 0, out, tile, length);
}

#if DEVICE_IS_NVIDIA

// The single pass with "decoupled look-back" of Merrill and Garland. A tile publishes its own total
// at once, and later the total of everything up to it. It waits for earlier tiles, which OpenCL
// does not promise to keep running. NVIDIA's GPUs do.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define OWN_TOTAL (1UL << 32)
#define FULL_TOTAL (2UL << 32)
#define WINDOW 32

kernel void clear(global ulong* states, uint count) {
    if (get_global_id(0) < count) states[get_global_id(0)] = 0;
}

kernel void singlePass(global const uint* in, global uint* out, volatile global ulong* states,
                       uint length) {
    local uint vectors[PADDED(PIECES * GROUP)], sums[GROUP], ticket, nearest, before;
    const int item = get_local_id(0);
    // Tiles go to work-groups in the order in which those start, so none waits for a later one.
    if (item == 0) {
        ticket = atom_inc(states);
        nearest = WINDOW;
        before = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const int tile = ticket;
    uint4 mine[PIECES];
    loadTile(mine, in, tile, length);
    const uint total = scanTile(mine, vectors, sums);
    if (item == 0) atom_xchg(&states[tile + 1], OWN_TOTAL | total);
    // Look back at WINDOW tiles at a time, until one of them has a full total.
    for (int earlier = tile - item, isDone = 0; !isDone; earlier -= WINDOW) {
        ulong state = FULL_TOTAL;
        if (item < WINDOW) {
            while (earlier > 0 && (state = atom_add(&states[earlier], 0)) == 0) continue;
            if (state >= FULL_TOTAL) atomic_min(&nearest, item);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        isDone = nearest < WINDOW;
        if (item < WINDOW && item <= nearest) atomic_add(&before, (uint)state);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item == 0) atom_xchg(&states[tile + 1], FULL_TOTAL | (before + total));
    storeTile(mine, before, out, tile, length);
}

#elif DEVICE_IS_CPU

// A core does best alone on a long run of elements.
#define RUN 65536

kernel void sumOnCpu(global const uint* in, global uint* totals, uint length) {
    const uint first = get_global_id(0) * RUN, end = min(first + RUN, length);
    uint sum = 0;
    for (size_t i = first; i < end; ++i) sum += in[i];
    totals[get_global_id(0)] = sum;
}

kernel void scanOnCpu(global const uint* in, global uint* out, global const uint* totals,
                      uint length) {
    const uint first = get_global_id(0) * RUN, end = min(first + RUN, length);
    uint sum = 0;
    for (size_t run = 0; run < get_global_id(0); ++run) sum += totals[run];
    for (size_t i = first; i < end; ++i) out[i] = sum += in[i];
}

#endif

//@ bytes 8 * length
//@ steps length * (variant <= brent_kung ? 48 : variant == three_pass ? 12 : 3)
//@ title Scan
//@ summary Computes the inclusive prefix sums of an array, in which each result needs all before
//@     it.
//@ counted each element is read once and written once (8 × length).
//@ about length: Length | elements | How many unsigned ints the array has.
//@ about variant: Variant | "kogge-stone" and "brent-kung" scan small sections and then correct
//@     them. "three-pass" adds up large tiles first, and scans them afterwards. "tuned" makes a
//@     single pass on an NVIDIA GPU, and is "three-pass" on any other GPU.
//@ guide A work-group can scan only its own section, and then needs the total of all sections
//@     before it. The variants differ in how often they move the array to get that. The gains below
//@     are those of an H100 at the default length.
//@ guide
//@ guide "kogge-stone" reads and writes the array twice, and makes 8 additions per element in local
//@     memory. "brent-kung" makes only 2, but gains only about 1.2 times, because it has twice as
//@     many steps with a barrier. "three-pass" reads the array twice and writes it once. It also
//@     does most additions in registers, and gains about 2 times. "tuned" reads and writes it once,
//@     as a copy does, and gains about 1.5 times more.
//@ guide
//@ guide In that single pass, a work-group waits for the totals of earlier ones. OpenCL does not
//@     promise that those keep running meanwhile, so it is used only on NVIDIA's GPUs.
//@ cpu A barrier is expensive on a CPU, so the first two variants are very slow. "tuned" gives each
//@     core long runs of elements, and has no barrier.

// ---- For the tests and the recordings.
//@ small length = 1031
//@ record length = 2^12,2^16,2^20,2^22,2^24,2^26
