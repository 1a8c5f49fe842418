#include "sim/front/compile/clang.h"

#include "sim/files.h"
#include "sim/front/compile.h"
#include "sim/front/library_code.h"
#include "sim/resources.h"
#include "sim/toolchain.h"

#include <sys/stat.h>
#include <unistd.h>

#define ADD(job, flags) job_add_all(job, flags, COUNT_OF(flags))

// clang-format off
static const char *const COMMON_FLAGS[] = {
    // Every access and line that the learner wrote stays, and no multiply-add is fused.
    "-O0", "-ffp-contract=off",
    "-fno-color-diagnostics", "-fno-crash-diagnostics", "-fno-temp-file", "-ferror-limit=10",
    // What nvcc and gcc let pass.
    "-Wno-c++11-narrowing", "-Wno-register", "-Wno-vla-cxx-extension", "-Wno-writable-strings",
    "-Wno-deprecated-declarations", "-Wno-implicit-const-int-float-conversion",
    "-Wno-c++17-extensions", "-Wno-c++20-extensions", "-Wno-reserved-user-defined-literal",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-unknown-cuda-version", "-Wno-unused-command-line-argument",
    "-Wno-ignored-optimization-argument",
};

// gcc only warns of these.
static const char *const C_FLAGS[] = {
    "-xc", "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
    "-Wno-error=int-conversion", "-Wno-error=incompatible-function-pointer-types",
};

static const char *const CUDA_FLAGS[] = {
    "-xcuda",
    // No toolkit is used, even if one is installed. The version picks how kernels are launched.
    "--cuda-path=/nonexistent", "-nocudainc", "-nocudalib", "-Xclang", "-target-sdk-version=12.0",
    // With C++20's modules on, a precompiled header loses the device's overloads of C functions.
    "-Xclang=-fno-cxx-modules",
    // CCCL declares variadic device functions, and asks for 8-bit types beyond those that we have.
    "-Xclang=-fcuda-allow-variadic-functions", "-DCCCL_DISABLE_NVFP8_SUPPORT",
};

static const char *const NVCC_MACROS[] = {
    "-D__CUDACC__", "-D__NVCC__",
    "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_VER_BUILD__=0",
};

// HIP is compiled as CUDA underneath, but a program's own #ifdef must see what hipcc shows it.
static const char *const HIPCC_MACROS[] = {"-D__HIP__", "-D__HIPCC__", "-U__CUDA_ARCH__", "-U__NVPTX__", "-U__PTX__"};

static const char *const HOST_FLAGS[] = {
    "-gline-tables-only", "-gdwarf-4", "-fno-omit-frame-pointer",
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
    return chosen && *chosen ? chosen : CLANG_COMMAND;
}

// NULL if clang is not installed.
static char *identify_clang(void) {
    char *path = find_program(clang_command()), *identity = NULL;
    struct stat status;
    if (path && !stat(path, &status)) {
        append_text(&identity, "%s %s %lld %lld", WARPSTEP_VERSION, path, (long long)status.st_size,
                    (long long)status.st_mtime);
        static const char *const VARIABLES[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
        for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
            const char *value = getenv(VARIABLES[i]);
            append_text(&identity, "\n%s", value ? value : "");
        }
    }
    free(path);
    return identity;
}

static bool has_entry(const char *folder, const char *name) {
    char *path = format_text("%s/%s", folder, name);
    bool found = !access(path, F_OK);
    free(path);
    return found;
}

// A build file's own flags must not bring in the vendor's headers.
static char **without_toolkits(char **folders) {
    char **kept = NULL;
    for (size_t i = 0; i < arrlenu(folders); i++) {
        if (has_entry(folders[i], "cuda_runtime_api.h") ||
            has_entry(folders[i], "hip/hip_runtime_api.h"))
            continue;
        size_t length = strlen(folders[i]);
        while (length > 1 && folders[i][length - 1] == '/') length--;
        arrput(kept, strndup(folders[i], length));
    }
    return kept;
}

// A folder that holds a source being compiled is the user's, whatever the flags call it.
static void add_library_folder(Clang *clang, const char *folder) {
    char *real = realpath(folder, NULL);
    bool holds_source = false;
    for (size_t i = 0; real && i < arrlenu(clang->flags->sources); i++) {
        char *source = realpath(clang->flags->sources[i], NULL);
        holds_source |= source && path_within(real, source);
        free(source);
    }
    free(real);
    if (holds_source) return;
    arrput(clang->library_folders, format_text("%s", folder));
    if (*folder != '/' && *clang->working_folder == '/')
        arrput(clang->library_folders, format_text("%s/%s", clang->working_folder, folder));
}

// These libraries are usually named with a plain -I, which does not make their code the user's.
static bool holds_known_library(const char *folder) {
    static const char *const HEADERS[] = {
        "thrust/version.h",  "cub/version.cuh", "cuda/std/version", "Kokkos_Core.hpp",
        "desul/atomics.hpp", "RAJA/RAJA.hpp",   "camp/camp.hpp"};
    for (size_t i = 0; i < COUNT_OF(HEADERS); i++)
        if (has_entry(folder, HEADERS[i])) return true;
    return false;
}

static void add_toolchain_headers(Job *job) {
    if (*TOOLCHAIN_HEADERS) job_add(job, "-idirafter%s", TOOLCHAIN_HEADERS);
}

// With -v, clang lists the folders that it searches, each on a line that starts with a space.
static char *ask_for_folders(Clang *clang, Cache *cache, const volatile sig_atomic_t *interrupt) {
    Job job = {0};
    job_add_all(&job, (const char *[]){clang_command(), "-xc++", "-E", "-v", "-"}, 5);
    add_toolchain_headers(&job);
    job_depends_on(&job, clang->identity);
    arrput(job.inputs, format_text("%s/cuda_runtime.h", clang->header_folder));
    job_find(&job, cache);
    job_start(&job, cache);
    job_finish(&job, cache, interrupt);
    char *messages = job_messages(&job), *list = strstr(messages, "<...> search starts here:\n");
    char *error = job.done ? NULL : job_explain_failure(&job, "");
    for (char *line; strsep(&list, "\n") && list && *list == ' ';) {
        line = strndup(list + 1, strcspn(list + 1, "\n"));
        add_library_folder(clang, line);
        free(line);
    }
    free(messages);
    job_free(&job);
    return error;
}

static bool hides_headers(char **folders, char **library_folders) {
    bool hides = false;
    for (size_t i = 0; i < arrlenu(folders) && !hides; i++) {
        char **names = list_folder(folders[i]);
        for (size_t j = 0; j < arrlenu(names); j++)
            for (size_t k = 0; k < arrlenu(library_folders); k++)
                hides = hides || has_entry(library_folders[k], names[j]);
        free_texts(names);
    }
    return hides;
}

char *clang_open(Clang *clang, const Flags *flags, Cache *cache,
                 const volatile sig_atomic_t *interrupt) {
    *clang = (Clang){flags, identify_clang(), resource_path("sim/include"),
                     // Under `run`, files keep the names that the user gave them, and the cache
                     // serves any folder. A built program may be started from anywhere.
                     flags->driver == DRIVER_WARPSTEP ? NULL : realpath(".", NULL),
                     without_toolkits(flags->include_folders),
                     .system_folders = without_toolkits(flags->system_folders)};
    if (!clang->working_folder) clang->working_folder = format_text(".");
    if (!clang->header_folder)
        return format_text("warpstep: error: its headers, in lib/warpstep, are missing; "
                           "install it again\n");
    if (!clang->identity)
        return format_text("warpstep: error: %s is not installed; on Debian or Ubuntu, run: %s\n",
                           clang_command(), CLANG_INSTALL_COMMAND);
    add_library_folder(clang, clang->header_folder);
    char *error = ask_for_folders(clang, cache, interrupt);
    clang->hides_headers = hides_headers(clang->include_folders, clang->library_folders) ||
                           hides_headers(clang->system_folders, clang->library_folders);
    for (size_t i = 0; i < arrlenu(clang->system_folders); i++)
        add_library_folder(clang, clang->system_folders[i]);
    for (size_t i = 0; i < arrlenu(clang->include_folders); i++)
        if (holds_known_library(clang->include_folders[i]))
            add_library_folder(clang, clang->include_folders[i]);
    return error;
}

void clang_free(Clang *clang) {
    arrfree(clang->identity);
    free(clang->header_folder);
    free(clang->working_folder);
    free_texts(clang->include_folders);
    free_texts(clang->system_folders);
    free_texts(clang->library_folders);
}

// A header that was precompiled without such a macro cannot be used with it.
static bool affects_headers(const char *macro) {
    static const char *const STARTS[] = {"_",        "NDEBUG", "WARPSTEP", "KOKKOS", "RAJA",
                                         "CUDA_API", "THRUST", "CUB_",     "CCCL",   "NV_"};
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        if (starts_with(macro + strlen("-D"), STARTS[i])) return true;
    return false;
}

// Our own headers need C++14 at least.
static const char *cxx_standard(const Flags *flags, Language language) {
    if (!flags->standard) return language == LANGUAGE_CXX ? "gnu++17" : "c++17";
    bool is_old = strstr(" 98 03 0x 11", strstr(flags->standard, "++") + 2) != NULL;
    return is_old && language != LANGUAGE_CXX ? "c++14" : flags->standard;
}

static void add_gpu_flags(const Clang *clang, Job *job, const Source *source, Side side) {
    unsigned architecture = architecture_of(clang->flags);
    ADD(job, CUDA_FLAGS);
    job_add(job, "--cuda-gpu-arch=sm_%u", architecture);
    if (side == SIDE_HOST) job_add(job, "--cuda-host-only");
    if (side == SIDE_DEVICE) ADD(job, DEVICE_FLAGS);
    // Device variables can then be extern, and static kernels get names of their own.
    if (clang->is_relocatable) job_add(job, "-Xclang=-fgpu-rdc");
    if (source->language == LANGUAGE_CUDA) {
        ADD(job, NVCC_MACROS);
        job_add(job, "-D__CUDA_ARCH_LIST__=%u0", architecture);
        return;
    }
    ADD(job, HIPCC_MACROS);
    if (side == SIDE_DEVICE) job_add(job, "-D__HIP_DEVICE_COMPILE__");
}

// The macros and folders that usually make no difference to a precompiled header.
static void add_users_flags(const Clang *clang, Job *job) {
    for (size_t i = 0; i < arrlenu(clang->flags->macros); i++)
        if (!affects_headers(clang->flags->macros[i])) job_add(job, "%s", clang->flags->macros[i]);
    for (size_t i = 0; i < arrlenu(clang->include_folders); i++) {
        job_add(job, "-I%s", clang->include_folders[i]);
        arrput(job->recipe.search_folders, format_text("%s", clang->include_folders[i]));
    }
    for (size_t i = 0; i < arrlenu(clang->system_folders); i++) {
        job_add(job, "-isystem%s", clang->system_folders[i]);
        arrput(job->recipe.search_folders, format_text("%s", clang->system_folders[i]));
    }
}

// It counts the rounds of each loop, so that hot ones can be optimised while the program runs.
static void add_plugin(Job *job) {
    char *plugin = resource_path(LOOPS_PLUGIN);
    if (!plugin) return;
    job_add(job, "-fpass-plugin=%s", plugin);
    arrput(job->inputs, plugin);
}

static void add_common(const Clang *clang, Job *job, const Source *source, Side side,
                       bool with_users_flags) {
    const Flags *flags = clang->flags;
    job->recipe.reads_headers = true;
    job->recipe.library_folders = clang->library_folders;
    job_add(job, "%s", clang_command());
    job_depends_on(job, clang->identity);
    // On Arm it would be unsigned for the host and signed for the device. The user's flags prevail.
    job_add(job, "-fsigned-char");
    job_add_all(job, (const char *const *)flags->clang_flags, arrlenu(flags->clang_flags));
    ADD(job, COMMON_FLAGS);
    if (side == SIDE_HOST) ADD(job, HOST_FLAGS);
    if (side == SIDE_HOST) add_plugin(job);
    if (side == SIDE_HOST) job_add(job, flags->is_position_independent ? "-fPIC" : "-fPIE");
    if (source->language == LANGUAGE_C) {
        ADD(job, C_FLAGS);
        if (flags->c_standard) job_add(job, "-std=%s", flags->c_standard);
    } else {
        job_add(job, "-std=%s", cxx_standard(flags, source->language));
    }
    if (source->language == LANGUAGE_CXX) job_add(job, "-xc++");
    if (has_device_side(source)) add_gpu_flags(clang, job, source, side);
    job_add(job, "-DWARPSTEP_WARP_SIZE=%u", warp_size_of(flags));
    for (size_t i = 0; i < arrlenu(flags->macros); i++)
        if (affects_headers(flags->macros[i])) job_add(job, "%s", flags->macros[i]);
    if (with_users_flags) add_users_flags(clang, job);
    job_add(job, "-isystem%s", clang->header_folder);
    add_toolchain_headers(job);
}

static const char *forced_header(const Source *source) {
    return source->language == LANGUAGE_HIP ? "hip/hip_runtime.h" : "cuda_runtime.h";
}

// clang registers kernels only if it has a GPU's code to embed. It gets what the runtime needs to
// know instead: see FatBinary in sim/runtime/host/kernels.c.
static void add_fat_binary(const Clang *clang, Job *job, const Source *source) {
    char *text = format_text("%u%s", architecture_of(clang->flags), source->suffix);
    job_add(job, "-Xclang=-fcuda-include-gpubinary"); // no other -Xclang may come before its value
    job_give_input(job, "-Xclang=", text, strlen(text) + 1);
    free(text);
}

void clang_compile(const Clang *clang, Job *job, const Source *source, Side side) {
    add_common(clang, job, source, side, true);
    job_add(job, "-fdebug-compilation-dir=%s", clang->working_folder);
    for (size_t i = 0; i < arrlenu(clang->flags->forced_includes); i++)
        job_depends_on(job, clang->flags->forced_includes[i]);
    // Both sides make static names unique with this. clang's driver tells only the device side.
    if (has_device_side(source))
        job_add(job, "%s-cuid=%s", side == SIDE_HOST ? "-Xclang=" : "", source->id);
    if (has_device_side(source) && side == SIDE_HOST) add_fat_binary(clang, job, source);
    job_add(job, clang->flags->stage == STAGE_PREPROCESS ? "-E" : "-c");
    job_depends_on(job, source->path);
}

void clang_complete(const Clang *clang, Job *job, const Source *source, const Job *precompiled) {
    if (precompiled) {
        job_add_unrecorded(job, "-include-pch");
        arrput(job->arguments, job_output(precompiled));
    } else if (has_device_side(source)) {
        job_add_unrecorded(job, "-include%s/%s", clang->header_folder, forced_header(source));
    }
    for (size_t i = 0; i < arrlenu(clang->flags->forced_includes); i++)
        job_add_unrecorded(job, "-include%s", clang->flags->forced_includes[i]);
    job_add_unrecorded(job, "%s", source->path);
    if (has_device_side(source))
        job->mended = mend_dialect(source->path, (const char *const *)clang->include_folders,
                                   arrlenu(clang->include_folders));
}

void clang_precompile(const Clang *clang, Job *job, const Source *source, Side side) {
    // A forced header comes before the source's own, and may change what they mean.
    const char *preamble = clang->flags->forced_includes ? "" : source->preamble;
    add_common(clang, job, source, side, clang->hides_headers);
    job_add(job, "-fdebug-compilation-dir=.");
    job_add(job, "-include%s/%s", clang->header_folder, forced_header(source));
    ADD(job, PRECOMPILE_FLAGS);
    job_give_input(job, NULL, preamble, strlen(preamble));
    job_depends_on(job, preamble);
}
