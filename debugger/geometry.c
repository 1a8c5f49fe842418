// One pass over the kernel's code works out what it can of each register without running it. In
// `a[row * n + column]`, `n` is known from the launch and `row` is not, so the index has a *stride*
// of n. Sums keep a stride, and an access turns it into the pitch of the memory that it uses.
#include "debugger/geometry.h"

#include <inttypes.h>

// A factor up to this is the size of an element or a pixel, and so widens a row.
enum { LARGEST_ITEM = 8, NARROWEST_ROW = 3, MOST_MEMBERS = 64 };

// What a value was computed from.
enum {
    FROM_ARGUMENT = 1,
    FROM_DIMENSION = 2,  // blockDim or gridDim
    FROM_BLOCK = 4,      // blockIdx
    FROM_THREAD_ROW = 8, // threadIdx.y or threadIdx.z
    FROM_ELSEWHERE = 16, // threadIdx.x, memory, or a loop
};

typedef struct {
    uint64_t length; // 0 if there is none
    bool is_from_argument;
} RowStride;

typedef struct {
    bool is_known;
    uint64_t value; // if it is not known, the sum of those of its terms that are
    unsigned sources;
    RowStride stride;
} Fact;

static const Fact UNKNOWN = {.sources = FROM_ELSEWHERE};

static Fact known(uint64_t value, unsigned sources) {
    return (Fact){.is_known = true, .value = value, .sources = sources};
}

// A size that the host passed is likelier to be a width than a constant, which may be a tile's.
// Of two such sizes the smaller is a row's, and the larger a plane's.
static RowStride likelier(RowStride a, RowStride b) {
    if (!a.length || !b.length) return a.length ? a : b;
    if (a.is_from_argument != b.is_from_argument) return a.is_from_argument ? a : b;
    return (a.length < b.length) == a.is_from_argument ? a : b;
}

static Fact sum(Fact a, Fact b) {
    return (Fact){a.is_known && b.is_known, a.value + b.value, a.sources | b.sources,
                  likelier(a.stride, b.stride)};
}

// `blockIdx.x * blockDim.x` and its like number the threads, and say nothing of rows.
static bool counts_rows(Fact count, Fact factor) {
    if (factor.sources & FROM_ARGUMENT) return true;
    if (factor.sources & FROM_DIMENSION) return count.sources & FROM_THREAD_ROW;
    return count.sources & (FROM_THREAD_ROW | FROM_ELSEWHERE) &&
           factor.value >= (count.sources & FROM_THREAD_ROW ? NARROWEST_ROW : LARGEST_ITEM);
}

static Fact scaled(Fact a, uint64_t factor) {
    a.value = a.is_known ? a.value * factor : 0;
    a.stride.length *= factor;
    return a;
}

static Fact product(Fact a, Fact b) {
    if (a.is_known && !b.is_known) return product(b, a);
    Fact result = b.is_known ? scaled(a, b.value) : UNKNOWN;
    result.sources = a.sources | b.sources;
    if (a.is_known || !b.is_known || (a.stride.length && b.value <= LARGEST_ITEM)) return result;
    result.stride = (RowStride){counts_rows(a, b) ? b.value : 0, b.sources & FROM_ARGUMENT};
    return result;
}

// Any other operation, of which only known operands tell anything.
static Fact folded(Fact a, Fact b, uint64_t value) {
    bool is_known = a.is_known && b.is_known;
    return (Fact){is_known, is_known ? value : 0, a.sources | b.sources, {0}};
}

static Fact operand_fact(const Fact *facts, const Instruction *instruction, unsigned index) {
    RowRange rows = operand_of(instruction, index);
    if (rows.count == 0) return known(0, 0);
    Fact fact = facts[rows.first];
    fact.value = rows.count == 1 ? (uint64_t)(int32_t)fact.value
                                 : (uint32_t)fact.value | facts[rows.first + 1].value << 32;
    return fact;
}

static Fact result_fact(const Fact *facts, const Instruction *instruction) {
    Fact a = operand_fact(facts, instruction, 0), b = operand_fact(facts, instruction, 1),
         c = operand_fact(facts, instruction, 2);
    switch (instruction->opcode) {
    case OP_MOVE:
    case OP_MOVE_64:
    case OP_WIDEN_S:
    case OP_WIDEN_U: return a;
    case OP_ADD:
    case OP_ADD_64: return sum(a, b);
    case OP_SUBTRACT:
    case OP_SUBTRACT_64: b.value = -b.value; return sum(a, b);
    case OP_MULTIPLY:
    case OP_MULTIPLY_64: return product(a, b);
    case OP_MULTIPLY_ADD: return sum(product(a, b), c);
    case OP_OFFSET_S:
    case OP_OFFSET_U: return sum(a, c.is_known ? scaled(b, c.value) : UNKNOWN);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_LEFT_64: return product(a, folded(b, b, (uint64_t)1 << b.value % 64));
    case OP_SHIFT_RIGHT_S:
    case OP_SHIFT_RIGHT_U: return folded(a, b, a.value >> b.value % 64);
    case OP_DIVIDE_S:
    case OP_DIVIDE_U:
    case OP_DIVIDE_U64: return folded(a, b, b.value ? a.value / b.value : 0);
    case OP_AND: return folded(a, b, a.value & b.value);
    default: return (Fact){.sources = FROM_ELSEWHERE | a.sources | b.sources};
    }
}

static Fact *first_facts(const LaunchConfig *config) {
    const Kernel *kernel = config->kernel;
    Fact *facts = allocate(kernel->row_count + 1, sizeof *facts);
    for (Row row = 0; row < kernel->row_count; row++) facts[row] = UNKNOWN;
    uint32_t sizes[] = {config->block.x, config->block.y, config->block.z,
                        config->grid.x,  config->grid.y,  config->grid.z};
    for (unsigned i = 0; i < COUNT_OF(sizes); i++)
        facts[WARPSTEP_BLOCK_SIZE_X + i] = known(sizes[i], FROM_DIMENSION);
    for (Row row = WARPSTEP_THREAD_Y; row <= WARPSTEP_BLOCK_Z; row++)
        facts[row].sources = row < WARPSTEP_BLOCK_X ? FROM_THREAD_ROW : FROM_BLOCK;
    for (const Constant *each = kernel->constants; each < END_OF(kernel->constants); each++)
        facts[each->row] = known(each->value, 0);
    for (const ArgumentRow *each = kernel->argument_rows; each < END_OF(kernel->argument_rows);
         each++) {
        facts[each->row] = known(0, FROM_ARGUMENT);
        memcpy(&facts[each->row].value, config->arguments + each->offset, each->size);
    }
    return facts;
}

// By row: whether it holds a variable that some loop changes.
static bool *changing_rows(const Kernel *kernel) {
    bool *changes = allocate(kernel->row_count + 1, sizeof *changes);
    for (const Loop *loop = kernel->loops; loop < END_OF(kernel->loops); loop++)
        for (ptrdiff_t i = 0; i < arrlen(loop->changed_variables); i++)
            changes[kernel->variables[loop->changed_variables[i]].row] = true;
    return changes;
}

static void note_pitch(Geometry *geometry, Fact address) {
    Pitch pitch = {address.value, address.stride.length, address.stride.is_from_argument};
    if (pitch.bytes) arrput(geometry->pitches, pitch);
}

static void note_access(Geometry *geometry, const Fact *facts, const Instruction *instruction) {
    Fact address = operand_fact(facts, instruction, 0), b = operand_fact(facts, instruction, 1);
    if (instruction->flags & HAS_INDEX) address = sum(address, scaled(b, instruction->scale));
    if (instruction->opcode == OP_COPY) note_pitch(geometry, b);
    note_pitch(geometry, address);
}

// A variable that is set twice, or from anything unknown, gets the address 0.
static void note_pointer(Geometry *geometry, const Kernel *kernel, Row row, Fact fact) {
    for (FixedPointer *each = geometry->pointers; each < END_OF(geometry->pointers); each++) {
        if (each->variable->row != row) continue;
        if (!fact.is_known || fact.value != each->address) each->address = 0;
        return;
    }
    for (const Variable *each = kernel->variables; each < END_OF(kernel->variables); each++)
        if (!each->in_memory && !each->is_reference && each->row == row && each->type &&
            each->type->kind == TYPE_POINTER)
            arrput(geometry->pointers, ((FixedPointer){each, fact.is_known ? fact.value : 0}));
}

void geometry_update(Geometry *geometry, const RecordedLaunch *launch) {
    if (geometry->launch == launch) return;
    geometry_free(geometry);
    geometry->launch = launch;
    const Kernel *kernel = launch->config.kernel;
    Fact *facts = first_facts(&launch->config);
    bool *changes = changing_rows(kernel);
    for (const Instruction *each = kernel->code; each < END_OF(kernel->code); each++) {
        if (has_property(each, ADDRESS_IN_A)) note_access(geometry, facts, each);
        unsigned rows = result_rows(each);
        if (rows == 0 || each->opcode == OP_UNDEFINE) continue;
        Fact fact = has_property(each, ADDRESS_IN_A) ? UNKNOWN : result_fact(facts, each);
        if (changes[each->result]) fact = sum(fact, UNKNOWN);
        if (rows == 2) note_pointer(geometry, kernel, each->result, fact);
        for (unsigned i = 0; i < rows; i++, fact.value >>= 32) facts[each->result + i] = fact;
    }
    free(changes);
    free(facts);
}

void geometry_free(Geometry *geometry) {
    arrfree(geometry->pitches);
    arrfree(geometry->pointers);
    *geometry = (Geometry){0};
}

// ---- Giving arrays their shapes

// Of the pointers at `first` bytes into the object or later, the nearest; NULL if there is none.
static const FixedPointer *next_pointer(const Geometry *geometry, const Object *object,
                                        uint64_t first, uint64_t size) {
    const FixedPointer *nearest = NULL;
    for (const FixedPointer *each = geometry->pointers; each < END_OF(geometry->pointers); each++) {
        uint64_t offset = each->address - object->address;
        if (offset >= first && offset < size && (!nearest || each->address < nearest->address))
            nearest = each;
    }
    return nearest;
}

static void add_part(Array **parts, const Object *object, const char *name, const Type *element,
                     uint64_t first, uint64_t end) {
    Array part = array_of_pointer(name, element, first, first, end);
    part.object = object->id;
    part.space = SPACE_SHARED;
    arrput(*parts, part);
}

// A pointer to just past the start only steps over a halo, and divides nothing.
static Array *carve(const Geometry *geometry, const Object *object) {
    uint64_t size = geometry->launch->config.dynamic_shared_bytes;
    const StaticObject *whole = object->declaration;
    Array *parts = NULL;
    const FixedPointer *pointer = next_pointer(geometry, object, 0, size);
    uint64_t lead = pointer ? pointer->address - object->address : 0;
    if (lead > 0 && lead < size / 4) return NULL;
    if (lead > 0) add_part(&parts, object, whole->name, whole->type->element, 0, lead);
    while (pointer) {
        uint64_t first = pointer->address - object->address;
        const FixedPointer *next = next_pointer(geometry, object, first + 1, size);
        add_part(&parts, object, pointer->variable->name, pointer->variable->type->element, first,
                 next ? next->address - object->address : size);
        pointer = next;
    }
    return parts;
}

static void carve_shared(const Geometry *geometry, Scene *scene) {
    Array *arrays = NULL, *parts = NULL;
    for (const Array *array = scene->shared; array < END_OF(scene->shared); array++) {
        const Object *object = scene->machine->memory.objects[array->object];
        if (array == scene->shared || array[-1].object != array->object) {
            arrfree(parts);
            if (object->declaration->is_dynamic) parts = carve(geometry, object);
            for (ptrdiff_t i = 0; i < arrlen(parts); i++) arrput(arrays, parts[i]);
        }
        if (!parts) arrput(arrays, *array);
    }
    arrfree(parts);
    arrfree(scene->shared);
    scene->shared = arrays;
}

static uint64_t infer_width(const Geometry *geometry, const Scene *scene, const Array *array) {
    if (!type_is_scalar(array->element)) return 0;
    uint64_t start = scene->machine->memory.objects[array->object]->address + array->offset;
    uint64_t size = array->element->size, bytes = array->count * size;
    RowStride best = {0};
    for (const Pitch *each = geometry->pitches; each < END_OF(geometry->pitches); each++) {
        // A stencil's `in[(y - 1) * w + x - 1]` may seem to start just before its array.
        bool is_near = each->address - start < bytes ||
                       (array->offset == 0 && start - each->address <= 2 * each->bytes);
        if (is_near && each->bytes % size == 0 && each->bytes >= NARROWEST_ROW * size &&
            each->bytes < bytes && (each->is_from_argument || bytes % each->bytes == 0))
            best = likelier(best, (RowStride){each->bytes / size, each->is_from_argument});
    }
    return best.length;
}

void geometry_apply(const Geometry *geometry, Scene *scene) {
    carve_shared(geometry, scene);
    for (Array *array = scene->shared; array < END_OF(scene->shared); array++)
        array->width = infer_width(geometry, scene, array);
    for (Array *array = scene->buffers; array < END_OF(scene->buffers); array++)
        array->width = infer_width(geometry, scene, array);
    // An image that is written through a flat index has the shape of the one that is read.
    for (Array *array = scene->buffers; array < END_OF(scene->buffers); array++)
        for (const Array *other = scene->buffers; other < END_OF(scene->buffers); other++)
            if (!array->width && other->count == array->count && type_is_scalar(array->element))
                array->width = other->width;
}

// ---- Rows and columns

bool is_struct_table(const Array *array) {
    uint64_t members = type_cell_count(array->element);
    return array->element->kind == TYPE_STRUCT && !array->width && array->count > 1 &&
           members > 1 && members <= MOST_MEMBERS;
}

uint64_t matrix_width(const Array *array) {
    uint64_t each = type_cell_count(array->element), width = array_row_length(array);
    if (!width) width = is_struct_table(array) ? each : array->width * each;
    return width > 1 && width < array_cell_count(array) ? width : 0;
}

Label matrix_row_name(const Array *array, uint64_t row) {
    uint64_t first = row * matrix_width(array), each = LARGER(type_cell_count(array->element), 1);
    if (array->element->kind != TYPE_ARRAY)
        return label_format("%s[%" PRId64 "%s]", array->name.text,
                            (int64_t)(first / each) + array->first_index, array->width ? ".." : "");
    Label name = array_cell_name(array, first);
    char *last_index = strrchr(name.text, '[');
    if (last_index) *last_index = '\0';
    return name;
}

Label matrix_column_name(const Array *array, uint64_t column) {
    const Type *item = array->element;
    while (item->kind == TYPE_ARRAY) item = item->element;
    if (type_is_scalar(item)) return label_format("%" PRIu64, column);
    Array row = array_of_type("", item, item->size);
    uint64_t each = LARGER(type_cell_count(item), 1);
    Label member = array_cell_name(&row, column % each);
    return is_struct_table(array) ? label_format("%s", member.text + (member.text[0] == '.'))
                                  : label_format("%" PRIu64 "%s", column / each, member.text);
}
