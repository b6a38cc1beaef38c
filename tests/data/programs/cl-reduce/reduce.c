#include "clutil.h"

static void pass(cl_command_queue q, cl_kernel k, cl_mem in, cl_mem out, int n, size_t groups, cl_event *after, cl_event *ev) {
    size_t local = 64, global = groups * local;
    CL(clSetKernelArg(k, 0, sizeof in, &in));
    CL(clSetKernelArg(k, 1, sizeof out, &out));
    CL(clSetKernelArg(k, 2, local * sizeof(cl_long), NULL));
    CL(clSetKernelArg(k, 3, sizeof n, &n));
    CL(clEnqueueNDRangeKernel(q, k, 1, NULL, &global, &local, after ? 1 : 0, after, ev));
}

int main(void) {
    const int n = 70001, groups = 24;
    cl_long *h = malloc(n * sizeof *h), ref = 0, got;
    for (int i = 0; i < n; i++) ref += h[i] = (cl_long)i * i;
    cl_int err; cl_device_id dev = pick_device();
    cl_context ctx = clCreateContext(NULL, 1, &dev, NULL, NULL, &err); CL(err);
    cl_command_queue q = clCreateCommandQueue(ctx, dev, CL_QUEUE_PROFILING_ENABLE, &err); CL(err);
    cl_program p = build_file(ctx, dev, "reduce.cl", "-cl-std=CL1.2 -D T=long");
    cl_kernel k = clCreateKernel(p, "reduce", &err); CL(err);
    cl_mem in = clCreateBuffer(ctx, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, n * sizeof *h, h, &err); CL(err);
    cl_mem part = clCreateBuffer(ctx, CL_MEM_READ_WRITE, groups * sizeof *h, NULL, &err); CL(err);
    cl_mem out = clCreateBuffer(ctx, CL_MEM_WRITE_ONLY, sizeof *h, NULL, &err); CL(err);
    cl_event ev[3];
    pass(q, k, in, part, n, groups, NULL, &ev[0]);
    pass(q, k, part, out, groups, 1, &ev[0], &ev[1]);
    CL(clEnqueueReadBuffer(q, out, CL_FALSE, 0, sizeof got, &got, 1, &ev[1], &ev[2]));
    CL(clWaitForEvents(3, ev));
    int ok = got == ref;
    for (int i = 0; i < 3; i++) {
        cl_ulong t0, t1;
        CL(clGetEventProfilingInfo(ev[i], CL_PROFILING_COMMAND_START, sizeof t0, &t0, NULL));
        CL(clGetEventProfilingInfo(ev[i], CL_PROFILING_COMMAND_END, sizeof t1, &t1, NULL));
        fprintf(stderr, "command %d: %.3f ms\n", i, (t1 - t0) * 1e-6);
        ok &= t1 >= t0;
        clReleaseEvent(ev[i]);
    }
    clReleaseMemObject(in); clReleaseMemObject(part); clReleaseMemObject(out);
    clReleaseKernel(k); clReleaseProgram(p); clReleaseCommandQueue(q); clReleaseContext(ctx);
    free(h);
    printf("sum = %lld\n%s\n", (long long)got, ok ? "PASS" : "FAIL");
    return !ok;
}
