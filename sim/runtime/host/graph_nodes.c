// What the nodes of a graph do. A node gets its request by making the ordinary call, such as
// cudaLaunchKernel, in a stream that stands for "keep this".
#include "sim/runtime/host/graph.h"

#define KEEPING_STREAM ((cudaStream_t)3)

// The task that is being made, under the lock, and for whom.
static Task *wanted_task;
static Caller wanted_by;

static cudaMemcpy3DParms describe_copy(const Transfer *transfer) {
    const Region *to = &transfer->to, *from = &transfer->from;
    return (cudaMemcpy3DParms){
        .srcPtr = {(void *)from->address, from->row_pitch, transfer->width,
                   LARGER(from->slice_pitch / LARGER(from->row_pitch, 1), transfer->height)},
        .dstPtr = {(void *)to->address, to->row_pitch, transfer->width,
                   LARGER(to->slice_pitch / LARGER(to->row_pitch, 1), transfer->height)},
        .extent = {transfer->width, transfer->height, transfer->depth},
        .kind = (cudaMemcpyKind)transfer->direction};
}

// A library's routine counts as a kernel.
static cudaGraphNodeParams describe_request(const Request *request) {
    const Transfer *transfer = &request->transfer;
    const LaunchRequest *launch = &request->launch;
    switch (request->call) {
    case CALL_LAUNCH:
        return (cudaGraphNodeParams){cudaGraphNodeTypeKernel,
                                     .kernel = {(void *)request->address, launch->grid,
                                                launch->block,
                                                .sharedMemBytes = (unsigned)launch->shared_bytes}};
    case CALL_COPY:
        return (cudaGraphNodeParams){cudaGraphNodeTypeMemcpy,
                                     .memcpy = {0, describe_copy(transfer)}};
    case CALL_FILL:
        return (cudaGraphNodeParams){
            cudaGraphNodeTypeMemset,
            .memset = {(void *)transfer->to.address, transfer->to.row_pitch,
                       (uint8_t)request->fill_value, 1, transfer->width, transfer->height}};
    case CALL_ADD_CALLBACK:
        return (cudaGraphNodeParams){cudaGraphNodeTypeHost,
                                     .host = warpstep_take_host_function(request->address)};
    default: return (cudaGraphNodeParams){.type = cudaGraphNodeTypeKernel};
    }
}

cudaError_t warpstep_keep_request(Task *task, const Request *request, Caller caller) {
    *task = (Task){.request = *request};
    task->request.stream = DEFAULT_STREAM;
    task->request.graph_use = GRAPH_TRIAL;
    if (request->call == CALL_LAUNCH || request->call == CALL_ROUTINE) {
        task->window = warpstep_link.mailbox->window;
        *task = warpstep_copy_task(task);
    }
    // This also fills in the name and the callers, which each launch of the node then shows.
    cudaError_t error = warpstep_exchange(&task->request, caller).error;
    if (error) {
        warpstep_free_task(task);
        return error;
    }
    task->parameters = describe_request(request);
    task->request.graph_use = GRAPH_NODE;
    // The host's buffers may have been filled by the time of a launch.
    if (request->call == CALL_COPY)
        task->request.transfer.to_room = task->request.transfer.from_room = (Room){0};
    return cudaSuccess;
}

bool warpstep_take_for_node(const Request *request, Answer *answer) {
    if (!wanted_task || request->stream != (uintptr_t)KEEPING_STREAM) return false;
    answer->error = warpstep_keep_request(wanted_task, request, wanted_by);
    return true;
}

static cudaError_t issue_fill(const cudaMemsetParams *fill, Caller caller) {
    unsigned size = fill->elementSize;
    REQUIRE(size == 1 || size == 2 || size == 4, caller, cudaErrorInvalidValue,
            "an element must have 1, 2 or 4 bytes");
    size_t width = fill->width * size, pitch = fill->height > 1 ? fill->pitch : width;
    if (all_equal((const uint8_t *)&fill->value, (uint8_t)fill->value, size))
        return cudaMemset2DAsync(fill->dst, pitch, (uint8_t)fill->value, width, fill->height,
                                 KEEPING_STREAM);
    Routine routine = {ROUTINE_FILL, .alpha = fill->value, .batches = 1};
    MatrixView *target = &routine.operands[ROLE_D];
    *target =
        warpstep_vector("dst", fill->dst, size == 2 ? CUDA_R_16U : CUDA_R_32U, fill->width, 1);
    target->columns = fill->height, target->column_step = pitch / size;
    return warpstep_run_routine(&routine, KEEPING_STREAM, caller).error;
}

static cudaError_t issue(const cudaGraphNodeParams *parameters, Caller caller) {
    const cudaKernelNodeParams *kernel = &parameters->kernel;
    switch (parameters->type) {
    case cudaGraphNodeTypeKernel:
        return cudaLaunchKernel(kernel->func, kernel->gridDim, kernel->blockDim,
                                kernel->kernelParams, kernel->sharedMemBytes, KEEPING_STREAM);
    case cudaGraphNodeTypeMemcpy:
        return cudaMemcpy3DAsync(&parameters->memcpy.copyParams, KEEPING_STREAM);
    case cudaGraphNodeTypeMemset: return issue_fill(&parameters->memset, caller);
    default:
        return cudaLaunchHostFunc(KEEPING_STREAM, parameters->host.fn, parameters->host.userData);
    }
}

static cudaError_t make_task(Task *task, const cudaGraphNodeParams *parameters, Caller caller) {
    *task = (Task){.parameters = *parameters};
    if (parameters->type == cudaGraphNodeTypeMemAlloc ||
        parameters->type == cudaGraphNodeTypeMemFree)
        return warpstep_memory_task(task, caller);
    if (parameters->type > cudaGraphNodeTypeHost) return cudaSuccess;
    warpstep_lock();
    wanted_task = task, wanted_by = caller;
    cudaError_t error = issue(parameters, caller);
    wanted_task = NULL;
    warpstep_unlock();
    task->parameters = *parameters;
    return error;
}

static cudaError_t check_parameters(const cudaGraphNodeParams *parameters, Caller caller) {
    cudaGraphNodeType type = parameters->type;
    REQUIRE(type <= cudaGraphNodeTypeEventRecord || type == cudaGraphNodeTypeMemAlloc ||
                type == cudaGraphNodeTypeMemFree || type == cudaGraphNodeTypeConditional,
            caller, cudaErrorInvalidValue, "the type of node is unknown");
    if (type == cudaGraphNodeTypeGraph)
        REQUIRE_LIVE(HANDLE_GRAPH, parameters->graph.graph, "child graph", caller);
    if (type != cudaGraphNodeTypeConditional) return cudaSuccess;
    const cudaConditionalNodeParams *conditional = &parameters->conditional;
    unsigned most = conditional->type == cudaGraphCondTypeIf      ? 2
                    : conditional->type == cudaGraphCondTypeWhile ? 1
                                                                  : UINT16_MAX;
    REQUIRE(conditional->size && conditional->size <= most, caller, cudaErrorInvalidValue,
            "a conditional node cannot have that many bodies");
    REQUIRE(is_device_address(conditional->handle), caller, cudaErrorInvalidValue,
            "the conditional handle was never created");
    return cudaSuccess;
}

static cudaError_t add(WARPSTEP_NEW_NODE, cudaGraphNodeParams *parameters, Caller caller) {
    REQUIRE_RESULT(node, caller);
    Task task;
    cudaError_t error = warpstep_check_nodes(graph, after, count, caller);
    if (!error) error = check_parameters(parameters, caller);
    if (!error) error = make_task(&task, parameters, caller);
    if (error) return error;
    Node *added = warpstep_add_node(graph, after, count, task);
    if (parameters->type == cudaGraphNodeTypeGraph)
        APPEND(added->bodies, added->body_count, warpstep_clone_graph(parameters->graph.graph));
    if (parameters->type == cudaGraphNodeTypeMemAlloc)
        parameters->alloc.dptr = task.parameters.alloc.dptr;
    if (parameters->type == cudaGraphNodeTypeConditional) {
        while (added->body_count < parameters->conditional.size)
            APPEND(added->bodies, added->body_count, warpstep_new_graph());
        parameters->conditional.phGraph_out = added->bodies;
    }
    return GIVE(node, added, caller);
}

#define REQUIRE_TYPE(node, wanted, caller)                                                         \
    REQUIRE(warpstep_is_handle(HANDLE_NODE, node) && (node)->task.parameters.type == (wanted),     \
            caller, cudaErrorInvalidValue, "the node is not in the graph, or is of another type")

static cudaError_t set(Node *node, const cudaGraphNodeParams *parameters, Caller caller) {
    REQUIRE_TYPE(node, parameters->type, caller);
    Task task;
    cudaError_t error = make_task(&task, parameters, caller);
    if (error) return error;
    task.is_disabled = node->task.is_disabled;
    warpstep_free_task(&node->task);
    node->task = task;
    return cudaSuccess;
}

// The arguments that a program reads back are the node's own copies.
static void point_at_arguments(Node *node, Caller caller) {
    cudaKernelNodeParams *kernel = &node->task.parameters.kernel;
    if (node->task.request.call != CALL_LAUNCH) return;
    const KernelFacts *facts = warpstep_kernel_facts(kernel->func, caller);
    size_t count = 0;
    for (uint32_t i = 0; i < facts->parameter_count; i++)
        APPEND(node->arguments, count, node->task.window + facts->parameters[i].offset);
    kernel->kernelParams = node->arguments;
}

#define PARAMETERS(Type, ...) (&(cudaGraphNodeParams){.type = cudaGraphNodeType##Type, __VA_ARGS__})
#define REQUIRE_PARAMETERS(caller)                                                                 \
    REQUIRE(parameters, caller, cudaErrorInvalidValue, "the pointer to the parameters is null")
#define NODE_CALLS(Type, Parameters, field)                                                        \
    cudaError_t cudaGraphAdd##Type##Node(WARPSTEP_NEW_NODE, const Parameters *parameters) {        \
        REQUIRE_PARAMETERS(HERE);                                                                  \
        return add(node, graph, after, count, PARAMETERS(Type, .field = *parameters), HERE);       \
    }                                                                                              \
    cudaError_t cudaGraph##Type##NodeGetParams(cudaGraphNode_t node, Parameters *parameters) {     \
        REQUIRE_PARAMETERS(HERE);                                                                  \
        REQUIRE_TYPE(node, cudaGraphNodeType##Type, HERE);                                         \
        point_at_arguments(node, HERE);                                                            \
        return GIVE(parameters, node->task.parameters.field, HERE);                                \
    }                                                                                              \
    cudaError_t cudaGraph##Type##NodeSetParams(cudaGraphNode_t node,                               \
                                               const Parameters *parameters) {                     \
        REQUIRE_PARAMETERS(HERE);                                                                  \
        return set(node, PARAMETERS(Type, .field = *parameters), HERE);                            \
    }                                                                                              \
    cudaError_t cudaGraphExec##Type##NodeSetParams(                                                \
        cudaGraphExec_t executable, cudaGraphNode_t node, const Parameters *parameters) {          \
        REQUIRE_PARAMETERS(HERE);                                                                  \
        return set(warpstep_executable_node(executable, node),                                     \
                   PARAMETERS(Type, .field = *parameters), HERE);                                  \
    }
NODE_CALLS(Kernel, cudaKernelNodeParams, kernel)
NODE_CALLS(Memcpy, cudaMemcpy3DParms, memcpy.copyParams)
NODE_CALLS(Memset, cudaMemsetParams, memset)
NODE_CALLS(Host, cudaHostNodeParams, host)

#define ONE_ROW                                                                                    \
    PARAMETERS(Memcpy, .memcpy.copyParams = {.srcPtr = {(void *)from, size, size, 1},              \
                                             .dstPtr = {to, size, size, 1},                        \
                                             .extent = {size, 1, 1},                               \
                                             .kind = kind})

cudaError_t cudaGraphAddMemcpyNode1D(WARPSTEP_NEW_NODE, void *to, const void *from, size_t size,
                                     cudaMemcpyKind kind) {
    return add(node, graph, after, count, ONE_ROW, HERE);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *to, const void *from,
                                           size_t size, cudaMemcpyKind kind) {
    return set(node, ONE_ROW, HERE);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               void *to, const void *from, size_t size,
                                               cudaMemcpyKind kind) {
    return set(warpstep_executable_node(executable, node), ONE_ROW, HERE);
}

cudaError_t cudaGraphAddEmptyNode(WARPSTEP_NEW_NODE) {
    return add(node, graph, after, count, PARAMETERS(Empty, .reserved = {0}), HERE);
}

cudaError_t cudaGraphAddChildGraphNode(WARPSTEP_NEW_NODE, cudaGraph_t child) {
    return add(node, graph, after, count, PARAMETERS(Graph, .graph = {child}), HERE);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
    REQUIRE_RESULT(child, HERE);
    REQUIRE_TYPE(node, cudaGraphNodeTypeGraph, HERE);
    return GIVE(child, node->bodies[0], HERE);
}

cudaError_t cudaGraphAddEventRecordNode(WARPSTEP_NEW_NODE, cudaEvent_t event) {
    return add(node, graph, after, count, PARAMETERS(EventRecord, .eventRecord = {event}), HERE);
}

cudaError_t cudaGraphAddEventWaitNode(WARPSTEP_NEW_NODE, cudaEvent_t event) {
    return add(node, graph, after, count, PARAMETERS(WaitEvent, .eventWait = {event}), HERE);
}

cudaError_t cudaGraphAddMemAllocNode(WARPSTEP_NEW_NODE, cudaMemAllocNodeParams *parameters) {
    REQUIRE_PARAMETERS(HERE);
    cudaGraphNodeParams *general = PARAMETERS(MemAlloc, .alloc = *parameters);
    cudaError_t error = add(node, graph, after, count, general, HERE);
    return error ? error : GIVE(&parameters->dptr, general->alloc.dptr, HERE);
}

cudaError_t cudaGraphAddMemFreeNode(WARPSTEP_NEW_NODE, void *pointer) {
    return add(node, graph, after, count, PARAMETERS(MemFree, .free = {pointer}), HERE);
}

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                             const cudaGraphEdgeData *edges, size_t count,
                             cudaGraphNodeParams *parameters) {
    (void)edges;
    REQUIRE_PARAMETERS(HERE);
    return add(node, graph, after, count, parameters, HERE);
}

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle *handle, cudaGraph_t graph,
                                             unsigned first_value, unsigned flags) {
    REQUIRE_RESULT(handle, HERE);
    REQUIRE_LIVE(HANDLE_GRAPH, graph, "graph", HERE);
    Answer word = warpstep_exchange(
        &(Request){.call = CALL_ALLOCATE, .size = sizeof first_value, .space = SPACE_GLOBAL}, HERE);
    if (word.error) return word.error;
    if (flags & cudaGraphCondAssignDefault)
        APPEND(graph->defaults, graph->default_count, ((Condition){word.address, first_value}));
    return GIVE(handle, word.address, HERE);
}
