// Each work-item takes one of several paths, and goes round that path's loop. The paths are equally
// long, and the work-items are arranged in teams of neighbours that all do the same.

//@ param length = 2^20 in 2^14,2^16,2^18,2^20,2^22
//@ param together = 1 in 1,2,4,8,16,32,64
//@ param paths = 2 in 1,2,4,8
//@ param uneven = 1 in 1,2,4,8,16,32
//@ let team(i) = i / together
// One team in every 16 is the long one. Its place moves on, so that it takes every path in turn.
//@ let isLong(i) = (team(i) + team(i) / 16) % 16 == 0
//@ let usual = DEVICE_IS_CPU ? 1 : 32
//@ in path: int[length] = team(i) % paths
//@ in rounds: int[length] = usual * (isLong(i) ? uneven : 1)
//@ out out: float[length]
//@ expect out = 32 * rounds[i] * (path[i] + 1)
//@ run branches: branches<<<length / 256, 256>>>(path, rounds, out)

// One round is 32 additions. Rounding forbids a compiler to make a multiplication of them.
#define ROUND(step) _Pragma("unroll") for (int j = 0; j < 32; ++j) sum += step

// A SIMD group runs each case that any of its work-items takes, while the others wait. It also
// stays in a loop until the last of them has left it.
kernel void branches(global const int* path, global const int* rounds, global float* out) {
    const int i = get_global_id(0), count = rounds[i];
    float sum = 0;
    switch (path[i]) {
    case 0: for (int round = 0; round < count; ++round) ROUND(1); break;
    case 1: for (int round = 0; round < count; ++round) ROUND(2); break;
    case 2: for (int round = 0; round < count; ++round) ROUND(3); break;
    case 3: for (int round = 0; round < count; ++round) ROUND(4); break;
    case 4: for (int round = 0; round < count; ++round) ROUND(5); break;
    case 5: for (int round = 0; round < count; ++round) ROUND(6); break;
    case 6: for (int round = 0; round < count; ++round) ROUND(7); break;
    case 7: for (int round = 0; round < count; ++round) ROUND(8); break;
    }
    out[i] = sum;
}

//@ flops length / 16 * (15 + uneven) * usual * 32
//@ bytes 12 * length
//@ steps length * usual * 32 * (paths + uneven) * (DEVICE_IS_CPU ? 4 : 1)
//@ sweep together by paths
//@ title Divergence
//@ summary Lets neighbouring work-items take different branches, or loop for different times.
//@ counted each work-item reads two ints and writes one float (12 × length).
//@ about length: Length | work-items | How many work-items there are.
//@ about together: Team size | neighbouring work-items | How many neighbouring work-items take the
//@     same path and go round its loop equally often.
//@ about paths: Paths | How many different branches the teams take in turn.
//@ about uneven: Longest loop | times the usual | One team in every 16 goes round its loop this
//@     many times as often as the others.
//@ guide The work-items of a SIMD group share each instruction. If they take different paths, it
//@     must run those paths one after another. The chart counts only the additions that were
//@     wanted, so it shows what the waiting costs. The figures below are those of an H100.
//@ guide
//@ guide With teams of 1, two paths give about half the speed, and eight paths a seventh. With teams
//@     of 32, every SIMD group takes just one path, and the branch costs almost nothing. So it is not
//@     the branch that is slow, but neighbours that disagree. The point at which the curves meet
//@     is the size of your GPU's SIMD group.
//@ guide
//@ guide Now set the paths to 1, and make the longest loop the series. With teams of 1, every
//@     SIMD group holds a long loop, and lasts as long as that does. Sorting the work by its
//@     length makes the teams larger, and wins much of the speed back.
//@ cpu A core usually runs these work-items one at a time, so none waits for another and the curves
//@     are nearly level. Use a recorded or a simulated GPU to see divergence.

// ---- For the tests and the recordings.
//@ small length = 2^14; paths = 8; together = 2; uneven = 2
//@ record uneven = 2,4,8,16,32
//@ record length = 2^18,2^22
