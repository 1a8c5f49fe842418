// Lowers a function block by block. Control flow and structs are done here.
#include "sim/front/load/idioms.h"

// A phi takes its value from whichever block came before. That block leaves it in rows of its own,
// since it cannot know yet if it will jump there, and the phi's present value may still be needed.
static Row incoming_rows(Lowering *lowering, LLVMValueRef phi) {
    const void *key = phi;
    Row row = (Row)hmget(lowering->incoming, key);
    if (row) return row;
    row = new_rows(lowering, UNIT_JOINED, rows_of_type(lowering, LLVMTypeOf(phi)));
    hmput(lowering->incoming, key, row);
    return row;
}

static void feed_phis(Lowering *lowering, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        unsigned edge = 0;
        while (LLVMGetIncomingBlock(phi, edge) != from) edge++;
        Row value = value_rows(lowering, LLVMGetIncomingValue(phi, edge));
        emit_moves(lowering, incoming_rows(lowering, phi), value,
                   rows_of_type(lowering, LLVMTypeOf(phi)));
    }
}

static void lower_phi(Lowering *lowering, LLVMValueRef phi) {
    unsigned count = rows_of_type(lowering, LLVMTypeOf(phi));
    Row result = new_rows(lowering, UNIT_TEMPORARY, count);
    emit_moves(lowering, result, incoming_rows(lowering, phi), count);
    bind_result(lowering, phi, result);
}

static uint32_t successor_label(Lowering *lowering, LLVMValueRef jump, unsigned index) {
    return label_of_edge(lowering, LLVMGetInstructionParent(jump), LLVMGetSuccessor(jump, index));
}

// Every `return` in a kernel jumps to one final block. Leaving at once keeps the line that did it.
static void emit_jump(Lowering *lowering, LLVMValueRef jump) {
    bool exits = lowering->is_kernel &&
                 LLVMIsAReturnInst(LLVMGetFirstInstruction(LLVMGetSuccessor(jump, 0)));
    emit(lowering, (Instruction){.opcode = exits ? OP_EXIT : OP_JUMP,
                                 .target = successor_label(lowering, jump, 0)});
}

static void emit_branch(Lowering *lowering, Row condition, uint32_t target, uint32_t other_target) {
    emit(lowering, (Instruction){.opcode = OP_BRANCH,
                                 .variant = OP_NOT_EQUAL,
                                 .a = condition,
                                 .b = constant_row(lowering, 0),
                                 .target = target,
                                 .other_target = other_target});
}

static void lower_jump(Lowering *lowering, LLVMValueRef jump) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
        feed_phis(lowering, LLVMGetInstructionParent(jump), LLVMGetSuccessor(jump, i));
        start_round_counters(lowering, LLVMGetInstructionParent(jump), LLVMGetSuccessor(jump, i));
    }
    if (LLVMIsABranchInst(jump) && LLVMIsConditional(jump)) {
        emit_branch(lowering, value_rows(lowering, LLVMGetCondition(jump)),
                    successor_label(lowering, jump, 0), successor_label(lowering, jump, 1));
        return;
    }
    // A switch is a chain of tests; its successor 0 is the default.
    for (unsigned i = 1; i < LLVMGetNumSuccessors(jump); i++) {
        Row matches = compare_integers(lowering, LLVMIntEQ, LLVMGetOperand(jump, 0),
                                       LLVMGetOperand(jump, 2 * i));
        emit_branch(lowering, matches, successor_label(lowering, jump, i), NEXT_DRAFT);
    }
    emit_jump(lowering, jump);
}

static void lower_return(Lowering *lowering, LLVMValueRef instruction) {
    Instruction done = {.opcode = lowering->is_kernel ? OP_EXIT : OP_RETURN};
    if (LLVMGetNumOperands(instruction)) {
        done.a = operand_rows(lowering, instruction, 0);
        done.size = rows_of_type(lowering, LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    }
    emit(lowering, done);
}

// A struct in registers is its fields' rows, one after another.
static unsigned rows_before_field(Lowering *lowering, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    unsigned rows = 0;
    for (unsigned depth = 0; depth < LLVMGetNumIndices(instruction); depth++) {
        unsigned index = LLVMGetIndices(instruction)[depth];
        for (unsigned i = 0; i < index; i++) rows += rows_of_type(lowering, member_type(type, i));
        type = member_type(type, index);
    }
    return rows;
}

static void lower_insert(Lowering *lowering, LLVMValueRef instruction) {
    unsigned count = rows_of_type(lowering, LLVMTypeOf(instruction));
    unsigned before = rows_before_field(lowering, instruction);
    unsigned after = before + rows_of_type(lowering, LLVMTypeOf(LLVMGetOperand(instruction, 1)));
    Row whole = operand_rows(lowering, instruction, 0),
        result = new_rows(lowering, UNIT_TEMPORARY, count);
    if (lowering->loader->error) return;
    emit_moves(lowering, result, whole, before);
    emit_moves(lowering, result + before, operand_rows(lowering, instruction, 1), after - before);
    emit_moves(lowering, result + after, whole + after, count - after);
    bind_result(lowering, instruction, result);
}

static void refuse_instruction(Lowering *lowering, LLVMValueRef instruction) {
    char *text = LLVMPrintValueToString(instruction);
    const char *start = strstr(text, "= ") ? strstr(text, "= ") + 2 : text + strspn(text, " ");
    refuse_construct(lowering->loader, lowering->site, "the construct '%.*s'",
                     (int)strcspn(start, " "), start);
    LLVMDisposeMessage(text);
}

static void lower_instruction(Lowering *lowering, LLVMValueRef instruction) {
    switch (opcode_of(instruction)) {
    case LLVMPHI: lower_phi(lowering, instruction); break;
    case LLVMBr:
    case LLVMSwitch: lower_jump(lowering, instruction); break;
    case LLVMRet: lower_return(lowering, instruction); break;
    case LLVMUnreachable: emit(lowering, (Instruction){.opcode = OP_TRAP}); break;
    case LLVMCall: lower_call(lowering, instruction); break;
    case LLVMInsertValue: lower_insert(lowering, instruction); break;
    case LLVMExtractValue:
        bind_result(lowering, instruction,
                    operand_rows(lowering, instruction, 0) +
                        rows_before_field(lowering, instruction));
        break;
    default:
        if (!lower_arithmetic(lowering, instruction) && !lower_memory(lowering, instruction))
            refuse_instruction(lowering, instruction);
    }
}

static Site site_of_instruction(Lowering *lowering, LLVMValueRef instruction) {
    if (starts_with(called_name(instruction), "llvm.dbg.")) return 0;
    return site_of_location(lowering->loader, LLVMInstructionGetDebugLoc(instruction));
}

// An instruction with no line of its own counts as part of the one before it; at the start of a
// block, of the one after it.
static void lower_block(Lowering *lowering, LLVMBasicBlockRef block, NumberMap *idioms) {
    LLVMValueRef placed = LLVMGetFirstInstruction(block);
    while (placed && !site_of_instruction(lowering, placed))
        placed = LLVMGetNextInstruction(placed);
    FOR_EACH_INSTRUCTION (instruction, block) {
        if (site_of_instruction(lowering, instruction)) placed = instruction;
        if (placed) {
            lowering->site = site_of_instruction(lowering, placed);
            lowering->location = LLVMInstructionGetDebugLoc(placed);
        }
        size_t first = arrlenu(lowering->drafts);
        if (!lowering->loader->error) lower_instruction(lowering, instruction);
        add_checks(lowering, instruction, first);
        mark_idioms(lowering, idioms, instruction, first);
    }
}

static void lower_latch(Lowering *lowering, const LaidLoop *loop) {
    // Its line is that of the loop's first instruction: the `for` or the `while`.
    const Draft *first = &lowering->drafts[lowering->blocks[loop->header].first_draft];
    lowering->site = first->instruction.site;
    lowering->location = first->location;
    count_round(lowering, loop);
    emit(lowering, (Instruction){.opcode = OP_JUMP, .target = loop->header, .flags = loop->flags});
}

void lower_blocks(Lowering *lowering) {
    plan_round_counters(lowering);
    NumberMap *idioms = find_idioms(lowering);
    for (ptrdiff_t label = 0; label < arrlen(lowering->blocks) && !lowering->loader->error;
         label++) {
        LaidBlock *block = &lowering->blocks[label];
        block->first_draft = (uint32_t)arrlen(lowering->drafts);
        if (block->ir)
            lower_block(lowering, block->ir, idioms);
        else
            lower_latch(lowering, &lowering->loops[block->loop]);
        block->end_draft = (uint32_t)arrlen(lowering->drafts);
    }
    hmfree(idioms);
}
