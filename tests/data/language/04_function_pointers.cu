//@ param n = 200 in 1..1024
//@ in a: int[n]
//@ in b: int[n]
//@ out c: int[n]
//@ run table: k<<<(n + 63) / 64, 64>>>(a, b, c, n)
//@ expect c = (i % 3 == 0 ? a[i] + b[i] : (i % 3 == 1 ? a[i] - b[i] : a[i] * b[i])) * (i % 2 == 1 ? 3 : 2)
typedef int (*op_t)(int, int);
__device__ int add(int x, int y) { return x + y; }
__device__ int sub(int x, int y) { return x - y; }
__device__ int mul(int x, int y) { return x * y; }
__device__ op_t ops[3] = {add, sub, mul};
struct Value {
    int v;
    __device__ int twice() const { return 2 * v; }
    __device__ int thrice() const { return 3 * v; }
};
__global__ void k(const int* a, const int* b, int* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Value v{ops[i % 3](a[i], b[i])};
    int (Value::*m)() const = (i & 1) ? &Value::thrice : &Value::twice;
    c[i] = (v.*m)();
}
