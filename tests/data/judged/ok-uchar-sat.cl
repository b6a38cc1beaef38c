// expect: none
//@ in a: unsigned char[50] = 5*i
//@ out o: unsigned char[50]
//@ expect o = min(a[i]+100,255)
//@ run mine: k<<<1,64>>>(a,o,50)
kernel void k(global const uchar*a,global uchar*o,int n){local uchar4 s[16];local uchar*p=(local uchar*)s;int l=get_local_id(0);if(l<n)p[l]=a[l];barrier(CLK_LOCAL_MEM_FENCE);
  if(4*l<n)s[l]=convert_uchar4_sat(convert_int4(add_sat(s[l],(uchar4)50))+50);
  barrier(CLK_LOCAL_MEM_FENCE);if(l<n)o[l]=p[l];}
