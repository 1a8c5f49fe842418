// The user's variables: the marks that stand for them, and what the stepper needs to show them.
#include "sim/front/load/lowering.h"

static VariableKey key_of(LLVMValueRef call, LLVMMetadataRef description, uint64_t offset) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
    return (VariableKey){description, location ? LLVMDILocationGetInlinedAt(location) : NULL,
                         offset};
}

// A new one has no name yet.
static Variable *find_variable(Lowering *lowering, VariableKey key) {
    Kernel *kernel = lowering->kernel;
    ptrdiff_t found = hmgeti(lowering->variables, key);
    if (found >= 0) return &kernel->variables[lowering->variables[found].value];
    hmput(lowering->variables, key, (uint32_t)arrlen(kernel->variables));
    Variable variable = {.type = type_of_variable(lowering->loader, key.description),
                         .declared = site_of_variable(lowering->loader, key.description)};
    const void *description = key.description;
    variable.is_parameter = hmget(lowering->loader->parameters, description);
    variable.is_reference = is_reference(lowering->loader, key.description);
    if (variable.is_reference) variable.type = variable.type->element;
    arrput(kernel->variables, variable);
    return &arrlast(kernel->variables);
}

static const SourceVariable *marked_variable(const Lowering *lowering, LLVMValueRef mark) {
    return &lowering->loader->variables[constant_operand(mark, 0)];
}

static Row variable_rows(Lowering *lowering, LLVMValueRef mark) {
    const SourceVariable *source = marked_variable(lowering, mark);
    Variable *variable = find_variable(lowering, key_of(mark, source->description, 0));
    if (!variable->name) {
        variable->name = name_of_variable(lowering->loader, source->description);
        variable->row = new_rows(lowering, UNIT_VARIABLE, rows_of_type(lowering, source->type));
    }
    return variable->row;
}

static Instruction *emit_undefine(Lowering *lowering, LLVMMetadataRef description, Row row,
                                  unsigned count) {
    uint32_t name =
        string_number(lowering->loader, name_of_variable(lowering->loader, description));
    bool is_field = type_of_variable(lowering->loader, description)->kind == TYPE_STRUCT;
    return emit(lowering, (Instruction){.opcode = OP_UNDEFINE,
                                        .variant = is_field,
                                        .result = row,
                                        .size = count,
                                        .immediate = name});
}

// Narrows a variable down to the scalar at `offset`, and names it: "p.x". False if there is none.
static bool select_field(Loader *loader, Variable *variable, const char *name, uint64_t offset,
                         unsigned bits) {
    char *path = NULL;
    append_text(&path, "%s", name);
    const Type *type = variable->type;
    while (type && (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY)) {
        const Type *part = type->kind == TYPE_ARRAY && type->element->size ? type->element : NULL;
        if (part) append_text(&path, "[%u]", (unsigned)(offset / part->size));
        if (part) offset %= part->size;
        for (ptrdiff_t i = 0; i < arrlen(type->fields) && !part; i++) {
            const Field *field = &type->fields[i];
            if (offset - field->offset >= field->type->size) continue;
            append_text(&path, ".%s", field->name);
            offset -= field->offset;
            part = field->type;
        }
        type = part;
    }
    bool fits = type && !offset && type->size == (bits + 7) / 8;
    if (fits) variable->name = keep_string(loader, path);
    if (fits) variable->type = type;
    arrfree(path);
    return fits;
}

// Which bytes of the variable a call of llvm.dbg.value is about; -1 if it is anything cleverer.
// The C API cannot look into the expression, but it can print it.
static int64_t described_offset(LLVMValueRef call) {
    static const char WHOLE[] = "!DIExpression()", PART[] = "!DIExpression(DW_OP_LLVM_fragment, ";
    char *text = LLVMPrintValueToString(LLVMGetOperand(call, 2));
    const char *part = strstr(text, PART);
    int64_t offset = part                  ? strtol(part + strlen(PART), NULL, 10) / 8
                     : strstr(text, WHOLE) ? 0
                                           : -1;
    LLVMDisposeMessage(text);
    return offset;
}

// LLVM has put a struct's field or a pointer parameter in a temporary. Keep a copy for the stepper.
static void lower_value_note(Lowering *lowering, LLVMValueRef call) {
    LLVMMetadataRef description = described_variable(call);
    LLVMValueRef value = described_value(call);
    if (!value || is_aggregate(LLVMTypeOf(value)) ||
        !is_users_variable(lowering->loader, description))
        return;
    int64_t offset = described_offset(call);
    if (offset < 0) return;
    Variable *variable = find_variable(lowering, key_of(call, description, (uint64_t)offset));
    unsigned count = rows_of_type(lowering, LLVMTypeOf(value));
    if (!variable->name) {
        const char *name = name_of_variable(lowering->loader, description);
        if (!select_field(lowering->loader, variable, name, (uint64_t)offset,
                          width_of(lowering, value)))
            return;
        variable->row = new_rows(lowering, UNIT_VARIABLE, count);
    }
    if (variable->in_memory || lowering->rows[variable->row].count != count) return;
    if (LLVMIsUndef(value))
        emit_undefine(lowering, description, variable->row, count);
    else
        emit_moves(lowering, variable->row, value_rows(lowering, value), count);
    arrlast(lowering->drafts).instruction.flags |= IS_FOR_SHOW;
}

static void lower_memory_note(Lowering *lowering, LLVMValueRef call) {
    Loader *loader = lowering->loader;
    LLVMMetadataRef description = described_variable(call);
    LLVMValueRef alloca = described_value(call);
    if (!alloca || !LLVMIsAAllocaInst(alloca) || !is_users_variable(loader, description)) return;
    uint32_t index = local_object(lowering, alloca);
    StaticObject *object = &loader->module->objects[index];
    object->name = name_of_variable(loader, description);
    object->declared = site_of_variable(loader, description);
    const Type *type = type_of_variable(loader, description);
    if (type->size != object->size) return; // LLVM has left only a part of it in memory
    object->type = type;
    Variable *variable = find_variable(lowering, key_of(call, description, 0));
    if (variable->name) return;
    variable->name = object->name;
    variable->in_memory = true;
    variable->object = index;
}

static void lower_define(Lowering *lowering, LLVMValueRef mark) {
    unsigned count = rows_of_type(lowering, LLVMTypeOf(mark));
    Row value = operand_rows(lowering, mark, 0), result = new_rows(lowering, UNIT_TEMPORARY, count);
    for (unsigned i = 0; i < count; i++)
        emit(lowering,
             (Instruction){.opcode = OP_DEFINE, .size = 1, .result = result + i, .a = value + i});
    bind_result(lowering, mark, result);
}

static void lower_variable_mark(Lowering *lowering, LLVMValueRef mark, const char *name) {
    const SourceVariable *source = marked_variable(lowering, mark);
    bool has_result = LLVMGetTypeKind(LLVMTypeOf(mark)) != LLVMVoidTypeKind;
    unsigned count = rows_of_type(lowering, has_result ? LLVMTypeOf(mark) : source->type);
    Row result =
        has_result ? new_rows(lowering, UNIT_TEMPORARY, count) : variable_rows(lowering, mark);
    if (starts_with(name, MARK_GET))
        emit_moves(lowering, result, variable_rows(lowering, mark), count);
    else if (starts_with(name, MARK_SET))
        emit_moves(lowering, result, operand_rows(lowering, mark, 1), count);
    else
        emit_undefine(lowering, source->description, result, count);
    if (has_result) bind_result(lowering, mark, result);
}

bool lower_variable_call(Lowering *lowering, LLVMValueRef call, const char *name) {
    if (starts_with(name, MARK_GET) || starts_with(name, MARK_SET) ||
        starts_with(name, MARK_DECLARE) || starts_with(name, MARK_UNDEFINED))
        lower_variable_mark(lowering, call, name);
    else if (starts_with(name, MARK_DEFINE))
        lower_define(lowering, call);
    else if (starts_with(name, MARK_ARGUMENT))
        bind_result(lowering, call,
                    argument_rows(lowering, (uint32_t)constant_operand(call, 0), LLVMTypeOf(call)));
    else if (starts_with(name, MARK_STRUCT))
        lowering->kernel->parameters[constant_operand(call, 0)].object =
            local_object(lowering, LLVMGetOperand(call, 1));
    else if (starts_with(name, MARK_MEMORY))
        emit(lowering,
             (Instruction){.opcode = OP_UNDEFINE_MEMORY, .a = operand_rows(lowering, call, 0)});
    else if (!strcmp(name, "llvm.dbg.declare"))
        lower_memory_note(lowering, call);
    else if (!strcmp(name, "llvm.dbg.value") && lowering->loader->options->keep_all_variables)
        lower_value_note(lowering, call);
    else
        return false;
    return true;
}
