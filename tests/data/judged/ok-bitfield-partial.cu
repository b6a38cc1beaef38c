// expect: none
//@ in v: int[256]
//@ out o: int[256]
//@ run a: k<<<2, 128>>>(v, o)
struct Cell { unsigned alive:1; unsigned age:4; unsigned nb:4; };
__device__ int score(Cell c) { return c.alive ? c.age + c.nb : 0; }
__global__ void k(const int* v, int* o) {
  __shared__ Cell s[128];
  int t = threadIdx.x, i = blockIdx.x*128+t;
  s[t].alive = v[i] & 1; s[t].age = v[i]; s[t].nb = t & 7;
  __syncthreads();
  o[i] = score(s[(t+1)%128]);
}
