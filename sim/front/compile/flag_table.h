// Every flag that our nvcc and hipcc know. Only flags.c includes this.
//
// A row lists spellings without their first dash, which may be doubled. One that ends in * stands
// for all that start so. The first row that fits counts; a flag that no row fits is refused.
#ifndef SIM_FRONT_COMPILE_FLAG_TABLE_H
#define SIM_FRONT_COMPILE_FLAG_TABLE_H

#include "sim/front/compile/flags.h"

typedef enum {
    NO_VALUE,
    VALUE, // -flag=VALUE or -flag VALUE; and, for some short flags, -IVALUE
    LIST,  // the same, with commas between several
} ValueForm;

typedef enum {
    IGNORE, // it cannot change a result
    REFUSE, // `text` says why
    SET_STAGE,
    SET_TRUE, // the field at `number`
    SET_TEXT,
    ADD_TEXT, // to the list at `number`, with `text` in front
    ADD_MACRO,
    ADD_CONSTANT, // `text` itself, to the list at `number`
    PASS_TO_CLANG,
    PASS_TO_LINKER,
    READ_HOST_FLAGS,
    READ_FILE,
    SET_STANDARD,
    SET_ARCHITECTURE,
    SET_AMD_ARCHITECTURE,
    SET_RELOCATABLE,
    COMPILE_RELOCATABLE,
    SET_DEFAULT_STREAM,
    SET_FLUSHING,
    SET_SHARED,
    SET_MACHINE,
    SET_WARP_SIZE,
    LIST_USERS_HEADERS, // -MM, -MMD
} FlagAction;

typedef struct {
    const char *names; // separated by spaces
    ValueForm form;
    FlagAction action;
    size_t number;
    const char *text;
} FlagRow;

#define FIELD(name) offsetof(Flags, name)

// clang-format off
static const FlagRow FLAG_TABLE[] = {
    // What to make.
    {"c compile dw device-w", NO_VALUE, SET_STAGE, .number = STAGE_COMPILE},
    {"dc device-c", NO_VALUE, .action = COMPILE_RELOCATABLE},
    {"dlink device-link", NO_VALUE, SET_STAGE, .number = STAGE_DEVICE_LINK},
    {"lib emit-static-lib", NO_VALUE, SET_STAGE, .number = STAGE_ARCHIVE},
    {"link hip-link", NO_VALUE, SET_STAGE, .number = STAGE_LINK},
    {"E preprocess", NO_VALUE, SET_STAGE, .number = STAGE_PREPROCESS},
    {"V version", NO_VALUE, SET_STAGE, .number = STAGE_VERSION},
    {"h help", NO_VALUE, SET_STAGE, .number = STAGE_HELP},
    {"arch-ls list-gpu-arch", NO_VALUE, SET_STAGE, .number = STAGE_LIST_ARCHITECTURES},
    {"shared", NO_VALUE, .action = SET_SHARED},
    {"run", NO_VALUE, SET_TRUE, .number = FIELD(runs)},
    {"run-args", LIST, ADD_TEXT, FIELD(run_arguments), ""},
    {"o output-file", VALUE, SET_TEXT, .number = FIELD(output)},
    {"odir output-directory", VALUE, SET_TEXT, .number = FIELD(output_folder)},
    {"v verbose", NO_VALUE, SET_TRUE, .number = FIELD(is_verbose)},
    {"dryrun", NO_VALUE, SET_TRUE, .number = FIELD(is_dry_run)},
    {"ptx cubin fatbin cuda optix-ir ltoir genco S", NO_VALUE, REFUSE,
     .text = "warpstep makes no code for a real GPU, and has no driver API to load it"},

    // Rules for make.
    {"M generate-dependencies", NO_VALUE, SET_STAGE, .number = STAGE_DEPENDENCIES},
    {"MM generate-nonsystem-dependencies", NO_VALUE, LIST_USERS_HEADERS, .number = STAGE_DEPENDENCIES},
    {"MD generate-dependencies-with-compile", NO_VALUE, SET_TRUE, .number = FIELD(writes_dependencies)},
    {"MMD generate-nonsystem-dependencies-with-compile", NO_VALUE, .action = LIST_USERS_HEADERS},
    {"MP generate-dependency-targets", NO_VALUE, SET_TRUE, .number = FIELD(adds_phony_targets)},
    {"MF dependency-output", VALUE, SET_TEXT, .number = FIELD(dependency_file)},
    {"MT MQ dependency-target-name", VALUE, SET_TEXT, .number = FIELD(dependency_target)},

    // What the source means.
    {"D define-macro", LIST, ADD_MACRO, FIELD(macros), "-D"},
    {"U undefine-macro", LIST, ADD_TEXT, FIELD(macros), "-U"},
    {"I include-path iquote", LIST, ADD_TEXT, FIELD(include_folders), ""},
    {"isystem system-include idirafter", LIST, ADD_TEXT, FIELD(system_folders), ""},
    {"include pre-include", LIST, ADD_TEXT, FIELD(forced_includes), ""},
    {"x", VALUE, SET_TEXT, .number = FIELD(language)},
    {"std", VALUE, .action = SET_STANDARD},
    {"arch gpu-architecture gencode generate-code", VALUE, .action = SET_ARCHITECTURE},
    {"offload-arch amdgpu-target cuda-gpu-arch", LIST, .action = SET_AMD_ARCHITECTURE},
    {"warp-size", VALUE, .action = SET_WARP_SIZE},
    {"mwavefrontsize64", NO_VALUE, SET_WARP_SIZE, .text = "64"},
    {"mno-wavefrontsize64", NO_VALUE, SET_WARP_SIZE, .text = "32"},
    {"rdc relocatable-device-code", VALUE, .action = SET_RELOCATABLE},
    {"fgpu-rdc", NO_VALUE, SET_RELOCATABLE, .text = "true"},
    {"fno-gpu-rdc", NO_VALUE, SET_RELOCATABLE, .text = "false"},
    {"default-stream fgpu-default-stream", VALUE, .action = SET_DEFAULT_STREAM},
    {"ftz", VALUE, .action = SET_FLUSHING},
    {"use_fast_math fgpu-flush-denormals-to-zero", NO_VALUE, SET_FLUSHING, .text = "true"},
    {"G device-debug", NO_VALUE, ADD_CONSTANT, FIELD(macros), "-D__CUDACC_DEBUG__"},
    {"extended-lambda expt-extended-lambda", NO_VALUE, ADD_CONSTANT, FIELD(macros),
     "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-relaxed-constexpr", NO_VALUE, ADD_CONSTANT, FIELD(macros),
     "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"noeh no-exceptions", NO_VALUE, ADD_CONSTANT, FIELD(clang_flags), "-fno-exceptions"},
    {"fopenmp fopenmp=*", NO_VALUE, ADD_CONSTANT, FIELD(clang_flags), "-fopenmp"},
    {"ftemplate-depth", VALUE, ADD_TEXT, FIELD(clang_flags), "-ftemplate-depth="},
    {"fPIC fpic", NO_VALUE, SET_TRUE, .number = FIELD(is_position_independent)},
    {"m machine", VALUE, .action = SET_MACHINE},
    {"m32", NO_VALUE, SET_MACHINE, .text = "32"},
    {"w disable-warnings", NO_VALUE, SET_TRUE, .number = FIELD(hides_warnings)},
    {"Xcompiler compiler-options Xarch_host", VALUE, .action = READ_HOST_FLAGS},
    {"optf options-file", LIST, .action = READ_FILE},

    // Linking.
    {"l library", LIST, ADD_TEXT, FIELD(link_words), "-l"},
    {"L library-path", LIST, ADD_TEXT, FIELD(link_words), "-L"},
    {"Xlinker linker-options", VALUE, ADD_TEXT, FIELD(link_words), "-Wl,"},
    {"Wl,* rdynamic static-libstdc++ static-libgcc s", NO_VALUE, .action = PASS_TO_LINKER},

    // These tune, describe or check the code, or choose tools. Where one allows a less exact
    // result, such as -prec-div=false or -ffast-math, the exact one is still among those allowed.
    {"O optimize Ofc Ofast-compile dopt opt-info optimization-info code gpu-code maxrregcount "
     "fmad prec-div prec-sqrt ccbin compiler-bindir arbin archiver-binary cudart cudadevrt ldir "
     "libdevice-directory target-dir target-directory Xptxas ptxas-options Xnvlink nvlink-options "
     "Xarchive archive-options Xfatbin Xcudafe Xcicc t threads split-compile "
     "split-compile-extended keep-dir time fdevice-time-trace ftemplate-backtrace-limit "
     "diag-error diag-suppress diag-warn brief-diag brief-diagnostics jtd jump-table-density "
     "compress-mode device-stack-protector static-global-template-stub frandom-seed sanitize "
     "device-entity-has-hidden-visibility Werror rocm-path hip-path parallel-jobs",
     VALUE, .action = IGNORE},
    {"g debug ggdb* gdwarf* g0 g1 g2 g3 gline-tables-only gsplit-dwarf O* W* pedantic* pipe pg "
     "profile coverage pthread m64 pie no-pie lineinfo generate-line-info dlto dlink-time-opt lto "
     "gen-opt-lto allow-unsupported-compiler forward-unknown-* keep save-temps objtemp "
     "objdir-as-tempdir noprof dont-use-profile nodlink no-device-link extra-device-vectorization "
     "keep-device-functions src-in-ptx source-in-ptx restrict res-usage resource-usage ewp "
     "extensible-whole-program no-compress err-no display-error-number no-err-no "
     "no-display-error-number jobserver use-local-env nohdinitlist nohdmoveforward Rpass* "
     "munsafe-fp-atomics mno-unsafe-fp-atomics mcumode "
     "fPIE fpie fno-pie fno-PIE fomit-frame-pointer flto* fno-fat-lto-objects fsanitize* "
     "fprofile* ftest-coverage ffast-math funsafe-math-optimizations ffinite-math-only "
     "ffp-contract* fstack-* fcf-protection* fdiagnostics-* fcolor-diagnostics fmax-errors* "
     "fmessage-length* fdebug-prefix-map* ffile-prefix-map* fopt-info* ftree-* fpermissive",
     NO_VALUE, .action = IGNORE},
    // The host compiler's other flags are clang's too, or else clang refuses them.
    {"f* march=* mtune=* mcpu=* mavx* msse* mssse3 mfma mf16c mbmi* mpopcnt mlzcnt maes mcx16 "
     "mcmodel=* mno-* mfpmath=*", NO_VALUE, .action = PASS_TO_CLANG},
};
// clang-format on

// These may have their value joined on, as in -Iinclude.
static const char *const JOINED_FLAGS[] = {"isystem", "MF", "MT", "I", "L", "l",
                                           "D",       "U",  "o",  "t", "x"};

#endif
