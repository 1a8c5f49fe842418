// clang's command lines. A CUDA or HIP source is compiled twice: natively for the host, and to LLVM
// IR for the device.
#ifndef SIM_FRONT_COMPILE_CLANG_H
#define SIM_FRONT_COMPILE_CLANG_H

#include "sim/front/compile/job.h"
#include "sim/front/compile/source.h"

typedef enum { SIDE_HOST, SIDE_DEVICE, SIDE_COUNT } Side;

// Every char ** is an stb_ds array.
typedef struct {
    const Flags *flags;
    char *identity; // changes when clang or warpstep does
    char *header_folder;
    char *working_folder;   // for the debug information
    char **include_folders; // the flags' own, less any that is a toolkit's
    char **system_folders;  // likewise
    char **library_folders; // see is_library_file
    bool hides_headers;     // one of the user's folders has its own version of a system header
    bool is_relocatable;
} Clang;

// NULL if it is ready; otherwise lines that say what is missing, which the caller frees.
char *clang_open(Clang *clang, const Flags *flags, Cache *cache,
                 const volatile sig_atomic_t *interrupt);
void clang_free(Clang *clang);

// The command for one side of a source. Unless the cache has its result, clang_complete follows.
void clang_compile(const Clang *clang, Job *job, const Source *source, Side side);
// `precompiled` is the finished job of clang_precompile, or NULL.
void clang_complete(const Clang *clang, Job *job, const Source *source, const Job *precompiled);

// The command that precompiles our header and the source's preamble.
void clang_precompile(const Clang *clang, Job *job, const Source *source, Side side);

#endif
