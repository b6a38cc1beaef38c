#include "core/trace/simulated_driver.h"

#include "core/model/strings.h"
#include "core/opencl/answer.h"
#include "core/opencl/kernel_text.h"
#include "core/system/system.h"

#include <CL/cl_icd.h>
#include <cstring>

namespace stridescope {

using State = SimulatedDriver::State;

static const cl_icd_dispatch* functionTable();

/// Every kind of OpenCL's objects. A buffer, a program and a kernel each use their own members.
struct SimulatedDriver::Object {
    const cl_icd_dispatch* table = functionTable();
    State* state = nullptr;
    sim::Buffer* buffer = nullptr;
    Build build;
    Object* program = nullptr;
    KernelSignature kernel;
    std::vector<sim::Argument> arguments;
    std::vector<sim::Buffer*> buffers; ///< Of the arguments.
};

struct SimulatedDriver::State {
    std::string sourceName;
    Launcher launcher;
    std::stop_token stop;
    sim::Memory memory{limits::simulatedBytes};
    std::deque<Object>
        objects; ///< The first is the device, its context, its queues and every event.
    std::exception_ptr failure;
};

namespace {

using Object = SimulatedDriver::Object;

template <class Handle>
Object& objectOf(Handle handle) {
    return *reinterpret_cast<Object*>(handle);
}

template <class Handle>
Handle made(Object& object, cl_int* error = nullptr) {
    if (error) {
        *error = CL_SUCCESS;
    }
    return reinterpret_cast<Handle>(&object);
}

template <class Handle, class Work>
cl_int attempt(Handle handle, cl_event* event, const Work& work) {
    State& state = *objectOf(handle).state;
    try {
        work(state);
    } catch (...) {
        state.failure = std::current_exception();
        return CL_OUT_OF_HOST_MEMORY;
    }
    if (event) {
        *event = made<cl_event>(state.objects.front());
    }
    return CL_SUCCESS;
}

std::vector<KernelSignature> kernelsOf(const Object& program) {
    return compile(program.build, program.state->stop)->kernels;
}

void addPrograms(cl_icd_dispatch& table) {
    table.clCreateProgramWithSource = [](cl_context context, cl_uint, const char** texts,
                                         const std::size_t* lengths, cl_int* error) {
        State& state = *objectOf(context).state;
        const std::string_view text(texts[0], lengths[0]);
        const std::size_t own = text.starts_with(preludeText()) ? preludeText().size() : 0;
        Object& program = state.objects.emplace_back(Object{.state = &state});
        program.build = {.source = {state.sourceName, std::string(text.substr(own))},
                         .prelude = std::string(text.substr(0, own))};
        return made<cl_program>(program, error);
    };
    table.clBuildProgram = [](cl_program program, cl_uint, const cl_device_id*, const char* options,
                              auto, void*) {
        return attempt(program, nullptr, [&](State& state) {
            for (const std::string_view option : split(options ? options : "", ' ')) {
                if (const std::size_t sign = option.find('='); option.starts_with("-D")) {
                    objectOf(program).build.macros.set(
                        option.substr(2, sign - 2),
                        std::stoll(std::string(option.substr(sign + 1))));
                }
            }
            compile(objectOf(program).build, state.stop);
        });
    };
    table.clGetProgramBuildInfo = [](cl_program, cl_device_id, cl_uint, std::size_t room,
                                     void* into, std::size_t* size) {
        return InfoAnswer{room, into, size}.withText("");
    };
    table.clGetProgramInfo = [](cl_program program, cl_uint what, std::size_t room, void* into,
                                std::size_t* size) {
        const InfoAnswer answer{room, into, size};
        return what != CL_PROGRAM_KERNEL_NAMES
                   ? answer.with(&objectOf(program).state->objects.front())
                   : attempt(program, nullptr, [&](State&) {
                         answer.withText(joined(
                             listOf(kernelsOf(objectOf(program)), &KernelSignature::name), ";"));
                     });
    };
}

void addKernels(cl_icd_dispatch& table) {
    table.clCreateKernel = [](cl_program program, const char* name, cl_int* error) {
        Object& owner = objectOf(program);
        Object& kernel =
            owner.state->objects.emplace_back(Object{.state = owner.state, .program = &owner});
        bool exists = false;
        *error = attempt(program, nullptr, [&](State&) {
            for (const KernelSignature& each : kernelsOf(owner)) {
                exists = exists || each.name == name;
                kernel.kernel = each.name == name ? each : kernel.kernel;
            }
        });
        *error = *error == CL_SUCCESS && !exists ? CL_INVALID_KERNEL_NAME : *error;
        kernel.arguments.resize(kernel.kernel.parameters.size());
        kernel.buffers.resize(kernel.arguments.size());
        return made<cl_kernel>(kernel);
    };
    table.clGetKernelInfo = [](cl_kernel kernel, cl_uint what, std::size_t room, void* into,
                               std::size_t* size) {
        const InfoAnswer answer{room, into, size};
        const Object& own = objectOf(kernel);
        return what == CL_KERNEL_NUM_ARGS  ? answer.with(static_cast<cl_uint>(own.arguments.size()))
               : what == CL_KERNEL_PROGRAM ? answer.with(own.program)
                                           : answer.withText(own.kernel.name);
    };
    table.clGetKernelArgInfo = [](cl_kernel kernel, cl_uint place, cl_uint what, std::size_t room,
                                  void* into, std::size_t* size) {
        using enum KernelParameter::Kind;
        const KernelParameter& parameter = objectOf(kernel).kernel.parameters[place];
        return what == CL_KERNEL_ARG_NAME
                   ? InfoAnswer{room, into, size}.withText(parameter.name)
                   : InfoAnswer{room, into, size}.with<cl_uint>(
                         parameter.kind == Buffer  ? CL_KERNEL_ARG_ADDRESS_GLOBAL
                         : parameter.kind == Local ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                                   : CL_KERNEL_ARG_ADDRESS_PRIVATE);
    };
    // The simulator checks the limits of a launch itself.
    table.clGetKernelWorkGroupInfo = [](cl_kernel, cl_device_id, cl_uint what, std::size_t room,
                                        void* into, std::size_t* size) {
        return InfoAnswer{room, into, size}.with<cl_ulong>(what == CL_KERNEL_WORK_GROUP_SIZE ? 1024
                                                                                             : 0);
    };
    table.clSetKernelArg = [](cl_kernel kernel, cl_uint place, std::size_t bytes,
                              const void* value) {
        Object& own = objectOf(kernel);
        if (place >= own.arguments.size()) {
            return CL_INVALID_ARG_INDEX;
        }
        const KernelParameter& parameter = own.kernel.parameters[place];
        const auto* first = static_cast<const std::byte*>(value);
        if (parameter.kind == KernelParameter::Kind::Buffer) {
            const cl_mem buffer = value ? *static_cast<const cl_mem*>(value) : nullptr;
            own.buffers[place] = buffer ? objectOf(buffer).buffer : nullptr;
            own.arguments[place] =
                buffer ? sim::Argument::of(*own.buffers[place]) : sim::Argument{};
        } else if (!value) {
            own.arguments[place].shared = {.name = parameter.name,
                                           .bytes = static_cast<std::int64_t>(bytes)};
        } else {
            own.arguments[place].bytes.assign(first, first + bytes);
        }
        return CL_SUCCESS;
    };
    table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const std::size_t*, const std::size_t* items,
                                      const std::size_t* groupSize, cl_uint, const cl_event*,
                                      cl_event* event) {
        const Object& own = objectOf(kernel);
        return attempt(queue, event, [&](State& state) {
            sim::Launch launch{.kernel = own.kernel.name,
                               .arguments = own.arguments,
                               .language = Language::OpenCl,
                               .at = {state.sourceName}};
            for (cl_uint axis = 0; axis < dimensions; ++axis) {
                launch.groupSize.at(axis) = static_cast<std::int64_t>(groupSize[axis]);
                launch.groups.at(axis) = static_cast<std::int64_t>(items[axis] / groupSize[axis]);
            }
            for (std::size_t place = own.buffers.size(); place-- > 0;) {
                if (own.buffers[place]) {
                    own.buffers[place]->name = own.kernel.parameters[place].name;
                }
            }
            state.launcher(own.program->build, launch, state.memory);
        });
    };
}

void addBuffers(cl_icd_dispatch& table) {
    using Size = std::size_t;
    table.clCreateBuffer = [](cl_context context, cl_mem_flags, Size bytes, void*, cl_int* error) {
        Object& buffer =
            objectOf(context).state->objects.emplace_back(Object{.state = objectOf(context).state});
        *error = attempt(context, nullptr, [&](State& state) {
            buffer.buffer = &state.memory.add({.bytes = static_cast<std::int64_t>(bytes)}, true);
        });
        return made<cl_mem>(buffer);
    };
    table.clGetMemObjectInfo = [](cl_mem buffer, cl_uint, Size room, void* into, Size* size) {
        return InfoAnswer{room, into, size}.with<Size>(objectOf(buffer).buffer->bytes);
    };
    table.clEnqueueReadBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool, Size first,
                                   Size bytes, void* into, cl_uint, const cl_event*,
                                   cl_event* event) {
        return attempt(queue, event, [&](State&) {
            std::memcpy(into, objectOf(buffer).buffer->read(first, bytes).data(), bytes);
        });
    };
    table.clEnqueueWriteBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool, Size first,
                                    Size bytes, const void* from, cl_uint, const cl_event*,
                                    cl_event* event) {
        return attempt(queue, event, [&](State&) {
            std::memcpy(objectOf(buffer).buffer->write(first, bytes).data(), from, bytes);
        });
    };
    table.clEnqueueCopyBuffer = [](cl_command_queue queue, cl_mem from, cl_mem to, Size source,
                                   Size target, Size bytes, cl_uint, const cl_event*,
                                   cl_event* event) {
        return attempt(queue, event, [&](State&) {
            std::memmove(objectOf(to).buffer->write(target, bytes).data(),
                         objectOf(from).buffer->read(source, bytes).data(), bytes);
        });
    };
    table.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem buffer, cl_bool, cl_map_flags,
                                  Size first, Size bytes, cl_uint, const cl_event*, cl_event* event,
                                  cl_int* error) {
        void* mapped = nullptr;
        *error = attempt(queue, event, [&](State&) {
            mapped = objectOf(buffer).buffer->write(first, bytes).data();
        });
        return mapped;
    };
    table.clEnqueueUnmapMemObject = [](cl_command_queue queue, cl_mem, void*, cl_uint,
                                       const cl_event*, cl_event* event) {
        return attempt(queue, event, [](State&) {});
    };
}

} // namespace

const cl_icd_dispatch* functionTable() {
    static const cl_icd_dispatch all = [] {
        cl_icd_dispatch table{};
        // Every call does its work at once.
        const auto succeed = [](auto...) -> cl_int { return CL_SUCCESS; };
        table.clRetainDevice = table.clReleaseDevice = succeed;
        table.clRetainContext = table.clReleaseContext = succeed;
        table.clRetainCommandQueue = table.clReleaseCommandQueue = table.clFinish = table.clFlush =
            succeed;
        table.clRetainMemObject = table.clReleaseMemObject = succeed;
        table.clRetainProgram = table.clReleaseProgram = succeed;
        table.clRetainKernel = table.clReleaseKernel = succeed;
        table.clRetainEvent = table.clReleaseEvent = succeed;
        table.clWaitForEvents = succeed;
        table.clGetEventProfilingInfo = [](auto...) -> cl_int {
            return CL_PROFILING_INFO_NOT_AVAILABLE;
        };
        table.clGetDeviceInfo = [](cl_device_id, cl_uint what, std::size_t room, void* into,
                                   std::size_t* size) {
            return what == CL_DEVICE_LOCAL_MEM_SIZE
                       ? InfoAnswer{room, into, size}.with<cl_ulong>(48 * KiB)
                       : CL_INVALID_VALUE;
        };
        table.clCreateCommandQueue = [](cl_context context, cl_device_id,
                                        cl_command_queue_properties, cl_int* error) {
            return made<cl_command_queue>(objectOf(context), error);
        };
        table.clGetCommandQueueInfo = [](cl_command_queue queue, cl_uint, std::size_t room,
                                         void* into, std::size_t* size) {
            return InfoAnswer{room, into, size}.with(queue);
        };
        addPrograms(table);
        addKernels(table);
        addBuffers(table);
        return table;
    }();
    return &all;
}

SimulatedDriver::SimulatedDriver(std::string sourceName, Launcher launcher, std::stop_token stop)
    : m_state(new State{std::move(sourceName), std::move(launcher), std::move(stop)}) {
    m_state->objects.push_back({.state = m_state.get()});
}

SimulatedDriver::~SimulatedDriver() = default;

cl::Device SimulatedDriver::device() const {
    return cl::Device(made<cl_device_id>(m_state->objects.front()));
}

cl::Context SimulatedDriver::context() const {
    return cl::Context(made<cl_context>(m_state->objects.front()));
}

sim::Buffer& SimulatedDriver::bufferOf(const cl::Buffer& buffer) {
    return *objectOf(buffer()).buffer;
}

void SimulatedDriver::carryOut(const std::function<void()>& calls) {
    if (system::thisSystem == system::System::Mac) {
        // Apple's OpenCL takes no objects but its own.
        throw Unsupported(
            "On macOS, a built-in kernel cannot be simulated. A lab or a kernel file can.");
    }
    const auto throwFailure = [this] {
        m_state->failure ? std::rethrow_exception(m_state->failure) : void();
    };
    try {
        calls();
    } catch (const BuildFailure&) {
        throwFailure();
        throw;
    } catch (const cl::Error& error) {
        throwFailure();
        throw DeviceError("The simulator cannot run this kernel. " + describe(error));
    }
}

} // namespace stridescope
