// Reading and writing rows in generated code.
#include "sim/native/generate.h"

#include <inttypes.h>

static const Shape VARYING = {.kind = SHAPE_VARYING}, UNIFORM = {.kind = SHAPE_LINEAR};

Name type_of(Value value) {
    return is_vector(value) ? name_of_text("<$ x i%u>", value.bits)
                            : name_of_text("i%u", value.bits);
}

Value constant_value(uint64_t number, unsigned bits) {
    int64_t written = bits == 32 ? (int32_t)number : (int64_t)number;
    return (Value){name_of_text("%" PRId64, written), bits,
                   (Shape){SHAPE_LINEAR, .is_constant = true, .value = number}};
}

Name splat(Generator *generator, Name scalar, unsigned bits) {
    Name first = write_value_of(generator, "insertelement <$ x i%u> poison, i%u %s, i64 0", bits,
                                bits, scalar.text);
    return write_value_of(generator,
                          "shufflevector <$ x i%u> %s, <$ x i%u> poison, <$ x i32> zeroinitializer",
                          bits, first.text, bits);
}

Value as_vector(Generator *generator, Value value) {
    if (is_vector(value)) return value;
    Value vector = {splat(generator, value.name, value.bits), value.bits, VARYING};
    vector.shape.object = value.shape.object;
    if (!value.shape.stride) return vector;
    Name steps = write_value_of(generator, "mul <$ x i%u> %%lane_numbers_%u, splat (i%u %d)",
                                value.bits, value.bits, value.bits, value.shape.stride);
    vector.name =
        write_value_of(generator, "add <$ x i%u> %s, %s", value.bits, vector.name.text, steps.text);
    return vector;
}

Value resized(Generator *generator, Value value, unsigned bits) {
    if (bits == value.bits) return value;
    if (bits > value.bits && value.shape.stride) value = as_vector(generator, value);
    Value result = {.bits = bits, .shape = value.shape};
    result.name = write_value_of(generator, "%s %s %s to %s", bits < value.bits ? "trunc" : "zext",
                                 type_of(value).text, value.name.text, type_of(result).text);
    return result;
}

static Value shifted_by_a_word(Generator *generator, const char *shift, Value value) {
    if (value.shape.stride) value = as_vector(generator, value);
    value.name = write_value_of(generator, "%s %s %s, %s", shift, type_of(value).text,
                                value.name.text, is_vector(value) ? "splat (i64 32)" : "32");
    value.shape = is_vector(value) ? VARYING : UNIFORM;
    return value;
}

static Value half_of(Generator *generator, Value whole, unsigned half) {
    Value part = resized(generator, half ? shifted_by_a_word(generator, "lshr", whole) : whole, 32);
    part.shape.is_constant = false;
    return part;
}

Value joined(Generator *generator, Value low, Value high) {
    if (!is_uniform(low.shape) || !is_uniform(high.shape)) {
        low = as_vector(generator, low);
        high = as_vector(generator, high);
    }
    low = resized(generator, low, 64);
    high = shifted_by_a_word(generator, "shl", resized(generator, high, 64));
    high.name = write_value_of(generator, "or %s %s, %s", type_of(high).text, high.name.text,
                               low.name.text);
    return high;
}

static Name row_pointer(Generator *generator, Row row) {
    Name rows = load_field(generator, "ptr", "%group", offsetof(Group, registers));
    return pointer_plus(generator, rows.text,
                        (size_t)row * generator->plan->warp_size * sizeof(uint32_t));
}

static Name load_row(Generator *generator, Row row, bool as_vector) {
    return write_value_of(generator, "load %s, ptr %s, align 4", as_vector ? "<$ x i32>" : "i32",
                          row_pointer(generator, row).text);
}

static Name read_fixed_row(Generator *generator, Row row, Shape shape) {
    if (shape.kind == SHAPE_VARYING) return load_row(generator, row, true);
    if (row <= WARPSTEP_THREAD_Z)
        return load_field(generator, "i32", "%group",
                          offsetof(Group, thread) + row * sizeof(uint32_t));
    if (row == WARPSTEP_LANE || row == WARPSTEP_WARP) return load_row(generator, row, false);
    return write_value_of(generator, "load i32, ptr %s, !invariant.load !{}",
                          pointer_plus(generator, "%uniform_rows", row * sizeof(uint32_t)).text);
}

static Value read_cell(Generator *generator, RowRange cell) {
    Value value = {.bits = 32 * cell.count, .shape = generator->shapes[cell.first]};
    value.name = write_value_of(generator, "load %s, ptr %%%c%u", type_of(value).text,
                                is_vector(value) ? 'v' : 's', cell.first);
    return value;
}

Value read_raw(Generator *generator, RowRange rows) {
    const Plan *plan = generator->plan;
    Shape shape = shape_of_rows(plan, generator->shapes, rows);
    RowRange cell = cell_of(plan, rows.first);
    Value value = {.bits = 32};
    if (shape.is_constant)
        value = constant_value(shape.value, rows.count > 1 ? 64 : 32);
    else if (rows.count > first_piece(plan, rows).count)
        value = joined(generator, read_rows(generator, (RowRange){rows.first, 1}),
                       read_rows(generator, (RowRange){rows.first + 1, 1}));
    else if (!is_cell(plan, rows.first))
        value.name = read_fixed_row(generator, rows.first, shape);
    else if (rows.count < cell.count)
        value = half_of(generator, read_cell(generator, cell), rows.first - cell.first);
    else
        value = read_cell(generator, cell);
    value.shape = shape;
    return value;
}

Value read_rows(Generator *generator, RowRange rows) {
    Value value = read_raw(generator, rows), unused = constant_value(0, 32);
    if (rows.count != 1 || !generator->has_raw_nan[rows.first] || value.shape.is_constant)
        return value;
    return apply_formula(generator, "EXACT_NAN", 32, (Value[]){value, unused, unused});
}

static void store_cell(Generator *generator, Row cell, Value value, bool as_vector_too) {
    if (!is_vector(value))
        write_line(generator, "store i%u %s, ptr %%s%u", value.bits, value.name.text, cell);
    if (is_vector(value) || as_vector_too)
        write_line(generator, "store <$ x i%u> %s, ptr %%v%u", value.bits,
                   as_vector(generator, value).name.text, cell);
}

void restore_cell(Generator *generator, Row cell, Value value) {
    store_cell(generator, cell, value, true);
}

static void write_piece(Generator *generator, RowRange piece, Value value) {
    const Segment *segment = generator->segment;
    RowRange cell = cell_of(generator->plan, piece.first);
    Shape shape = value.shape;
    if (piece.count < cell.count) {
        bool is_high = piece.first > cell.first;
        Value kept = half_of(generator, read_cell(generator, cell), !is_high);
        value = is_high ? joined(generator, kept, value) : joined(generator, value, kept);
    }
    if (segment->guarded[cell.first]) {
        value = as_vector(generator, value);
        Name old = write_value_of(generator, "load <$ x i%u>, ptr %%v%u", value.bits, cell.first);
        value.name =
            write_value_of(generator, "select <$ x i1> %s, <$ x i%u> %s, <$ x i%u> %s",
                           generator->mask.text, value.bits, value.name.text, value.bits, old.text);
    }
    note_write(generator->plan, segment, generator->shapes, piece, shape);
    if (generator->shapes[cell.first].kind == SHAPE_VARYING) value = as_vector(generator, value);
    // A later segment may know less about it, and read the vector.
    store_cell(generator, cell.first, value, segment->live_out[cell.first]);
    generator->has_raw_nan[cell.first] = generator->plan->rows[cell.first].holds_floats;
}

void write_rows(Generator *generator, RowRange rows, Value value) {
    if (value.shape.stride && rows.count > first_piece(generator->plan, rows).count)
        value = as_vector(generator, value);
    FOR_EACH_PIECE(piece, generator->plan, rows)
    write_piece(generator, piece,
                piece.count == rows.count ? value
                                          : half_of(generator, value, piece.first - rows.first));
}

void spill_rows(Generator *generator, RowRange rows) {
    for (Row row = rows.first; row < rows.first + rows.count; row++) {
        // The other fixed rows are the same for every block, and are filled once.
        bool is_of_block =
            (row >= WARPSTEP_BLOCK_X && row <= WARPSTEP_BLOCK_Z) || row == WARPSTEP_MULTIPROCESSOR;
        if (!is_cell(generator->plan, row) && !is_of_block) continue;
        Value value = as_vector(generator, read_rows(generator, (RowRange){row, 1}));
        masked_store(generator, generator->plan->width, 32, value.name, row_pointer(generator, row),
                     generator->mask);
    }
}

// Of a linear value that is not uniform, the group's lane 0 must be running.
Value fetch_rows(Generator *generator, RowRange rows, Shape shape) {
    Value halves[2];
    for (unsigned i = 0; i < rows.count; i++) {
        halves[i] = (Value){.bits = 32, .shape = shape.kind == SHAPE_VARYING ? VARYING : UNIFORM};
        if (is_vector(halves[i])) {
            halves[i].name = load_row(generator, rows.first + i, true);
            continue;
        }
        Name cell =
            write_value_of(generator, "getelementptr i32, ptr %s, i32 %s",
                           row_pointer(generator, rows.first + i).text, generator->first_lane.text);
        halves[i].name = write_value_of(generator, "load i32, ptr %s", cell.text);
    }
    Value value = rows.count > 1 ? joined(generator, halves[0], halves[1]) : halves[0];
    value.shape = shape;
    return value;
}

Name call_worker(Generator *generator) {
    Value lanes =
        resized(generator, (Value){generator->lanes, generator->plan->width, UNIFORM}, 64);
    return write_value_of(generator,
                          "call zeroext i1 %%carry_out(ptr %%context, ptr %%group, "
                          "i32 %u, i64 %s) nounwind",
                          generator->pc, lanes.name.text);
}

void fetch_result(Generator *generator) {
    const Instruction *instruction = &generator->plan->kernel->code[generator->pc];
    Shape shape = shape_of_result(generator->plan, generator->shapes, instruction);
    FOR_EACH_PIECE(piece, generator->plan, result_of(instruction))
    write_rows(generator, piece, fetch_rows(generator, piece, shape));
}
