// expect: none
//@ in a: float[128] = i % 5 + 1
//@ out o: float[64]
//@ expect o = 2
//@ run k: k<<<1, 64>>>(a, o)
#include <cuComplex.h>
__global__ void k(const cuComplex* a, float* o) {
    const cuComplex z = a[threadIdx.x];
    const cuComplex one = cuCdivf(cuCmulf(z, cuConjf(z)), cuCmulf(cuConjf(z), z));
    o[threadIdx.x] = rintf(cuCabsf(cuCaddf(one, make_cuComplex(1, 0))));
}
