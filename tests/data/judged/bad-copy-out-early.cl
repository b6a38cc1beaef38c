// expect: race
// no barrier before copying local results out (line 8)
//@ in a: float[128]
//@ out o: float[128]
//@ run m: k<<<2,64>>>(a,o)
kernel void k(global const float* a, global float* o) { local float s[64];
  s[get_local_id(0)] = a[get_global_id(0)] + 1;
  event_t e = async_work_group_copy(o + get_group_id(0) * 64, s, 64, 0);
  wait_group_events(1, &e);
}
