// expect: none
//@ in v: int[32 * 64]
//@ out o: unsigned int[64]
//@ run a: k<<<1, 64>>>(v, o)
__global__ void k(const int* v, unsigned* o) {
  int t = threadIdx.x;
  for (int b = 0; b < 32; b++) {
    if (v[t*32+b] > 3) o[t] |= 1u << b; else o[t] &= ~(1u << b);
  }
}
