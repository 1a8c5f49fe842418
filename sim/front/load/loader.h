// What the loader knows about a whole module. These stages run once:
//
//   link.c            joins the source files' IR
//   objects.c         gives every global variable an address and its first value
//   shared_layout.c   and every __shared__ array its place in a block
//
// And these for each kernel, when it is first needed:
//
//   prepare.c   rewrites each function that it can reach, to hide the user's variables from LLVM
//   inline.c    has LLVM inline calls and keep temporaries out of memory
//   kernel.c    lowers it to bytecode; see lowering.h
#ifndef SIM_FRONT_LOAD_LOADER_H
#define SIM_FRONT_LOAD_LOADER_H

#include "sim/front/load.h"
#include "sim/front/load/ir.h"

// The calls that prepare.c puts in the IR. `variable` is an index into Loader.variables.
#define MARK_GET "__warpstep_get"             // T (variable)
#define MARK_SET "__warpstep_set"             // (variable, T value)
#define MARK_DECLARE "__warpstep_declare"     // (variable): it has no value yet
#define MARK_UNDEFINED "__warpstep_undefined" // T (variable): a field's lack of a value
#define MARK_MEMORY "__warpstep_memory"       // (pointer): a local that must stay in memory
#define MARK_DEFINE "__warpstep_define"       // T (T value)
#define MARK_FLUSH "__warpstep_flush"         // float (float value): see subnormals.c
#define MARK_ARGUMENT "__warpstep_argument"   // T (offset in the launch's arguments)
#define MARK_STRUCT "__warpstep_struct"       // (parameter, pointer): the thread's copy of it

typedef struct {
    LLVMMetadataRef description; // a DILocalVariable
    LLVMTypeRef type;
} SourceVariable;

typedef struct {
    const void *key;
    uint64_t value;
} NumberMap;

typedef struct ModuleLoader {
    const LoadOptions *options;
    LLVMContextRef context;
    LLVMModuleRef ir;
    LLVMTargetDataRef layout;
    Module *module;
    char *error; // the first refusal of the job at hand

    struct {
        LLVMValueRef key;
        char *value; // why it is refused, or NULL
    } *kernels;      // in the order of module->kernels
    bool has_inlined_pointed_functions;
    bool optimises;
    SourceVariable *variables;
    NumberMap *parameters; // the set of DILocalVariables that are parameters
    NumberMap *files;      // by DIFile: see describe_file
    NumberMap *addresses;  // of global variables and functions
    NumberMap *sites;      // by DILocation
    NumberMap *types;      // by DIType: indices into module->types
    struct {
        char *key;
        uint64_t value;
    } *strings; // indices into module->strings
} Loader;

// load.c
PRINTF_LIKE(3, 4) void refuse_construct(Loader *loader, Site site, const char *format, ...);
uint32_t string_number(Loader *loader, const char *text);
const char *keep_string(Loader *loader, const char *text);
// A symbol as the source would spell it, without parameter types.
const char *readable_name(Loader *loader, const char *symbol);
// NULL if the function is not a kernel.
Kernel *kernel_of(Loader *loader, LLVMValueRef function);

// link.c
void link_units(Loader *loader);

// debug_info.c
bool is_users_file(Loader *loader, LLVMMetadataRef file);
// Declared by the user, and neither `this` nor a reference, which only stand for other variables.
bool is_reference(const Loader *loader, LLVMMetadataRef variable);
bool is_named_by_user(Loader *loader, LLVMMetadataRef variable);
// Named by the user, and no reference.
bool is_users_variable(Loader *loader, LLVMMetadataRef variable);
Site site_of_location(Loader *loader, LLVMMetadataRef location);
// There is a fence at this location; see SITE_FENCED_CALL.
void note_fence(Loader *loader, LLVMMetadataRef location);
// Whether another file defines a function of this name, but keeps it to itself.
bool is_private_elsewhere(const Loader *loader, const char *name);
Site site_of_variable(Loader *loader, LLVMMetadataRef variable);
Site site_of_function(Loader *loader, LLVMMetadataRef subprogram);
// The DIGlobalVariable of a global, or NULL.
LLVMMetadataRef description_of_global(LLVMValueRef global);
// Of a function or a global variable.
Site site_of_definition(Loader *loader, LLVMValueRef value);
const Type *type_of_variable(Loader *loader, LLVMMetadataRef variable);
const char *name_of_variable(Loader *loader, LLVMMetadataRef variable);
// clang says nothing of `extern __shared__`. Its first use stands in for its declaration.
void describe_dynamic_shared(Loader *loader, LLVMValueRef global, StaticObject *object);

// prepare.c: does nothing the second time.
void prepare_function(Loader *loader, LLVMValueRef function);
// optimise.c: for a loader that `optimises`.
void prepare_to_optimise(LLVMValueRef function);
void optimise_kernel(Loader *loader, LLVMValueRef kernel);
// subnormals.c
void flush_subnormals(Loader *loader, LLVMValueRef function);
// inline.c: false if it was stopped.
bool inline_calls(Loader *loader, LLVMValueRef kernel, StopCheck stop);
// On the function and all that it calls.
void run_passes(Loader *loader, LLVMValueRef function, const char *passes);
// parameters.c: fills in a kernel's parameters, and makes each function copy its struct arguments.
void describe_parameters(Loader *loader, LLVMValueRef function, Kernel *kernel);
void copy_struct_parameters(Loader *loader, LLVMValueRef function, Kernel *kernel);

// marks.c
LLVMValueRef build_mark(Loader *loader, LLVMBuilderRef builder, const char *name,
                        LLVMTypeRef result, LLVMValueRef first, LLVMValueRef second);
LLVMValueRef build_number(const Loader *loader, uint64_t number);
// Whether the type is small, with no union or __int128, so that each field can have a register.
bool fits_in_registers(LLVMTypeRef type);
// Stores mark(number) in each field. If `counts_bytes`, the field's offset is added to the number.
typedef struct {
    const char *mark;
    uint64_t number;
    bool counts_bytes;
} Filling;
void fill_fields(Loader *loader, LLVMBuilderRef builder, LLVMValueRef alloca, Filling filling);

// objects.c
void load_global_variables(Loader *loader);
uint32_t add_static_object(Loader *loader, StaticObject object);
static inline uint32_t static_object_index(uint64_t address) {
    return (uint32_t)((address + ((uint64_t)1 << 31)) >> 32) / SLOT_SPACING -
           FIRST_STATIC_SLOT / SLOT_SPACING;
}
// The bits of a constant number or pointer.
uint64_t constant_bits(Loader *loader, LLVMValueRef constant, Site site);
// Any constant, as it lies in memory. The bytes must be zeros.
void write_constant(Loader *loader, LLVMValueRef constant, uint8_t *bytes, Site site);

// shared_layout.c
void place_shared_object(Loader *loader, LLVMValueRef global, StaticObject *object);
void count_shared_bytes(const Module *module, Kernel *kernel);

// kernel.c
void lower_kernel(Loader *loader, LLVMValueRef function, Kernel *kernel);

#endif
