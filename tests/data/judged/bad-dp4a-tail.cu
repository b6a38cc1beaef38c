// expect: uninitialised
// mistake: tail bytes not masked, line 7
//@ in a: char[50]
//@ out o: int[13]
//@ run a: k<<<1,64>>>(a,o,50)
__global__ void k(const char*a,int*o,int n){__shared__ int w[16];int t=threadIdx.x;if(t<n)((char*)w)[t]=a[t];__syncthreads();
  if(4*t<n)o[t]=__dp4a(w[t],0x01010101,0);
}
