// expect: none
//@ in a: float[256]
//@ out o: float[256]
//@ expect o = a[i]
//@ run m: p<<<1,64>>>(a,o); q<<<1,64>>>(a,o)
kernel void p(global const float4* a, global float4* o) { int i = get_global_id(0);
  o[i].xyz = a[i].xyz; }
kernel void q(global const float4* a, global float4* o) { int i = get_global_id(0);
  o[i].w = a[i].w; }
