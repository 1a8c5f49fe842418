// Source files become a host executable and a module of kernels. clang does the parsing.
#ifndef SIM_FRONT_COMPILE_H
#define SIM_FRONT_COMPILE_H

#include "sim/front/load.h"

#include <signal.h>

typedef struct {
    const char *const *sources; // .cu, .hip and .cpp files, and .c files of host code
    size_t source_count;
    const char *const *defines; // "NAME" or "NAME=VALUE"
    size_t define_count;
    const char *const *include_folders;
    size_t include_folder_count;
    unsigned warp_size;      // 32 or 64; 0 means 32
    bool keep_all_variables; // see LoadOptions
    bool device_only;        // no executable, so no main() is needed; every kernel is lowered

    // NULL means the user's own. One that cannot be written is still read; what it lacks is built
    // in a temporary folder, which program_free removes.
    const char *cache_folder;
    const volatile sig_atomic_t *interrupt; // if set and not 0, the compile fails soon
} CompileOptions;

typedef struct Cache Cache;

// It can be run any number of times. Its files stay until it is freed.
typedef struct {
    Module *module;
    ModuleLoader *loader;   // lowers the module's kernels
    LoadOptions loaded;     // what the module was loaded from
    char **library_folders; // see is_library_file
    char *executable;       // with line tables
    char *warnings;         // the compiler's, about the user's files; "" if there are none

    char **host_objects; // stb_ds array; each also holds its LLVM IR
    Cache *cache;
} Program;

// NULL on failure; then *error, which the caller frees, is one or more whole lines, the first of
// them in the form "FILE[:LINE:COLUMN]: error: WHAT".
Program *program_compile(const CompileOptions *options, char **error);
void program_free(Program *program);

// Lowers every kernel, launched or not. Returns the first refusal, or NULL.
const char *program_lower_all(const Program *program);

// Whether host code throws away the result of the call at this place, a line and column from the
// executable's debug information. False if there is no such call. It reads the IR, which takes
// some milliseconds: ask only once a call has failed.
bool program_ignores_result(const Program *program, Place call);

// Whether it ends in .cu or another extension that we compile.
bool is_source_name(const char *path);

// The command that runs clang: $WARPSTEP_CLANG, or else clang-19.
const char *clang_command(void);
// How to install it.
extern const char CLANG_INSTALL_COMMAND[];
// The command that links the host side.
extern const char LINKER_COMMAND[];

#endif
