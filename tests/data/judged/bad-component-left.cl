// expect: unwritten
// alpha never stored (line 7)
//@ in a: float[256]
//@ out o: float[256]
//@ run m: k<<<1,64>>>(a,o)
kernel void k(global const float4* a, global float4* o) { int i = get_global_id(0);
  o[i].xyz = a[i].zyx;
}
