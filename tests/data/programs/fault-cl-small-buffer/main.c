#include "clutil.h"
#define N 1024

int main(void) {
    int h[N], bad = 0;
    size_t global = N;
    cl_int err;
    cl_device_id dev = pick_device();
    cl_context ctx = clCreateContext(NULL, 1, &dev, NULL, NULL, &err); CL(err);
    cl_command_queue q = clCreateCommandQueue(ctx, dev, 0, &err); CL(err);
    cl_program p = build_file(ctx, dev, "squares.cl", "");
    cl_kernel k1 = clCreateKernel(p, "squares", &err); CL(err);
    cl_kernel k2 = clCreateKernel(p, "plus_one", &err); CL(err);
    cl_mem tmp = clCreateBuffer(ctx, CL_MEM_READ_WRITE, N, NULL, &err); CL(err);
    cl_mem out = clCreateBuffer(ctx, CL_MEM_WRITE_ONLY, sizeof h, NULL, &err); CL(err);
    CL(clSetKernelArg(k1, 0, sizeof tmp, &tmp));
    CL(clSetKernelArg(k2, 0, sizeof tmp, &tmp));
    CL(clSetKernelArg(k2, 1, sizeof out, &out));
    CL(clEnqueueNDRangeKernel(q, k1, 1, NULL, &global, NULL, 0, NULL, NULL));
    CL(clEnqueueNDRangeKernel(q, k2, 1, NULL, &global, NULL, 0, NULL, NULL));
    CL(clEnqueueReadBuffer(q, out, CL_TRUE, 0, sizeof h, h, 0, NULL, NULL));
    for (int i = 0; i < N; i++) bad += h[i] != i * i + 1;
    puts(bad ? "FAIL" : "PASS");
    clReleaseMemObject(tmp); clReleaseMemObject(out); clReleaseKernel(k1); clReleaseKernel(k2);
    clReleaseProgram(p); clReleaseCommandQueue(q); clReleaseContext(ctx);
    return bad != 0;
}
