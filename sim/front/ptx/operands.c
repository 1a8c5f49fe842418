// Modifiers, registers and the small pieces of IR that every instruction is made of.
#include "sim/front/ptx/translation.h"

#include <stdio.h>

void ptx_require(Ptx *ptx, bool condition) { ptx->failed |= !condition; }

const char *ptx_format(char *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(buffer, PTX_NAME_SIZE, format, arguments);
    va_end(arguments);
    return buffer;
}

bool ptx_take(Ptx *ptx, const char *modifier) {
    char *found = strstr(ptx->modifiers, PTX_NAME(".%s.", modifier));
    if (!found) return false;
    const char *rest = found + 1 + strlen(modifier);
    memmove(found, rest, strlen(rest) + 1);
    return true;
}

int ptx_take_one_of(Ptx *ptx, const char *modifiers) {
    for (int index = 0; *modifiers; index++) {
        int length = (int)strcspn(modifiers, " ");
        if (ptx_take(ptx, PTX_NAME("%.*s", length, modifiers))) return index;
        modifiers += length + (modifiers[length] == ' ');
    }
    return -1;
}

int ptx_choose(Ptx *ptx, const char *modifiers) {
    int index = ptx_take_one_of(ptx, modifiers);
    ptx_require(ptx, index >= 0);
    return LARGER(index, 0);
}

// A half travels as its 16 bits.
static bool is_real(PtxType type) { return type.kind == 'f' && type.width >= 32; }

LLVMTypeRef ptx_llvm_type(const Ptx *ptx, PtxType type) {
    if (!is_real(type)) return LLVMIntTypeInContext(ptx->context, type.width);
    return type.width == 32 ? LLVMFloatTypeInContext(ptx->context)
                            : LLVMDoubleTypeInContext(ptx->context);
}

LLVMValueRef ptx_number(const Ptx *ptx, unsigned width, uint64_t value) {
    return LLVMConstInt(LLVMIntTypeInContext(ptx->context, width), value, false);
}

static LLVMTypeRef integer_like(const Ptx *ptx, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind) return type;
    return LLVMIntTypeInContext(ptx->context, LLVMGetTypeKind(type) == LLVMFloatTypeKind ? 32 : 64);
}

LLVMValueRef ptx_to_bits(Ptx *ptx, LLVMValueRef value, unsigned width, bool is_signed) {
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMOpcode cast = LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMPtrToInt : LLVMBitCast;
    value = LLVMBuildCast(ptx->builder, cast, value, integer_like(ptx, type), "");
    return LLVMBuildIntCast2(ptx->builder, value, LLVMIntTypeInContext(ptx->context, width),
                             is_signed, "");
}

LLVMValueRef ptx_from_bits(Ptx *ptx, LLVMValueRef bits, LLVMTypeRef type) {
    bits = LLVMBuildIntCast2(ptx->builder, bits, integer_like(ptx, type), false, "");
    LLVMOpcode cast = LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMIntToPtr : LLVMBitCast;
    return LLVMBuildCast(ptx->builder, cast, bits, type, "");
}

LLVMValueRef ptx_declare(Ptx *ptx, const char *name, unsigned width) {
    // Only an alloca in the entry block becomes a register of the machine.
    LLVMBasicBlockRef current = LLVMGetInsertBlock(ptx->builder);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(ptx->function);
    LLVMPositionBuilder(ptx->builder, entry, LLVMGetFirstInstruction(entry));
    PtxRegister added = {0};
    added.slot = LLVMBuildAlloca(ptx->builder, LLVMIntTypeInContext(ptx->context, width), "");
    LLVMPositionBuilderAtEnd(ptx->builder, current);
    ptx_format(added.name, "%s", name);
    arrput(ptx->registers, added);
    return added.slot;
}

LLVMValueRef ptx_find_register(const Ptx *ptx, const char *name) {
    for (ptrdiff_t i = arrlen(ptx->registers) - 1; i >= 0; i--)
        if (strcmp(ptx->registers[i].name, name) == 0) return ptx->registers[i].slot;
    return NULL;
}

// A float that is too small to be normal keeps only its sign.
static LLVMValueRef flush(Ptx *ptx, LLVMValueRef bits) {
    LLVMValueRef exponent = ptx_apply_number(ptx, LLVMAnd, bits, 0x7f800000);
    return ptx_select(ptx, ptx_compare_number(ptx, LLVMIntEQ, exponent, 0),
                      ptx_apply_number(ptx, LLVMAnd, bits, 0x80000000), bits);
}

static LLVMValueRef read_bits(Ptx *ptx, const PtxTerm *term, PtxType type) {
    if (term->kind == TERM_REAL) {
        ptx_require(ptx, type.width >= 32);
        return LLVMConstReal(ptx_llvm_type(ptx, (PtxType){'f', LARGER(type.width, 32)}),
                             term->real);
    }
    if (term->kind == TERM_INTEGER) return ptx_number(ptx, 64, term->integer);
    LLVMValueRef slot = ptx_find_register(ptx, term->name);
    if (slot && LLVMIsAConstantInt(slot))
        return ptx_number(ptx, 64, LLVMConstIntGetSExtValue(slot));
    if (slot) return LLVMBuildLoad2(ptx->builder, LLVMGetAllocatedType(slot), slot, "");
    LLVMValueRef special = ptx_special_register(ptx, term->name);
    ptx_require(ptx, special);
    if (!special && *term->name) ptx->unknown_name = term->name;
    return special ? special : ptx_number(ptx, 64, 0);
}

LLVMValueRef ptx_read_term(Ptx *ptx, const PtxTerm *term, PtxType type) {
    LLVMValueRef bits = ptx_to_bits(ptx, read_bits(ptx, term, type), type.width, false);
    if (term->negated) bits = LLVMBuildNot(ptx->builder, bits, "");
    if (ptx->flushes && type.kind == 'f' && type.width == 32) bits = flush(ptx, bits);
    return ptx_from_bits(ptx, bits, ptx_llvm_type(ptx, type));
}

void ptx_write_term(Ptx *ptx, const PtxTerm *term, PtxType type, LLVMValueRef value) {
    if (strcmp(term->name, "_") == 0) return;
    LLVMValueRef slot = ptx_find_register(ptx, term->name);
    if (!slot || !LLVMIsAAllocaInst(slot)) {
        ptx->failed = true;
        if (!slot && *term->name) ptx->unknown_name = term->name;
        return;
    }
    bool is_float = type.kind == 'f' && type.width == 32;
    if (is_float && ptx->saturates) value = PTX_CALL(ptx, LLVMTypeOf(value), "__saturatef", value);
    value = ptx_to_bits(ptx, value, type.width, false);
    if (is_float && ptx->flushes) value = flush(ptx, value);
    unsigned width = LLVMGetIntTypeWidth(LLVMGetAllocatedType(slot));
    LLVMBuildStore(ptx->builder, ptx_to_bits(ptx, value, width, type.kind == 's'), slot);
}

static const PtxTerm *only_term(Ptx *ptx, unsigned index) {
    const PtxOperand *operand = &ptx->statement.operands[index];
    ptx_require(ptx, operand->term_count == 1 && !operand->is_address);
    return &operand->terms[0];
}

LLVMValueRef ptx_read(Ptx *ptx, unsigned operand, PtxType type) {
    return ptx_read_term(ptx, only_term(ptx, operand), type);
}

void ptx_write(Ptx *ptx, PtxType type, LLVMValueRef value) {
    ptx_write_term(ptx, only_term(ptx, 0), type, value);
}

void ptx_write_pair(Ptx *ptx, PtxType type, LLVMValueRef value, LLVMValueRef predicate) {
    const PtxOperand *result = &ptx->statement.operands[0];
    ptx_require(ptx, result->term_count <= 2 && !result->is_address);
    ptx_write_term(ptx, &result->terms[0], type, value);
    if (result->term_count == 2) ptx_write_term(ptx, &result->terms[1], PTX_PREDICATE, predicate);
}

LLVMValueRef ptx_apply(Ptx *ptx, LLVMOpcode operation, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildBinOp(ptx->builder, operation, a, b, "");
}

LLVMValueRef ptx_apply_number(Ptx *ptx, LLVMOpcode operation, LLVMValueRef a, uint64_t b) {
    return ptx_apply(ptx, operation, a, LLVMConstInt(LLVMTypeOf(a), b, false));
}

LLVMValueRef ptx_compare_number(Ptx *ptx, LLVMIntPredicate predicate, LLVMValueRef a, uint64_t b) {
    return LLVMBuildICmp(ptx->builder, predicate, a, LLVMConstInt(LLVMTypeOf(a), b, false), "");
}

LLVMValueRef ptx_select(Ptx *ptx, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildSelect(ptx->builder, condition, a, b, "");
}

LLVMValueRef ptx_call_list(Ptx *ptx, LLVMTypeRef result, const char *name,
                           LLVMValueRef *arguments) {
    // After a failure the name and types may be nonsense, and must not be declared.
    if (ptx->failed)
        return LLVMGetTypeKind(result) == LLVMVoidTypeKind ? NULL : LLVMGetUndef(result);
    LLVMTypeRef parameters[64];
    unsigned count = 0;
    for (; arguments[count]; count++) parameters[count] = LLVMTypeOf(arguments[count]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(ptx->module, name);
    if (!function) function = LLVMAddFunction(ptx->module, name, type);
    return LLVMBuildCall2(ptx->builder, type, function, arguments, count, "");
}
