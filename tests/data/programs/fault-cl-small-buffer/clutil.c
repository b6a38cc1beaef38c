#include "clutil.h"

cl_device_id pick_device(void) {
    cl_platform_id p; cl_device_id d;
    CL(clGetPlatformIDs(1, &p, NULL));
    if (clGetDeviceIDs(p, CL_DEVICE_TYPE_GPU, 1, &d, NULL) == CL_DEVICE_NOT_FOUND)
        CL(clGetDeviceIDs(p, CL_DEVICE_TYPE_CPU, 1, &d, NULL));
    return d;
}

cl_program build_file(cl_context ctx, cl_device_id dev, const char *path, const char *options) {
    FILE *f = fopen(path, "rb");
    if (!f) { perror(path); exit(1); }
    fseek(f, 0, SEEK_END);
    size_t len = ftell(f);
    rewind(f);
    char *text = malloc(len);
    len = fread(text, 1, len, f);
    fclose(f);
    cl_int err;
    cl_program p = clCreateProgramWithSource(ctx, 1, (const char **)&text, &len, &err); CL(err);
    free(text);
    if (clBuildProgram(p, 1, &dev, options, NULL, NULL)) {
        char log[16384] = "";
        clGetProgramBuildInfo(p, dev, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
        exit(1);
    }
    return p;
}
