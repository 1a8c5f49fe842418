// Graphs live in the host. A node is a Request that was kept instead of sent. Launching a graph
// sends its nodes to streams of its own, joined by events along its edges and nowhere else, so the
// checkers find a missing edge as they find a missing event.
#ifndef SIM_RUNTIME_HOST_GRAPH_H
#define SIM_RUNTIME_HOST_GRAPH_H

#include "sim/runtime/host/libraries.h"

typedef struct CUgraph_st Graph;
typedef struct CUgraphNode_st Node;

typedef struct {
    Node **items;
    size_t count;
} Nodes;

// What a node does. Parameters are as the program would read them back.
typedef struct {
    cudaGraphNodeParams parameters;
    Request request; // CALL_UPCALL_DONE if there is none
    uint8_t *window; // request.size bytes, for a launch or a routine
    bool is_disabled;
} Task;

struct CUgraphNode_st {
    Graph *graph;
    size_t index;      // in the graph's nodes
    uint64_t identity; // which its copies share
    Nodes before;
    Task task;
    void **arguments; // a kernel's, in the window, once the program has asked for them
    Graph **bodies;   // of a child graph or a conditional node
    size_t body_count;

    // In an executable graph.
    size_t lane;
    uint64_t finished; // an event, if another lane waits for this node
};

typedef struct {
    uint64_t address;
    unsigned value;
} Condition;

// A chain of nodes that runs in one stream. The first lane is the launch's own stream.
typedef struct {
    uint64_t stream;
    Node *last;
} Lane;

struct CUgraph_st {
    Nodes nodes;
    Condition *defaults; // which each launch assigns
    size_t default_count;

    // In an executable graph.
    Nodes order; // each node after those that it follows
    Lane *lanes;
    size_t lane_count;
    uint64_t started; // an event, if there are several lanes
};

#define REQUIRE_LIVE(kind, handle, what, caller)                                                   \
    REQUIRE(warpstep_is_handle(kind, handle), caller, cudaErrorInvalidValue,                       \
            "the " what " was never created, or has been destroyed")

// graph.c
Graph *warpstep_new_graph(void);
Graph *warpstep_clone_graph(const Graph *graph);
void warpstep_free_graph(Graph *graph);
cudaError_t warpstep_check_nodes(const Graph *graph, Node *const *nodes, size_t count,
                                 Caller caller);
// Takes the task over.
Node *warpstep_add_node(Graph *graph, Node *const *after, size_t count, Task task);
void warpstep_include_node(Nodes *nodes, Node *node);
Node *warpstep_find_copy(const Graph *graph, const Node *original);
Task warpstep_copy_task(const Task *task);
void warpstep_free_task(Task *task);

// graph_nodes.c
// Makes a task of a request that is about to be sent, if the device finds no fault with it.
cudaError_t warpstep_keep_request(Task *task, const Request *request, Caller caller);
// Whether the request is that of a call that cudaGraphAddKernelNode or its like has made.
bool warpstep_take_for_node(const Request *request, Answer *answer);

// graph_launch.c
// The node of an executable graph that was made from `original`, or NULL.
Node *warpstep_executable_node(cudaGraphExec_t executable, const Node *original);

// capture.c
// Adds a node to the stream's capture, and takes the task over.
void warpstep_capture_task(uint64_t stream, Task task);

// pools.c
// The task of a node that allocates or frees. A new allocation's address goes in the parameters.
cudaError_t warpstep_memory_task(Task *task, Caller caller);
// Counts the nodes that name an allocation.
void warpstep_count_memory_node(const Task *task, int change);
// The node is being launched. Fails if it allocates what its last launch left allocated.
cudaError_t warpstep_run_memory_node(const Task *task, bool frees_first, Caller caller);

#endif
