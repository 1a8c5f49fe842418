// The shape of a graph: its nodes and edges, copies of it, and questions about it.
#include "sim/runtime/host/graph.h"

#include <stdio.h>

Task warpstep_copy_task(const Task *task) {
    Task copy = *task;
    if (task->window) {
        copy.window = malloc(task->request.size + 1);
        if (!copy.window) abort();
        memcpy(copy.window, task->window, task->request.size);
    }
    warpstep_count_memory_node(task, 1);
    return copy;
}

void warpstep_free_task(Task *task) {
    warpstep_count_memory_node(task, -1);
    free(task->window);
}

Graph *warpstep_new_graph(void) { return warpstep_new_handle(HANDLE_GRAPH, sizeof(Graph)); }

static bool remove_node(Nodes *nodes, const Node *node) {
    size_t kept = 0, count = nodes->count;
    for (size_t i = 0; i < count; i++)
        if (nodes->items[i] != node) nodes->items[kept++] = nodes->items[i];
    nodes->count = kept;
    return kept < count;
}

static bool has_node(const Nodes *nodes, const Node *node) {
    for (size_t i = 0; i < nodes->count; i++)
        if (nodes->items[i] == node) return true;
    return false;
}

void warpstep_include_node(Nodes *nodes, Node *node) {
    if (!has_node(nodes, node)) APPEND(nodes->items, nodes->count, node);
}

Node *warpstep_add_node(Graph *graph, Node *const *after, size_t count, Task task) {
    static _Atomic uint64_t identities;
    Node *node = warpstep_new_handle(HANDLE_NODE, sizeof *node);
    *node = (Node){graph, graph->nodes.count, ++identities, .task = task};
    for (size_t i = 0; i < count; i++) warpstep_include_node(&node->before, after[i]);
    APPEND(graph->nodes.items, graph->nodes.count, node);
    return node;
}

static void free_node(Node *node) {
    for (size_t i = 0; i < node->body_count; i++) warpstep_free_graph(node->bodies[i]);
    warpstep_free_task(&node->task);
    free(node->bodies);
    free(node->arguments);
    free(node->before.items);
    warpstep_free_handle(HANDLE_NODE, node);
}

void warpstep_free_graph(Graph *graph) {
    for (size_t i = 0; i < graph->nodes.count; i++) free_node(graph->nodes.items[i]);
    free(graph->nodes.items);
    free(graph->defaults);
    free(graph->order.items);
    free(graph->lanes);
    warpstep_free_handle(HANDLE_GRAPH, graph);
}

Graph *warpstep_clone_graph(const Graph *graph) {
    Graph *clone = warpstep_new_graph();
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        Node *copy = warpstep_add_node(clone, NULL, 0, warpstep_copy_task(&node->task));
        copy->identity = node->identity;
        for (size_t k = 0; k < node->body_count; k++)
            APPEND(copy->bodies, copy->body_count, warpstep_clone_graph(node->bodies[k]));
    }
    for (size_t i = 0; i < clone->nodes.count; i++) {
        const Nodes *before = &graph->nodes.items[i]->before;
        for (size_t k = 0; k < before->count; k++)
            warpstep_include_node(&clone->nodes.items[i]->before,
                                  clone->nodes.items[before->items[k]->index]);
    }
    for (size_t i = 0; i < graph->default_count; i++)
        APPEND(clone->defaults, clone->default_count, graph->defaults[i]);
    return clone;
}

Node *warpstep_find_copy(const Graph *graph, const Node *original) {
    Node *found = NULL;
    for (size_t i = 0; !found && i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (node->identity == original->identity) found = node;
        for (size_t k = 0; !found && k < node->body_count; k++)
            found = warpstep_find_copy(node->bodies[k], original);
    }
    return found;
}

cudaError_t warpstep_check_nodes(const Graph *graph, Node *const *nodes, size_t count,
                                 Caller caller) {
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", caller);
    REQUIRE(nodes || !count, caller, cudaErrorInvalidValue, "the array of nodes is null");
    for (size_t i = 0; i < count; i++)
        REQUIRE(warpstep_is_handle(HANDLE_NODE, nodes[i]) && nodes[i]->graph == graph, caller,
                cudaErrorInvalidValue, "a dependency is no node of this graph");
    return cudaSuccess;
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
    REQUIRE_RESULT(graph, HERE);
    REQUIRE(!flags, HERE, cudaErrorInvalidValue, "the flags must be 0");
    return GIVE(graph, warpstep_new_graph(), HERE);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", HERE);
    warpstep_free_graph(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
    REQUIRE_RESULT(clone, HERE);
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", HERE);
    return GIVE(clone, warpstep_clone_graph(graph), HERE);
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *node, cudaGraphNode_t original,
                                     cudaGraph_t clone) {
    REQUIRE_RESULT(node, HERE);
    REQUIRE_LIVE(HANDLE_NODE, original, "node", HERE);
    REQUIRE_LIVE(HANDLE_GRAPH, clone, "graph", HERE);
    Node *copy = warpstep_find_copy(clone, original);
    REQUIRE(copy, HERE, cudaErrorInvalidValue, "the graph has no copy of the node");
    return GIVE(node, copy, HERE);
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
    REQUIRE_LIVE(HANDLE_NODE, node, "node", HERE);
    Nodes *nodes = &node->graph->nodes;
    remove_node(nodes, node);
    for (size_t i = 0; i < nodes->count; i++) {
        nodes->items[i]->index = i;
        remove_node(&nodes->items[i]->before, node);
    }
    free_node(node);
    return cudaSuccess;
}

static cudaError_t change_edges(Graph *graph, Node *const *from, Node *const *to, size_t count,
                                bool adds, Caller caller) {
    cudaError_t error = warpstep_check_nodes(graph, from, count, caller);
    if (!error) error = warpstep_check_nodes(graph, to, count, caller);
    for (size_t i = 0; !error && i < count; i++) {
        REQUIRE(from[i] != to[i], caller, cudaErrorInvalidValue, "a node cannot follow itself");
        REQUIRE(has_node(&to[i]->before, from[i]) != adds, caller, cudaErrorInvalidValue,
                adds ? "the graph has that edge already" : "the graph has no such edge");
        if (!remove_node(&to[i]->before, from[i])) warpstep_include_node(&to[i]->before, from[i]);
    }
    return error;
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count) {
    (void)edges;
    return change_edges(graph, from, to, count, true, HERE);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count) {
    (void)edges;
    return change_edges(graph, from, to, count, false, HERE);
}

// With no array, the program only wants the count. Spare places in the array become null.
static cudaError_t give_nodes(Nodes found, Node **nodes, size_t *count, Caller caller) {
    REQUIRE_RESULT(count, caller);
    for (size_t i = 0; nodes && i < *count; i++)
        (void)GIVE(&nodes[i], i < found.count ? found.items[i] : NULL, caller);
    return GIVE(count, nodes ? SMALLER(*count, found.count) : found.count, caller);
}

// The nodes that follow `first`; or if that is null, those that follow none.
static cudaError_t give_followers(const Graph *graph, const Node *first, Node **nodes,
                                  size_t *count, Caller caller) {
    Nodes found = {0};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        if (first ? has_node(&node->before, first) : !node->before.count)
            APPEND(found.items, found.count, node);
    }
    cudaError_t error = give_nodes(found, nodes, count, caller);
    free(found.items);
    return error;
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", HERE);
    return give_nodes(graph->nodes, nodes, count, HERE);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", HERE);
    return give_followers(graph, NULL, nodes, count, HERE);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edges, size_t *count) {
    (void)edges;
    REQUIRE_LIVE(HANDLE_NODE, node, "node", HERE);
    return give_nodes(node->before, nodes, count, HERE);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edges, size_t *count) {
    (void)edges;
    REQUIRE_LIVE(HANDLE_NODE, node, "node", HERE);
    return give_followers(node->graph, node, nodes, count, HERE);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count) {
    (void)edges;
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", HERE);
    REQUIRE_RESULT(count, HERE);
    Nodes starts = {0}, ends = {0};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node = graph->nodes.items[i];
        for (size_t k = 0; k < node->before.count; k++) {
            APPEND(starts.items, starts.count, node->before.items[k]);
            APPEND(ends.items, ends.count, node);
        }
    }
    give_nodes(starts, from, &(size_t){from ? *count : 0}, HERE);
    cudaError_t error = give_nodes(ends, to, count, HERE);
    free(starts.items);
    free(ends.items);
    return error;
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
    REQUIRE_RESULT(type, HERE);
    REQUIRE_LIVE(HANDLE_NODE, node, "node", HERE);
    return GIVE(type, node->task.parameters.type, HERE);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
    static const char *const NAMES[cudaGraphNodeTypeCount] = {
        "KERNEL",       "MEMCPY", "MEMSET", "HOST",      "GRAPH",    "EMPTY", "EVENT_WAIT",
        "EVENT_RECORD", "",       "",       "MEM_ALLOC", "MEM_FREE", "",      "CONDITIONAL"};
    (void)flags;
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", HERE);
    FILE *file = path ? fopen(path, "w") : NULL;
    REQUIRE(file, HERE, cudaErrorOperatingSystem, "the file cannot be written");
    (void)fputs("digraph dot {\n", file);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        (void)fprintf(file, "node_%zu [label=\"%zu %s\"];\n", i, i,
                      NAMES[node->task.parameters.type]);
        for (size_t k = 0; k < node->before.count; k++)
            (void)fprintf(file, "node_%zu -> node_%zu;\n", node->before.items[k]->index, i);
    }
    (void)fputs("}\n", file);
    REQUIRE(!fclose(file), HERE, cudaErrorOperatingSystem, "the file cannot be written");
    return cudaSuccess;
}
