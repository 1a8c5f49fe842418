// Small conveniences for reading LLVM's IR and its debug information through the C API.
#ifndef SIM_FRONT_LOAD_IR_H
#define SIM_FRONT_LOAD_IR_H

#include "sim/base.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

#define FOR_EACH_GLOBAL(global, module)                                                            \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;                                 \
         global = LLVMGetNextGlobal(global))
#define FOR_EACH_FUNCTION(function, module)                                                        \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                           \
         function = LLVMGetNextFunction(function))
#define FOR_EACH_BLOCK(block, function)                                                            \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                        \
         block = LLVMGetNextBasicBlock(block))
#define FOR_EACH_INSTRUCTION(instruction, block)                                                   \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                   \
         instruction = LLVMGetNextInstruction(instruction))
#define FOR_EACH_USE(use, value)                                                                   \
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

const char *name_of(LLVMValueRef value);
// The name of the function that an instruction calls directly, or "".
const char *called_name(LLVMValueRef instruction);
uint64_t constant_operand(LLVMValueRef instruction, unsigned index);
// Of an instruction or a constant expression; 0 for anything else.
LLVMOpcode opcode_of(LLVMValueRef value);
// The pointer from which this one was made by indexing and casting.
LLVMValueRef base_pointer(LLVMValueRef pointer);
// Whether anything but a direct call refers to the function.
bool is_address_taken(LLVMValueRef function);
void add_attribute(LLVMValueRef function, const char *name);
void remove_attribute(LLVMValueRef function, const char *name);

// The members of a struct or array type.
unsigned member_count(LLVMTypeRef type);
LLVMTypeRef member_type(LLVMTypeRef type, unsigned index);
uint64_t member_offset(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned index);
bool is_aggregate(LLVMTypeRef type);
bool is_wide_integer(LLVMTypeRef type); // __int128

// The C API has no names for most parts of a debug node, so they are read by position.
enum {
    VARIABLE_NAME = 1,
    VARIABLE_TYPE = 3,
    SCOPE_PARENT = 1,
    SCOPE_NAME = 2, // of a function, a type or a member
    TYPE_BASE = 3,
    TYPE_MEMBERS = 4,
};

unsigned node_length(LLVMContextRef context, LLVMMetadataRef node);
// A constant, or metadata wrapped as a value; NULL if absent.
LLVMValueRef node_value(LLVMContextRef context, LLVMMetadataRef node, unsigned index);
LLVMMetadataRef node_part(LLVMContextRef context, LLVMMetadataRef node, unsigned index);
// "" if absent.
const char *node_text(LLVMContextRef context, LLVMMetadataRef node, unsigned index);

// What a call of llvm.dbg.declare or llvm.dbg.value describes (NULL if lost), and as what.
LLVMValueRef described_value(LLVMValueRef call);
LLVMMetadataRef described_variable(LLVMValueRef call);

#endif
