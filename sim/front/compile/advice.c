#include "sim/front/compile/advice.h"

#include <regex.h>

// The patterns are extended regular expressions, and all that are given must match. In `says` and
// `help`, @ stands for the first name in quotes in the compiler's text.
typedef struct {
    const char *text, *notes, *source;
    const char *says, *help;
    bool is_final;
} Rule;

#define UNKNOWN(names)                                                                             \
    "^((use of undeclared identifier|unknown type name|no template named) '(" names ")|'(" names   \
    ")[^']*' file not found)"
#define LEFT_OUT(names, family)                                                                    \
    {UNKNOWN(names), .says = "@ is not supported (" family ")", .is_final = true}
#define FROM_DEVICE "call to __host__ function from __(global|device)__"

// The first that matches counts.
// clang-format off
static const Rule RULES[] = {
    // Headers that are not there.
    {"^'(thrust|cub|cuda/std)/.*' file not found", .says = "@ is not installed, or not in this version",
     .help = "on Debian or Ubuntu, run: sudo apt-get install libthrust-dev libcub-dev libcu++-dev"},
    {"^'omp.h' file not found", .help = "on Debian or Ubuntu, run: sudo apt-get install libomp-19-dev"},
    {"^'([Ww]indows|conio|tchar|stdafx|direct|process|intrin|crtdbg)\\.h' file not found",
     .says = "@ belongs to Windows and Visual Studio, and this is Linux",
     .help = "remove the line and what uses it; to time host code use <chrono>, and for a kernel, cudaEventElapsedTime"},
    {"^'([^']*/)?(helper_(cuda|functions|math|timer|string|image)|cutil[a-z_]*)\\.h' file not found",
     .says = "@ comes with NVIDIA's samples, and is in no toolkit",
     .help = "get github.com/NVIDIA/cuda-samples, and add its Common folder with -I"},
    {"^no (member|template|type) named '[^']*' in namespace '(Kokkos|RAJA)|^'(Kokkos_[A-Za-z_]*|RAJA/.*)\\.hpp' file not found",
     .help = "unless you named the real library with -I, this is warpstep's small subset; to build the real one under `warpstep with`, see docs/libraries.md",
     .is_final = true},
    LEFT_OUT("cufft|CUFFT", "cuFFT"),
    LEFT_OUT("cusparse", "cuSPARSE"),
    LEFT_OUT("cusolver", "cuSOLVER"),
    LEFT_OUT("cudnn", "cuDNN"),
    LEFT_OUT("nccl", "NCCL"),
    LEFT_OUT("nvrtc", "NVRTC"),
    LEFT_OUT("cutlass|cute/", "CUTLASS"),
    LEFT_OUT("(hip|roc)(blas|fft|rand|sparse|cub|prim|wmma)", "ROCm libraries"),
    LEFT_OUT("cudaGraphics|cuda_gl_interop|cudaEGL|cuda_egl", "graphics interoperation"),
    LEFT_OUT("cu(Init|Ctx|Module|Mem|Device|Launch)|CU(device|context|module|result|function)", "the driver API"),
    LEFT_OUT("cudaIpc", "memory that several processes share"),
    {UNKNOWN("texture'|cudaBindTexture|cudaUnbindTexture"), .says = "texture references were removed in CUDA 12",
     .help = "make a texture object with cudaCreateTextureObject, and pass it to the kernel", .is_final = true},

    // Keywords.
    {"^unknown type name '_{1,3}(global|device|shared|host|constant)_{0,3}'", .says = "@ is not a keyword",
     .help = "CUDA's keywords have two underscores on each side, as in __global__", .is_final = true},
    {"^(unexpected )?character <U\\+20(1[89CD]|13|14)>", .says = "this is a typographer's quote or dash, as from a slide or a PDF",
     .help = "type it again as \", ' or -", .is_final = true},
    {"^treating Unicode character as whitespace", .says = "this file has no-break spaces, as from a web page, which nvcc refuses",
     .help = "replace them with ordinary spaces", .is_final = true},

    // Threads and launches.
    {"__warpstep::coordinates<WARPSTEP_THREAD_X>", .says = "threadIdx has three parts, and is not a number", .help = "write threadIdx.x"},
    {"__warpstep::coordinates<WARPSTEP_BLOCK_X>", .says = "blockIdx has three parts, and is not a number", .help = "write blockIdx.x"},
    {"__warpstep::coordinates<WARPSTEP_BLOCK_SIZE_X>", .says = "blockDim has three parts, and is not a number", .help = "write blockDim.x"},
    {"__warpstep::coordinates<WARPSTEP_GRID_SIZE_X>", .says = "gridDim has three parts, and is not a number", .help = "write gridDim.x"},
    {"^no viable overloaded operator\\[\\]", .source = "\\[ *(threadIdx|blockIdx) *\\]",
     .says = "threadIdx and blockIdx have three parts, and cannot be an index", .help = "write threadIdx.x or blockIdx.x"},
    {"^reference to __device__ function 'get_[xyz]'", .says = "only code on the device has a threadIdx, blockIdx, blockDim or gridDim",
     .help = "mark this function __global__ if it is a kernel, or __device__ if a kernel calls it", .is_final = true},
    {"^call to global function .* not configured", .says = "@ is a kernel, so it is launched and not called",
     .help = "say how many blocks and threads are to run it: @<<<blocks, threads>>>(...)"},
    {"^kernel call to non-global function", .says = "@ is not a kernel", .help = "put __global__ before its definition"},
    {"^too few execution configuration arguments", .says = "a launch needs two sizes", .help = "write <<<blocks, threads>>>"},
    {"^invalid operands to binary expression \\('void \\(", .source = "<<", .says = "a launch has three angle brackets on each side",
     .help = "write kernel<<<blocks, threads>>>(...)"},
    {"^kernel function type .* must have void return type", .says = "a kernel cannot return a value",
     .help = "make it void, pass it a pointer from cudaMalloc for the result, and copy that back"},

    // Memory.
    {"variable.length array", .source = "__shared__", .says = "the size of a __shared__ array must be a constant",
     .help = "use a constant; or declare `extern __shared__ T name[];` and give its size in bytes at the launch: <<<blocks, threads, bytes>>>"},
    {"^cannot use variable-length arrays in", .says = "the size of a thread's array must be a constant",
     .help = "use the largest size that it may need, or a template parameter"},
    {"^initialization is not supported for __shared__",
     .says = "shared memory cannot have a first value, nor a type whose constructor gives it one",
     .help = "leave that out; have one thread assign it, and then call __syncthreads()"},
    {"^reference to __host__ variable", .says = "@ lies in the host's memory, which a kernel cannot reach",
     .help = "pass it as an argument, make it constexpr, or mark it __device__ or __constant__"},
    {"^cannot initialize .* of type 'void \\*'", .source = "alloc *\\(",
     .help = "a .cu file is C++, in which malloc's result needs a cast, as in (float *)malloc(bytes)"},

    // Calls across the two sides.
    {"^no matching function for call to '(cuda|hip)[A-Z]", FROM_DEVICE, .says = "@ is for the host, and a kernel cannot call it",
     .help = "call it before the launch, and pass the kernel what it needs"},
    {"", FROM_DEVICE, "std::c(out|err)|[^a-z_]cout *<<", "a kernel cannot use the C++ streams", .help = "use printf"},
    {"^no matching function for call to 's?rand'", FROM_DEVICE, .says = "@ is for the host, and a kernel cannot call it",
     .help = "draw the numbers on the host and copy them, or use <curand_kernel.h>"},
    {"'std::(vector|string|basic_string|map)|member function for call to '(size|push_back|at|data)'", FROM_DEVICE,
     .says = "a kernel cannot use the standard library's containers",
     .help = "copy the data to memory from cudaMalloc, and pass the kernel that pointer and the count"},
    {"^no matching (member )?function for call to", FROM_DEVICE, .says = "@ is for the host, and a kernel cannot call it",
     .help = "if it is your own, mark it __device__, or __host__ __device__ to call it from both"},
    {"^no matching (member )?function for call to", "call to __device__ function from __host__",
     .says = "@ is for the device, and the host cannot call it", .help = "call it from a kernel, or mark it __host__ __device__"},

    // The host's calls.
    {"^no matching function for call to '(cuda|hip)Malloc", .help = "it takes the address of a pointer, and bytes: @(&pointer, count * sizeof *pointer)"},
    {"^no matching function for call to '(cuda|hip)Memcpy'", .help = "it takes four arguments: @(to, from, bytes, direction)"},
    {"^no matching function for call to 'atomic[A-Z]", .help = "the first argument is an address, as in &counts[i], of an int, an unsigned, an unsigned long long or, for a sum, a float or a double"},

    {UNKNOWN("cuda[A-Z_/]|hip[A-Z/]|cublas|CUBLAS|curand|CURAND|nvtx|__|cooperative_groups/"),
     .says = "@ is not supported, or is misspelt", .is_final = true},
    {"' file not found", .help = "if it lies in another folder, name that folder with -I"},
};
// clang-format on

static bool matches(const char *pattern, const char *text) {
    regex_t compiled;
    if (!pattern || !*pattern) return true;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB)) return false;
    bool found = !regexec(&compiled, text, 0, NULL, 0);
    regfree(&compiled);
    return found;
}

static char *fill_in(const char *pattern, const char *message, const char *ending) {
    if (!pattern) return NULL;
    const char *quote = strchr(message, '\''), *name = quote ? quote + 1 : "";
    char *text = NULL;
    for (; *pattern; pattern++)
        append_bytes(&text, *pattern == '@' ? name : pattern,
                     *pattern == '@' ? strcspn(name, "'") : 1);
    char *whole = format_text("%s%s", text, ending);
    arrfree(text);
    return whole;
}

Advice advise_on_diagnostic(const char *text, const char *notes, const char *source) {
    for (const Rule *rule = RULES; rule < RULES + COUNT_OF(RULES); rule++) {
        if (!matches(rule->text, text) || !matches(rule->notes, notes) ||
            !matches(rule->source, source))
            continue;
        const char *guess =
            rule->says && strstr(rule->says, "misspelt") ? strstr(text, "; did you mean") : NULL;
        return (Advice){fill_in(rule->says, text, guess ? guess : ""),
                        fill_in(rule->help, text, ""), rule->is_final};
    }
    return (Advice){0};
}

bool is_toolkits_name(const char *name) {
    char *text = format_text("unknown type name '%s'", name);
    Advice advice = advise_on_diagnostic(text, "", "");
    bool is_toolkits = advice.text && strstr(advice.text, "is not supported");
    free(advice.text);
    free(advice.help);
    free(text);
    return is_toolkits;
}
