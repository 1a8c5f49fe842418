// What the translators of single PTX instructions share.
//
// A translator never checks for failure: whatever is amiss sets `failed` and gives a value of the
// right type, and the half-built function is thrown away.
#ifndef SIM_FRONT_PTX_TRANSLATION_H
#define SIM_FRONT_PTX_TRANSLATION_H

#include "sim/front/ptx/syntax.h"

#include <llvm-c/Core.h>

typedef struct {
    char kind; // 'b'its, 'u'nsigned, 's'igned, 'f'loat or 'p'redicate
    unsigned width;
} PtxType;

#define PTX_PREDICATE ((PtxType){'p', 1})
#define PTX_U32 ((PtxType){'u', 32})
#define PTX_S32 ((PtxType){'s', 32})
#define PTX_U64 ((PtxType){'u', 64})

typedef struct {
    char name[PTX_NAME_SIZE];
    LLVMValueRef slot; // an alloca of an integer, a constant operand, or the block of a ":label"
} PtxRegister;

typedef struct {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    PtxRegister *registers; // stb_ds array
    LLVMValueRef carry;     // the slot that add.cc sets; NULL until then
    bool failed;
    const char *unknown_name; // of a register, if that is why

    // The statement in hand. Its modifiers are taken one by one, and none may be left over.
    PtxStatement statement;
    char modifiers[PTX_NAME_SIZE + 1]; // ".global.nc."
    PtxType type, second_type;         // the kind is 0 if there is none
    int variant;                       // from its row in a table
    bool flushes, saturates;           // .ftz and .sat, which act as floats are read and written
} Ptx;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): rows read best in this order
    const char *name;
    const char *kinds; // of type that it accepts; "" if it has no type, and "*" for any
    unsigned operands; // 0 if the translator checks the count itself
    void (*translate)(Ptx *ptx);
    int variant; // tells apart the instructions that share a translator
} PtxInstruction;

// Each table ends with a row that has no name.
extern const PtxInstruction PTX_ARITHMETIC[], PTX_BITS[], PTX_MEMORY[], PTX_THREADS[],
    PTX_MATRICES[], PTX_ASYNC[], PTX_CLUSTERS[];
// This one is tried first, if the statement's types are of its kind.
extern const PtxInstruction PTX_SMALL_FLOATS[];
bool ptx_has_small_floats(const char *opcode);

void ptx_require(Ptx *ptx, bool condition);
// Whether the statement has this modifier.
bool ptx_take(Ptx *ptx, const char *modifier);
// Which one it has of a list such as "lo hi wide", counted from 0; or -1.
int ptx_take_one_of(Ptx *ptx, const char *modifiers);
// The same, but it must have one.
int ptx_choose(Ptx *ptx, const char *modifiers);

LLVMTypeRef ptx_llvm_type(const Ptx *ptx, PtxType type);
LLVMValueRef ptx_number(const Ptx *ptx, unsigned width, uint64_t value);
// An integer, float or pointer as an integer of some width, and back.
LLVMValueRef ptx_to_bits(Ptx *ptx, LLVMValueRef value, unsigned width, bool is_signed);
LLVMValueRef ptx_from_bits(Ptx *ptx, LLVMValueRef bits, LLVMTypeRef type);

// A new register, which holds nothing yet.
LLVMValueRef ptx_declare(Ptx *ptx, const char *name, unsigned width);
// NULL if there is none of that name.
LLVMValueRef ptx_find_register(const Ptx *ptx, const char *name);
// %laneid and its like; NULL if the name is not one of them.
LLVMValueRef ptx_special_register(Ptx *ptx, const char *name);
LLVMValueRef ptx_cluster_register(Ptx *ptx, const char *name);

LLVMValueRef ptx_read_term(Ptx *ptx, const PtxTerm *term, PtxType type);
void ptx_write_term(Ptx *ptx, const PtxTerm *term, PtxType type, LLVMValueRef value);
// An operand that is one term. Operand 0 is the one that is written.
LLVMValueRef ptx_read(Ptx *ptx, unsigned operand, PtxType type);
void ptx_write(Ptx *ptx, PtxType type, LLVMValueRef value);
// Operand 0 when it may be "value|predicate".
void ptx_write_pair(Ptx *ptx, PtxType type, LLVMValueRef value, LLVMValueRef predicate);

// Whether the statement's space is the shared one. An address in any other is a plain pointer.
bool ptx_take_space(Ptx *ptx);
// From a pointer to the 32 bits of an address in the shared space, and back. Both are 64-bit
// integers.
LLVMValueRef ptx_pack_shared(Ptx *ptx, LLVMValueRef pointer);
LLVMValueRef ptx_unpack_shared(Ptx *ptx, LLVMValueRef packed);
// The pointer in an operand such as [%1 + 16], plus `offset`.
LLVMValueRef ptx_read_address(Ptx *ptx, unsigned index, bool is_shared, unsigned offset);

// `a OPERATION b`, and `a PREDICATE b`, with b a number where the name says so.
LLVMValueRef ptx_apply(Ptx *ptx, LLVMOpcode operation, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef ptx_apply_number(Ptx *ptx, LLVMOpcode operation, LLVMValueRef a, uint64_t b);
LLVMValueRef ptx_compare_number(Ptx *ptx, LLVMIntPredicate predicate, LLVMValueRef a, uint64_t b);
LLVMValueRef ptx_select(Ptx *ptx, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b);

// Calls a built-in or a function of the library. The arguments end with NULL.
LLVMValueRef ptx_call_list(Ptx *ptx, LLVMTypeRef result, const char *name, LLVMValueRef *arguments);
#define PTX_CALL(ptx, result, name, ...)                                                           \
    ptx_call_list(ptx, result, name, (LLVMValueRef[]){__VA_ARGS__, NULL})
#define PTX_CALL_VOID(ptx, name, ...)                                                              \
    PTX_CALL(ptx, LLVMVoidTypeInContext((ptx)->context), name, __VA_ARGS__)

// A short formatted name that lasts to the end of the enclosing block.
PRINTF_LIKE(2, 3) const char *ptx_format(char *buffer, const char *format, ...);
#define PTX_NAME(...) ptx_format((char[PTX_NAME_SIZE]){0}, __VA_ARGS__)

#endif
