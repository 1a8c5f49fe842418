// Stands between a recorded program and the vendor's runtime: the linker sends each call named
// here to its __wrap_ function. Under hipcc, gpu/compat turns the CUDA names into HIP's.
//
// The environment names the simulator's trace (WARPSTEP_REFERENCE), the trace to write
// (WARPSTEP_TRACE), and the sources' hash and the driver to put in it.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_runtime.h>
#include <mutex>
#include <vector>

extern "C" {
#include "gpu/recorder/capture.h"
}

using warpstep_log_setter = void (*)(warpstep_log log, cudaStream_t stream);

namespace {

// The runtime's functions take no context, so this is the program's one recorder.
struct Recorder {
    std::recursive_mutex mutex;
    std::vector<warpstep_log_setter> setters;
    bool own_call = false; // the recorder's allocations and launches are not the program's
    trace reference{};
    capture *plan = nullptr;
    cudaDeviceProp device{};
    unsigned char *arena = nullptr;
    std::vector<unsigned char> collected;
    cudaEvent_t log_free = nullptr; // reached when the last launch that used the log has ended
};

Recorder &the_recorder() {
    static Recorder &recorder = *new Recorder; // never destroyed: it is needed during exit
    return recorder;
}

[[noreturn]] void fail(const char *what, const char *why) {
    std::fflush(stdout);
    std::fprintf(stderr, "warpstep: no trace was recorded: %s: %s\n", what, why);
    std::_Exit(2);
}

void require(cudaError_t result, const char *what) {
    if (result != cudaSuccess) fail(what, cudaGetErrorString(result));
}

const char *setting(const char *name) {
    const char *value = std::getenv(name);
    if (!value) fail(name, "not set; run this program through make");
    return value;
}

// Brings the arena to the host, before the program ends or resets the device.
void collect(Recorder &recorder) {
    if (!recorder.arena) return;
    require(cudaDeviceSynchronize(), "a kernel failed");
    size_t done = recorder.collected.size(), used = capture_used_size(recorder.plan);
    recorder.collected.resize(used);
    require(cudaMemcpy(recorder.collected.data() + done, recorder.arena + done, used - done,
                       cudaMemcpyDeviceToHost),
            "reading the log");
    recorder.arena = nullptr;
}

void save_trace() {
    Recorder &recorder = the_recorder();
    collect(recorder);
    trace result =
        capture_to_trace(recorder.plan, recorder.collected.data(), recorder.device.warpSize);
    trace_set_hardware(&result, recorder.device.name, setting("WARPSTEP_DRIVER"));
    result.source_hash = std::strtoull(setting("WARPSTEP_SOURCE_HASH"), nullptr, 16);
    const char *path = setting("WARPSTEP_TRACE");
    if (!trace_save(&result, path)) {
        const char *why = std::strerror(errno);
        std::remove(path);
        fail(path, why);
    }
    trace_free(&result);
}

void start(Recorder &recorder) {
    trace_error error;
    if (!trace_load(setting("WARPSTEP_REFERENCE"), &recorder.reference, &error))
        fail("the simulator's trace is refused", error.message);
    recorder.plan = capture_start(&recorder.reference);
    if (!recorder.plan) fail("planning", "out of memory");
    int device = 0;
    require(cudaGetDevice(&device), "no usable GPU");
    require(cudaGetDeviceProperties(&recorder.device, device), "no usable GPU");
    // Handlers run last first, so this one runs while the runtime, started above, is still up.
    require(cudaFree(nullptr), "no usable GPU");
    std::atexit(save_trace);
}

// Holds the recorder, started and with its arena, for the length of one of the program's calls.
struct Call {
    Recorder &recorder = the_recorder();
    std::lock_guard<std::recursive_mutex> lock{recorder.mutex};
    const bool by_program = !recorder.own_call;

    Call() {
        if (!by_program) return;
        recorder.own_call = true;
        if (!recorder.plan) start(recorder);
        if (recorder.arena) return;
        size_t size = capture_arena_size(recorder.plan) + 1;
        require(cudaMalloc(&recorder.arena, size), "no room for the log; lower the limits");
        require(cudaMemset(recorder.arena, 0, size), "clearing the log");
        require(cudaEventCreateWithFlags(&recorder.log_free, cudaEventDisableTiming), "starting");
        require(cudaDeviceSynchronize(), "starting");
    }
    ~Call() { recorder.own_call = !by_program; }

    cudaError_t allocated(cudaError_t result, void **address, size_t size) const {
        if (by_program && result == cudaSuccess)
            capture_add_allocation(recorder.plan, *address, size);
        return result;
    }
};

bool copy_in_stream_order(void *stream, size_t arena_offset, const void *buffer, size_t size) {
    if (cudaMemcpyAsync(the_recorder().arena + arena_offset, buffer, size, cudaMemcpyDefault,
                        static_cast<cudaStream_t>(stream)) == cudaSuccess)
        return true;
    (void)cudaGetLastError(); // the failure is the recorder's; the diff will name the buffer
    return false;
}

// Such a launch only makes a node of a graph. The simulator leaves those out of its trace too.
bool is_being_captured(cudaStream_t stream) {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return stream && cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
           status != cudaStreamCaptureStatusNone;
}

// There is one current log, so launches that record barriers take turns, even across streams.
template <class Launch>
cudaError_t record_launch(dim3 grid, dim3 threads, size_t dynamic_size, cudaStream_t stream,
                          Launch launch) {
    Call call;
    if (!call.by_program || is_being_captured(stream)) return launch();
    Recorder &recorder = call.recorder;
    warpstep_log log = capture_next_log(recorder.plan, recorder.arena, dynamic_size);
    if (log.block_count || capture_is_full(recorder.plan))
        (void)cudaStreamWaitEvent(stream, recorder.log_free, 0);
    if (log.block_count)
        for (warpstep_log_setter set : recorder.setters) set(log, stream);
    cudaError_t result = launch();
    if (log.block_count) {
        for (warpstep_log_setter set : recorder.setters) set(warpstep_log{}, stream);
        (void)cudaEventRecord(recorder.log_free, stream);
    }
    const uint32_t grid_size[] = {grid.x, grid.y, grid.z};
    const uint32_t block_size[] = {threads.x, threads.y, threads.z};
    if (result == cudaSuccess)
        capture_add_launch(recorder.plan, grid_size, block_size, copy_in_stream_order, stream);
    return result;
}

} // namespace

bool warpstep_add_source(warpstep_log_setter setter) {
    the_recorder().setters.push_back(setter);
    return true;
}

#define JOIN(prefix, name) prefix##name
#define REAL(name) JOIN(__real_, name)
#define WRAP(name, ...)                                                                            \
    extern "C" cudaError_t REAL(name)(__VA_ARGS__);                                                \
    extern "C" cudaError_t JOIN(__wrap_, name)(__VA_ARGS__)

#define WRAP_ALLOCATION(name)                                                                      \
    WRAP(name, void **address, size_t size) {                                                      \
        return Call().allocated(REAL(name)(address, size), address, size);                         \
    }
#define WRAP_ALLOCATION_WITH(name, Option)                                                         \
    WRAP(name, void **address, size_t size, Option option) {                                       \
        return Call().allocated(REAL(name)(address, size, option), address, size);                 \
    }
#define WRAP_LAUNCH(name)                                                                          \
    WRAP(name, const void *kernel, dim3 grid, dim3 threads, void **arguments, size_t dynamic_size, \
         cudaStream_t stream) {                                                                    \
        return record_launch(grid, threads, dynamic_size, stream, [&] {                            \
            return REAL(name)(kernel, grid, threads, arguments, dynamic_size, stream);             \
        });                                                                                        \
    }

WRAP_ALLOCATION(cudaMalloc)
WRAP_ALLOCATION_WITH(cudaMallocManaged, unsigned)
WRAP_ALLOCATION_WITH(cudaHostAlloc, unsigned)
WRAP_ALLOCATION_WITH(cudaMallocAsync, cudaStream_t)
WRAP_LAUNCH(cudaLaunchKernel)
WRAP_LAUNCH(cudaLaunchCooperativeKernel)
#if defined(__HIPCC__)
WRAP_ALLOCATION(hipMallocHost)
WRAP_ALLOCATION_WITH(hipHostAlloc, unsigned)
#else
WRAP_ALLOCATION(cudaMallocHost)
WRAP(cudaMallocFromPoolAsync, void **address, size_t size, cudaMemPool_t pool,
     cudaStream_t stream) {
    return Call().allocated(REAL(cudaMallocFromPoolAsync)(address, size, pool, stream), address,
                            size);
}
#if CUDART_VERSION >= 13000
WRAP_LAUNCH(__cudaLaunchKernel)
#endif
#endif

WRAP(cudaMallocPitch, void **address, size_t *pitch, size_t width, size_t height) {
    Call call;
    cudaError_t result = REAL(cudaMallocPitch)(address, pitch, width, height);
    return call.allocated(result, address, result == cudaSuccess ? *pitch * height : 0);
}

WRAP(cudaDeviceReset, void) {
    collect(Call().recorder);
    return REAL(cudaDeviceReset)();
}
