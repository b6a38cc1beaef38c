#pragma once

#include "core/opencl/answer.h"
#include "runtime/library/copies.h"
#include "runtime/library/handles.h"

// What OpenCL's entry points have in common. There is one platform, one device and one context.

namespace stridescope::runtime {

/// Does the work of one call, which gives its status. A mistake is reported, and becomes its error.
cl_int openClCall(const char* function, const std::function<cl_int()>& work);

/// The same for a call that makes an object.
template <class Work>
auto openClMaking(const char* function, cl_int* error, const Work& work) {
    decltype(work()) made = nullptr;
    const cl_int status = openClCall(function, [&] {
        made = work();
        return CL_SUCCESS;
    });
    error ? void(*error = status) : void();
    return made;
}

/// The handle of the platform, the device and the context.
template <class Handle>
Handle theOnly() {
    return reinterpret_cast<Handle>(&gpu());
}

/// Each kind has a `noun` and an `error`. Throws Mistake.
template <class Object>
std::shared_ptr<Object> objectOf(const void* handle) {
    std::shared_ptr<Object> object = Handles<Object>::find(handle);
    return object ? object
                  : throw failedCall(Object::error,
                                     std::string("The ") + Object::noun +
                                         " has not been created, or has been released.");
}

template <class Object>
cl_int hold(const char* function, const void* handle, int change) {
    return openClCall(function, [=] {
        Handles<Object>::hold(objectOf<Object>(handle).get(), change);
        return CL_SUCCESS;
    });
}

struct Queue {
    static constexpr const char* noun = "command queue";
    static constexpr cl_int error = CL_INVALID_COMMAND_QUEUE;

    Stream& stream;
    cl_command_queue_properties properties = 0;
};

struct MemoryObject {
    static constexpr const char* noun = "buffer";
    static constexpr cl_int error = CL_INVALID_MEM_OBJECT;

    /// It is freed when the last buffer within it goes.
    std::shared_ptr<Allocation> allocation;
    std::uint64_t address = 0;
    std::int64_t bytes = 0;
    cl_mem_flags flags = 0;
    std::byte* hostCopy = nullptr;                       ///< That of CL_MEM_USE_HOST_PTR.
    std::multimap<void*, std::optional<ByteRange>> maps; ///< With what each writes back.
};

/// The last arguments of each command.
struct Command {
    cl_command_queue queue;
    cl_uint waitCount;
    const cl_event* waitList;
    cl_event* event;
    cl_bool blocks = CL_FALSE;
};

cl_int enqueue(const char* function, const Command& command, cl_command_type type,
               const std::function<void(Stream&)>& work);

} // namespace stridescope::runtime
