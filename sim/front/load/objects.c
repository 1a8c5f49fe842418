// Global variables: their addresses and their first values.
#include "sim/front/load/loader.h"

#include "sim/vm/memory.h"

enum { SHARED_ADDRESS_SPACE = 3, CONSTANT_ADDRESS_SPACE = 4 };

uint32_t add_static_object(Loader *loader, StaticObject object) {
    uint32_t index = (uint32_t)arrlen(loader->module->objects);
    if (index == MAX_STATIC_OBJECTS) {
        refuse_construct(loader, object.declared,
                         "a program with more than %d variables in the device's memory", index);
        return index - 1;
    }
    object.address = (uint64_t)(FIRST_STATIC_SLOT + index * SLOT_SPACING) << 32;
    arrput(loader->module->objects, object);
    return index;
}

static uint64_t address_of_global(Loader *loader, LLVMValueRef global, Site site) {
    const void *key = global;
    if (LLVMIsAFunction(global) && hmgeti(loader->addresses, key) < 0) {
        uint64_t address = ((uint64_t)FUNCTION_SLOT << 32) + hmlenu(loader->addresses) * 16;
        hmput(loader->addresses, key, address);
    }
    uint64_t address = hmget(loader->addresses, key);
    if (!address)
        refuse_construct(loader, site,
                         LLVMIsDeclaration(global)
                             ? "the variable '%s', which no source file defines,"
                             : "the first value of '%s'",
                         readable_name(loader, name_of(global)));
    return address;
}

static uint64_t constant_element_address(Loader *loader, LLVMValueRef expression, Site site) {
    uint64_t address = constant_bits(loader, LLVMGetOperand(expression, 0), site);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(expression);
    for (int i = 1; i < LLVMGetNumOperands(expression); i++) {
        uint64_t index = (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(expression, i));
        bool is_field = i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind;
        if (is_field) address += member_offset(loader->layout, type, (unsigned)index);
        if (i > 1) type = member_type(type, (unsigned)index);
        if (!is_field) address += index * LLVMABISizeOfType(loader->layout, type);
    }
    return address;
}

static uint64_t floating_point_bits(Loader *loader, LLVMValueRef constant) {
    unsigned width = (unsigned)LLVMSizeOfTypeInBits(loader->layout, LLVMTypeOf(constant));
    return LLVMConstIntGetZExtValue(
        LLVMConstBitCast(constant, LLVMIntTypeInContext(loader->context, width)));
}

uint64_t constant_bits(Loader *loader, LLVMValueRef constant, Site site) {
    if (LLVMIsUndef(constant) || LLVMIsNull(constant)) return 0;
    if (LLVMIsAGlobalAlias(constant))
        return constant_bits(loader, LLVMAliasGetAliasee(constant), site);
    if (LLVMIsAGlobalValue(constant)) return address_of_global(loader, constant, site);
    unsigned width = (unsigned)LLVMSizeOfTypeInBits(loader->layout, LLVMTypeOf(constant));
    if (width <= 64 && LLVMIsAConstantInt(constant)) return LLVMConstIntGetZExtValue(constant);
    if (width <= 64 && LLVMIsAConstantFP(constant)) return floating_point_bits(loader, constant);
    LLVMOpcode opcode = width <= 64 ? opcode_of(constant) : 0;
    if (opcode == LLVMGetElementPtr) return constant_element_address(loader, constant, site);
    if (!opcode) {
        refuse_construct(loader, site, "a constant of %u bits", width);
        return 0;
    }
    uint64_t bits = constant_bits(loader, LLVMGetOperand(constant, 0), site);
    uint64_t other = LLVMGetNumOperands(constant) > 1
                         ? constant_bits(loader, LLVMGetOperand(constant, 1), site)
                         : 0;
    if (opcode == LLVMAdd) bits += other;
    if (opcode == LLVMSub) bits -= other;
    if (opcode == LLVMMul) bits *= other;
    if (opcode == LLVMXor) bits ^= other;
    return bits & UINT64_MAX >> (64 - width); // what remains are casts
}

// A builder that is given constants computes with them, and builds nothing.
static void write_wide_constant(Loader *loader, LLVMValueRef constant, uint8_t *bytes, Site site) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(loader->context);
    for (size_t at = 0; at < 2 * sizeof(uint64_t); at += sizeof(uint64_t)) {
        LLVMValueRef shift = LLVMConstInt(LLVMTypeOf(constant), 8 * at, false);
        LLVMValueRef half = LLVMConstTrunc(LLVMBuildLShr(builder, constant, shift, ""),
                                           LLVMInt64TypeInContext(loader->context));
        write_constant(loader, half, bytes + at, site);
    }
    LLVMDisposeBuilder(builder);
}

void write_constant(Loader *loader, LLVMValueRef constant, uint8_t *bytes, Site site) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsUndef(constant) || LLVMIsNull(constant)) return;
    if (is_aggregate(type)) {
        for (unsigned i = 0; i < member_count(type); i++)
            write_constant(loader, LLVMGetAggregateElement(constant, i),
                           bytes + member_offset(loader->layout, type, i), site);
        return;
    }
    if (is_wide_integer(type) && LLVMIsAConstantInt(constant)) {
        write_wide_constant(loader, constant, bytes, site);
        return;
    }
    uint64_t bits = constant_bits(loader, constant, site);
    memcpy(bytes, &bits, SMALLER(LLVMStoreSizeOfType(loader->layout, type), sizeof bits));
}

// `__managed__` leaves an entry {variable, "managed", ...} in a list that LLVM keeps.
static bool is_managed(const Loader *loader, LLVMValueRef global) {
    LLVMValueRef list = LLVMGetNamedGlobal(loader->ir, "llvm.global.annotations");
    LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
    for (int i = 0; entries && i < LLVMGetNumOperands(entries); i++) {
        LLVMValueRef entry = LLVMGetOperand(entries, i);
        size_t length;
        LLVMValueRef text = LLVMGetInitializer(base_pointer(LLVMGetOperand(entry, 1)));
        if (base_pointer(LLVMGetOperand(entry, 0)) == global &&
            !strcmp(LLVMGetAsString(text, &length), "managed"))
            return true;
    }
    return false;
}

static Space space_of(const Loader *loader, LLVMValueRef global) {
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    if (space == SHARED_ADDRESS_SPACE) return SPACE_SHARED;
    if (space == CONSTANT_ADDRESS_SPACE || LLVMIsGlobalConstant(global)) return SPACE_CONSTANT;
    return is_managed(loader, global) ? SPACE_MANAGED : SPACE_GLOBAL;
}

static void add_global(Loader *loader, LLVMValueRef global) {
    StaticObject object = {.symbol = keep_string(loader, name_of(global)),
                           .space = space_of(loader, global)};
    object.is_dynamic = LLVMIsDeclaration(global);
    if (starts_with(object.symbol, "llvm.") || (object.is_dynamic && object.space != SPACE_SHARED))
        return;
    LLVMMetadataRef description = description_of_global(global);
    if (description && *name_of_variable(loader, description)) {
        object.name = name_of_variable(loader, description);
        object.type = type_of_variable(loader, description);
        object.declared = site_of_variable(loader, description);
    }
    if (object.is_dynamic)
        describe_dynamic_shared(loader, global, &object);
    else
        object.size = LLVMABISizeOfType(loader->layout, LLVMGlobalGetValueType(global));
    if (object.size > MAX_OBJECT_BYTES)
        refuse_construct(loader, object.declared, "a variable of more than 2 GiB");
    if (object.space == SPACE_SHARED && !object.is_dynamic)
        place_shared_object(loader, global, &object);
    uint32_t index = add_static_object(loader, object);
    const void *key = global;
    hmput(loader->addresses, key, loader->module->objects[index].address);
}

static void initialise_global(Loader *loader, LLVMValueRef global) {
    const void *key = global;
    uint64_t address = hmget(loader->addresses, key);
    LLVMValueRef value = LLVMGetInitializer(global);
    if (!address || !value || LLVMIsUndef(value) || LLVMIsNull(value) || loader->error) return;
    StaticObject *object = &loader->module->objects[static_object_index(address)];
    object->initial = allocate(object->size, 1);
    write_constant(loader, value, object->initial, object->declared);
    if (!loader->error) return;
    // Only a kernel that uses the variable is refused, for want of its address.
    hmput(loader->addresses, key, 0);
    free(loader->error);
    loader->error = NULL;
}

void load_global_variables(Loader *loader) {
    FOR_EACH_GLOBAL (global, loader->ir) add_global(loader, global);
    FOR_EACH_GLOBAL (global, loader->ir) initialise_global(loader, global);
}
