// Streams, events, and the graphs that are captured from them.

#include "runtime/library/cuda_calls.h"
#include "runtime/library/handles.h"

using namespace stridescope;
using namespace stridescope::runtime;

namespace {

struct CudaEvent {
    bool hasTiming = true;
    std::optional<Clock> clock;
    std::weak_ptr<Graph> capture; ///< The one that it was last recorded in.
};

std::shared_ptr<CudaEvent> eventOf(cudaEvent_t handle) {
    std::shared_ptr<CudaEvent> event = Handles<CudaEvent>::find(handle);
    require(event != nullptr, "The event has not been created, or has been destroyed.",
            cudaErrorInvalidResourceHandle);
    return event;
}

Graph& graphOf(const void* handle) {
    Graph* graph = Handles<Graph>::find(handle).get();
    require(graph != nullptr, "The graph has not been made, or has been destroyed.");
    return *graph;
}

void destroyGraph(const void* handle) {
    graphOf(handle);
    Handles<Graph>::hold(handle, -1);
}

/// Every node comes after those that it depends on, so they can run in the order of their making.
void addNode(cudaGraphNode_t* node, cudaGraph_t graph, std::function<void(Stream&)> work) {
    graphOf(graph).steps.emplace_back(gpu().caller(), std::move(work));
    resultAt(node) = reinterpret_cast<cudaGraphNode_t>(graph);
}

void callOnHost(cudaStream_t stream, const std::function<void()>& function) {
    // The function may tell the program that the work before it has ended.
    gpu().enqueue(streamOf(stream), [function](Stream& own) {
        gpu().waitFor(own);
        function();
    });
}

} // namespace

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaCall(__func__, [=] {
        resultAt(stream) =
            reinterpret_cast<cudaStream_t>(&gpu().streams.create(flags != cudaStreamNonBlocking));
    });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    for (const auto& [into, priority] : {std::pair(least, 0), {greatest, -5}}) {
        into ? void(*into = priority) : void();
    }
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        require(streamOf(stream).number > 0, "The default stream cannot be destroyed.",
                cudaErrorInvalidResourceHandle);
        streamOf(stream).isDestroyed = true;
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        require(!streamOf(stream).capture,
                "Work that is being captured does not run, so nothing can wait for it.",
                cudaErrorStreamCaptureUnsupported);
        gpu().waitFor(streamOf(stream));
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    // New work is busy at first, so a program that asks without waiting for the answer is found
    // out.
    bool isBusy = false;
    const cudaError_t error = cudaCall(__func__, [&] {
        Stream& own = streamOf(stream);
        isBusy = !own.capture && std::exchange(own.queried, own.clock.counts) != own.clock.counts &&
                 !gpu().streams.host().knows(own.clock);
    });
    return error != cudaSuccess ? error
           : isBusy             ? cudaErrorNotReady
                                : cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return cudaCall(__func__, [=] {
        const std::shared_ptr<CudaEvent> own = eventOf(event);
        if (const std::shared_ptr<Graph> graph = own->capture.lock()) {
            streamOf(stream).capture = graph;
        } else if (own->clock) {
            streamOf(stream).clock.join(*own->clock);
        }
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void* data,
                                  unsigned /*flags*/) {
    return cudaCall(__func__,
                    [=] { callOnHost(stream, [=] { function(stream, cudaSuccess, data); }); });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return cudaCall(__func__, [=] { callOnHost(stream, [=] { function(data); }); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return cudaCall(__func__, [=] {
        resultAt(event) = Handles<CudaEvent>::add<cudaEvent_t>(
            std::make_shared<CudaEvent>(CudaEvent{(flags & cudaEventDisableTiming) == 0}));
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return cudaCall(__func__, [=] { Handles<CudaEvent>::hold(eventOf(event).get(), -1); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        const std::shared_ptr<CudaEvent> own = eventOf(event);
        own->capture = streamOf(stream).capture;
        if (own->capture.expired()) {
            own->clock = gpu().streams.catchUp(streamOf(stream));
        }
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return cudaCall(__func__, [=] { gpu().waitFor(eventOf(event)->clock.value_or(Clock())); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return cudaEventSynchronize(event);
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return cudaCall(__func__, [=] {
        const CudaEvent& first = *eventOf(start);
        const CudaEvent& last = *eventOf(stop);
        require(first.clock && last.clock, "Both events must have been recorded.",
                cudaErrorInvalidResourceHandle);
        require(first.hasTiming && last.hasTiming,
                "An event was created with cudaEventDisableTiming.",
                cudaErrorInvalidResourceHandle);
        if (!gpu().streams.host().knows(*last.clock)) {
            gpu().report({.cause = Diagnostic::Cause::EventNotReady});
        }
        resultAt(milliseconds) =
            static_cast<float>(1000 * (last.clock->seconds - first.clock->seconds));
    });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
    return cudaCall(__func__, [=] {
        Stream& own = streamOf(stream);
        require(own.number > 0 || stream, "The default stream cannot be captured, so create one.",
                cudaErrorStreamCaptureUnsupported);
        require(!own.capture, "The stream is being captured already.", cudaErrorIllegalState);
        own.capture = std::make_shared<Graph>();
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return cudaCall(__func__, [=] {
        const std::shared_ptr<Graph> captured = streamOf(stream).capture;
        require(captured != nullptr, "The stream is not being captured.", cudaErrorIllegalState);
        for (Stream& each : gpu().streams.all()) {
            each.capture = each.capture == captured ? nullptr : each.capture;
        }
        resultAt(graph) = Handles<Graph>::add<cudaGraph_t>(std::make_shared<Graph>(*captured));
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return cudaCall(__func__, [=] {
        resultAt(status) =
            streamOf(stream).capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned /*flags*/) {
    return cudaCall(__func__, [=] {
        resultAt(graph) = Handles<Graph>::add<cudaGraph_t>(std::make_shared<Graph>());
    });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                   const cudaGraphNode_t* /*before*/, size_t /*count*/,
                                   const cudaKernelNodeParams* launch) {
    return cudaCall(__func__, [=] {
        addNode(node, graph,
                launchOf(launch->func, launch->gridDim, launch->blockDim, launch->kernelParams,
                         launch->sharedMemBytes, false));
    });
}

cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                       const cudaGraphNode_t* /*before*/, size_t /*count*/,
                                       cudaGraph_t child) {
    return cudaCall(__func__, [=] {
        addNode(node, graph, [inner = graphOf(child)](Stream& own) { gpu().replay(inner, own); });
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return cudaCall(__func__, [=] {
        resultAt(count) = std::min(graphOf(graph).steps.size(), nodes ? *count : SIZE_MAX);
        std::fill_n(nodes, nodes ? *count : 0, reinterpret_cast<cudaGraphNode_t>(graph));
    });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
    return cudaCall(__func__, [=] {
        resultAt(ready) =
            Handles<Graph>::add<cudaGraphExec_t>(std::make_shared<Graph>(graphOf(graph)));
    });
}

cudaError_t cudaGraphUpload(cudaGraphExec_t ready, cudaStream_t /*stream*/) {
    return cudaCall(__func__, [=] { graphOf(ready); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
    return cudaCall(__func__, [=] { gpu().replay(graphOf(ready), streamOf(stream)); });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
    return cudaCall(__func__, [=] { destroyGraph(ready); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
    return cudaCall(__func__, [=] { destroyGraph(graph); });
}
