#include "sim/front/load/ir.h"

const char *name_of(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

const char *called_name(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction)) return "";
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    return LLVMIsAFunction(callee) ? name_of(callee) : "";
}

uint64_t constant_operand(LLVMValueRef instruction, unsigned index) {
    return LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, index));
}

LLVMOpcode opcode_of(LLVMValueRef value) {
    if (LLVMIsAConstantExpr(value)) return LLVMGetConstOpcode(value);
    return LLVMGetInstructionOpcode(value);
}

LLVMValueRef base_pointer(LLVMValueRef pointer) {
    while (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

bool is_aggregate(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

bool is_wide_integer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 128;
}

// A constant that nothing uses, such as the old contents of a list, still counts among the uses.
static bool is_used(LLVMValueRef value) {
    if (!LLVMIsAConstant(value) || LLVMIsAGlobalValue(value)) return true;
    FOR_EACH_USE (use, value)
        if (is_used(LLVMGetUser(use))) return true;
    return false;
}

bool is_address_taken(LLVMValueRef function) {
    FOR_EACH_USE (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) ? LLVMGetCalledValue(user) != function : is_used(user))
            return true;
    }
    return false;
}

void add_attribute(LLVMValueRef function, const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, kind, 0));
}

void remove_attribute(LLVMValueRef function, const char *name) {
    LLVMRemoveEnumAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                   LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

unsigned member_count(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) return LLVMCountStructElementTypes(type);
    return (unsigned)SMALLER(LLVMGetArrayLength2(type), UINT32_MAX);
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned index) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) return LLVMStructGetTypeAtIndex(type, index);
    return LLVMGetElementType(type);
}

uint64_t member_offset(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned index) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return LLVMOffsetOfElement(layout, type, index);
    return index * LLVMABISizeOfType(layout, LLVMGetElementType(type));
}

unsigned node_length(LLVMContextRef context, LLVMMetadataRef node) {
    return node ? LLVMGetMDNodeNumOperands(LLVMMetadataAsValue(context, node)) : 0;
}

LLVMValueRef node_value(LLVMContextRef context, LLVMMetadataRef node, unsigned index) {
    unsigned length = node_length(context, node);
    if (index >= length) return NULL;
    LLVMValueRef *parts = allocate(length, sizeof *parts);
    LLVMGetMDNodeOperands(LLVMMetadataAsValue(context, node), parts);
    LLVMValueRef part = parts[index];
    free(parts);
    return part;
}

LLVMMetadataRef node_part(LLVMContextRef context, LLVMMetadataRef node, unsigned index) {
    LLVMValueRef part = node_value(context, node, index);
    return part ? LLVMValueAsMetadata(part) : NULL;
}

const char *node_text(LLVMContextRef context, LLVMMetadataRef node, unsigned index) {
    LLVMValueRef part = node_value(context, node, index);
    unsigned length;
    const char *text = part ? LLVMGetMDString(part, &length) : NULL;
    return text ? text : "";
}

LLVMValueRef described_value(LLVMValueRef call) {
    LLVMValueRef wrapped = LLVMGetOperand(call, 0), value = NULL;
    if (LLVMIsAValueAsMetadata(wrapped)) LLVMGetMDNodeOperands(wrapped, &value);
    return value;
}

LLVMMetadataRef described_variable(LLVMValueRef call) {
    return LLVMValueAsMetadata(LLVMGetOperand(call, 1));
}
