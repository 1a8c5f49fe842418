// Marks are calls that LLVM cannot see into. They carry what we know through its passes.
#include "sim/front/load/loader.h"

enum { MAX_FIELDS_IN_REGISTERS = 64 };

LLVMValueRef build_mark(Loader *loader, LLVMBuilderRef builder, const char *name,
                        LLVMTypeRef result, LLVMValueRef first, LLVMValueRef second) {
    LLVMValueRef arguments[] = {first, second};
    LLVMTypeRef types[] = {LLVMTypeOf(first), second ? LLVMTypeOf(second) : NULL};
    unsigned count = second ? 2 : 1;
    LLVMTypeRef type = LLVMFunctionType(result ? result : LLVMVoidTypeInContext(loader->context),
                                        types, count, false);
    // Each signature needs a function of its own.
    char *full_name = format_text("%s.%p", name, (void *)type);
    LLVMValueRef function = LLVMGetNamedFunction(loader->ir, full_name);
    if (!function) {
        function = LLVMAddFunction(loader->ir, full_name, type);
        add_attribute(function, "nounwind");
        add_attribute(function, "willreturn");
        // "memory(none)": LLVM may drop the call if nothing uses its result.
        if (result && strcmp(name, MARK_GET) != 0) add_attribute(function, "memory");
    }
    free(full_name);
    return LLVMBuildCall2(builder, type, function, arguments, count, "");
}

LLVMValueRef build_number(const Loader *loader, uint64_t number) {
    return LLVMConstInt(LLVMInt64TypeInContext(loader->context), number, false);
}

static uint64_t count_fields(LLVMTypeRef type) {
    if (!is_aggregate(type)) return is_wide_integer(type) ? MAX_FIELDS_IN_REGISTERS + 1 : 1;
    const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    if (name && starts_with(name, "union.")) return MAX_FIELDS_IN_REGISTERS + 1;
    uint64_t count = 0;
    for (unsigned i = 0; i < member_count(type) && count <= MAX_FIELDS_IN_REGISTERS; i++)
        count += count_fields(member_type(type, i));
    return count;
}

bool fits_in_registers(LLVMTypeRef type) { return count_fields(type) <= MAX_FIELDS_IN_REGISTERS; }

static void fill_part(Loader *loader, LLVMBuilderRef builder, LLVMValueRef alloca, Filling filling,
                      LLVMTypeRef type, uint64_t offset) {
    if (is_aggregate(type)) {
        for (unsigned i = 0; i < member_count(type); i++)
            fill_part(loader, builder, alloca, filling, member_type(type, i),
                      offset + member_offset(loader->layout, type, i));
        return;
    }
    LLVMValueRef bytes = build_number(loader, offset);
    LLVMValueRef field = offset ? LLVMBuildGEP2(builder, LLVMInt8TypeInContext(loader->context),
                                                alloca, &bytes, 1, "")
                                : alloca;
    LLVMValueRef number =
        build_number(loader, filling.number + (filling.counts_bytes ? offset : 0));
    LLVMValueRef value = build_mark(loader, builder, filling.mark, type, number, NULL);
    LLVMSetAlignment(LLVMBuildStore(builder, value, field), 1);
}

void fill_fields(Loader *loader, LLVMBuilderRef builder, LLVMValueRef alloca, Filling filling) {
    fill_part(loader, builder, alloca, filling, LLVMGetAllocatedType(alloca), 0);
}
