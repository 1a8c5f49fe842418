// The control flow of generated code. Each segment has a variable, %waiting, for the lanes that
// have been sent there. The group goes to the lowest segment that may have any, and skips it if it
// has none.
//
// Lanes that cannot go on *stop*: they leave their values in the warp's rows, as the interpreter
// would have them. After a barrier the group resumes from there. After anything else the worker
// lets the interpreter finish the block, so generated code need not handle what is rare.
#include "sim/native/generate.h"

static const Shape UNIFORM = {.kind = SHAPE_LINEAR};

static Name label_of(int segment) {
    return segment == NOWHERE ? name_of_text("end_of_group") : name_of_text("segment%d", segment);
}

static void go_to(Generator *generator, int segment) {
    write_line(generator, "br label %%%s", label_of(segment).text);
}

static void run_lanes(Generator *generator, Name lanes) {
    unsigned width = generator->plan->width;
    generator->lanes = lanes;
    generator->mask = write_value_of(generator, "bitcast i$ %s to <$ x i1>", lanes.text);
    Name low = write_value_of(generator, "call i$ @llvm.cttz.i$(i$ %s, i1 true)", lanes.text);
    Name high = write_value_of(generator, "call i$ @llvm.ctlz.i$(i$ %s, i1 true)", lanes.text);
    generator->first_lane = resized(generator, (Value){low, width, UNIFORM}, 32).name;
    generator->last_lane =
        write_value_of(generator, "sub i32 %u, %s", width - 1,
                       resized(generator, (Value){high, width, UNIFORM}, 32).name.text);
}

static Name load_lanes(Generator *generator, size_t field) {
    Value lanes = {load_field(generator, "i64", "%group", field), 64, UNIFORM};
    return resized(generator, lanes, generator->plan->width).name;
}

static void store_lanes(Generator *generator, Name lanes, size_t field) {
    Value wide = resized(generator, (Value){lanes, generator->plan->width, UNIFORM}, 64);
    store_field(generator, "i64", wide.name.text, field);
}

static void send_lanes(Generator *generator, Name lanes, int segment) {
    if (generator->plan->segments[segment].waits_from != NOWHERE) {
        Name others = write_value_of(generator, "load i$, ptr %%waiting%d", segment);
        lanes = write_value_of(generator, "or i$ %s, %s", others.text, lanes.text);
    }
    write_line(generator, "store i$ %s, ptr %%waiting%d", lanes.text, segment);
}

static void follow_edge(Generator *generator, int target) {
    send_lanes(generator, generator->lanes, target);
    go_to(generator, next_segment(generator->segment, target));
}

static void note_place(Generator *generator, uint32_t pc) {
    Name places = load_field(generator, "ptr", "%group", offsetof(Group, parked_at));
    masked_store(generator, generator->plan->width, 32, name_of_text("splat (i32 %u)", pc), places,
                 generator->mask);
}

static void note_resume(Generator *generator) {
    store_field(generator, "i32", name_of_text("%u", generator->pc + 1).text,
                offsetof(Group, resume));
}

void spill_operands(Generator *generator, const Instruction *instruction) {
    for (unsigned i = 0; i < OPERAND_COUNT; i++) spill_rows(generator, operand_of(instruction, i));
}

void stop_lanes(Generator *generator) {
    for (Row row = 0; row < generator->plan->kernel->row_count; row++)
        if (generator->segment->live_out[row]) spill_rows(generator, cell_of(generator->plan, row));
    note_place(generator, generator->pc);
    note_resume(generator);
    store_lanes(generator, generator->lanes, offsetof(Group, stopped));
    go_to(generator, generator->segment->next_waiting);
}

static void begin_resume(Generator *generator) {
    Name label = new_label(generator);
    append_text(&generator->resumes, "i32 %u, label %%%s\n", generator->pc + 1, label.text);
    write_label(generator, label);
}

// The worker resumes a block only if all of its threads have arrived, each group in one piece.
static void generate_barrier(Generator *generator, const Instruction *barrier) {
    const Plan *plan = generator->plan;
    spill_operands(generator, barrier);
    stop_lanes(generator);
    begin_resume(generator);
    run_lanes(generator, load_lanes(generator, offsetof(Group, present)));
    generator->first_lane = name_of_text("0");
    for (Row row = 0; row < plan->kernel->row_count; row++) {
        Shape shape = generator->shapes[row];
        if (!generator->segment->live_out[row]) continue;
        RowRange cell = cell_of(plan, row);
        restore_cell(generator, row,
                     shape.is_constant ? read_raw(generator, cell)
                                       : fetch_rows(generator, cell, shape));
    }
    fetch_result(generator);
    send_lanes(generator, generator->lanes, generator->segment->targets[0]);
    go_to(generator, generator->segment->targets[0]);
}

// Moves one value to the group's `suspended` bytes, or from there.
static Name keep_aside(Generator *generator, Value value, bool is_saving, size_t *used) {
    Name all = load_field(generator, "ptr", "%group", offsetof(Group, suspended));
    Name place = pointer_plus(generator, all.text, *used);
    *used += round_up((is_vector(value) ? generator->plan->width : 1) * value.bits, 64) / 8;
    generator->suspended_bytes = LARGER(generator->suspended_bytes, *used);
    if (!is_saving)
        return write_value_of(generator, "load %s, ptr %s, align 8", type_of(value).text,
                              place.text);
    write_line(generator, "store %s %s, ptr %s, align 8", type_of(value).text, value.name.text,
               place.text);
    return value.name;
}

static void move_group_state(Generator *generator, bool is_saving) {
    const Plan *plan = generator->plan;
    const Segment *segment = generator->segment;
    size_t used = 0;
    for (Row row = 0; row < plan->kernel->row_count; row++) {
        if (!segment->live_out[row] && !segment->guarded[row]) continue;
        Value value = read_raw(generator, cell_of(plan, row));
        value.name = keep_aside(generator, value, is_saving, &used);
        if (!is_saving) restore_cell(generator, row, value);
    }
    for (int at = segment->next_waiting; at != NOWHERE; at = plan->segments[at].next_waiting) {
        Value lanes = {write_value_of(generator, "load i$, ptr %%waiting%d", at), plan->width,
                       UNIFORM};
        lanes.name = keep_aside(generator, lanes, is_saving, &used);
        write_line(generator, "store i$ %s, ptr %%waiting%d", lanes.name.text, at);
    }
}

// The whole group is set aside, and the worker carries out the instruction when its time comes.
static void generate_ordered(Generator *generator, const Instruction *instruction) {
    spill_operands(generator, instruction);
    move_group_state(generator, true);
    note_resume(generator);
    store_lanes(generator, generator->lanes, offsetof(Group, ordered));
    go_to(generator, NOWHERE);
    begin_resume(generator);
    run_lanes(generator, load_lanes(generator, offsetof(Group, ordered)));
    store_field(generator, "i64", "0", offsetof(Group, ordered));
    move_group_state(generator, false);
    fetch_result(generator);
}

static void generate_exit(Generator *generator) {
    Name exited = load_lanes(generator, offsetof(Group, exited));
    exited = write_value_of(generator, "or i$ %s, %s", exited.text, generator->lanes.text);
    store_lanes(generator, exited, offsetof(Group, exited));
    // A finding about a barrier says where the missing threads left.
    if (generator->plan->has_barrier) note_place(generator, generator->pc);
    go_to(generator, generator->segment->next_waiting);
}

// Now and then a loop lets the worker look for Ctrl-C and the step limit.
static void generate_jump_back(Generator *generator) {
    Name glance = new_label(generator), again = new_label(generator), stop = new_label(generator);
    Name moves = write_value_of(generator, "load i64, ptr %%moves");
    Name due = load_field(generator, "i64", "%group", offsetof(Group, next_glance));
    write_line(generator, "br i1 %s, label %%%s, label %%%s, !prof !3",
               write_value_of(generator, "icmp ult i64 %s, %s", moves.text, due.text).text,
               again.text, glance.text);
    write_label(generator, glance);
    store_field(generator, "i64", moves.text, offsetof(Group, moves));
    Name goes_on =
        write_value_of(generator, "call zeroext i1 %%glance(ptr %%context, ptr %%group) nounwind");
    write_line(generator, "br i1 %s, label %%%s, label %%%s, !prof !3", goes_on.text, again.text,
               stop.text);
    write_label(generator, stop);
    stop_lanes(generator);
    write_label(generator, again);
}

static void generate_branch(Generator *generator, const Instruction *branch) {
    const Segment *segment = generator->segment;
    Value operands[] = {read_rows(generator, operand_of(branch, 0)),
                        read_rows(generator, operand_of(branch, 1)), constant_value(0, 32)};
    Value holds = apply_formula(generator, OPCODE_SHAPES[branch->variant].name, 32, operands);
    if (segment->diverges) holds = as_vector(generator, holds);
    Name test = write_value_of(generator, "icmp ne %s %s, zeroinitializer", type_of(holds).text,
                               holds.name.text);
    if (segment->diverges) {
        Name taken = write_value_of(generator, "bitcast <$ x i1> %s to i$", test.text);
        taken = write_value_of(generator, "and i$ %s, %s", taken.text, generator->lanes.text);
        send_lanes(generator, taken, segment->targets[0]);
        send_lanes(generator,
                   write_value_of(generator, "xor i$ %s, %s", taken.text, generator->lanes.text),
                   segment->targets[1]);
        go_to(generator, next_segment(segment, SMALLER(segment->targets[0], segment->targets[1])));
        return;
    }
    Name sides[] = {new_label(generator), new_label(generator)};
    write_line(generator, "br i1 %s, label %%%s, label %%%s", test.text, sides[0].text,
               sides[1].text);
    for (unsigned i = 0; i < COUNT_OF(sides); i++) {
        write_label(generator, sides[i]);
        follow_edge(generator, segment->targets[i]);
    }
}

static void generate_undefine(Generator *generator, const Instruction *instruction) {
    FOR_EACH_PIECE(piece, generator->plan, result_of(instruction)) {
        Value zero = constant_value(0, 32 * piece.count);
        zero.shape = piece.count == instruction->size
                         ? shape_of_result(generator->plan, generator->shapes, instruction)
                         : UNIFORM;
        write_rows(generator, piece, zero);
    }
}

// Returns whether the lanes are still running.
static bool generate_instruction(Generator *generator, const Instruction *instruction) {
    switch (instruction->opcode) {
    case OP_LOAD:
    case OP_STORE: generate_access(generator, instruction); return true;
    case OP_CHECK: return true;
    case OP_UNDEFINE: generate_undefine(generator, instruction); return true;
    case OP_LIBRARY: generate_library_call(generator, instruction); return true;
    case OP_MMA:
    case OP_COLLECTIVE: generate_collective(generator, instruction); return true;
    case OP_BARRIER: generate_barrier(generator, instruction); return false;
    case OP_BRANCH: generate_branch(generator, instruction); return false;
    case OP_EXIT: generate_exit(generator); return false;
    case OP_JUMP:
        if (instruction->target <= generator->pc) generate_jump_back(generator);
        return true;
    case OP_ASSERT_FAILED:
    case OP_TRAP:
        spill_operands(generator, instruction);
        stop_lanes(generator);
        return false;
    default: break;
    }
    if (instruction->opcode < ARITHMETIC_OPCODE_COUNT || instruction->opcode == OP_DEFINE) {
        generate_arithmetic(generator, instruction);
    } else if (generator->plan->keeps_order && has_order(instruction)) {
        generate_ordered(generator, instruction);
    } else {
        spill_operands(generator, instruction);
        call_worker(generator);
        fetch_result(generator);
    }
    return true;
}

// Moves are counted as the interpreter counts them, since that is what orders the warps.
static void count_moves(Generator *generator) {
    unsigned lines = 0;
    for (uint32_t pc = generator->segment->first; pc < generator->segment->end; pc++)
        lines += (generator->plan->kernel->code[pc].flags & STARTS_LINE) != 0;
    Name moves = write_value_of(generator, "load i64, ptr %%moves");
    write_line(generator, "store i64 %s, ptr %%moves",
               write_value_of(generator, "add i64 %s, %u", moves.text, lines).text);
}

static void generate_segment(Generator *generator, int index) {
    const Plan *plan = generator->plan;
    const Segment *segment = generator->segment = &plan->segments[index];
    write_label(generator, label_of(index));
    if (!segment->shapes) {
        write_line(generator, "unreachable");
        return;
    }
    Name lanes = write_value_of(generator, "load i$, ptr %%waiting%d", index);
    if (segment->waits_from != NOWHERE) {
        Name body = new_label(generator);
        write_line(generator, "store i$ 0, ptr %%waiting%d", index);
        write_line(generator, "br i1 %s, label %%%s, label %%%s",
                   write_value_of(generator, "icmp ne i$ %s, 0", lanes.text).text, body.text,
                   label_of(segment->next_waiting).text);
        write_label(generator, body);
    }
    run_lanes(generator, lanes);
    count_moves(generator);
    for (Row row = 0; row < plan->kernel->row_count; row++) {
        generator->shapes[row] = segment->shapes[row];
        generator->has_raw_nan[row] = plan->rows[row].holds_floats;
    }
    bool is_running = true;
    for (generator->pc = segment->first; generator->pc < segment->end; generator->pc++)
        is_running = generate_instruction(generator, &plan->kernel->code[generator->pc]);
    if (is_running) follow_edge(generator, segment->targets[0]);
}

// With `is_declaring`, makes the variables of a group; otherwise, clears them.
static void write_variables(Generator *generator, bool is_declaring) {
    const Plan *plan = generator->plan;
    for (Row row = 0; row < plan->kernel->row_count; row++) {
        unsigned bits = 32 * cell_of(plan, row).count;
        if (plan->rows[row].is_used && is_declaring)
            write_line(generator, "%%s%u = alloca i%u\n%%v%u = alloca <$ x i%u>", row, bits, row,
                       bits);
        else if (plan->rows[row].is_used)
            restore_cell(generator, row, constant_value(0, bits));
    }
    for (int index = 0; index < arrlen(plan->segments); index++)
        if (is_declaring)
            write_line(generator, "%%waiting%d = alloca i$", index);
        else
            write_line(generator, "store i$ 0, ptr %%waiting%d", index);
}

static void load_context(Generator *generator, const char *name, const char *type, size_t offset) {
    write_line(generator, "%%%s = load %s, ptr %s", name, type,
               pointer_plus(generator, "%context", offset).text);
}

static void begin_function(Generator *generator) {
    write_line(generator, "define void @run(ptr %%context, ptr %%first, ptr %%end) #0 {\nentry:\n"
                          "%%moves = alloca i64\n"
                          "%%loaded_s32 = alloca i32\n%%loaded_v32 = alloca <$ x i32>\n"
                          "%%loaded_s64 = alloca i64\n%%loaded_v64 = alloca <$ x i64>\n"
                          "%%offsets = alloca <$ x i32>\n%%scattered = alloca <$ x i64>");
    write_variables(generator, true);
    append_text(&generator->body, "%%lane_numbers_64 = freeze <$ x i64> <i64 0");
    for (unsigned lane = 1; lane < generator->plan->width; lane++)
        append_text(&generator->body, ", i64 %u", lane);
    write_line(generator, ">\n%%lane_numbers_32 = trunc <$ x i64> %%lane_numbers_64 to <$ x i32>");
    load_context(generator, "uniform_rows", "ptr", offsetof(NativeContext, uniform_rows));
    load_context(generator, "windows", "ptr", offsetof(NativeContext, windows));
    load_context(generator, "last_window", "i64", offsetof(NativeContext, last_window));
    load_context(generator, "shared", "ptr", offsetof(NativeContext, shared));
    load_context(generator, "carry_out", "ptr", offsetof(NativeContext, carry_out));
    load_context(generator, "glance", "ptr", offsetof(NativeContext, glance));
    write_line(generator, "br label %%each_group\neach_group:\n"
                          "%%group = phi ptr [%%first, %%entry], [%%next, %%end_of_group]");
    write_variables(generator, false);
    write_line(generator, "store i64 %s, ptr %%moves",
               load_field(generator, "i64", "%group", offsetof(Group, moves)).text);
    write_line(generator, "br label %%dispatch\nstart:");
    send_lanes(generator, load_lanes(generator, offsetof(Group, present)), 0);
    go_to(generator, 0);
}

static void end_function(Generator *generator) {
    write_line(generator, "dispatch:");
    write_line(generator, "switch i32 %s, label %%start [\n%s]\nend_of_group:",
               load_field(generator, "i32", "%group", offsetof(Group, resume)).text,
               generator->resumes ? generator->resumes : "");
    store_field(generator, "i64", write_value_of(generator, "load i64, ptr %%moves").text,
                offsetof(Group, moves));
    write_line(generator,
               "%%next = getelementptr i8, ptr %%group, i64 %zu\n"
               "%%is_last = icmp eq ptr %%next, %%end\n"
               "br i1 %%is_last, label %%return, label %%each_group\nreturn:\nret void\n}",
               sizeof(Group));
}

static const char COMMON_DEFINITIONS[] =
    "declare i$ @llvm.cttz.i$(i$, i1)\n"
    "declare i$ @llvm.ctlz.i$(i$, i1)\n"
    "declare i64 @llvm.umin.i64(i64, i64)\n"
    "declare i64 @llvm.umax.i64(i64, i64)\n"
    "declare i64 @llvm.usub.sat.i64(i64, i64)\n"
    "attributes #0 = {nounwind \"prefer-vector-width\"=\"512\" "
    "\"min-legal-vector-width\"=\"512\"}\n"
    "!0 = !{!\"anything\"}\n"
    "!1 = !{!4, !4, i64 0}\n"
    "!2 = !{!5, !5, i64 0}\n"
    "!3 = !{!\"branch_weights\", i32 100000, i32 1}\n"
    "!4 = !{!\"the kernel's memory\", !0, i64 0}\n"
    "!5 = !{!\"the worker's records\", !0, i64 0}\n";

static void append_with_width(char **module, const char *text, unsigned width) {
    Name number = name_of_text("%u", width);
    for (size_t length; text && *text; text += length + (text[length] == '$')) {
        length = strcspn(text, "$");
        append_bytes(module, text, length);
        if (text[length]) append_bytes(module, number.text, strlen(number.text));
    }
}

char *generate_code(const Plan *plan, NativeCode *code) {
    Generator generator = {plan, .shapes = allocate(plan->kernel->row_count, sizeof(Shape)),
                           .has_raw_nan = allocate(plan->kernel->row_count, sizeof(bool))};
    sh_new_strdup(generator.defined);
    begin_function(&generator);
    for (int index = 0; index < arrlen(plan->segments); index++)
        generate_segment(&generator, index);
    end_function(&generator);

    char *module = NULL;
    append_with_width(&module, COMMON_DEFINITIONS, plan->width);
    append_with_width(&module, generator.definitions, plan->width);
    append_with_width(&module, generator.body, plan->width);
    *code = (NativeCode){NULL, plan->width, plan->keeps_order, generator.suspended_bytes,
                         duplicate(plan->ignores_result, arrlenu(plan->kernel->code))};
    arrfree(generator.body);
    arrfree(generator.definitions);
    arrfree(generator.resumes);
    shfree(generator.defined);
    free(generator.shapes);
    free(generator.has_raw_nan);
    return module;
}
