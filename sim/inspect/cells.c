#include "sim/inspect/cells.h"

#include <inttypes.h>
#include <stdio.h>

static const Type UNKNOWN_WORD = {.kind = TYPE_SIGNED, .name = "int", .size = 4};
static const Type UNKNOWN_BYTE = {.kind = TYPE_UNSIGNED, .name = "unsigned char", .size = 1};

Label label_format(const char *format, ...) {
    Label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

Label amount(uint64_t count, const char *noun) {
    return label_format("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

bool type_is_scalar(const Type *type) {
    return type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT;
}

enum trace_type type_in_trace(const Type *scalar) {
    if (scalar->kind == TYPE_FLOAT)
        return scalar->size == 2 ? TRACE_F16 : scalar->size == 4 ? TRACE_F32 : TRACE_F64;
    bool is_signed = scalar->kind == TYPE_SIGNED;
    switch (scalar->size) {
    case 1: return is_signed ? TRACE_I8 : TRACE_U8;
    case 2: return is_signed ? TRACE_I16 : TRACE_U16;
    case 4: return is_signed ? TRACE_I32 : TRACE_U32;
    default: return is_signed ? TRACE_I64 : TRACE_U64;
    }
}

Value value_load(const Type *scalar, const uint8_t *bytes, const uint8_t *definedness) {
    Value value = {.type = scalar, .defined = true};
    size_t size = SMALLER(scalar->size, sizeof value.bits);
    memcpy(&value.bits, bytes, size);
    for (size_t i = 0; definedness && i < size; i++) value.defined &= definedness[i] == UINT8_MAX;
    return value;
}

bool value_equal(Value a, Value b) {
    return a.defined == b.defined && (!a.defined || a.bits == b.bits);
}

double value_number(Value value) {
    if (value.type->kind == TYPE_FLOAT)
        return trace_float_value(type_in_trace(value.type), value.bits);
    if (value.type->kind != TYPE_SIGNED) return (double)value.bits;
    unsigned unused_bits = 64 - 8 * (unsigned)SMALLER(value.type->size, 8);
    return (double)((int64_t)(value.bits << unused_bits) >> unused_bits);
}

Label value_label(Value value) {
    Label label = {""};
    if (!value.type) return label;
    if (value.defined && value.type->kind == TYPE_POINTER)
        return value.bits ? label_format("0x%" PRIx64, value.bits) : label_format("null");
    struct trace_cell cell = {value.bits, value.defined ? TRACE_DEFINED : TRACE_UNDEFINED};
    trace_cell_text(type_in_trace(value.type), cell, label.text);
    return label;
}

uint64_t type_cell_count(const Type *type) {
    if (!type) return 0;
    if (type->kind == TYPE_ARRAY) return type->count * type_cell_count(type->element);
    if (type->kind != TYPE_STRUCT) return 1;
    uint64_t count = 0;
    for (ptrdiff_t i = 0; i < arrlen(type->fields); i++)
        count += type_cell_count(type->fields[i].type);
    return count;
}

// `void` and types without cells are shown as plain words.
static const Type *usable_element(const Type *element, uint64_t size) {
    if (element && element->size > 0 && type_cell_count(element) > 0) return element;
    return size % UNKNOWN_WORD.size == 0 ? &UNKNOWN_WORD : &UNKNOWN_BYTE;
}

Array array_of_type(const char *name, const Type *type, uint64_t size) {
    bool is_array = type && type->kind == TYPE_ARRAY;
    const Type *element = usable_element(is_array ? type->element : type, size);
    return (Array){.name = label_format("%s", name),
                   .element = element,
                   .count = size / element->size,
                   .is_single = element == type && size == element->size};
}

Array array_of_pointer(const char *name, const Type *element, uint64_t pointed, uint64_t first,
                       uint64_t end) {
    element = usable_element(element, end - pointed);
    uint64_t before = (pointed - first) / element->size;
    return (Array){.name = label_format("%s", name),
                   .element = element,
                   .offset = pointed - before * element->size,
                   .count = before + (end - pointed) / element->size,
                   .first_index = -(int64_t)before};
}

uint64_t array_cell_count(const Array *array) {
    return array->count * type_cell_count(array->element);
}

uint64_t array_row_length(const Array *array) {
    const Type *row = array->element;
    if (row->kind != TYPE_ARRAY) return 0;
    while (row->element->kind == TYPE_ARRAY) row = row->element;
    return type_cell_count(row);
}

bool array_contains(const Array *array, uint32_t object, uint64_t offset) {
    return array->object == object && offset >= array->offset &&
           offset - array->offset < array->count * array->element->size;
}

// A base class or an anonymous union has no name to add.
static Label with_field(Label name, const Field *field) {
    return field->name && field->name[0] ? label_format("%s.%s", name.text, field->name) : name;
}

// Adds the way to the cell to `name`, unless that is NULL.
static Cell cell_within(const Type *type, uint64_t index, uint64_t offset, Label *name) {
    if (type->kind == TYPE_ARRAY) {
        uint64_t each = LARGER(type_cell_count(type->element), 1);
        if (name) *name = label_format("%s[%" PRIu64 "]", name->text, index / each);
        return cell_within(type->element, index % each, offset + index / each * type->element->size,
                           name);
    }
    for (ptrdiff_t i = 0; i < arrlen(type->fields); i++) {
        const Field *field = &type->fields[i];
        uint64_t count = type_cell_count(field->type);
        if (index < count) {
            if (name) *name = with_field(*name, field);
            return cell_within(field->type, index, offset + field->offset, name);
        }
        index -= count;
    }
    return (Cell){type, offset};
}

static Type whole_type(const Array *array) {
    return (Type){.kind = TYPE_ARRAY, .element = array->element, .count = array->count};
}

Cell array_cell(const Array *array, uint64_t index) {
    Type whole = whole_type(array);
    return cell_within(&whole, index, array->offset, NULL);
}

static const Field *field_at(const Type *type, uint64_t offset) {
    for (ptrdiff_t i = 0; i < arrlen(type->fields); i++) {
        const Field *field = &type->fields[i];
        if (type_cell_count(field->type) > 0 && offset - field->offset < field->type->size)
            return field;
    }
    return NULL;
}

// Padding counts as the struct's first cell.
static uint64_t index_within(const Type *type, uint64_t offset) {
    if (type->kind == TYPE_ARRAY)
        return offset / type->element->size * type_cell_count(type->element) +
               index_within(type->element, offset % type->element->size);
    const Field *field = field_at(type, offset);
    if (!field) return 0;
    uint64_t index = index_within(field->type, offset - field->offset);
    for (const Field *earlier = type->fields; earlier != field; earlier++)
        index += type_cell_count(earlier->type);
    return index;
}

uint64_t array_cell_at(const Array *array, uint64_t offset) {
    Type whole = whole_type(array);
    return index_within(&whole, offset - array->offset);
}

Value array_value(const Array *array, uint64_t index, const uint8_t *bytes,
                  const uint8_t *definedness) {
    Cell cell = array_cell(array, index);
    return value_load(cell.type, bytes + cell.offset, definedness + cell.offset);
}

static Label name_within(Label name, const Type *type, uint64_t offset, uint64_t size) {
    if (type->kind == TYPE_ARRAY) {
        uint64_t each = type->element->size;
        return name_within(label_format("%s[%" PRIu64 "]", name.text, offset / each), type->element,
                           offset % each, size);
    }
    const Field *field = field_at(type, offset);
    if (!field || size > field->type->size) return name;
    return name_within(with_field(name, field), field->type, offset - field->offset, size);
}

static Label element_name(const Array *array, int64_t index) {
    if (array->is_single && index == 0) return array->name;
    return label_format("%s[%" PRId64 "]", array->name.text, index + array->first_index);
}

Label array_part_name(const Array *array, int64_t offset, uint64_t size) {
    int64_t each = (int64_t)array->element->size;
    int64_t distance = offset - (int64_t)array->offset;
    int64_t within = (distance % each + each) % each;
    return name_within(element_name(array, (distance - within) / each), array->element,
                       (uint64_t)within, size);
}

static uint64_t cells_per_element(const Array *array) {
    uint64_t count = type_cell_count(array->element);
    return LARGER(count, 1);
}

Label array_cell_name(const Array *array, uint64_t index) {
    uint64_t each = cells_per_element(array);
    Label name = element_name(array, (int64_t)(index / each));
    cell_within(array->element, index % each, 0, &name);
    return name;
}

Label array_range_name(const Array *array, uint64_t first, uint64_t end) {
    if (end - first == 1) return array_cell_name(array, first);
    if (array->is_single) return array->name;
    uint64_t each = cells_per_element(array);
    int64_t low = (int64_t)(first / each) + array->first_index;
    int64_t high = (int64_t)((end - 1) / each) + array->first_index;
    if (low == high) return label_format("%s[%" PRId64 "]", array->name.text, low);
    return label_format("%s[%" PRId64 "..%" PRId64 "]", array->name.text, low, high);
}
