// The same as driver.cu, for Oclgrind. Run it in this folder.
#define CL_TARGET_OPENCL_VERSION 120
#include "workload.h"

#include <CL/cl.h>

static void require(cl_int status) {
    if (status == CL_SUCCESS) return;
    (void)fprintf(stderr, "OpenCL error %d\n", status);
    exit(1);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    int n = (int)strtol(argv[2], NULL, 10);
    size_t threads = (size_t)n, block = 256, bytes = threads * sizeof(float);
    cl_platform_id platform;
    cl_device_id device;
    require(clGetPlatformIDs(1, &platform, NULL));
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    const char *source = "#include \"kernels.h\"";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "-I.", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, argv[1], NULL);

    float *values = make_input(threads);
    cl_mem in = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
    memset(values, 0, bytes);
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
    require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    require(clSetKernelArg(kernel, 1, sizeof(cl_mem), &in));
    require(clSetKernelArg(kernel, 2, sizeof n, &n));

    double start = now();
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &block, 0, NULL, NULL));
    require(clFinish(queue));
    double seconds = now() - start;

    require(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, bytes, values, 0, NULL, NULL));
    report(values, threads, seconds);
    free(values);
    return 0;
}
