// expect: none
//@ in a: unsigned char[50]
//@ out o: unsigned char[50]
//@ expect o = max(a[i]-3,0)
//@ run mine: k<<<1,64>>>(a,o,50)
__global__ void k(const unsigned char*a,unsigned char*o,int n){__shared__ unsigned w[16];unsigned char*p=(unsigned char*)w;int t=threadIdx.x;if(t<n)p[t]=a[t];__syncthreads();
  if(4*t<n)w[t]=__vsubus4(w[t],0x03030303);
  __syncthreads();if(t<n)o[t]=p[t];}
