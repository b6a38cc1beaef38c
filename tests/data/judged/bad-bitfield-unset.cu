// expect: uninitialised
// Mistake on line 10: the field dirty is set only on one path
//@ in x: int[128]
//@ out y: int[128]
//@ run a: k<<<1, 128>>>(x, y)
struct Flags { unsigned valid:1, dirty:1, level:3; };
__global__ void k(const int* x, int* y) {
  Flags f; int t = threadIdx.x;
  f.valid = 1; f.level = x[t];
  if (x[t] > 4) f.dirty = 1;
  y[t] = f.dirty ? f.level : -1;
}
