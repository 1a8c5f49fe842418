// Loads and stores in generated code. Each first checks that all running lanes are aligned and
// inside one object. If they are not, the worker carries the access out, and reports any fault.
#include "sim/native/generate.h"

#include <inttypes.h>

enum { WIDEST_SPREAD = 4 }; // lanes this many elements apart still use one long load or store

typedef struct {
    Generator *generator;
    const Instruction *instruction;
    bool is_store;
    unsigned bits; // in memory
    Value pointer, index;
    Value value; // what is stored; of a load, only its bits and shape

    bool is_local;
    Name address, bytes; // of the object: as the kernel sees it, and in our memory
    Name limit;          // offsets below this are in bounds
    Name definedness;    // empty if there is none to mark
    Name slow, done;     // labels
} MemoryAccess;

static Name in_variable(const MemoryAccess *access) {
    return name_of_text("%%loaded_%c%u", is_vector(access->value) ? 'v' : 's', access->value.bits);
}

static void finish_load(const MemoryAccess *access, Value loaded) {
    Generator *generator = access->generator;
    loaded = resized(generator, loaded, access->value.bits);
    if (is_vector(access->value)) loaded = as_vector(generator, loaded);
    write_line(generator, "store %s %s, ptr %s", type_of(loaded).text, loaded.name.text,
               in_variable(access).text);
}

static void finish(const MemoryAccess *access) {
    write_line(access->generator, "br label %%%s", access->done.text);
}

static Value vector_of(Name name, unsigned bits) {
    return (Value){name, bits, {.kind = SHAPE_VARYING}};
}

static Name lane_of(Generator *generator, Value value, Name lane) {
    if (is_uniform(value.shape)) return value.name;
    return write_value_of(generator, "extractelement <$ x i%u> %s, i32 %s", value.bits,
                          as_vector(generator, value).name.text, lane.text);
}

// Shared and local arrays have their place and size in the code.
static bool find_declared_array(MemoryAccess *access) {
    Generator *generator = access->generator;
    const Plan *plan = generator->plan;
    if (!access->pointer.shape.object) return false;
    const StaticObject *array = &plan->module->objects[access->pointer.shape.object - 1];
    access->is_local = array->space == SPACE_LOCAL;
    if (!access->is_local && (array->space != SPACE_SHARED || array->is_dynamic)) return false;
    uint64_t room = access->is_local ? plan->kernel->local_bytes : plan->kernel->shared_span;
    uint64_t size = array->offset + array->size <= room ? array->size : 0;
    access->address = constant_value(array->address, 64).name;
    access->limit = constant_value(size - SMALLER(size, access->instruction->size - 1U), 64).name;
    access->bytes = access->is_local
                        ? load_field(generator, "ptr", "%group", offsetof(Group, local))
                        : name_of_text("%%shared");
    // One thread's local memory is laid out as any other.
    access->is_local &= plan->width > 1;
    if (!access->is_local)
        access->bytes = pointer_plus(generator, access->bytes.text, array->offset);
    return true;
}

static void find_window(MemoryAccess *access) {
    Generator *generator = access->generator;
    Name pointer = is_vector(access->pointer)
                       ? lane_of(generator, access->pointer, generator->first_lane)
                       : access->pointer.name;
    Name slot = write_value_of(generator, "lshr i64 %s, 32", pointer.text);
    slot =
        write_value_of(generator, "call i64 @llvm.umin.i64(i64 %s, i64 %%last_window)", slot.text);
    access->address = write_value_of(generator, "and i64 %s, -4294967296", pointer.text);
    Name window = write_value_of(generator, "getelementptr [%zu x i8], ptr %%windows, i64 %s",
                                 sizeof(Window), slot.text);
    Name size =
        load_field(generator, "i64", window.text,
                   access->is_store ? offsetof(Window, writable) : offsetof(Window, readable));
    access->limit = write_value_of(generator, "call i64 @llvm.usub.sat.i64(i64 %s, i64 %u)",
                                   size.text, access->instruction->size - 1U);
    access->bytes = load_field(generator, "ptr", window.text, offsetof(Window, bytes));
    if (access->is_store)
        access->definedness =
            load_field(generator, "ptr", window.text, offsetof(Window, definedness));
}

static const char *extension(const MemoryAccess *access) {
    return access->instruction->flags & UNSIGNED_INDEX ? "zext" : "sext";
}

// The offset in the object without the index, for a pointer that is linear.
static Name base_offset(const MemoryAccess *access) {
    Name offset = write_value_of(access->generator, "sub i64 %s, %s", access->pointer.name.text,
                                 access->address.text);
    return write_value_of(access->generator, "add i64 %s, %" PRId64, offset.text,
                          access->instruction->immediate);
}

static Name plus_lanes(Generator *generator, Name start, Name lanes, int64_t stride) {
    Name wide = write_value_of(generator, "sext i32 %s to i64", lanes.text);
    Name distance = write_value_of(generator, "mul i64 %s, %" PRId64, wide.text, stride);
    return write_value_of(generator, "add i64 %s, %s", start.text, distance.text);
}

// That of the first running lane, for a pointer and an index that are linear.
static Name first_offset(const MemoryAccess *access) {
    Generator *generator = access->generator;
    Name index = write_value_of(generator, "mul i32 %s, %d", generator->first_lane.text,
                                access->index.shape.stride);
    index = write_value_of(generator, "add i32 %s, %s", index.text, access->index.name.text);
    index = write_value_of(generator, "%s i32 %s to i64", extension(access), index.text);
    index = write_value_of(generator, "mul i64 %s, %u", index.text, access->instruction->scale);
    Name offset = plus_lanes(generator, base_offset(access), generator->first_lane,
                             access->pointer.shape.stride);
    return write_value_of(generator, "add i64 %s, %s", offset.text, index.text);
}

static unsigned misalignment(const MemoryAccess *access) {
    return LARGER(access->instruction->alignment, 1) - 1U;
}

static void check_linear(const MemoryAccess *access, Name first, int64_t stride) {
    Generator *generator = access->generator;
    Name lanes = write_value_of(generator, "sub i32 %s, %s", generator->last_lane.text,
                                generator->first_lane.text);
    Name last = plus_lanes(generator, first, lanes, stride);
    Name highest =
        write_value_of(generator, "call i64 @llvm.umax.i64(i64 %s, i64 %s)", first.text, last.text);
    Name fits = write_value_of(generator, "icmp ult i64 %s, %s", highest.text, access->limit.text);
    Name excess = write_value_of(generator, "and i64 %s, %u", first.text, misalignment(access));
    Name is_aligned = write_value_of(generator, "icmp eq i64 %s, 0", excess.text);
    continue_if(generator, write_value_of(generator, "and i1 %s, %s", fits.text, is_aligned.text),
                access->slow);
}

static Name byte_at(Generator *generator, Name bytes, Name offset) {
    return write_value_of(generator, "getelementptr i8, ptr %s, i64 %s", bytes.text, offset.text);
}

// What follows marks the stored bytes as defined. It is skipped if the object needs no marks.
static bool begin_marking(const MemoryAccess *access) {
    if (!*access->definedness.text) return false;
    Generator *generator = access->generator;
    Name marks = write_value_of(generator, "icmp ne ptr %s, null", access->definedness.text);
    Name label = new_label(generator);
    write_line(generator, "br i1 %s, label %%%s, label %%%s", marks.text, label.text,
               access->done.text);
    write_label(generator, label);
    return true;
}

static void access_one_cell(const MemoryAccess *access, Name offset) {
    Generator *generator = access->generator;
    Name cell = byte_at(generator, access->bytes, offset);
    if (!access->is_store) {
        Name loaded = write_value_of(generator, "load i%u, ptr %s, align 1, !tbaa !1", access->bits,
                                     cell.text);
        finish_load(access, (Value){loaded, access->bits, {.kind = SHAPE_LINEAR}});
        return;
    }
    Name value =
        lane_of(generator, resized(generator, access->value, access->bits), generator->last_lane);
    write_line(generator, "store i%u %s, ptr %s, align 1, !tbaa !1", access->bits, value.text,
               cell.text);
    if (begin_marking(access))
        write_line(generator, "store i%u -1, ptr %s, align 1, !tbaa !1", access->bits,
                   byte_at(generator, access->definedness, offset).text);
}

// Element i of the result is element i * up / down of the vector, or 0 if that is not whole.
static Name respaced(Generator *generator, Name vector, unsigned bits, unsigned up, unsigned down) {
    if (up == down) return vector;
    unsigned given = generator->plan->width * up, count = generator->plan->width * down;
    char *places = NULL;
    for (unsigned i = 0; i < count; i++)
        append_text(&places, "%si32 %u", i ? ", " : "", i % down ? given : i / down * up);
    Name result = write_value_of(
        generator, "shufflevector <%u x i%u> %s, <%u x i%u> zeroinitializer, <%u x i32> <%s>",
        given, bits, vector.text, given, bits, count, places);
    arrfree(places);
    return result;
}

// The lanes' cells are `spread` elements apart, from where lane 0's is or would be.
static void access_run(const MemoryAccess *access, Name offset, unsigned spread) {
    Generator *generator = access->generator;
    unsigned bits = access->bits, count = generator->plan->width * spread;
    Name mask = respaced(generator, generator->mask, 1, 1, spread);
    Name start = byte_at(generator, access->bytes, offset);
    if (!access->is_store) {
        Name run = masked_load(generator, count, bits, start, mask);
        finish_load(access, vector_of(respaced(generator, run, bits, spread, 1), bits));
        return;
    }
    Value value = resized(generator, as_vector(generator, access->value), bits);
    masked_store(generator, count, bits, respaced(generator, value.name, bits, 1, spread), start,
                 mask);
    if (begin_marking(access))
        masked_store(generator, count, bits, name_of_text("splat (i%u -1)", bits),
                     byte_at(generator, access->definedness, offset), mask);
}

static Name gather(const MemoryAccess *access, Name offsets, unsigned bits) {
    Generator *generator = access->generator;
    Name cells = write_value_of(generator, "getelementptr i8, ptr %s, <$ x i32> %s",
                                access->bytes.text, offsets.text);
    define_once(generator,
                "declare <$ x i%u> @llvm.masked.gather.v$i%u.v$p0(<$ x ptr>, i32, <$ x i1>, "
                "<$ x i%u>)",
                bits, bits, bits);
    return write_value_of(generator,
                          "call <$ x i%u> @llvm.masked.gather.v$i%u.v$p0(<$ x ptr> %s, i32 1, "
                          "<$ x i1> %s, <$ x i%u> zeroinitializer), !tbaa !1",
                          bits, bits, cells.text, generator->mask.text, bits);
}

static Name with_constant(Generator *generator, const char *operation, Name vector,
                          int64_t number) {
    return write_value_of(generator, "%s <$ x i32> %s, splat (i32 %d)", operation, vector.text,
                          (int32_t)number);
}

// A CPU gathers only whole words, so a byte or a short is taken from the word that it lies in.
static Value gather_any(const MemoryAccess *access, Name offsets) {
    Generator *generator = access->generator;
    if (access->bits >= 32) return vector_of(gather(access, offsets, access->bits), access->bits);
    Name words = gather(access, with_constant(generator, "and", offsets, -4), 32);
    Name shifts = with_constant(generator, "shl", with_constant(generator, "and", offsets, 3), 3);
    Name parts = write_value_of(generator, "lshr <$ x i32> %s, %s", words.text, shifts.text);
    return resized(generator, vector_of(parts, 32), access->bits);
}

static void scatter(const MemoryAccess *access, Name offsets, Value value) {
    Generator *generator = access->generator;
    Value lanes = {generator->lanes, generator->plan->width, {.kind = SHAPE_LINEAR}};
    write_line(generator, "store <$ x i32> %s, ptr %%offsets", offsets.text);
    write_line(generator, "store %s %s, ptr %%scattered", type_of(value).text, value.name.text);
    define_once(generator, "declare void @scatter_%u(ptr, ptr, ptr, ptr, i64)", value.bits);
    write_line(generator,
               "call void @scatter_%u(ptr %s, ptr %s, ptr %%offsets, ptr %%scattered, "
               "i64 %s), !tbaa !1",
               value.bits, access->bytes.text,
               *access->definedness.text ? access->definedness.text : "null",
               resized(generator, lanes, 64).name.text);
}

static void access_anywhere(const MemoryAccess *access, Name offsets) {
    Generator *generator = access->generator;
    if (access->is_store)
        scatter(access, offsets,
                resized(generator, as_vector(generator, access->value), access->bits));
    else
        finish_load(access, gather_any(access, offsets));
}

// In 32 bits, which is exact while the start and the scaled index are within 2^30 of 0.
static Name narrow_offsets(const MemoryAccess *access, Name *strays) {
    Generator *generator = access->generator;
    const int64_t scale = access->instruction->scale, reach = (1 << 30) / LARGER(scale, 1);
    const int64_t bias = access->instruction->flags & UNSIGNED_INDEX ? 0 : reach;
    Name start = base_offset(access), index = as_vector(generator, access->index).name;
    Name moved = write_value_of(generator, "add i64 %s, %d", start.text, 1 << 30);
    continue_if(generator, write_value_of(generator, "icmp ult i64 %s, %u", moved.text, 3U << 30),
                access->slow);
    *strays = with_constant(generator, "icmp uge", with_constant(generator, "add", index, bias),
                            reach + bias);
    start = splat(generator, write_value_of(generator, "trunc i64 %s to i32", start.text), 32);
    return write_value_of(generator, "add <$ x i32> %s, %s", start.text,
                          with_constant(generator, "mul", index, scale).text);
}

static Name wide_offsets(const MemoryAccess *access, Name *strays) {
    Generator *generator = access->generator;
    Name start = write_value_of(generator, "sub i64 %" PRId64 ", %s",
                                access->instruction->immediate, access->address.text);
    Name index = write_value_of(generator, "%s <$ x i32> %s to <$ x i64>", extension(access),
                                as_vector(generator, access->index).name.text);
    index = write_value_of(generator, "mul <$ x i64> %s, splat (i64 %u)", index.text,
                           access->instruction->scale);
    Name offsets = write_value_of(generator, "add <$ x i64> %s, %s", index.text,
                                  splat(generator, start, 64).text);
    offsets = write_value_of(generator, "add <$ x i64> %s, %s", offsets.text,
                             as_vector(generator, access->pointer).name.text);
    *strays = write_value_of(generator, "icmp ugt <$ x i64> %s, splat (i64 %u)", offsets.text,
                             UINT32_MAX);
    return resized(generator, vector_of(offsets, 64), 32).name;
}

static Name checked_offsets(const MemoryAccess *access) {
    Generator *generator = access->generator;
    Name strays, offsets = is_uniform(access->pointer.shape) ? narrow_offsets(access, &strays)
                                                             : wide_offsets(access, &strays);
    Name limit = write_value_of(generator, "trunc i64 %s to i32", access->limit.text);
    Name outside = write_value_of(generator, "icmp uge <$ x i32> %s, %s", offsets.text,
                                  splat(generator, limit, 32).text);
    Name excess = with_constant(generator, "and", offsets, misalignment(access));
    Name bad = write_value_of(generator, "or <$ x i1> %s, %s", outside.text, strays.text);
    bad = write_value_of(generator, "or <$ x i1> %s, %s", bad.text,
                         with_constant(generator, "icmp ne", excess, 0).text);
    continue_if(generator, in_no_lane(generator, bad), access->slow);
    return offsets;
}

// An index that is clamped, or comes from a division, is still a run in most groups.
static void try_as_run(const MemoryAccess *access, Name offsets) {
    Generator *generator = access->generator;
    Name steps =
        with_constant(generator, "mul", name_of_text("%%lane_numbers_32"), access->bits / 8);
    Name starts = write_value_of(generator, "sub <$ x i32> %s, %s", offsets.text, steps.text);
    Name start = lane_of(generator, vector_of(starts, 32), generator->first_lane);
    Name differs = write_value_of(generator, "icmp ne <$ x i32> %s, %s", starts.text,
                                  splat(generator, start, 32).text);
    Name run = new_label(generator), otherwise = new_label(generator);
    write_line(generator, "br i1 %s, label %%%s, label %%%s", in_no_lane(generator, differs).text,
               run.text, otherwise.text);
    write_label(generator, run);
    access_run(access, write_value_of(generator, "sext i32 %s to i64", start.text), 1);
    finish(access);
    write_label(generator, otherwise);
}

// One word of each lane's local memory, at a common offset or at the lanes' own. See Group.local.
static Value access_local_word(const MemoryAccess *access, Value offset, Value stored) {
    Generator *generator = access->generator;
    unsigned width = generator->plan->width;
    if (!is_vector(offset)) {
        Name start = byte_at(generator, access->bytes,
                             write_value_of(generator, "mul i64 %s, %u", offset.name.text, width));
        if (!access->is_store)
            return vector_of(
                write_value_of(generator, "load <$ x i32>, ptr %s, align 4, !tbaa !1", start.text),
                32);
        masked_store(generator, width, 32, stored.name, start, generator->mask);
        return stored;
    }
    Name words =
        with_constant(generator, "mul", with_constant(generator, "and", offset.name, -4), width);
    Name lanes = with_constant(generator, "mul", name_of_text("%%lane_numbers_32"), LOCAL_WORD);
    Name places = write_value_of(generator, "add <$ x i32> %s, %s", words.text, lanes.text);
    places = write_value_of(generator, "add <$ x i32> %s, %s", places.text,
                            with_constant(generator, "and", offset.name, 3).text);
    MemoryAccess word = *access;
    word.bits = SMALLER(access->bits, 32);
    if (!access->is_store) return gather_any(&word, places);
    scatter(&word, places, resized(generator, stored, word.bits));
    return stored;
}

static void access_local(const MemoryAccess *access) {
    Generator *generator = access->generator;
    const Plan *plan = generator->plan;
    Value offset = {.bits = 64, .shape.kind = SHAPE_LINEAR};
    if (is_uniform(access->pointer.shape) && is_uniform(access->index.shape) &&
        access->bits >= 32) {
        offset.name = first_offset(access);
        check_linear(access, offset.name, 0);
    } else {
        offset = vector_of(checked_offsets(access), 32);
    }
    Value words[2] = {0};
    for (unsigned i = 0; i < LARGER(access->bits / 32, 1); i++) {
        unsigned skip = plan->module->objects[access->pointer.shape.object - 1].offset + 4 * i;
        Value place = offset;
        place.name = is_vector(offset)
                         ? with_constant(generator, "add", offset.name, skip)
                         : write_value_of(generator, "add i64 %s, %u", offset.name.text, skip);
        if (access->is_store)
            words[i] = as_vector(generator,
                                 read_rows(generator, (RowRange){access->instruction->c + i, 1}));
        words[i] = access_local_word(access, place, words[i]);
    }
    if (!access->is_store)
        finish_load(access, access->bits > 32 ? joined(generator, words[0], words[1]) : words[0]);
}

static void access_quickly(MemoryAccess *access) {
    Generator *generator = access->generator;
    const Instruction *instruction = access->instruction;
    if (!find_declared_array(access)) find_window(access);
    bool is_linear = !is_vector(access->pointer) && !is_vector(access->index);
    int64_t size = instruction->size;
    int64_t stride =
        access->pointer.shape.stride + (int64_t)access->index.shape.stride * instruction->scale;
    if (access->is_local) {
        access_local(access);
    } else if (is_linear && access->index.shape.stride >= 0 && stride >= 0 && stride % size == 0 &&
               !(stride & misalignment(access)) && stride <= WIDEST_SPREAD * size) {
        Name first = first_offset(access);
        check_linear(access, first, stride);
        if (stride)
            access_run(access, plus_lanes(generator, first, generator->first_lane, -stride),
                       (unsigned)(stride / size));
        else
            access_one_cell(access, first);
    } else {
        Name offsets = checked_offsets(access);
        if (!is_linear) try_as_run(access, offsets);
        access_anywhere(access, offsets);
    }
    finish(access);
}

void generate_access(Generator *generator, const Instruction *instruction) {
    MemoryAccess access = {generator,
                           instruction,
                           .is_store = instruction->opcode == OP_STORE,
                           .bits = 8U * instruction->size,
                           .pointer = read_rows(generator, operand_of(instruction, 0)),
                           .index = read_rows(generator, operand_of(instruction, 1)),
                           .value.bits = 32 * result_rows(instruction),
                           .slow = new_label(generator),
                           .done = new_label(generator)};
    if (access.is_store)
        access.value = read_rows(generator, operand_of(instruction, 2));
    else
        access.value.shape = shape_of_result(generator->plan, generator->shapes, instruction);
    // A field of a packed struct may lie across two words.
    if (instruction->alignment >= SMALLER(instruction->size, LOCAL_WORD))
        access_quickly(&access);
    else
        write_line(generator, "br label %%%s", access.slow.text);

    write_label(generator, access.slow);
    for (unsigned i = 0; i < 3; i++) spill_rows(generator, operand_of(instruction, i));
    call_worker(generator);
    if (!access.is_store)
        finish_load(&access, fetch_rows(generator, result_of(instruction), access.value.shape));
    finish(&access);

    write_label(generator, access.done);
    if (access.is_store) return;
    access.value.name = write_value_of(generator, "load %s, ptr %s", type_of(access.value).text,
                                       in_variable(&access).text);
    write_rows(generator, result_of(instruction), access.value);
}
