// Where in the finished code each variable is visible, which variables each loop changes, and which
// inlined call each instruction came from.
#include "sim/front/load/lowering.h"

#define NEVER UINT32_MAX

// One inlined copy of a function's body, or of a pair of braces in it.
typedef struct {
    LLVMMetadataRef scope, inlined_at;
} ScopeKey;

typedef struct {
    uint32_t variable; // index into the kernel's
    unsigned line;
} Declaration;

typedef struct {
    Lowering *lowering;
    struct {
        ScopeKey key;
        Declaration *value;
    } *declarations;
    struct {
        LLVMMetadataRef key;
        uint32_t value;
    } *calls;
    uint32_t *first_writes; // by row: a program counter, or NEVER
    uint32_t *owners;       // by row: the variable that starts there, or NEVER
} Scopes;

static void declare(Scopes *scopes, VariableKey variable_key, uint32_t index) {
    ScopeKey key = {LLVMDIVariableGetScope(variable_key.description), variable_key.inlined_at};
    Declaration *list = hmget(scopes->declarations, key);
    arrput(list, ((Declaration){index, LLVMDIVariableGetLine(variable_key.description)}));
    hmput(scopes->declarations, key, list);
}

// A variable in a register is visible from just after it is first given a value, or declared.
static void extend_scope(const Scopes *scopes, Variable *variable, CodeRange range) {
    if (!variable->in_memory) {
        uint32_t written = scopes->first_writes[variable->row];
        if (written == NEVER || written + 1 >= range.end) return;
        range.first = LARGER(range.first, written + 1);
    }
    if (variable->scope && arrlast(variable->scope).end == range.first)
        arrlast(variable->scope).end = range.end;
    else
        arrput(variable->scope, range);
}

// Code sees the variables of the scopes around it, and around each call that was inlined to get it.
static void note_visible(Scopes *scopes, LLVMMetadataRef location, CodeRange range) {
    Lowering *lowering = scopes->lowering;
    if (!lowering->kernel->variables) return;
    for (; location; location = LLVMDILocationGetInlinedAt(location)) {
        ScopeKey key = {LLVMDILocationGetScope(location), LLVMDILocationGetInlinedAt(location)};
        for (;; key.scope = node_part(lowering->loader->context, key.scope, SCOPE_PARENT)) {
            const Declaration *list = hmget(scopes->declarations, key);
            for (size_t i = 0; i < arrlenu(list); i++)
                if (list[i].line <= LLVMDILocationGetLine(location))
                    extend_scope(scopes, &lowering->kernel->variables[list[i].variable], range);
            if (LLVMGetMetadataKind(key.scope) == LLVMDISubprogramMetadataKind) break;
        }
    }
}

static uint32_t call_around(Scopes *scopes, LLVMMetadataRef location);

// Each inlined copy of a function has a location of its own, at which it was called.
static uint32_t call_made_at(Scopes *scopes, LLVMMetadataRef inlined_at) {
    Lowering *lowering = scopes->lowering;
    if (!inlined_at || !lowering->kernel->calls) return 0;
    if (hmgeti(scopes->calls, inlined_at) >= 0) return hmget(scopes->calls, inlined_at);
    InlinedCall call = {site_of_location(lowering->loader, inlined_at),
                        call_around(scopes, inlined_at), 0};
    call.depth = lowering->kernel->calls[call.caller].depth + 1;
    uint32_t index = (uint32_t)arrlen(lowering->kernel->calls);
    arrput(lowering->kernel->calls, call);
    hmput(scopes->calls, inlined_at, index);
    return index;
}

// A library's code counts as the line that called it, so calls of it are passed over.
static uint32_t call_around(Scopes *scopes, LLVMMetadataRef location) {
    while (location && !is_users_file(scopes->lowering->loader,
                                      LLVMDIScopeGetFile(LLVMDILocationGetScope(location))))
        location = LLVMDILocationGetInlinedAt(location);
    return location ? call_made_at(scopes, LLVMDILocationGetInlinedAt(location)) : 0;
}

static void find_calls(Scopes *scopes) {
    Kernel *kernel = scopes->lowering->kernel;
    const Draft *drafts = scopes->lowering->drafts;
    while (arrlenu(kernel->call_at) < scopes->lowering->blocks[0].pc) arrput(kernel->call_at, 0);
    uint32_t call = 0;
    for (const Draft *draft = drafts; draft != END_OF(drafts); draft++) {
        if (draft->is_dropped) continue;
        if (draft->location) call = call_around(scopes, draft->location);
        arrput(kernel->call_at, call);
    }
}

static void find_scopes(Scopes *scopes) {
    const Draft *drafts = scopes->lowering->drafts;
    CodeRange run = {scopes->lowering->blocks[0].pc, scopes->lowering->blocks[0].pc};
    LLVMMetadataRef location = NULL; // of every instruction in the run
    for (const Draft *draft = drafts; draft != END_OF(drafts); draft++) {
        if (draft->is_dropped) continue;
        if (draft->location != location) {
            note_visible(scopes, location, run);
            run.first = run.end;
            location = draft->location;
        }
        run.end++;
    }
    note_visible(scopes, location, run);
}

static int compare_indices(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

// Those that the loop writes and that had a value before it, in the order of the kernel's.
static uint32_t *changed_variables(const Scopes *scopes, CodeRange loop) {
    const Instruction *code = scopes->lowering->kernel->code;
    uint32_t *changed = NULL;
    for (uint32_t pc = loop.first; pc < loop.end; pc++) {
        Row row = code[pc].result;
        if (result_rows(&code[pc]) && scopes->owners[row] != NEVER &&
            scopes->first_writes[row] < loop.first)
            arrput(changed, scopes->owners[row]);
    }
    if (!changed) return NULL;
    qsort(changed, arrlenu(changed), sizeof *changed, compare_indices);
    size_t kept = 1;
    for (size_t i = 1; i < arrlenu(changed); i++)
        if (changed[i] != changed[kept - 1]) changed[kept++] = changed[i];
    arrsetlen(changed, kept);
    return changed;
}

static void add_loop(const Scopes *scopes, const LaidLoop *laid) {
    const Lowering *lowering = scopes->lowering;
    uint32_t jump_back = lowering->blocks[laid->latch].pc;
    Loop loop = {.code = {lowering->blocks[laid->header].pc, jump_back + 1},
                 .site = lowering->kernel->code[jump_back].site};
    loop.changed_variables = changed_variables(scopes, loop.code);
    arrput(lowering->kernel->loops, loop);
}

static uint32_t *table_by_row(const Kernel *kernel) {
    uint32_t *table = allocate(kernel->row_count, sizeof *table);
    return memset(table, 0xff, kernel->row_count * sizeof *table);
}

static void index_rows(Scopes *scopes, uint32_t first_variable) {
    const Kernel *kernel = scopes->lowering->kernel;
    scopes->first_writes = table_by_row(kernel);
    scopes->owners = table_by_row(kernel);
    for (uint32_t pc = (uint32_t)arrlen(kernel->code); pc-- > scopes->lowering->blocks[0].pc;)
        if (result_rows(&kernel->code[pc])) scopes->first_writes[kernel->code[pc].result] = pc;
    for (uint32_t i = first_variable; i < arrlenu(kernel->variables); i++)
        if (!kernel->variables[i].in_memory) scopes->owners[kernel->variables[i].row] = i;
}

void finish_variables(Lowering *lowering, uint32_t first_variable) {
    Kernel *kernel = lowering->kernel;
    Scopes scopes = {.lowering = lowering};
    if (lowering->loader->options->keep_all_variables && !kernel->calls)
        arrput(kernel->calls, (InlinedCall){0});
    uint32_t kept = first_variable;
    for (ptrdiff_t i = 0; i < hmlen(lowering->variables); i++) {
        Variable variable = kernel->variables[lowering->variables[i].value];
        if (!variable.name) continue;
        if (!variable.in_memory) variable.row = final_row(lowering, variable.row);
        variable.call = call_made_at(&scopes, lowering->variables[i].key.inlined_at);
        declare(&scopes, lowering->variables[i].key, kept);
        kernel->variables[kept++] = variable;
    }
    if (kernel->variables) arrsetlen(kernel->variables, kept);
    index_rows(&scopes, first_variable);
    find_scopes(&scopes);
    if (kernel->calls) find_calls(&scopes);
    for (ptrdiff_t i = 0; i < arrlen(lowering->loops); i++) add_loop(&scopes, &lowering->loops[i]);

    for (ptrdiff_t i = 0; i < hmlen(scopes.declarations); i++)
        arrfree(scopes.declarations[i].value);
    hmfree(scopes.declarations);
    hmfree(scopes.calls);
    free(scopes.first_writes);
    free(scopes.owners);
}
