#include "sim/front/compile/clang.h"

#include "sim/files.h"
#include "sim/resources.h"

#include <sys/stat.h>
#include <unistd.h>

#define ADD(job, flags) job_add_all(job, flags, COUNT_OF(flags))

// clang-format off
static const char *const COMMON_FLAGS[] = {
    // Every access and line that the learner wrote stays, and no multiply-add is fused.
    "-O0", "-ffp-contract=off",
    // Files keep the names that the user gave them, wherever the command is run.
    "-fdebug-compilation-dir=.",
    "-fno-color-diagnostics", "-fno-crash-diagnostics", "-fno-temp-file", "-ferror-limit=10",
};

static const char *const CUDA_FLAGS[] = {
    "-x", "cuda", "-std=c++17",
    // No toolkit is used, even if one is installed. The version picks how kernels are launched.
    "--cuda-path=/nonexistent", "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_90",
    "-Xclang", "-target-sdk-version=12.0",
    // What nvcc lets pass.
    "-Wno-c++11-narrowing", "-Wno-register", "-Wno-vla-cxx-extension", "-Wno-writable-strings",
    "-Wno-deprecated-declarations", "-Wno-unknown-cuda-version", "-Wno-unused-command-line-argument",
};

static const char *const HOST_FLAGS[] = {
    "-fPIE", "-gline-tables-only", "-gdwarf-4", "-fno-omit-frame-pointer",
    // clang calls a hook at each load, store and atomic. The hooks are ours, not the sanitizer's.
    "-fsanitize=thread", "-fno-sanitize-thread-func-entry-exit",
    "-mllvm", "-tsan-distinguish-volatile", "-mllvm", "-tsan-instrument-read-before-write",
    // Those hooks leave out arrays on the stack. These see them, but cannot tell what is volatile.
    "-Xclang", "-fsanitize=kernel-address", "-mllvm", "-asan-instrumentation-with-call-threshold=0",
    "-mllvm", "-asan-stack=0", "-mllvm", "-asan-globals=0", "-mllvm", "-asan-use-stack-safety=0",
    "-mllvm", "-asan-opt=0",
    // For program_ignores_result.
    "-Xclang", "-fembed-bitcode=bitcode",
};

static const char *const CUDA_HOST_FLAGS[] = {
    // Without some GPU binary to embed, clang would not register the kernels.
    "--cuda-host-only", "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null",
};

static const char *const DEVICE_FLAGS[] = {
    "--cuda-device-only", "-emit-llvm",
    // Without standalone debug information, a class that only the host constructs has no fields.
    "-g", "-fstandalone-debug",
    // The loader must see each function as it was written. clang would inline __forceinline__ ones.
    "-Xclang", "-disable-llvm-passes",
};

static const char *const PRECOMPILE_FLAGS[] = {
    "-S", "-Xclang", "-emit-pch", "-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates", "-",
};
// clang-format on

const char CLANG_INSTALL_COMMAND[] = "sudo apt-get install clang-19";

const char *clang_command(void) {
    const char *chosen = getenv("WARPSTEP_CLANG");
    return chosen && *chosen ? chosen : "clang-19";
}

char *clang_open(Clang *clang, const CompileOptions *options) {
    *clang = (Clang){.options = options, .header_folder = resource_path("sim/include")};
    if (!clang->header_folder)
        return format_text("warpstep: error: its headers, in lib/warpstep, are missing; "
                           "install it again\n");
    char *path = find_program(clang_command());
    struct stat status;
    if (path && !stat(path, &status)) {
        append_text(&clang->identity, "%s %s %lld %lld", WARPSTEP_VERSION, path,
                    (long long)status.st_size, (long long)status.st_mtime);
        static const char *const VARIABLES[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
        for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
            const char *value = getenv(VARIABLES[i]);
            append_text(&clang->identity, "\n%s", value ? value : "");
        }
    }
    free(path);
    if (clang->identity) return NULL;
    return format_text("warpstep: error: %s is not installed; on Debian or Ubuntu, run: %s\n",
                       clang_command(), CLANG_INSTALL_COMMAND);
}

void clang_free(Clang *clang) {
    arrfree(clang->identity);
    free(clang->header_folder);
}

// A header that was precompiled without such a macro cannot be used with it.
static bool affects_headers(const char *define) {
    return *define == '_' || !strncmp(define, "NDEBUG", 6) || !strncmp(define, "WARPSTEP", 8) ||
           !strncmp(define, "KOKKOS", 6) || !strncmp(define, "RAJA", 4) ||
           !strncmp(define, "CUDA_API", 8);
}

static void add_common(const Clang *clang, Job *job, const Source *source, Side side) {
    const CompileOptions *options = clang->options;
    job->lists_inputs = true;
    job_add(job, "%s", clang_command());
    job_depends_on(job, clang->identity);
    ADD(job, COMMON_FLAGS);
    if (side == SIDE_HOST) ADD(job, HOST_FLAGS);
    if (source->language == LANGUAGE_C) {
        job_add(job, "-xc");
    } else {
        ADD(job, CUDA_FLAGS);
        if (side == SIDE_HOST) ADD(job, CUDA_HOST_FLAGS);
        if (side == SIDE_DEVICE) ADD(job, DEVICE_FLAGS);
        // Device variables can then be extern, and static kernels get names of their own.
        if (clang->joins_device_code) ADD(job, ((const char *const[]){"-Xclang", "-fgpu-rdc"}));
    }
    job_add(job, "-isystem%s", clang->header_folder);
    job_add(job, "-DWARPSTEP_WARP_SIZE=%u", options->warp_size ? options->warp_size : 32);
    for (size_t i = 0; i < options->define_count; i++)
        if (affects_headers(options->defines[i])) job_add(job, "-D%s", options->defines[i]);
}

static const char *forced_header(const Source *source) {
    return source->language == LANGUAGE_HIP ? "hip/hip_runtime.h" : "cuda_runtime.h";
}

// Flags copied from an nvcc or hipcc command must not bring in the vendor's headers.
static bool is_toolkit(const char *folder) {
    char *cuda = format_text("%s/cuda_runtime_api.h", folder);
    char *hip = format_text("%s/hip/hip_runtime_api.h", folder);
    bool found = !access(cuda, F_OK) || !access(hip, F_OK);
    free(cuda);
    free(hip);
    return found;
}

void clang_compile(const Clang *clang, Job *job, const Source *source, size_t index, Side side) {
    const CompileOptions *options = clang->options;
    add_common(clang, job, source, side);
    for (size_t i = 0; i < options->define_count; i++)
        if (!affects_headers(options->defines[i])) job_add(job, "-D%s", options->defines[i]);
    for (size_t i = 0; i < options->include_folder_count; i++) {
        if (is_toolkit(options->include_folders[i])) continue;
        job_add(job, "-I%s", options->include_folders[i]);
        arrput(job->recipe.search_folders, format_text("%s", options->include_folders[i]));
    }
    int folder_length = (int)(path_name(source->path) - source->path);
    arrput(job->recipe.search_folders, format_text("%.*s.", folder_length, source->path));
    // Both sides make static names unique with this. clang's driver tells only the device side.
    if (side == SIDE_HOST) job_add(job, "-Xclang");
    job_add(job, "-cuid=%zu", index);
    job_add(job, "-c");
    job_add(job, "%s", source->path);
    job->mended = mend_dialect(source->path, (const char *const *)options->include_folders,
                               options->include_folder_count);
}

void clang_force_header(const Clang *clang, Job *job, const Source *source) {
    if (source->language == LANGUAGE_C) return;
    job_add_unrecorded(job, "-include");
    job_add_unrecorded(job, "%s/%s", clang->header_folder, forced_header(source));
}

void clang_force_precompiled(Job *job, const Job *precompiled) {
    job_add_unrecorded(job, "-include-pch");
    arrput(job->arguments, job_output(precompiled));
}

void clang_precompile(const Clang *clang, Job *job, const Source *source, Side side) {
    add_common(clang, job, source, side);
    job_add(job, "-include");
    job_add(job, "%s/%s", clang->header_folder, forced_header(source));
    ADD(job, PRECOMPILE_FLAGS);
    job->input_text = source->preamble;
    job_depends_on(job, source->preamble);
}
