#ifndef CLUTIL_H
#define CLUTIL_H
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#define CL(x) do { cl_int e_ = (x); if (e_) { fprintf(stderr, "%s:%d: OpenCL error %d\n", __FILE__, __LINE__, e_); exit(1); } } while (0)
cl_device_id pick_device(void);
cl_program build_file(cl_context ctx, cl_device_id dev, const char *path, const char *options);
#endif
