// Gives memory the names and types that a kernel has for it.
#include "sim/inspect/inspect.h"

#include <inttypes.h>

// How far to look for pointers that are themselves in memory, as in `float **rows`.
enum { MAX_CELLS_FOLLOWED = 256 };

typedef struct {
    Label name;
    const Type *element;
    const Object *object;
    uint64_t offset;
} Pointer;

static void add_pointer(Pointer **pointers, const Memory *memory, Label name, Value value) {
    if (!value.defined || value.type->kind != TYPE_POINTER) return;
    const Object *object = memory_object_at(memory, value.bits);
    if (!object || value.bits - object->address >= object->size) return;
    Pointer pointer = {name, value.type->element, object, value.bits - object->address};
    arrput(*pointers, pointer);
}

static void add_pointers_in(Pointer **pointers, const Memory *memory, const Array *array,
                            const uint8_t *bytes, const uint8_t *definedness) {
    if (!bytes || (type_is_scalar(array->element) && array->element->kind != TYPE_POINTER)) return;
    uint64_t count = SMALLER(array_cell_count(array), MAX_CELLS_FOLLOWED);
    for (uint64_t i = 0; i < count; i++) {
        Cell cell = array_cell(array, i);
        if (cell.type->kind != TYPE_POINTER) continue;
        add_pointer(pointers, memory, array_cell_name(array, i),
                    value_load(cell.type, bytes + cell.offset,
                               definedness ? definedness + cell.offset : NULL));
    }
}

static Pointer *parameter_pointers(const Launch *launch) {
    Pointer *pointers = NULL;
    const Parameter *parameters = launch->config.kernel->parameters;
    for (ptrdiff_t i = 0; i < arrlen(parameters); i++) {
        const Parameter *parameter = &parameters[i];
        if (!parameter->type) continue;
        Array array =
            array_of_type(parameter->name ? parameter->name : "", parameter->type, parameter->size);
        add_pointers_in(&pointers, &launch->machine->memory, &array,
                        launch->config.arguments + parameter->offset, NULL);
    }
    return pointers;
}

static Array declared_array(const Launch *launch, const Object *object) {
    const StaticObject *declaration = object->declaration;
    uint64_t size = object->size;
    if (declaration->is_dynamic) size = launch ? launch->config.dynamic_shared_bytes : 0;
    Array array =
        array_of_type(declaration->name ? declaration->name : "(unnamed)", declaration->type, size);
    array.object = object->id;
    array.space = object->space;
    return array;
}

// Pointers one step away: in the buffers of the parameters, and in __device__ variables.
static Pointer *stored_pointers(const Launch *launch, const Pointer *direct) {
    const Memory *memory = &launch->machine->memory;
    Pointer *pointers = NULL;
    for (ptrdiff_t i = 0; i < arrlen(direct); i++) {
        const Pointer *from = &direct[i];
        Array array = array_of_pointer(from->name.text, from->element, from->offset, from->offset,
                                       from->object->size);
        if (!from->object->is_freed)
            add_pointers_in(&pointers, memory, &array, from->object->bytes,
                            from->object->definedness);
    }
    for (ptrdiff_t i = 0; i < arrlen(launch->machine->module->objects); i++) {
        const Object *object = memory_static_object(memory, i);
        if (!object) break; // its kernel was first launched later on
        Array array = declared_array(launch, object);
        add_pointers_in(&pointers, memory, &array, object->bytes, object->definedness);
    }
    return pointers;
}

// Divides `size` bytes of an object among the pointers into it. Of two that are equal, the first
// gives the name.
static Array *divide_object(const Object *object, uint64_t size, const Pointer *pointers) {
    Array *arrays = NULL;
    for (uint64_t first = 0; first < size;) {
        const Pointer *nearest = NULL;
        uint64_t end = size;
        for (ptrdiff_t i = 0; i < arrlen(pointers); i++) {
            const Pointer *pointer = &pointers[i];
            if (pointer->object != object || pointer->offset < first) continue;
            if (!nearest || pointer->offset < nearest->offset) {
                if (nearest) end = nearest->offset;
                nearest = pointer;
            } else if (pointer->offset > nearest->offset) {
                end = SMALLER(end, pointer->offset);
            }
        }
        if (!nearest) break;
        Array array =
            array_of_pointer(nearest->name.text, nearest->element, nearest->offset, first, end);
        array.object = object->id;
        array.space = object->space;
        arrput(arrays, array);
        first = end;
    }
    return arrays;
}

static Array allocation_array(const Machine *machine, const Object *object) {
    Place place = machine_place(machine, object->allocated);
    Label name = label_format("buffer@0x%" PRIx64, object->address);
    if (place.file) name = label_format("buffer@%s", place_label(place).text);
    Array array = array_of_type(name.text, NULL, object->size);
    array.object = object->id;
    array.space = object->space;
    return array;
}

Array *object_arrays(const Machine *machine, const Launch *launch, const Object *object) {
    Array *arrays = NULL;
    if (launch && !object->declaration) {
        Pointer *direct = parameter_pointers(launch);
        arrays = divide_object(object, object->size, direct);
        if (!arrays) {
            Pointer *stored = stored_pointers(launch, direct);
            arrays = divide_object(object, object->size, stored);
            arrfree(stored);
        }
        arrfree(direct);
    }
    if (!arrays)
        arrput(arrays, object->declaration ? declared_array(launch, object)
                                           : allocation_array(machine, object));
    return arrays;
}

Array array_at(const Machine *machine, const Launch *launch, const Object *object, int64_t offset) {
    Array *arrays = object_arrays(machine, launch, object);
    ptrdiff_t chosen = arrlen(arrays) - 1;
    while (chosen > 0 && (int64_t)arrays[chosen].offset > offset) chosen--;
    Array array = arrays[chosen];
    arrfree(arrays);
    return array;
}

Label memory_name(const Machine *machine, const Launch *launch, const Object *object,
                  int64_t offset, uint64_t size) {
    Array array = array_at(machine, launch, object, offset);
    return array_part_name(&array, offset, size);
}

Label value_label_in(const Launch *launch, Value value) {
    if (!value.defined || value.type->kind != TYPE_POINTER) return value_label(value);
    const Object *object = memory_object_at(&launch->machine->memory, value.bits);
    if (!object) return value_label(value);
    uint64_t size = value.type->element ? value.type->element->size : 1;
    int64_t offset = (int64_t)(value.bits - object->address);
    return label_format("&%s", memory_name(launch->machine, launch, object, offset, size).text);
}

Array *parameter_arrays(const Launch *launch) {
    Pointer *pointers = parameter_pointers(launch);
    Array *arrays = NULL;
    for (ptrdiff_t i = 0; i < arrlen(pointers); i++) {
        const Object *object = pointers[i].object;
        bool is_listed = !object->bytes;
        for (ptrdiff_t j = 0; j < i; j++) is_listed |= pointers[j].object == object;
        if (is_listed) continue;
        Array *parts = object_arrays(launch->machine, launch, object);
        for (ptrdiff_t j = 0; j < arrlen(parts); j++) arrput(arrays, parts[j]);
        arrfree(parts);
    }
    arrfree(pointers);
    return arrays;
}

// The pointer variables that the block's first and last threads agree on.
static Pointer *block_pointers(const Block *block) {
    const Variable *variables = block->launch->config.kernel->variables;
    unsigned last = block->thread_count - 1;
    Pointer *pointers = NULL;
    for (ptrdiff_t i = 0; i < arrlen(variables); i++) {
        const Variable *variable = &variables[i];
        if (!variable->type || variable->type->kind != TYPE_POINTER ||
            !variable_in_scope(variable, thread_pc(block, 0)))
            continue;
        Value value = variable_value(block, 0, variable);
        const Object *object = memory_object_at(&block->launch->machine->memory, value.bits);
        if (!value.defined || !object || !value_equal(value, variable_value(block, last, variable)))
            continue;
        Pointer pointer = {label_format("%s", variable->name), variable->type->element, object,
                           value.bits - object->address};
        if (pointer.offset < block->launch->config.dynamic_shared_bytes) arrput(pointers, pointer);
    }
    return pointers;
}

static void add_dynamic_arrays(Array **arrays, const Block *block, const Object *object) {
    Array declared = declared_array(block->launch, object);
    Pointer *pointers = block_pointers(block);
    Pointer whole = {declared.name, declared.element, object, 0};
    arrput(pointers, whole);
    Array *parts = divide_object(object, block->launch->config.dynamic_shared_bytes, pointers);
    bool is_recast = false;
    for (ptrdiff_t i = 0; i < arrlen(parts); i++)
        is_recast |= parts[i].element->kind != declared.element->kind ||
                     parts[i].element->size != declared.element->size;
    if (!is_recast) arrput(*arrays, declared);
    for (ptrdiff_t i = 0; is_recast && i < arrlen(parts); i++) arrput(*arrays, parts[i]);
    arrfree(parts);
    arrfree(pointers);
}

Array *shared_arrays(const Block *block) {
    const Launch *launch = block->launch;
    const uint32_t *objects = launch->config.kernel->shared_objects;
    Array *arrays = NULL;
    for (ptrdiff_t i = 0; i < arrlen(objects); i++) {
        const Object *object = launch->machine->memory.objects[objects[i]];
        if (object->declaration->is_dynamic)
            add_dynamic_arrays(&arrays, block, object);
        else
            arrput(arrays, declared_array(launch, object));
    }
    return arrays;
}

Storage array_storage(const Machine *machine, const Block *block, const Array *array) {
    const Object *object = machine->memory.objects[array->object];
    if (object->space == SPACE_SHARED)
        return block ? block_storage(block, object, 0, 0) : (Storage){0};
    if (object->is_freed || !object->bytes) return (Storage){0};
    return (Storage){object->bytes, object->definedness, object->size};
}

Value array_read(const Machine *machine, const Block *block, const Array *array, uint64_t index) {
    Storage storage = array_storage(machine, block, array);
    if (storage.size == 0 || index >= array_cell_count(array)) return (Value){0};
    return array_value(array, index, storage.bytes, storage.definedness);
}
