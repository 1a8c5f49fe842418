// A command line for nvcc or hipcc, read into what it means for us.
#ifndef SIM_FRONT_COMPILE_FLAGS_H
#define SIM_FRONT_COMPILE_FLAGS_H

#include "sim/base.h"

// Whose command line it is. They differ in what a .cpp file is compiled as.
typedef enum { DRIVER_WARPSTEP, DRIVER_NVCC, DRIVER_HIPCC } Driver;

// Where the work stops.
typedef enum {
    STAGE_LINK,
    STAGE_COMPILE,
    STAGE_DEVICE_LINK,
    STAGE_ARCHIVE,
    STAGE_DEPENDENCIES,
    STAGE_PREPROCESS,
    STAGE_VERSION,
    STAGE_HELP,
    STAGE_LIST_ARCHITECTURES,
} Stage;

// Compute capabilities, as in sm_90: the oldest that CUDA 13 takes, and the simulated card's.
enum { OLDEST_ARCHITECTURE = 75, OWN_ARCHITECTURE = 90 };

// Starts as {DRIVER}. It owns its text, and every char ** is an stb_ds array.
typedef struct {
    Driver driver;
    Stage stage;
    char **sources;
    char **link_words; // objects, libraries and the linker's flags, in their order

    char **macros; // "-DNAME=VALUE" and "-UNAME", in their order
    char **include_folders, **system_folders, **forced_includes;
    char **clang_flags; // those that change what code means, such as -funsigned-char
    char *language, *standard, *c_standard;
    unsigned architecture, warp_size; // 0 for the default
    bool is_relocatable;              // device code may use that of other files
    bool is_shared, is_position_independent, hides_warnings;

    char *output, *output_folder;
    char *dependency_file, *dependency_target;
    bool writes_dependencies, omits_system_headers, adds_phony_targets;
    bool is_verbose, is_dry_run, runs;
    char **run_arguments;
} Flags;

static inline unsigned architecture_of(const Flags *flags) {
    return flags->architecture ? flags->architecture : OWN_ARCHITECTURE;
}

static inline unsigned warp_size_of(const Flags *flags) {
    return flags->warp_size ? flags->warp_size : 32;
}

// Each returns NULL, or a line that says which flag is refused, which the caller frees.
char *flags_read(Flags *flags, const char *const *words, size_t count);
// Reads the flag or file at words[*at], and moves *at past it and its value.
char *flags_read_one(Flags *flags, const char *const *words, size_t count, size_t *at);

// Whether nvcc, hipcc or a host compiler has such a flag, even if we refuse it.
bool is_compiler_flag(const char *word);
void flags_free(Flags *flags);

#endif
