// Queues, events, and what all commands share. Every queue keeps its order.

#include "runtime/library/opencl_calls.h"

namespace stridescope::runtime {
namespace {

struct ClEvent {
    static constexpr const char* noun = "event";
    static constexpr cl_int error = CL_INVALID_EVENT;

    cl_command_queue queue = nullptr;
    cl_command_type type = 0;
    bool hasTimes = false;
    double start = 0;
    Clock end;
};

cl_int openClErrorOf(const Diagnostic& fault) {
    using enum Diagnostic::Cause;
    return fault.figures.contains("error") ? static_cast<cl_int>(fault.figures.at("error"))
           : fault.cause == NotSimulated   ? CL_INVALID_OPERATION
           : fault.cause == EmptyLaunch    ? CL_INVALID_GLOBAL_WORK_SIZE
           : isAmong(fault.cause, std::array{TooMuchShared, TooMuchConstant, TooMuchPrivate})
               ? CL_OUT_OF_RESOURCES
           : kindOf(fault.cause) == ProblemKind::LaunchFailed ? CL_INVALID_WORK_GROUP_SIZE
                                                              : CL_INVALID_VALUE;
}

cl_int statusAfterWaiting() {
    return gpu().isFailureKnown ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

} // namespace

cl_int openClCall(const char* function, const std::function<cl_int()>& work) {
    const Call call(function, Language::OpenCl);
    try {
        return work();
    } catch (const Mistake& mistake) {
        gpu().report(mistake.fault);
        return openClErrorOf(mistake.fault);
    } catch (const std::exception& failure) {
        gpu().report(failedCall(CL_OUT_OF_HOST_MEMORY, failure.what()).fault);
        return CL_OUT_OF_HOST_MEMORY;
    }
}

cl_int enqueue(const char* function, const Command& command, cl_command_type type,
               const std::function<void(Stream&)>& work) {
    return openClCall(function, [&] {
        const std::shared_ptr<Queue> queue = objectOf<Queue>(command.queue);
        Stream& stream = queue->stream;
        for (const cl_event other :
             std::span(command.waitList, command.waitList ? command.waitCount : 0)) {
            stream.clock.join(objectOf<ClEvent>(other)->end);
        }
        const double start = gpu().streams.catchUp(stream).seconds;
        gpu().failure ? void() : work(stream);
        if (command.event) {
            *command.event = Handles<ClEvent>::add<cl_event>(std::make_shared<ClEvent>(
                ClEvent{command.queue, type, (queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0,
                        start, stream.clock}));
        }
        command.blocks == CL_FALSE ? void() : gpu().waitFor(stream);
        return statusAfterWaiting();
    });
}

} // namespace stridescope::runtime

using namespace stridescope;
using namespace stridescope::runtime;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_command_queue clCreateCommandQueue(cl_context /*context*/, cl_device_id /*device*/,
                                      cl_command_queue_properties properties, cl_int* error) {
    return openClMaking(__func__, error, [=] {
        return Handles<Queue>::add<cl_command_queue>(
            std::make_shared<Queue>(Queue{gpu().streams.create(false), properties}));
    });
}

// It is from OpenCL 2.0, and newer headers lead programs to it.
extern "C" cl_command_queue clCreateCommandQueueWithProperties(cl_context context,
                                                               cl_device_id device,
                                                               const cl_bitfield* list,
                                                               cl_int* error) {
    for (; list && list[0] != 0 && list[0] != CL_QUEUE_PROPERTIES; list += 2) {
    }
    return clCreateCommandQueue(context, device, list && list[0] != 0 ? list[1] : 0, error);
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    return hold<Queue>(__func__, queue, 1);
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
    return hold<Queue>(__func__, queue, -1);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_uint what, size_t room, void* into,
                             size_t* size) {
    return openClCall(__func__, [=] {
        const InfoAnswer answer{room, into, size};
        return what == CL_QUEUE_PROPERTIES ? answer.with(objectOf<Queue>(queue)->properties)
               : what == CL_QUEUE_CONTEXT || what == CL_QUEUE_DEVICE ? answer.with(theOnly<void*>())
                                                                     : CL_INVALID_VALUE;
    });
}

cl_int clFlush(cl_command_queue queue) {
    return enqueue(__func__, {queue}, 0, [](Stream&) {});
}

cl_int clFinish(cl_command_queue queue) {
    return enqueue(__func__, {queue, 0, nullptr, nullptr, CL_TRUE}, 0, [](Stream&) {});
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* list,
                                   cl_event* event) {
    return enqueue(__func__, {queue, count, list, event}, CL_COMMAND_MARKER, [](Stream&) {});
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint count, const cl_event* list,
                                    cl_event* event) {
    return enqueue(__func__, {queue, count, list, event}, CL_COMMAND_BARRIER, [](Stream&) {});
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
    return clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* list) {
    return clEnqueueBarrierWithWaitList(queue, count, list, nullptr);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* list) {
    return openClCall(__func__, [=] {
        for (const cl_event event : std::span(list, count)) {
            gpu().waitFor(objectOf<ClEvent>(event)->end);
        }
        return statusAfterWaiting();
    });
}

cl_int clRetainEvent(cl_event event) {
    return hold<ClEvent>(__func__, event, 1);
}

cl_int clReleaseEvent(cl_event event) {
    return hold<ClEvent>(__func__, event, -1);
}

cl_int clGetEventInfo(cl_event event, cl_uint what, size_t room, void* into, size_t* size) {
    return openClCall(__func__, [=] {
        const InfoAnswer answer{room, into, size};
        const std::shared_ptr<ClEvent> own = objectOf<ClEvent>(event);
        if (what == CL_EVENT_COMMAND_EXECUTION_STATUS) {
            gpu().waitFor(own->end);
            return answer.with<cl_int>(CL_COMPLETE);
        }
        return what == CL_EVENT_COMMAND_QUEUE  ? answer.with(own->queue)
               : what == CL_EVENT_COMMAND_TYPE ? answer.with(own->type)
               : what == CL_EVENT_CONTEXT      ? answer.with(theOnly<void*>())
                                               : CL_INVALID_VALUE;
    });
}

cl_int clGetEventProfilingInfo(cl_event event, cl_uint what, size_t room, void* into,
                               size_t* size) {
    return openClCall(__func__, [=] {
        const std::shared_ptr<ClEvent> own = objectOf<ClEvent>(event);
        if (!own->hasTimes || !gpu().streams.host().knows(own->end)) {
            throw failedCall(CL_PROFILING_INFO_NOT_AVAILABLE,
                             own->hasTimes
                                 ? "The command may not have ended yet, so wait for it first."
                                 : "The queue must be created with CL_QUEUE_PROFILING_ENABLE.");
        }
        return InfoAnswer{room, into, size}.with(static_cast<cl_ulong>(
            1e9 * (what >= CL_PROFILING_COMMAND_END ? own->end.seconds : own->start)));
    });
}

cl_int clSetEventCallback(cl_event event, cl_int status, void (*function)(cl_event, cl_int, void*),
                          void* data) {
    return openClCall(__func__, [=] {
        gpu().waitFor(objectOf<ClEvent>(event)->end);
        function(event, status, data);
        return CL_SUCCESS;
    });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
