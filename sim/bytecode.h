// A loaded program: its kernels as instructions, and what is known about their source.
// Every pointer to several things here is an stb_ds array. Nothing changes after loading.
#ifndef SIM_BYTECODE_H
#define SIM_BYTECODE_H

#include "sim/base.h"
#include "sim/include/warpstep/operations.h"
#include "sim/opcodes.h"

// A position in the user's source. Code from our headers counts as the line that called it.
typedef struct {
    const char *file; // as named on the command line or found by #include; NULL if unknown
    int line, column;
    const char *function;
} Place;

// A numbered place; see machine_place. Site 0 is nowhere.
typedef uint32_t Site;

typedef enum {
    SITE_USERS,
    SITE_LIBRARYS,    // in a library's code that no code of the user's has called
    SITE_FENCED_CALL, // the user's call of a library function that has fences of its own
} SiteKind;

typedef enum {
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_BOOL,
    TYPE_FLOAT, // of 2, 4 or 8 bytes
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
} TypeKind;

typedef struct Type Type;

typedef struct {
    const char *name;
    uint32_t offset;
    const Type *type;
} Field;

struct Type {
    TypeKind kind;
    const char *name;
    uint64_t size;
    const Type *element; // of an array, or what a pointer points at (NULL for void)
    uint64_t count;      // of an array; 0 if the source leaves it open
    Field *fields;
};

typedef enum {
    SPACE_GLOBAL,   // cudaMalloc and __device__
    SPACE_MANAGED,  // the host may use it too
    SPACE_PINNED,   // host memory that the device may use
    SPACE_CONSTANT, // __constant__, string literals
    SPACE_SHARED,   // one instance a block
    SPACE_LOCAL,    // one instance a thread and call
} Space;

// Memory that the source declares, as opposed to memory that the host allocates.
typedef struct {
    const char *name;   // as the user wrote it; NULL for a literal or a temporary
    const char *symbol; // the name by which the host registers it
    const Type *type;   // may be NULL
    Site declared;
    Space space;
    uint64_t address;
    uint64_t size;
    uint32_t offset;  // of a shared or local object, in its block's or call's memory
    bool is_dynamic;  // `extern __shared__`: its size is the launch's to choose
    uint8_t *initial; // `size` bytes, or NULL for zeros; not an stb_ds array
} StaticObject;

// A static object's address has its index in it. See sim/vm/memory.h. These slots lie above the
// host's addresses, which have 48 bits on Arm.
enum { FUNCTION_SLOT = 0x10010, FIRST_STATIC_SLOT = 0x10020, SLOT_SPACING = 16 };

typedef uint32_t Row;
enum { WIDE_ROWS = 4 }; // of a 128-bit integer

typedef enum {
    STARTS_LINE = 1 << 0,       // a move ends before this instruction
    CONVERGES = 1 << 1,         // lanes that can still get here are waited for, on any schedule
    IS_VOLATILE = 1 << 2,       // of an access
    POLLS = 1 << 3,             // a read that decides if a loop goes on; that loop's JUMP back
    ONLY_POLLS = 1 << 4,        // a JUMP back: nothing but a change in memory can end the loop
    IS_FOR_SHOW = 1 << 5,       // it only keeps a variable up to date for the stepper
    HAS_INDEX = 1 << 6,         // row b is part of the address
    UNSIGNED_INDEX = 1 << 7,    // and is zero-extended, not sign-extended
    AMONG_ACTIVE = 1 << 8,      // a COLLECTIVE without a mask
    CONTINUES_REQUEST = 1 << 9, // a later part of a float4's access, which costs nothing more
    FIXED_OPERAND = 1 << 10,    // row a is a constant or an argument, so the same in every lane
    ANY_LINE = 1 << 11,         // a BARRIER that other warps may meet at another instruction
} InstructionFlag;

// What an access is for, as far as the loader can tell from the code around it.
typedef enum {
    IDIOM_FIRST_GUESS = 1 << 0,     // a load that gives a compare-exchange its expected value
    IDIOM_READS_FLAG = 1 << 1,      // a volatile load that tests a flag, or that a seqlock guards
    IDIOM_STARTS_UPDATE = 1 << 2,   // a load of a cell that the thread goes on to store to
    IDIOM_READ_ONLY = 1 << 3,       // a load through the read-only cache: __ldg
    IDIOM_IS_TESTED = 1 << 4,       // an atomic whose result is tested for equality
    IDIOM_COUNTS_ARRIVALS = 1 << 5, // and then its word is used plainly: the last to come resets it
    IDIOM_SETS_FLAG = 1 << 6,       // a store to a cell that the same function polls
} Idiom;

typedef struct {
    uint8_t opcode;    // Opcode
    uint8_t variant;   // which atomic, collective or comparison; of LIBRARY, a bit per wide operand
    uint8_t alignment; // that the source promised for an access: the bytes of the whole request
    uint8_t idioms;    // Idiom
    uint16_t size;     // bytes of an access; otherwise rows of the result
    uint16_t flags;    // InstructionFlag
    Row result, a, b, c, d;
    Row ordering; // of ATOMIC and FENCE: holds a WARPSTEP_ORDERING
    uint32_t scale;
    uint32_t target, other_target; // program counters: indices into the kernel's code
    Site site;
    int64_t immediate;
} Instruction;

// The program counters from `first` up to, but without, `end`.
typedef struct {
    uint32_t first, end;
} CodeRange;

// A local variable or parameter of the user's. A struct in registers is one per field: "p.x".
typedef struct {
    const char *name;
    const Type *type;
    Site declared;
    CodeRange *scope; // where it is visible
    bool is_parameter;
    bool is_reference; // then `row` holds an address, and `type` is that of what lies there
    uint32_t call;     // the inlined call that it belongs to: see Kernel.calls
    bool in_memory;    // then it is the module's static object `object`; otherwise it is in `row`
    uint32_t object;
    Row row;
} Variable;

typedef struct {
    CodeRange code;
    Site site;
    uint32_t *changed_variables; // indices into the kernel's variables, those declared outside it
} Loop;

typedef struct {
    const char *name;
    const Type *type;
    uint32_t offset, size; // in the launch's argument bytes
    bool is_struct;
    bool in_memory; // a struct with an array in it: each thread gets a copy in static `object`
    uint32_t object;
} Parameter;

// A call of one of the user's functions that was inlined.
typedef struct {
    Site site;
    uint32_t caller; // the call within which it was made
    unsigned depth;
} InlinedCall;

// A function that could not be inlined, because it is recursive or called through a pointer.
typedef struct {
    uint64_t address;
    uint32_t entry;
    Row first_row, end_row; // its parameters come first
    uint32_t parameter_rows;
    uint32_t local_bytes;
} Function;

typedef enum {
    UPDATE_SUM,   // count += 1
    UPDATE_CLAIM, // if (owner == NOBODY) owner = me
    UPDATE_OTHER, // best = max(best, mine)
} UpdateKind;

// A load, and a later write to the same cell, which together are not one atomic step.
typedef struct {
    Site load, store;
    UpdateKind kind;
} Update;

// A row that has one value from the start of a launch to its end.
typedef struct {
    Row row;
    uint32_t value;
} Constant;

// A row that holds up to four of the launch's argument bytes.
typedef struct {
    Row row;
    uint32_t offset, size;
} ArgumentRow;

typedef struct {
    const char *name;   // "scan", or "scan<int, 8>"
    const char *symbol; // the name by which the host registers it
    Site declared;
    Parameter *parameters;
    uint32_t argument_bytes;

    // Blocks are laid out so that the lanes with the lowest program counter should run first:
    // a loop is contiguous and ends in its one jump back; a join follows its branches.
    Instruction *code;
    uint32_t entry;
    Function *functions;
    uint32_t row_count; // the first WARPSTEP_SPECIAL_COUNT rows hold threadIdx and its like
    Constant *constants;
    ArgumentRow *argument_rows;
    Variable *variables;
    Loop *loops; // an outer loop precedes those within it
    // Only if all variables are kept. Call 0 stands for none, and has depth 0.
    InlinedCall *calls;
    uint32_t *call_at; // by program counter: the innermost

    uint32_t *shared_objects; // indices into the module's static objects, in source order
    uint32_t static_shared_bytes;
    uint32_t shared_span; // where dynamic shared memory starts in a block's memory
    uint32_t local_bytes;
    uint32_t max_threads; // from __launch_bounds__, or 0
    uint32_t cluster[3];  // from __cluster_dims__, or zeros

    Update *updates;
    uint32_t specials_read; // a bit for each WarpstepSpecial that the code uses

    bool polls;         // some loop may wait for another thread
    bool syncs_warps;   // it has __syncwarp
    bool orders_memory; // it has a fence, an atomic that is not plainly relaxed, or a polling load
    bool syncs_grid;
    bool has_partial_barriers; // named ones, mbarriers, or its cluster's
    bool copies_asynchronously;
    bool allocates, launches; // it calls malloc; it launches kernels
    bool needs_lockstep;      // it has a shuffle or vote without a mask, so no lane may run ahead
} Kernel;

typedef struct {
    Kernel *kernels;
    StaticObject *objects;
    Place *sites;
    SiteKind *site_kinds;     // by site
    Type **types;             // owns every type
    char **strings;           // owns every name
    bool uses_device_runtime; // its device code launches kernels, or makes streams for them
} Module;

void module_free(Module *module);
const Kernel *module_find_kernel(const Module *module, const char *symbol);
// A site in host code counts as the user's.
SiteKind module_site_kind(const Module *module, Site site);

// An opcode's row of the tables in opcodes.h. The counts of rows are plain numbers for an
// arithmetic opcode; for any other, ask the functions below.
enum { OPERAND_COUNT = 5 }; // a, b, c, d and `ordering`
typedef struct {
    const char *name;
    uint8_t result_rows, operand_rows[OPERAND_COUNT];
    uint8_t flops;
    uint16_t properties; // OpcodeProperty
} OpcodeShape;

extern const OpcodeShape OPCODE_SHAPES[OPCODE_COUNT];

static inline bool has_property(const Instruction *instruction, unsigned properties) {
    return OPCODE_SHAPES[instruction->opcode].properties & properties;
}

unsigned result_rows(const Instruction *instruction);

// `count` rows from `first`.
typedef struct {
    Row first;
    unsigned count;
} RowRange;

// Operand 0 is a, and so on.
RowRange operand_of(const Instruction *instruction, unsigned index);

#endif
