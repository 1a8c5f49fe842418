// A kernel's parameters, and structs that are passed by value.
#include "sim/front/load/loader.h"

static LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned index,
                                            const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    return LLVMGetEnumAttributeAtIndex(function, index + 1, kind);
}

// The IR passes a struct as a pointer with its type attached. NULL for any other parameter.
static LLVMTypeRef struct_type(LLVMValueRef function, unsigned index) {
    LLVMAttributeRef by_value = parameter_attribute(function, index, "byval");
    return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

static unsigned parameter_alignment(const Loader *loader, LLVMValueRef function, unsigned index,
                                    LLVMTypeRef type) {
    LLVMAttributeRef stated = parameter_attribute(function, index, "align");
    if (stated && struct_type(function, index)) return (unsigned)LLVMGetEnumAttributeValue(stated);
    return LLVMABIAlignmentOfType(loader->layout, type);
}

// clang describes a struct parameter itself, and any other by the local that it is first stored in.
static LLVMMetadataRef find_description(LLVMValueRef function, LLVMValueRef parameter) {
    LLVMValueRef home = parameter;
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function)) {
        if (!strcmp(called_name(instruction), "llvm.dbg.declare") &&
            described_value(instruction) == home)
            return described_variable(instruction);
        if (opcode_of(instruction) == LLVMZExt && LLVMGetOperand(instruction, 0) == home)
            home = instruction;
        if (LLVMIsAStoreInst(instruction) && LLVMGetOperand(instruction, 0) == home)
            home = LLVMGetOperand(instruction, 1);
    }
    return NULL;
}

void describe_parameters(Loader *loader, LLVMValueRef function, Kernel *kernel) {
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = struct_type(function, i);
        Parameter parameter = {
            .name = "", .is_struct = type != NULL, .in_memory = type && !fits_in_registers(type)};
        if (!type) type = LLVMTypeOf(LLVMGetParam(function, i));
        parameter.offset =
            round_up(kernel->argument_bytes, parameter_alignment(loader, function, i, type));
        parameter.size = (uint32_t)LLVMABISizeOfType(loader->layout, type);
        LLVMMetadataRef description = find_description(function, LLVMGetParam(function, i));
        if (description) {
            parameter.name = name_of_variable(loader, description);
            parameter.type = type_of_variable(loader, description);
        }
        kernel->argument_bytes = parameter.offset + parameter.size;
        arrput(kernel->parameters, parameter);
    }
}

// A function may change its struct parameter, so it works on a local copy. Usually LLVM then splits
// the copy into registers.
void copy_struct_parameters(Loader *loader, LLVMValueRef function, Kernel *kernel) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(loader->context);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMTypeRef type = struct_type(function, i);
        if (!type) continue;
        LLVMValueRef parameter = LLVMGetParam(function, i);
        LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
        unsigned alignment = parameter_alignment(loader, function, i, type);
        LLVMPositionBuilderBefore(builder, start);
        LLVMValueRef copy = LLVMBuildAlloca(builder, type, "");
        LLVMSetAlignment(copy, alignment);
        LLVMReplaceAllUsesWith(parameter, copy);
        while (LLVMIsAAllocaInst(start)) start = LLVMGetNextInstruction(start);
        LLVMPositionBuilderBefore(builder, start);
        LLVMSetCurrentDebugLocation2(builder, NULL);
        if (!kernel)
            LLVMBuildMemCpy(builder, copy, alignment, parameter, alignment,
                            build_number(loader, LLVMABISizeOfType(loader->layout, type)));
        else if (kernel->parameters[i].in_memory)
            build_mark(loader, builder, MARK_STRUCT, NULL, build_number(loader, i), copy);
        else
            fill_fields(loader, builder, copy,
                        (Filling){MARK_ARGUMENT, kernel->parameters[i].offset, true});
    }
    LLVMDisposeBuilder(builder);
}
