// Finds what a name means to a thread, and reads it from registers or memory.
#include "debugger/operands.h"

#include <inttypes.h>

enum { MAX_PRINTED_ELEMENTS = 1024 };

Operand fail_evaluation(Evaluation *evaluation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    if (!evaluation->error.text[0]) evaluation->error = label_format("%s", text);
    free(text);
    return integer_operand(number_type(TYPE_SIGNED, 4), 0, false);
}

const Type *pointer_to(Evaluation *evaluation, const Type *element) {
    Type *types = evaluation->pointer_types;
    for (size_t i = 0; i < evaluation->pointer_type_count; i++)
        if (types[i].element == element) return &types[i];
    if (evaluation->pointer_type_count == MAX_NEW_TYPES)
        return fail_evaluation(evaluation, "the expression is too long").type;
    Type *type = &types[evaluation->pointer_type_count++];
    *type = (Type){.kind = TYPE_POINTER, .size = sizeof(uint64_t), .element = element};
    return type;
}

static Operand in_memory(const Type *type, uint64_t address, bool defined) {
    return (Operand){.type = type, .home = IN_MEMORY, .bits = address, .defined = defined};
}

static Operand of_value(Value value) {
    return (Operand){.type = value.type, .bits = value.bits, .defined = value.defined};
}

static const Launch *launch_of(const Evaluation *evaluation) {
    return evaluation->viewpoint.block->launch;
}

// ---- Variables

// The variable, if the path is its whole name, and otherwise the struct that it is a part of.
static Operand of_variable(Evaluation *evaluation, const Variable *variable, size_t path_length) {
    Viewpoint view = evaluation->viewpoint;
    if (variable->name[path_length])
        return (Operand){.home = IN_REGISTERS, .whole = variable, .path_length = path_length};
    if (variable->in_memory || variable->is_reference)
        return in_memory(variable->type, variable_address(view.block, view.thread, variable), true);
    Value value = variable_value(view.block, view.thread, variable);
    if (!value.type) return fail_evaluation(evaluation, "%s cannot be shown", variable->name);
    return of_value(value);
}

// Parts of one struct were declared at one place, and are in scope together.
static bool is_sibling(const Evaluation *evaluation, const Variable *part, const Variable *other) {
    Viewpoint view = evaluation->viewpoint;
    return other->declared == part->declared && other->call == part->call &&
           (variable_in_scope(other, thread_pc(view.block, view.thread)) ||
            variable_in_scope(other, view.earlier_pc));
}

static Operand part_in_registers(Evaluation *evaluation, Operand whole, Label suffix) {
    Label path = label_format("%.*s%s", (int)whole.path_length, whole.whole->name, suffix.text);
    const Variable *variables = launch_of(evaluation)->config.kernel->variables;
    for (const Variable *each = variables; each < END_OF(variables); each++)
        if (variable_is_within(each, path.text, strlen(path.text)) &&
            is_sibling(evaluation, whole.whole, each))
            return of_variable(evaluation, each, strlen(path.text));
    return fail_evaluation(evaluation, "there is no %s here", path.text);
}

static bool find_built_in(const Evaluation *evaluation, const char *name, Operand *found) {
    static const char *const VECTORS[] = {"threadIdx.", "blockIdx.", "blockDim.", "gridDim."};
    Viewpoint view = evaluation->viewpoint;
    const LaunchConfig *config = &view.block->launch->config;
    Extent values[] = {extent_position(config->block, view.thread),
                       extent_position(config->grid, view.block->index), config->block,
                       config->grid};
    for (size_t i = 0; i < COUNT_OF(VECTORS); i++) {
        const char *axis = starts_with(name, VECTORS[i]) ? name + strlen(VECTORS[i]) : "";
        if (*axis < 'x' || *axis > 'z' || axis[1]) continue;
        uint32_t value = *axis == 'x' ? values[i].x : *axis == 'y' ? values[i].y : values[i].z;
        *found = integer_operand(number_type(TYPE_UNSIGNED, 4), value, true);
        return true;
    }
    *found = integer_operand(number_type(TYPE_SIGNED, 4), view.block->warps->size, true);
    return strcmp(name, "warpSize") == 0;
}

static bool find_parameter(const Launch *launch, const char *name, Operand *found) {
    const Parameter *parameters = launch->config.kernel->parameters;
    for (const Parameter *each = parameters; each < END_OF(parameters); each++) {
        if (!each->name || !each->type || !type_is_scalar(each->type) ||
            strcmp(each->name, name) != 0)
            continue;
        *found = of_value(value_load(each->type, launch->config.arguments + each->offset, NULL));
        return true;
    }
    return false;
}

static bool is_visible_object(const Kernel *kernel, const Object *object) {
    for (ptrdiff_t i = 0; i < arrlen(kernel->shared_objects); i++)
        if (kernel->shared_objects[i] == object->id) return true;
    return object->space != SPACE_SHARED && object->space != SPACE_LOCAL;
}

static bool find_declared(const Launch *launch, const char *name, Operand *found) {
    Object **objects = launch->machine->memory.objects;
    for (ptrdiff_t id = 0; id < arrlen(objects); id++) {
        const StaticObject *declaration = objects[id] ? objects[id]->declaration : NULL;
        if (!declaration || !declaration->name || !declaration->type ||
            strcmp(declaration->name, name) != 0 ||
            !is_visible_object(launch->config.kernel, objects[id]))
            continue;
        *found = in_memory(declaration->type, objects[id]->address, true);
        return true;
    }
    return false;
}

bool find_operand(Evaluation *evaluation, const char *name, Operand *found) {
    Viewpoint view = evaluation->viewpoint;
    const Launch *launch = launch_of(evaluation);
    const Kernel *kernel = launch->config.kernel;
    const Variable *variable = variable_find(kernel, thread_pc(view.block, view.thread), name);
    if (!variable) variable = variable_find(kernel, view.earlier_pc, name);
    if (variable) *found = of_variable(evaluation, variable, strlen(name));
    return variable || find_parameter(launch, name, found) ||
           find_built_in(evaluation, name, found) || find_declared(launch, name, found);
}

// ---- Parts

// A base class, or an anonymous struct or union, lends its members to the struct that holds it.
static bool find_member(Operand whole, const char *name, Operand *found) {
    const Field *fields = whole.type->fields;
    for (const Field *field = fields; field < END_OF(fields); field++) {
        if (!field->type) continue;
        *found = in_memory(field->type, whole.bits + field->offset, whole.defined);
        if (strcmp(field->name, name) == 0) return true;
        bool lends = !field->name[0] || field->name == field->type->name;
        if (lends && find_member(*found, name, found)) return true;
    }
    return false;
}

Operand operand_member(Evaluation *evaluation, Operand whole, const char *name) {
    if (whole.home == IN_REGISTERS)
        return part_in_registers(evaluation, whole, label_format(".%s", name));
    Operand member;
    if (whole.home == IN_MEMORY && find_member(whole, name, &member)) return member;
    return fail_evaluation(evaluation, "there is no member %s", name);
}

Operand operand_element(Evaluation *evaluation, Operand whole, Operand index) {
    if (whole.home == IN_REGISTERS)
        return part_in_registers(evaluation, whole, label_format("[%" PRIu64 "]", index.bits));
    Operand pointer = operand_load(evaluation, whole);
    if (pointer.type->kind != TYPE_POINTER || !pointer.type->element)
        return fail_evaluation(evaluation, "only an array or a typed pointer has elements");
    Operand address = operand_combine(evaluation, pointer, "+", index);
    return in_memory(pointer.type->element, address.bits, address.defined);
}

Operand operand_address(Evaluation *evaluation, Operand operand) {
    if (operand.home != IN_MEMORY)
        return fail_evaluation(evaluation, "that is not in memory, so it has no address");
    return integer_operand(pointer_to(evaluation, operand.type), operand.bits, operand.defined);
}

// ---- Memory

static Storage storage_at(const Evaluation *evaluation, uint64_t address) {
    return thread_storage_at(evaluation->viewpoint.block, evaluation->viewpoint.thread, address);
}

static Operand fail_to_read(Evaluation *evaluation, Operand cell) {
    const Launch *launch = launch_of(evaluation);
    evaluation->is_accident |= !evaluation->error.text[0];
    const Object *object = memory_object_near(&launch->machine->memory, cell.bits);
    if (!object)
        return fail_evaluation(evaluation, "0x%" PRIx64 " is not in the device's memory",
                               cell.bits);
    Label name = memory_name(launch->machine, launch, object,
                             (int64_t)(cell.bits - object->address), cell.type->size);
    return fail_evaluation(evaluation, "%s is %s", name.text,
                           object->is_freed ? "freed" : "out of bounds");
}

Operand operand_load(Evaluation *evaluation, Operand operand) {
    if (operand.home == IS_VALUE) return operand;
    if (operand.home == IN_REGISTERS || operand.type->kind == TYPE_STRUCT)
        return fail_evaluation(evaluation, "this needs a number: choose a member or an element");
    if (operand.type->kind == TYPE_ARRAY)
        return operand_address(evaluation,
                               in_memory(operand.type->element, operand.bits, operand.defined));
    if (!operand.defined || evaluation->is_skipped) return integer_operand(operand.type, 0, false);
    Storage storage = storage_at(evaluation, operand.bits);
    if (storage.size < LARGER(operand.type->size, 1)) return fail_to_read(evaluation, operand);
    return of_value(value_load(operand.type, storage.bytes, storage.definedness));
}

// ---- Printing

static void append_parts(Evaluation *evaluation, Operand whole, char **text) {
    const Variable *variables = launch_of(evaluation)->config.kernel->variables;
    const char *separator = "";
    for (const Variable *each = variables; each < END_OF(variables); each++) {
        if (!variable_is_within(each, whole.whole->name, whole.path_length) ||
            !is_sibling(evaluation, whole.whole, each))
            continue;
        const char *rest = each->name + whole.path_length;
        append_text(text, "%s%s = ", separator, rest + (*rest == '.'));
        append_operand(evaluation, of_variable(evaluation, each, strlen(each->name)), text);
        separator = ", ";
    }
}

static void append_elements(Evaluation *evaluation, Operand array, char **text) {
    const Type *element = array.type->element;
    uint64_t count = array.type->count;
    if (count == 0 && element->size > 0) // `extern __shared__` has as many as the launch gave it
        count = storage_at(evaluation, array.bits).size / element->size;
    for (uint64_t i = 0; i < SMALLER(count, MAX_PRINTED_ELEMENTS); i++) {
        append_text(text, "%s", i > 0 ? ", " : "");
        append_operand(evaluation,
                       in_memory(element, array.bits + i * element->size, array.defined), text);
    }
    if (count > MAX_PRINTED_ELEMENTS)
        append_text(text, ", and %" PRIu64 " more", count - MAX_PRINTED_ELEMENTS);
}

static void append_members(Evaluation *evaluation, Operand whole, char **text) {
    const Field *fields = whole.type->fields;
    for (const Field *field = fields; field < END_OF(fields); field++) {
        append_text(text, "%s%s%s", field > fields ? ", " : "", field->name,
                    field->name[0] ? " = " : "");
        append_operand(evaluation,
                       in_memory(field->type, whole.bits + field->offset, whole.defined), text);
    }
}

void append_operand(Evaluation *evaluation, Operand operand, char **text) {
    if (operand.type && type_is_scalar(operand.type)) {
        Value value = operand_value(operand_load(evaluation, operand));
        append_text(text, "%s", value_label_in(launch_of(evaluation), value).text);
        return;
    }
    append_text(text, "{");
    if (!operand.type)
        append_parts(evaluation, operand, text);
    else if (operand.type->kind == TYPE_ARRAY)
        append_elements(evaluation, operand, text);
    else
        append_members(evaluation, operand, text);
    append_text(text, "}");
}
