// A program that is ready to run: a host executable, and the module of its kernels. It comes from
// source files, which clang compiles, or from a program that our nvcc has built.
#ifndef SIM_FRONT_COMPILE_H
#define SIM_FRONT_COMPILE_H

#include "sim/front/compile/package.h"

#include <signal.h>

typedef struct {
    // .cu, .hip and .cpp files, .c files of host code, objects and libraries; or one built program.
    const char *const *sources;
    size_t source_count;
    const char *const *defines; // "NAME" or "NAME=VALUE"
    size_t define_count;
    const char *const *include_folders;
    size_t include_folder_count;
    const char *const *flags; // any more of nvcc's
    size_t flag_count;
    unsigned warp_size;      // 32 or 64; 0 leaves it to the flags or the built program, or else 32
    bool keep_all_variables; // see LoadOptions
    bool device_only;        // no executable, so no main() is needed; every kernel is lowered

    // NULL means the user's own. One that cannot be written is still read; what it lacks is built
    // in a temporary folder, which program_free removes.
    const char *cache_folder;
    const volatile sig_atomic_t *interrupt; // if set and not 0, the compile fails soon
} CompileOptions;

typedef struct Cache Cache;

// It can be run any number of times. Its files stay until it is freed. Every pointer to several
// things here is an stb_ds array.
typedef struct {
    Module *module;
    ModuleLoader *loader; // lowers the module's kernels
    LoadOptions loaded;   // what the module was loaded from
    unsigned warp_size;   // that it was compiled for
    char *warnings;       // the compiler's, about the user's files; "" if there are none

    char *executable; // with line tables
    char **images;    // the executable, and each of its shared libraries that we compiled
    bool is_built;    // beforehand, by our nvcc
    // Another compiler made some of its host code, which so has no hooks and no frame pointers.
    bool has_plain_code;

    Package *packages;      // one for each source file
    char **sources;         // their names, for messages
    char **library_folders; // see is_library_file
    char **sections;        // own the packages' bytes
    Cache *cache;
} Program;

// NULL on failure; then *error, which the caller frees, is one or more whole lines, the first of
// them in the form "FILE[:LINE:COLUMN]: error: WHAT".
Program *program_compile(const CompileOptions *options, char **error);
void program_free(Program *program);

// Parts of that. Each returns NULL, or an error as above.
char *program_add_packages(Program *program, const char *image);
char *program_open(Program *program, const char *executable, bool has_libraries);
char *program_load(Program *program, bool keep_all_variables);

// Lowers every kernel, launched or not. Returns the first refusal, or NULL.
const char *program_lower_all(const Program *program);

// Whether host code throws away the result of the call at this place, a line and column from the
// executable's debug information. False if there is no such call. It reads the IR, which takes
// some milliseconds: ask only once a call has failed.
bool program_ignores_result(const Program *program, Place call);

// Whether it ends in .cu or another extension that we compile.
bool is_source_name(const char *path);

// The command that runs clang: $WARPSTEP_CLANG, or else CLANG_COMMAND.
const char *clang_command(void);
// How to install it.
extern const char CLANG_INSTALL_COMMAND[];

#endif
