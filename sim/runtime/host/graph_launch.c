// Executable graphs: a graph's nodes are put in order and shared out among lanes once, and each
// launch then sends them to the device.
#include "sim/runtime/host/graph.h"

struct CUgraphExec_st {
    Graph *graph;
    uint64_t finished; // an event: each launch follows the last, in whichever stream
    bool frees_first;
};

typedef struct {
    Caller caller;
    bool frees_first;
    cudaError_t error; // the first; nothing is sent after it
} Launching;

static Answer send_request(Launching *launching, Request request) {
    if (launching->error) return (Answer){0};
    request.graph_use = GRAPH_NODE;
    Answer answer = warpstep_call(request, launching->caller);
    launching->error = answer.error;
    return answer;
}

static void send_on(Launching *launching, Call call, uint64_t stream, uint64_t event) {
    send_request(launching, (Request){.call = call, .stream = stream, .event = event});
}

static uint64_t new_event(Launching *launching) {
    return send_request(launching, (Request){.call = CALL_CREATE_EVENT}).address;
}

// ---- Planning ----

// False if the edges make a cycle. A graph that was built in order takes one pass.
static bool put_in_order(Graph *graph) {
    bool *is_placed = calloc(graph->nodes.count + 1, sizeof *is_placed);
    if (!is_placed) abort();
    for (size_t placed = SIZE_MAX; placed != graph->order.count;) {
        placed = graph->order.count;
        for (size_t i = 0; i < graph->nodes.count; i++) {
            Node *node = graph->nodes.items[i];
            bool is_ready = !is_placed[i];
            for (size_t k = 0; is_ready && k < node->before.count; k++)
                is_ready = is_placed[node->before.items[k]->index];
            if (is_ready) APPEND(graph->order.items, graph->order.count, node);
            is_placed[i] |= is_ready;
        }
    }
    free(is_placed);
    return graph->order.count == graph->nodes.count;
}

// A node shares a lane only with one that it follows, so lanes order nothing that edges do not.
static void choose_lane(Launching *launching, Graph *graph, Node *node) {
    node->lane = graph->lane_count;
    for (size_t i = 0; i < node->before.count; i++) {
        const Node *earlier = node->before.items[i];
        if (graph->lanes[earlier->lane].last == earlier)
            node->lane = SMALLER(node->lane, earlier->lane);
    }
    if (node->lane == graph->lane_count) {
        Request create = {.call = CALL_CREATE_STREAM, .flags = cudaStreamNonBlocking};
        Lane lane = {node->lane ? send_request(launching, create).address : 0, NULL};
        APPEND(graph->lanes, graph->lane_count, lane);
    }
    graph->lanes[node->lane].last = node;
    for (size_t i = 0; i < node->before.count; i++) {
        Node *earlier = node->before.items[i];
        if (earlier->lane != node->lane && !earlier->finished)
            earlier->finished = new_event(launching);
    }
}

static bool plan(Launching *launching, Graph *graph) {
    if (!put_in_order(graph)) return false;
    for (size_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        choose_lane(launching, graph, node);
        for (size_t k = 0; k < node->body_count; k++)
            if (!plan(launching, node->bodies[k])) return false;
    }
    if (graph->lane_count > 1) graph->started = new_event(launching);
    for (size_t lane = 1; lane < graph->lane_count; lane++)
        if (!graph->lanes[lane].last->finished)
            graph->lanes[lane].last->finished = new_event(launching);
    return true;
}

static void drop_plan(const Graph *graph, Caller caller) {
    Launching launching = {.caller = caller};
    if (graph->started) send_on(&launching, CALL_DESTROY_EVENT, DEFAULT_STREAM, graph->started);
    for (size_t lane = 1; lane < graph->lane_count; lane++)
        send_on(&launching, CALL_DESTROY_STREAM, graph->lanes[lane].stream, 0);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        if (node->finished) send_on(&launching, CALL_DESTROY_EVENT, DEFAULT_STREAM, node->finished);
        for (size_t k = 0; k < node->body_count; k++) drop_plan(node->bodies[k], caller);
    }
}

static cudaError_t instantiate(cudaGraphExec_t *result, const Graph *graph,
                               unsigned long long flags, Caller caller) {
    REQUIRE_RESULT(result, caller);
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", caller);
    Launching launching = {.caller = caller};
    Graph *copy = warpstep_clone_graph(graph);
    if (!plan(&launching, copy)) {
        drop_plan(copy, caller);
        warpstep_free_graph(copy);
        return warpstep_refuse(cudaErrorInvalidValue, "the graph's edges make a cycle", caller);
    }
    cudaGraphExec_t executable = warpstep_new_handle(HANDLE_EXECUTABLE, sizeof *executable);
    *executable = (struct CUgraphExec_st){copy, new_event(&launching),
                                          flags & cudaGraphInstantiateFlagAutoFreeOnLaunch};
    return launching.error ? launching.error : GIVE(result, executable, caller);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags) {
    return instantiate(executable, graph, flags, HERE);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags) {
    return instantiate(executable, graph, flags, HERE);
}

#define REQUIRE_EXECUTABLE(caller)                                                                 \
    REQUIRE_LIVE(HANDLE_EXECUTABLE, executable, "executable graph", caller)

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
    REQUIRE_EXECUTABLE(HERE);
    send_on(&(Launching){.caller = HERE}, CALL_DESTROY_EVENT, DEFAULT_STREAM, executable->finished);
    drop_plan(executable->graph, HERE);
    warpstep_free_graph(executable->graph);
    warpstep_free_handle(HANDLE_EXECUTABLE, executable);
    return cudaSuccess;
}

// ---- Changing one ----

Node *warpstep_executable_node(cudaGraphExec_t executable, const Node *original) {
    bool are_live = warpstep_is_handle(HANDLE_EXECUTABLE, executable) &&
                    warpstep_is_handle(HANDLE_NODE, original);
    return are_live ? warpstep_find_copy(executable->graph, original) : NULL;
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t executable, cudaGraphNode_t node,
                                    unsigned is_enabled) {
    Node *copy = warpstep_executable_node(executable, node);
    REQUIRE(copy && copy->task.parameters.type <= cudaGraphNodeTypeMemset, HERE,
            cudaErrorInvalidValue, "the node is no kernel, copy or fill of this graph");
    copy->task.is_disabled = !is_enabled;
    return cudaSuccess;
}

// Nodes are paired in the order in which they were added.
static cudaGraphExecUpdateResultInfo compare(const Graph *old, const Graph *fresh) {
    cudaGraphExecUpdateResultInfo info = {cudaGraphExecUpdateSuccess, NULL, NULL};
    if (old->nodes.count != fresh->nodes.count)
        info.result = cudaGraphExecUpdateErrorTopologyChanged;
    for (size_t i = 0; !info.result && i < old->nodes.count; i++) {
        Node *a = old->nodes.items[i], *b = fresh->nodes.items[i];
        bool is_same = a->before.count == b->before.count && a->body_count == b->body_count;
        for (size_t k = 0; is_same && k < a->before.count; k++)
            is_same = a->before.items[k]->index == b->before.items[k]->index;
        if (a->task.parameters.type != b->task.parameters.type)
            info =
                (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorNodeTypeChanged, b, NULL};
        else if (!is_same)
            info =
                (cudaGraphExecUpdateResultInfo){cudaGraphExecUpdateErrorTopologyChanged, b, NULL};
        for (size_t k = 0; !info.result && k < a->body_count; k++)
            info = compare(a->bodies[k], b->bodies[k]);
    }
    return info;
}

static void take_tasks(Graph *old, const Graph *fresh) {
    for (size_t i = 0; i < SMALLER(old->default_count, fresh->default_count); i++)
        old->defaults[i] = fresh->defaults[i];
    for (size_t i = 0; i < old->nodes.count; i++) {
        Node *node = old->nodes.items[i];
        Task task = warpstep_copy_task(&fresh->nodes.items[i]->task);
        task.is_disabled = node->task.is_disabled;
        warpstep_free_task(&node->task);
        node->task = task;
        for (size_t k = 0; k < node->body_count; k++)
            take_tasks(node->bodies[k], fresh->nodes.items[i]->bodies[k]);
    }
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *info) {
    REQUIRE_RESULT(info, HERE);
    (void)GIVE(&info->result, cudaGraphExecUpdateError, HERE);
    REQUIRE_EXECUTABLE(HERE);
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", HERE);
    *info = compare(executable->graph, graph);
    // Programs learn of this from `info`, so ignoring the result is no mistake.
    if (info->result) return warpstep_set_last_error(cudaErrorGraphExecUpdateFailure);
    take_tasks(executable->graph, graph);
    return cudaSuccess;
}

// ---- Launching ----

static void launch_graph(Launching *launching, Graph *graph, uint64_t stream);

static void send_with_window(Launching *launching, Request request, const void *window,
                             uint64_t stream) {
    request.stream = stream;
    warpstep_lock();
    if (window) memcpy(warpstep_link.mailbox->window, window, request.size);
    send_request(launching, request);
    warpstep_unlock();
}

// A GPU decides by itself. Here the host looks, which does not count as having waited.
static unsigned read_condition(Launching *launching, uint64_t address, uint64_t stream) {
    unsigned value = 0;
    send_request(launching, (Request){.call = CALL_COPY,
                                      .stream = stream,
                                      .transfer = {{(uintptr_t)&value, sizeof value, 0},
                                                   {address, sizeof value, 0},
                                                   sizeof value,
                                                   1,
                                                   1,
                                                   .direction = cudaMemcpyDeviceToHost}});
    warpstep_untrack((uintptr_t)&value, sizeof value);
    return value;
}

static void launch_conditional(Launching *launching, const Node *node, uint64_t stream) {
    const cudaConditionalNodeParams *conditional = &node->task.parameters.conditional;
    size_t body;
    do {
        unsigned value = read_condition(launching, conditional->handle, stream);
        body = conditional->type == cudaGraphCondTypeSwitch ? value : !value;
        if (body < node->body_count) launch_graph(launching, node->bodies[body], stream);
    } while (conditional->type == cudaGraphCondTypeWhile && !body && !launching->error);
}

static void launch_node(Launching *launching, const Node *node, uint64_t stream) {
    const Task *task = &node->task;
    const cudaGraphNodeParams *parameters = &task->parameters;
    Request request = task->request;
    if (task->is_disabled || launching->error) return;
    switch (parameters->type) {
    case cudaGraphNodeTypeEmpty: return;
    case cudaGraphNodeTypeGraph: launch_graph(launching, node->bodies[0], stream); return;
    case cudaGraphNodeTypeConditional: launch_conditional(launching, node, stream); return;
    case cudaGraphNodeTypeWaitEvent:
        send_on(launching, CALL_FOLLOW_EVENT, stream, (uintptr_t)parameters->eventWait.event);
        return;
    case cudaGraphNodeTypeEventRecord:
        send_on(launching, CALL_RECORD_EVENT, stream, (uintptr_t)parameters->eventRecord.event);
        return;
    case cudaGraphNodeTypeHost:
        request.address = warpstep_keep_host_function(parameters->host);
        break;
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
        launching->error =
            warpstep_run_memory_node(task, launching->frees_first, launching->caller);
        break;
    default: break;
    }
    send_with_window(launching, request, task->window, stream);
}

static void launch_graph(Launching *launching, Graph *graph, uint64_t stream) {
    for (size_t i = 0; i < graph->default_count; i++) {
        Routine fill = {ROUTINE_FILL, .alpha = graph->defaults[i].value, .batches = 1};
        fill.operands[ROLE_D] =
            warpstep_vector("handle", (void *)graph->defaults[i].address, CUDA_R_32U, 1, 1);
        send_with_window(launching, (Request){.call = CALL_ROUTINE, .size = sizeof fill}, &fill,
                         stream);
    }
    if (graph->started) send_on(launching, CALL_RECORD_EVENT, stream, graph->started);
    for (size_t lane = 1; lane < graph->lane_count; lane++)
        send_on(launching, CALL_FOLLOW_EVENT, graph->lanes[lane].stream, graph->started);
    for (size_t i = 0; i < graph->order.count; i++) {
        const Node *node = graph->order.items[i];
        uint64_t own = node->lane ? graph->lanes[node->lane].stream : stream;
        for (size_t k = 0; k < node->before.count; k++)
            if (node->before.items[k]->lane != node->lane)
                send_on(launching, CALL_FOLLOW_EVENT, own, node->before.items[k]->finished);
        launch_node(launching, node, own);
        if (node->finished) send_on(launching, CALL_RECORD_EVENT, own, node->finished);
    }
    for (size_t lane = 1; lane < graph->lane_count; lane++)
        send_on(launching, CALL_FOLLOW_EVENT, stream, graph->lanes[lane].last->finished);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    REQUIRE_EXECUTABLE(HERE);
    REQUIRE(!warpstep_is_capturing(stream, HERE), HERE, cudaErrorStreamCaptureUnsupported,
            "a graph cannot be launched in a stream that is being captured");
    Launching launching = {HERE, executable->frees_first, cudaSuccess};
    uint64_t number = warpstep_stream(stream, HERE);
    warpstep_adopt_library_writes();
    send_on(&launching, CALL_FOLLOW_EVENT, number, executable->finished);
    launch_graph(&launching, executable->graph, number);
    send_on(&launching, CALL_RECORD_EVENT, number, executable->finished);
    return launching.error;
}

cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
    REQUIRE_EXECUTABLE(HERE);
    Request check = {.call = CALL_DESCRIBE_STREAM, .stream = warpstep_stream(stream, HERE)};
    return warpstep_call(check, HERE).error;
}
