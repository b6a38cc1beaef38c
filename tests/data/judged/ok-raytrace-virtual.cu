// expect: none
//@ scratch world: long[2]
//@ out fb: float[100]
//@ expect fb = i*i + 3*i
//@ run k: create<<<1,1>>>(world); render<<<2,64>>>(fb,100,world); destroy<<<1,1>>>(world)
class shape { public: __device__ virtual float area(float s) const = 0; __device__ virtual ~shape() {} };
class square : public shape { public: __device__ float area(float s) const override { return s*s; } };
class rect : public shape { float h; public: __device__ rect(float h) : h(h) {} __device__ float area(float s) const override { return s*h; } };
__global__ void create(shape** w) { if (threadIdx.x == 0 && blockIdx.x == 0) { w[0] = new square(); w[1] = new rect(3); } }
__global__ void render(float* fb, int n, shape** w) {
    int i = threadIdx.x + blockIdx.x*blockDim.x;
    if (i >= n) return;
    fb[i] = w[0]->area(i) + w[1]->area(i);
}
__global__ void destroy(shape** w) { delete w[0]; delete w[1]; }
