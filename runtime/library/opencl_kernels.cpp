// OpenCL's programs and kernels, and their launches.

#include "core/compile/compiler.h"
#include "core/compile/source_files.h"
#include "core/model/strings.h"
#include "core/system/encoding.h"
#include "runtime/library/kernel_text_origin.h"
#include "runtime/library/launches.h"
#include "runtime/library/opencl_calls.h"
#include "runtime/library/reporter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

using namespace stridescope;
using namespace stridescope::runtime;

namespace {

struct ClProgram {
    static constexpr const char* noun = "program";
    static constexpr cl_int error = CL_INVALID_PROGRAM;

    std::string text;
    KernelTextOrigin origin;
    std::string options;
    std::string log;
    Build build;
    std::shared_ptr<const Compiled> compiled;
    /// The dimensions and the offset of a launch are compiled in, for code that needs them.
    std::map<std::string, Code> codes;

    void takeOptions(const std::string& given) {
        options = given;
        build = {{"kernel.cl", text}};
        std::vector<std::string_view> words = split(options, ' ');
        std::erase(words, "");
        std::filesystem::path folder = ".";
        for (auto word = words.begin(); word != words.end(); ++word) {
            const std::string_view kind = word->substr(0, 2);
            if (kind == "-D" || kind == "-I") {
                const std::string value(
                    word->size() == 2 && word + 1 != words.end() ? *++word : word->substr(2));
                const std::size_t sign = value.find('=');
                build.prelude +=
                    kind == "-I"
                        ? ""
                        : fmt::format("#define {} {}\n", value.substr(0, sign),
                                      sign == std::string::npos ? "1" : value.substr(sign + 1));
                folder = kind == "-I" ? replaced(value, "\"", "") : folder.string();
            }
        }
        build.source = withIncludedFiles(build.source, folder);
    }

    ptx::Module moduleOf(const Build& own) const {
        static int builds = 0;
        ptx::Module module = compile(own)->module;
        const auto move = [&](ptx::Place& place) {
            if (module.files.contains(place.file) &&
                module.files.at(place.file) == own.source.name()) {
                const Location at = origin.placeOf(place.line, place.column);
                place = {place.file, at.line, at.column, place.isGuessed};
            }
        };
        for (ptx::Function& function : module.functions) {
            for (ptx::SourceScope& scope : function.scopes) {
                for (ptx::SourceVariable& variable : scope.variables) {
                    ptx::Place declared{function.place.file, variable.line, 1};
                    move(declared);
                    variable.line = variable.line > 0 ? declared.line : 0;
                }
            }
            move(function.place);
            for (ptx::Instruction& each : function.body) {
                move(each.place);
            }
        }
        for (auto& [number, name] : module.files) {
            name = name == own.source.name() ? origin.file() : name;
        }
        ++builds;
        std::ranges::for_each(module.variables, [](ptx::Variable& each) { each.unit = -builds; });
        return module;
    }

    Code& codeFor(cl_uint dimensions, const std::array<std::size_t, 3>& offset) {
        std::string prelude;
        if (text.find("get_work_dim") != std::string::npos) {
            prelude += fmt::format("#define get_work_dim() {}u\n", dimensions);
        }
        if (offset != std::array<std::size_t, 3>{}) {
            prelude +=
                fmt::format("#define get_global_offset(d) ((d) == 0 ? {}ul : (d) == 1 ? {}ul : (d) "
                            "== 2 ? {}ul : 0)\n"
                            "#define get_global_id(d) (get_global_id(d) + get_global_offset(d))\n",
                            offset[0], offset[1], offset[2]);
        }
        return codes
            .try_emplace(options + prelude,
                         [this, prelude](bool optimises) -> std::optional<ptx::Module> {
                             Build own = build;
                             own.prelude += prelude;
                             own.optimises = optimises;
                             try {
                                 return moduleOf(own);
                             } catch (const BuildFailure&) {
                                 // Some inline assembly compiles only with optimisation.
                                 return optimises ? throw : std::optional<ptx::Module>();
                             }
                         })
            .first->second;
    }

    const std::vector<KernelSignature>& kernels() const {
        return compiled ? compiled->kernels
                        : throw failedCall(CL_INVALID_PROGRAM_EXECUTABLE,
                                           "The program has not been built.");
    }
};

struct ClKernel {
    static constexpr const char* noun = "kernel";
    static constexpr cl_int error = CL_INVALID_KERNEL;

    std::shared_ptr<ClProgram> program;
    KernelSignature signature;
    std::map<std::size_t, sim::Argument> arguments;

    const ptx::Function& function() const {
        return *program->compiled->module.function(signature.name);
    }
};

cl_kernel kernelOf(const std::shared_ptr<ClProgram>& program, const KernelSignature& signature) {
    return Handles<ClKernel>::add<cl_kernel>(
        std::make_shared<ClKernel>(ClKernel{program, signature}));
}

sim::Argument argumentOf(const ClKernel& kernel, std::size_t place, std::size_t bytes,
                         const void* value) {
    const KernelParameter& parameter = kernel.signature.parameters[place];
    if (parameter.kind == KernelParameter::Kind::Local) {
        return !value && bytes > 0
                   ? sim::Argument{.shared = sim::Array{.name = parameter.name,
                                                        .bytes = static_cast<std::int64_t>(
                                                            std::min<std::size_t>(bytes, GiB)),
                                                        .isDynamic = true}}
                   : throw failedCall(
                         CL_INVALID_ARG_VALUE,
                         parameter.name +
                             " is in local memory, so give its size in bytes, and a null pointer.");
    }
    const std::int64_t needed =
        kernel.program->compiled->module.variables[kernel.function().parameters.at(place)].bytes;
    if (static_cast<std::int64_t>(bytes) != needed ||
        (!value && parameter.kind != KernelParameter::Kind::Buffer)) {
        throw failedCall(CL_INVALID_ARG_SIZE,
                         fmt::format("{} needs a value of {} bytes, and this gives {}.",
                                     parameter.name, needed, value ? bytes : 0));
    }
    std::uint64_t address = 0;
    if (parameter.kind == KernelParameter::Kind::Buffer) {
        const cl_mem handle = value ? *static_cast<const cl_mem*>(value) : nullptr;
        address = handle ? objectOf<MemoryObject>(handle)->address : 0;
        value = &address;
    }
    return {{static_cast<const std::byte*>(value), static_cast<const std::byte*>(value) + bytes}};
}

/// Without a local size it takes one that divides the global size, as a driver would.
void shape(sim::Launch& launch, const ClKernel& kernel, cl_uint dimensions, const size_t* global,
           const size_t* local) {
    std::int64_t room = 256;
    for (cl_uint axis = 0; axis < dimensions; ++axis) {
        const auto all = static_cast<std::int64_t>(std::min<std::size_t>(global[axis], pow2(60)));
        std::int64_t& size = launch.groupSize.at(axis);
        size = local
                   ? static_cast<std::int64_t>(std::min<std::size_t>(local[axis], MiB))
                   : kernel.function().requiredThreads.value_or(Extent{room, room, room}).at(axis);
        while (!local && !kernel.function().requiredThreads && all % size != 0) {
            --size;
        }
        if (all == 0 || size == 0) {
            throw Mistake{{.cause = Diagnostic::Cause::EmptyLaunch, .figures = {{"threads", 1}}}};
        }
        if (all % size != 0) {
            throw Mistake{{.cause = Diagnostic::Cause::UnevenGroups,
                           .figures = {{"needed", all}, {"most", size}, {"axis", axis}}}};
        }
        room = std::max<std::int64_t>(room / size, 1);
        launch.groups.at(axis) = all / size;
    }
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_program clCreateProgramWithSource(cl_context /*context*/, cl_uint count, const char** pieces,
                                     const size_t* lengths, cl_int* error) {
    return openClMaking(__func__, error, [=] {
        std::string text;
        for (cl_uint i = 0; i < count; ++i) {
            if (!pieces || !pieces[i]) {
                throw failedCall(CL_INVALID_VALUE,
                                 "Its text is null. Check that the file was read.");
            }
            const std::string_view piece =
                lengths && lengths[i] > 0 ? std::string_view(pieces[i], lengths[i]) : pieces[i];
            text += piece.substr(0, piece.find('\0'));
        }
        text = system::decodedText(text);
        const auto program = std::make_shared<ClProgram>(ClProgram{text, {text, gpu().site().at}});
        // A launch in the report refers to its code.
        static std::vector<std::shared_ptr<ClProgram>> all;
        return Handles<ClProgram>::add<cl_program>(all.emplace_back(program));
    });
}

cl_int clBuildProgram(cl_program program, cl_uint /*count*/, const cl_device_id* /*devices*/,
                      const char* options, void (*whenBuilt)(cl_program, void*), void* data) {
    return openClCall(__func__, [=] {
        const std::shared_ptr<ClProgram> own = objectOf<ClProgram>(program);
        own->takeOptions(options ? options : "");
        own->compiled = nullptr;
        own->log.clear();
        try {
            own->compiled = compile(own->build);
        } catch (const BuildFailure& failure) {
            own->log = failure.what();
            for (Diagnostic each : failure.errors.empty()
                                       ? std::vector{Diagnostic{.message = own->log}}
                                       : failure.errors) {
                each.at = each.at.file == own->build.source.name()
                              ? own->origin.placeOf(each.at.line, each.at.column)
                              : each.at;
                gpu().report(each);
            }
        }
        whenBuilt ? whenBuilt(program, data) : void();
        return own->compiled ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
    });
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id /*device*/, cl_uint what, size_t room,
                             void* into, size_t* size) {
    return openClCall(__func__, [=] {
        const InfoAnswer answer{room, into, size};
        const std::shared_ptr<ClProgram> own = objectOf<ClProgram>(program);
        return what == CL_PROGRAM_BUILD_STATUS
                   ? answer.with<cl_int>(own->compiled      ? CL_BUILD_SUCCESS
                                         : own->log.empty() ? CL_BUILD_NONE
                                                            : CL_BUILD_ERROR)
               : what == CL_PROGRAM_BUILD_LOG     ? answer.withText(own->log)
               : what == CL_PROGRAM_BUILD_OPTIONS ? answer.withText(own->options)
                                                  : CL_INVALID_VALUE;
    });
}

cl_int clGetProgramInfo(cl_program program, cl_uint what, size_t room, void* into, size_t* size) {
    return openClCall(__func__, [=] {
        const InfoAnswer answer{room, into, size};
        const std::shared_ptr<ClProgram> own = objectOf<ClProgram>(program);
        return what == CL_PROGRAM_CONTEXT || what == CL_PROGRAM_DEVICES
                   ? answer.with(theOnly<void*>())
               : what == CL_PROGRAM_NUM_DEVICES ? answer.with<cl_uint>(1)
               : what == CL_PROGRAM_SOURCE      ? answer.withText(own->text)
               : what == CL_PROGRAM_NUM_KERNELS ? answer.with(own->kernels().size())
               : what == CL_PROGRAM_KERNEL_NAMES
                   ? answer.withText(joined(listOf(own->kernels(), &KernelSignature::name), ";"))
                   : CL_INVALID_VALUE;
    });
}

cl_int clRetainProgram(cl_program program) {
    return hold<ClProgram>(__func__, program, 1);
}

cl_int clReleaseProgram(cl_program program) {
    return hold<ClProgram>(__func__, program, -1);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* error) {
    return openClMaking(__func__, error, [=] {
        const std::shared_ptr<ClProgram> own = objectOf<ClProgram>(program);
        const auto found =
            std::ranges::find(own->kernels(), std::string(name), &KernelSignature::name);
        return found != own->kernels().end()
                   ? kernelOf(own, *found)
                   : throw failedCall(
                         CL_INVALID_KERNEL_NAME,
                         noKernelText(name, listOf(own->kernels(), &KernelSignature::name)));
    });
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel* into, cl_uint* count) {
    return openClCall(__func__, [=] {
        const std::shared_ptr<ClProgram> own = objectOf<ClProgram>(program);
        count ? void(*count = static_cast<cl_uint>(own->kernels().size())) : void();
        if (into && room < own->kernels().size()) {
            return CL_INVALID_VALUE;
        }
        for (std::size_t i = 0; into && i < own->kernels().size(); ++i) {
            into[i] = kernelOf(own, own->kernels()[i]);
        }
        return CL_SUCCESS;
    });
}

cl_int clRetainKernel(cl_kernel kernel) {
    return hold<ClKernel>(__func__, kernel, 1);
}

cl_int clReleaseKernel(cl_kernel kernel) {
    return hold<ClKernel>(__func__, kernel, -1);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint place, size_t bytes, const void* value) {
    return openClCall(__func__, [=] {
        const std::shared_ptr<ClKernel> own = objectOf<ClKernel>(kernel);
        if (place >= own->signature.parameters.size()) {
            throw failedCall(CL_INVALID_ARG_INDEX,
                             fmt::format("{} has {} arguments, which count from 0.",
                                         own->signature.name, own->signature.parameters.size()));
        }
        own->arguments[place] = argumentOf(*own, place, bytes, value);
        return CL_SUCCESS;
    });
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_uint what, size_t room, void* into, size_t* size) {
    return openClCall(__func__, [=] {
        const InfoAnswer answer{room, into, size};
        const std::shared_ptr<ClKernel> own = objectOf<ClKernel>(kernel);
        return what == CL_KERNEL_FUNCTION_NAME ? answer.withText(own->signature.name)
               : what == CL_KERNEL_NUM_ARGS
                   ? answer.with(static_cast<cl_uint>(own->signature.parameters.size()))
               : what == CL_KERNEL_CONTEXT ? answer.with(theOnly<void*>())
               : what == CL_KERNEL_PROGRAM ? answer.with(own->program.get())
                                           : CL_INVALID_VALUE;
    });
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint place, cl_uint what, size_t room, void* into,
                          size_t* size) {
    return openClCall(__func__, [=] {
        const std::vector<KernelParameter>& all = objectOf<ClKernel>(kernel)->signature.parameters;
        return what == CL_KERNEL_ARG_NAME && place < all.size()
                   ? InfoAnswer{room, into, size}.withText(all[place].name)
                   : CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    });
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id /*device*/, cl_uint what,
                                size_t room, void* into, size_t* size) {
    return openClCall(__func__, [=] {
        const InfoAnswer answer{room, into, size};
        const std::shared_ptr<ClKernel> own = objectOf<ClKernel>(kernel);
        const ptx::Module& module = own->program->compiled->module;
        std::int64_t localBytes = 0;
        for (const std::size_t place : module.variablesFrom(own->function())) {
            localBytes += module.variables[place].space == ptx::Space::Shared
                              ? module.variables[place].bytes
                              : 0;
        }
        // NVIDIA's driver gives this size for any kernel, though it takes larger ones.
        return what == CL_KERNEL_WORK_GROUP_SIZE ? answer.with<std::size_t>(256)
               : what == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
                   ? answer.with<std::size_t>(sim::warpSize)
               : what == CL_KERNEL_COMPILE_WORK_GROUP_SIZE
                   ? answer.with(own->function().requiredThreads.value_or(Extent{}))
               : what == CL_KERNEL_LOCAL_MEM_SIZE   ? answer.with(localBytes)
               : what == CL_KERNEL_PRIVATE_MEM_SIZE ? answer.with(own->function().frameBytes)
                                                    : CL_INVALID_VALUE;
    });
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint count, const cl_event* list, cl_event* event) {
    return enqueue(
        __func__, {queue, count, list, event}, CL_COMMAND_NDRANGE_KERNEL, [=](Stream& stream) {
            const std::shared_ptr<ClKernel> own = objectOf<ClKernel>(kernel);
            if (dimensions < 1 || dimensions > 3 || !global) {
                throw failedCall(CL_INVALID_WORK_DIMENSION,
                                 "It needs a global size with 1 to 3 dimensions.");
            }
            sim::Launch launch{.kernel = own->signature.name, .language = Language::OpenCl};
            shape(launch, *own, dimensions, global, local);
            for (const KernelParameter& parameter : own->signature.parameters) {
                const auto given = own->arguments.find(launch.arguments.size());
                launch.arguments.push_back(given != own->arguments.end()
                                               ? given->second
                                               : throw failedCall(CL_INVALID_KERNEL_ARGS,
                                                                  "The argument " + parameter.name +
                                                                      " has not been set."));
            }
            std::array<std::size_t, 3> start{};
            std::copy_n(offset, offset ? dimensions : 0, start.begin());
            runKernel(stream, own->program->codeFor(dimensions, start), launch,
                      listOf(own->signature.parameters, &KernelParameter::name));
        });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* list,
                     cl_event* event) {
    const std::size_t one = 1;
    return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, count, list, event);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
