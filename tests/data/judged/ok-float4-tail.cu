// expect: none
//@ in a: float[45]
//@ out o: float[45]
//@ expect o = a[i]>3 ? a[i]-3 : 0
//@ run mine: k<<<1,64>>>(a,o,45)
__device__ float relu(float x){return x>0?x:0;}
__global__ void k(const float*a,float*o,int n){__shared__ float4 s[16];float*f=(float*)s;int t=threadIdx.x;if(t<n)f[t]=a[t];__syncthreads();
  if(4*t<n){float4 v=s[t];s[t]=make_float4(relu(v.x-3),relu(v.y-3),relu(v.z-3),relu(v.w-3));}
  __syncthreads();if(t<n)o[t]=f[t];}
