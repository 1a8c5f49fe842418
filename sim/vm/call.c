// Calls that could not be inlined. A function has fixed rows, so a call puts the ones that it is
// about to use on the thread's stack, and its return puts them back.
#include "sim/vm/execute.h"

enum { MAX_STACK_BYTES = 1 << 20 };

typedef struct {
    uint32_t value;
    uint8_t origin;
} SavedRegister;

static void save_rows(const Warp *warp, unsigned lane, Row first, size_t count,
                      SavedRegister *saved) {
    for (Row i = 0; i < count; i++) {
        saved[i].value = warp_row(warp, first + i)[lane];
        saved[i].origin = warp->has_undefined ? origin_of(warp, first + i, 1, lane) : 0;
    }
}

static void restore_rows(Warp *warp, unsigned lane, Row first, size_t count,
                         const SavedRegister *saved) {
    for (Row i = 0; i < count; i++) {
        warp_row(warp, first + i)[lane] = saved[i].value;
        if (warp->has_undefined) mark_undefined(warp, first + i, lane, saved[i].origin);
    }
}

static size_t saved_rows_offset(const Function *function) {
    return round_up(2 * (size_t)function->local_bytes, sizeof(SavedRegister));
}

static SavedRegister *saved_rows(const Frame *frame) {
    return (SavedRegister *)(frame->storage + saved_rows_offset(frame->function));
}

static const Function *find_function(const Kernel *kernel, uint64_t address) {
    for (ptrdiff_t i = 0; i < arrlen(kernel->functions); i++)
        if (kernel->functions[i].address == address) return &kernel->functions[i];
    return NULL;
}

static bool push_frame(const Executor *executor, unsigned lane, const Function *function) {
    Warp *warp = executor->warp;
    size_t rows = function->end_row - function->first_row, depth = arrlenu(warp->frames[lane]);
    Frame frame = {.call_pc = pc_of(executor), .function = function};
    frame.storage_size = saved_rows_offset(function) + rows * sizeof(SavedRegister);
    if (depth >= MAX_CALL_DEPTH || (depth + 1) * frame.storage_size > MAX_STACK_BYTES) return false;
    frame.storage = allocate(frame.storage_size, 1);
    save_rows(warp, lane, function->first_row, rows, saved_rows(&frame));
    arrput(warp->frames[lane], frame);
    for (Row i = 0; i < function->parameter_rows; i++) {
        SavedRegister argument;
        save_rows(warp, lane, executor->instruction->b + i, 1, &argument);
        restore_rows(warp, lane, function->first_row + i, 1, &argument);
    }
    return true;
}

void execute_call(Executor *executor) {
    Warp *warp = executor->warp;
    FOR_EACH_LANE (lane, executor->lanes) {
        uint64_t address = warp_read_64(warp, executor->instruction->a, lane);
        const Function *function = find_function(executor->launch->config.kernel, address);
        if (function && function->parameter_rows > executor->instruction->scale) function = NULL;
        bool is_called = function && push_frame(executor, lane, function);
        warp_add_path(warp, is_called ? function->entry : pc_of(executor), LANE_BIT(lane));
        if (is_called) continue;
        bool is_host = !function && address >> 32 >= END_HEAP_SLOT && address >> 32 < FUNCTION_SLOT;
        raise_fault(executor->launch, (Fault){.kind = function  ? FAULT_STACK_OVERFLOW
                                                      : is_host ? FAULT_HOST_POINTER
                                                                : FAULT_WILD_POINTER,
                                              .actor = actor_of(executor, LANE_BIT(lane)),
                                              .address = address});
    }
}

void execute_return(Executor *executor) {
    Warp *warp = executor->warp;
    const Instruction *code = executor->launch->config.kernel->code;
    SavedRegister *returned = allocate(executor->instruction->size, sizeof *returned);
    FOR_EACH_LANE (lane, executor->lanes) {
        Frame frame = arrpop(warp->frames[lane]);
        const Function *function = frame.function;
        const Instruction *call = &code[frame.call_pc];
        size_t rows = SMALLER(call->size, executor->instruction->size);
        save_rows(warp, lane, executor->instruction->a, rows, returned);
        restore_rows(warp, lane, function->first_row, function->end_row - function->first_row,
                     saved_rows(&frame));
        restore_rows(warp, lane, call->result, rows, returned);
        free(frame.storage);
        warp_add_path(warp, frame.call_pc + 1, LANE_BIT(lane));
    }
    free(returned);
}
