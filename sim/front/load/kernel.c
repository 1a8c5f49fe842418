// Lowers a kernel, and with it the functions that it may call and that could not be inlined.
#include "sim/front/load/lowering.h"

static void bind_parameters(Lowering *lowering, Function *function) {
    for (unsigned i = 0; i < LLVMCountParams(lowering->function); i++) {
        LLVMValueRef parameter = LLVMGetParam(lowering->function, i);
        LLVMTypeRef type = LLVMTypeOf(parameter);
        if (lowering->is_kernel) {
            bind_result(lowering, parameter,
                        argument_rows(lowering, lowering->kernel->parameters[i].offset, type));
            continue;
        }
        Row row = new_rows(lowering, UNIT_PARAMETER, rows_of_type(lowering, type));
        final_row(lowering, row); // before any other, so that they come first and in order
        function->parameter_rows += rows_of_type(lowering, type);
        bind_result(lowering, parameter, row);
    }
}

static void lowering_free(Lowering *lowering) {
    arrfree(lowering->blocks);
    arrfree(lowering->loops);
    arrfree(lowering->rows);
    arrfree(lowering->drafts);
    hmfree(lowering->labels);
    hmfree(lowering->polling_loads);
    hmfree(lowering->values);
    hmfree(lowering->incoming);
    hmfree(lowering->locals);
    hmfree(lowering->constants[0]);
    hmfree(lowering->constants[1]);
    hmfree(lowering->variables);
}

static Function lower_function(Loader *loader, Kernel *kernel, LLVMValueRef ir, bool is_kernel) {
    Lowering lowering = {
        .loader = loader, .kernel = kernel, .function = ir, .is_kernel = is_kernel};
    lowering.site = site_of_function(loader, LLVMGetSubprogram(ir));
    Function function = {.address = constant_bits(loader, ir, lowering.site),
                         .entry = (uint32_t)arrlen(kernel->code),
                         .first_row = kernel->row_count};
    uint32_t first_variable = (uint32_t)arrlen(kernel->variables);
    new_rows(&lowering, UNIT_SPECIAL, WARPSTEP_SPECIAL_COUNT);
    bind_parameters(&lowering, &function);
    lay_out_blocks(&lowering);
    find_waiting_loops(&lowering);
    lower_blocks(&lowering);
    if (!loader->error) {
        tidy_drafts(&lowering);
        assign_registers(&lowering);
        finish_code(&lowering);
        finish_variables(&lowering, first_variable);
    }
    function.end_row = kernel->row_count;
    function.local_bytes = (uint32_t)round_up(lowering.local_bytes, 8);
    lowering_free(&lowering);
    return function;
}

static bool is_listed(const LLVMValueRef *functions, LLVMValueRef function) {
    for (ptrdiff_t i = 0; i < arrlen(functions); i++)
        if (functions[i] == function) return true;
    return false;
}

// A call through a pointer may reach any function of its type whose address is taken.
static void add_callees(Loader *loader, LLVMValueRef call, LLVMValueRef **functions) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAFunction(callee)) {
        if (!LLVMIsDeclaration(callee) && !kernel_of(loader, callee) &&
            !is_listed(*functions, callee))
            arrput(*functions, callee);
        return;
    }
    FOR_EACH_FUNCTION (function, loader->ir)
        if (LLVMGlobalGetValueType(function) == LLVMGetCalledFunctionType(call) &&
            !LLVMIsDeclaration(function) && !kernel_of(loader, function) &&
            is_address_taken(function) && !is_listed(*functions, function))
            arrput(*functions, function);
}

// If a lane that runs alone could go round a loop ahead of its neighbours, it would meet them in
// the wrong round at __activemask() or at a shuffle with no mask.
static void keep_rounds_together(Kernel *kernel) {
    bool needs_it = false;
    for (ptrdiff_t pc = 0; pc < arrlen(kernel->code); pc++)
        needs_it |= kernel->code[pc].flags & AMONG_ACTIVE;
    for (ptrdiff_t i = 0; i < arrlen(kernel->loops) && needs_it; i++)
        kernel->code[kernel->loops[i].code.end - 1].flags |= CONVERGES;
}

void lower_kernel(Loader *loader, LLVMValueRef function, Kernel *kernel) {
    LLVMValueRef *functions = NULL;
    arrput(functions, function);
    for (ptrdiff_t i = 0; i < arrlen(functions); i++)
        FOR_EACH_BLOCK (block, functions[i])
            FOR_EACH_INSTRUCTION (instruction, block)
                if (LLVMIsACallInst(instruction)) add_callees(loader, instruction, &functions);

    // Callees go first in the code, so that lanes in a call finish it before the others go on.
    kernel->row_count = WARPSTEP_SPECIAL_COUNT;
    while (arrlen(functions) > 1 && !loader->error) {
        Function callee = lower_function(loader, kernel, arrpop(functions), false);
        arrput(kernel->functions, callee);
    }
    arrfree(functions);
    Function body = lower_function(loader, kernel, function, true);
    kernel->entry = body.entry;
    kernel->local_bytes = body.local_bytes;
    keep_rounds_together(kernel);
    count_shared_bytes(loader->module, kernel);
}
