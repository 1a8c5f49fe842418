// The order of the code decides where lanes reconverge, because the lanes with the lowest program
// counter run first (see sim/vm/warp.h). So a block comes after all that lead to it, and a loop is
// kept in one piece, with a single jump back at its very end. Lanes that skip a branch or leave a
// loop early then wait, further down, until the others catch up.
#include "sim/front/load/lowering.h"

typedef struct {
    LLVMBasicBlockRef ir;
    int *predecessors;
    int header; // of the innermost loop around it; a header counts as outside its own loop
    bool is_header;
    int first_member, next_member; // a list of what lies directly in a loop, in order; 0 ends it
} Node;

typedef struct {
    Lowering *lowering;
    Node *nodes;       // in reverse post-order, in which only jumps back go to an earlier node
    NumberMap *places; // in `nodes`
} Graph;

// A depth-first search, with its own stack since a long kernel is a very deep graph.
static LLVMBasicBlockRef *list_in_post_order(Graph *graph, LLVMBasicBlockRef entry) {
    LLVMBasicBlockRef *finished = NULL, *path = NULL;
    const void *key = entry;
    hmput(graph->places, key, 0);
    arrput(path, entry);
    while (arrlen(path)) {
        // Last first, so that in the end an `if` comes before its `else`.
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(arrlast(path));
        LLVMBasicBlockRef next = NULL;
        for (unsigned i = LLVMGetNumSuccessors(jump); i-- && !next;) {
            key = LLVMGetSuccessor(jump, i);
            if (hmgeti(graph->places, key) < 0) next = LLVMGetSuccessor(jump, i);
        }
        if (next) {
            hmput(graph->places, key, 0);
            arrput(path, next);
        } else {
            arrput(finished, arrpop(path));
        }
    }
    arrfree(path);
    return finished;
}

static void build_graph(Graph *graph) {
    LLVMBasicBlockRef *finished =
        list_in_post_order(graph, LLVMGetEntryBasicBlock(graph->lowering->function));
    while (arrlen(finished)) {
        Node node = {.ir = arrpop(finished), .header = NO_LOOP};
        const void *key = node.ir;
        hmput(graph->places, key, arrlenu(graph->nodes));
        arrput(graph->nodes, node);
    }
    arrfree(finished);
    for (int from = 0; from < arrlen(graph->nodes); from++) {
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(graph->nodes[from].ir);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++) {
            const void *key = LLVMGetSuccessor(jump, i);
            Node *to = &graph->nodes[hmget(graph->places, key)];
            arrput(to->predecessors, from);
        }
    }
}

// A loop is what can reach a jump back to its header. Inner loops have been found already, and are
// taken in whole.
static void find_loop(Graph *graph, int header) {
    int *pending = NULL;
    const int *entries = graph->nodes[header].predecessors;
    for (ptrdiff_t i = 0; i < arrlen(entries); i++)
        if (entries[i] >= header) arrput(pending, entries[i]);
    graph->nodes[header].is_header = arrlen(pending) > 0;
    while (arrlen(pending)) {
        int member = arrpop(pending);
        while (member > header && graph->nodes[member].header != NO_LOOP)
            member = graph->nodes[member].header;
        if (member <= header) continue;
        Node *node = &graph->nodes[member];
        node->header = header;
        for (ptrdiff_t i = 0; i < arrlen(node->predecessors); i++)
            arrput(pending, node->predecessors[i]);
    }
    arrfree(pending);
}

static uint32_t add_block(Lowering *lowering, LLVMBasicBlockRef ir, int loop) {
    uint32_t label = (uint32_t)arrlen(lowering->blocks);
    arrput(lowering->blocks, ((LaidBlock){.ir = ir, .loop = loop}));
    const void *key = ir;
    if (ir) hmput(lowering->labels, key, label);
    return label;
}

// The entry is in no loop and heads none, so it holds the list of what is outside every loop.
static void list_members(Graph *graph) {
    for (int i = (int)arrlen(graph->nodes) - 1; i > 0; i--) {
        Node *owner = &graph->nodes[LARGER(graph->nodes[i].header, 0)];
        graph->nodes[i].next_member = owner->first_member;
        owner->first_member = i;
    }
}

static void place_members(Graph *graph, int header, int loop) {
    Lowering *lowering = graph->lowering;
    for (int i = graph->nodes[header].first_member; i; i = graph->nodes[i].next_member) {
        const Node *node = &graph->nodes[i];
        if (!node->is_header) {
            add_block(lowering, node->ir, loop);
            continue;
        }
        int inner = (int)arrlen(lowering->loops);
        LaidLoop laid = {.header = add_block(lowering, node->ir, inner), .parent = loop};
        arrput(lowering->loops, laid);
        place_members(graph, i, inner);
        lowering->loops[inner].latch = add_block(lowering, NULL, inner);
    }
}

void lay_out_blocks(Lowering *lowering) {
    Graph graph = {.lowering = lowering};
    build_graph(&graph);
    for (int header = (int)arrlen(graph.nodes); header--;) find_loop(&graph, header);
    list_members(&graph);
    add_block(lowering, LLVMGetEntryBasicBlock(lowering->function), NO_LOOP);
    if (graph.nodes) place_members(&graph, 0, NO_LOOP);
    for (ptrdiff_t i = 0; i < arrlen(graph.nodes); i++) arrfree(graph.nodes[i].predecessors);
    arrfree(graph.nodes);
    hmfree(graph.places);
}

uint32_t label_of(Lowering *lowering, LLVMBasicBlockRef block) {
    const void *key = block;
    ptrdiff_t found = hmgeti(lowering->labels, key);
    return found < 0 ? UINT32_MAX : (uint32_t)lowering->labels[found].value;
}

uint32_t label_of_edge(Lowering *lowering, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    uint32_t source = label_of(lowering, from), target = label_of(lowering, to);
    int loop = lowering->blocks[target].loop;
    if (loop == NO_LOOP || lowering->loops[loop].header != target) return target;
    return source >= target && source < lowering->loops[loop].latch ? lowering->loops[loop].latch
                                                                    : target;
}
