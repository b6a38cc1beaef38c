#include "core/opencl/programs.h"

#include "core/language/plain_code.h"
#include "core/model/errors.h"
#include "core/model/strings.h"
#include "core/opencl/argument_types.h"
#include "core/opencl/kernel_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stridescope {

namespace {

Keyed<cl::Kernel> kernelsOf(const cl::Program& program) {
    Keyed<cl::Kernel> named;
    const std::string names = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
    for (const std::string_view name : split(trimmed(names), ';')) {
        if (!name.empty()) {
            named.set(name, cl::Kernel(program, std::string(name).c_str()));
        }
    }
    return named;
}

std::string argumentKind(const cl::Kernel& kernel, cl_uint position) {
    switch (kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(position)) {
    case CL_KERNEL_ARG_ADDRESS_PRIVATE:
        return "a number";
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return "a pointer to ⟦local memory⟧";
    default:
        return "a pointer to global memory";
    }
}

/// A driver would take a number for a buffer without a word, and crash.
void checkArguments(const std::string& name, const cl::Kernel& edited, const cl::Kernel& original) {
    const cl_uint count = original.getInfo<CL_KERNEL_NUM_ARGS>();
    std::vector<std::string> names;
    for (cl_uint i = 0; i < count; ++i) {
        names.emplace_back(trimmed(original.getArgInfo<CL_KERNEL_ARG_NAME>(i)));
    }
    if (const cl_uint taken = edited.getInfo<CL_KERNEL_NUM_ARGS>(); taken != count) {
        throw DeviceError(fmt::format(
            "The edited kernel {} has the wrong arguments: it takes {}, and is given {} ({}).",
            name, taken, count, joined(names, ", ")));
    }
    for (cl_uint i = 0; i < count; ++i) {
        if (argumentKind(edited, i) != argumentKind(original, i)) {
            throw DeviceError(fmt::format(
                "The edited kernel {} has the wrong arguments: number {} ({}) must be {}.", name,
                i + 1, names[i], argumentKind(original, i)));
        }
    }
}

/// opencl.hpp takes the logs of the program's devices, and after a failure PoCL 7 lists none.
void build(const cl::Program& program, const cl::Device& device, const char* options = nullptr) {
    try {
        program.build({device}, options);
    } catch (const cl::BuildError& error) {
        throw cl::BuildError(error.err(), "clBuildProgram",
                             {{device, program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)}});
    }
}

} // namespace

Programs::Programs(cl::Context context, cl::Device device, bool onCpu)
    : m_context(std::move(context)), m_device(std::move(device)), m_onCpu(onCpu) {}

cl::Program Programs::get(std::string_view file, const Defines& defines) {
    if (isOffline()) {
        throw Unsupported("This needs a program besides the binary, and a run with a binary "
                          "compiles none. Use the warm cache.");
    }
    // Without -w, PoCL prints its warnings about vector calling conventions to our terminal.
    std::string options = fmt::format("-w -DON_CPU={:d}", m_onCpu);
    for (const auto& [name, value] : defines) {
        options += fmt::format(" -D{}={}", name, value);
    }
    const bool edited = file == m_editedFile;
    options += edited ? " -cl-kernel-arg-info" : "";
    const std::string key = fmt::format("{} {}", file, options);
    if (!m_built.contains(key)) {
        const cl::Program unedited = built(programText(file), options);
        m_built.emplace(key, Twins{edited ? builtEdit(options, unedited) : unedited, unedited});
    }
    return m_built.at(key).timed;
}

cl::Program Programs::original(const cl::Program& program) const {
    for (const auto& [key, twins] : m_built) {
        if (twins.timed() == program()) {
            return twins.original;
        }
    }
    return program;
}

void Programs::edit(std::string file, std::string source) {
    if (file != m_editedFile || source != m_source) {
        m_built.clear();
        m_editedFile = std::move(file);
        m_source = std::move(source);
    }
}

void Programs::useBinary(const std::string& bytes) {
    m_binary = cl::Program();
    if (bytes.empty()) {
        return;
    }
    try {
        const cl::Program program(m_context, {m_device},
                                  cl::Program::Binaries{{bytes.begin(), bytes.end()}});
        build(program, m_device);
        m_binary = program;
    } catch (const cl::Error& error) {
        throw DeviceError("The driver refused the binary. It must have been built for this device "
                          "and this driver. " +
                          describe(error));
    }
}

std::vector<std::string> Programs::offlineKernels() const {
    const std::string names = m_binary.getInfo<CL_PROGRAM_KERNEL_NAMES>();
    const std::vector<std::string_view> parts = split(trimmed(names), ';');
    return {parts.begin(), parts.end()};
}

cl::Program Programs::built(const std::string& text, const std::string& options) const {
    cl::Program program(m_context, text);
    build(program, m_device, options.c_str());
    return program;
}

cl::Program Programs::builtForUser(const std::string& given, const std::string& options,
                                   std::string_view source, std::optional<int> linesBefore) const {
    const std::string text = withoutIncludes(given);
    try {
        return built(text, options);
    } catch (const cl::BuildError& error) {
        const auto logs = error.getBuildLog();
        throw buildFailure(logs.empty() ? describe(error) : logs.front().second, source,
                           linesBefore);
    }
}

cl::Program Programs::kept(const std::string& text, const std::function<cl::Program()>& build) {
    if (!m_ofUser.contains(text)) {
        // A remote machine sees every edit of a file.
        constexpr std::size_t mostKept = 32;
        if (m_ofUser.size() == mostKept) {
            m_ofUser.clear();
        }
        m_ofUser.emplace(text, build());
    }
    return m_ofUser.at(text);
}

cl::Program Programs::ofUser(const std::string& code, const Macros& macros) {
    // Whether a file exists is not the kernel's business either.
    const std::string before =
        "#undef __has_include\n#undef __has_include_next\n#undef __has_embed\n" +
        definitionsOf(macros);
    return kept(before + code, [&] {
        return builtForUser(before + code + "\n", "-w -cl-kernel-arg-info", code,
                            std::ranges::count(before, '\n'));
    });
}

std::vector<KernelSignature> Programs::kernelsOfUser(const std::string& code,
                                                     const Macros& macros) {
    return signaturesOf(kernelsOf(ofUser(code, macros)), m_device, [&](const std::string& more) {
        return ofUser(code + "\n" + more, macros);
    });
}

cl::Program Programs::generated(const std::string& text) {
    // CUDA rounds these correctly, and OpenCL only when it is asked to.
    const bool rounds =
        (m_device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    return kept(text, [&] {
        return built(text, rounds ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w");
    });
}

cl::Program Programs::builtEdit(const std::string& options, const cl::Program& unedited) const {
    cl::Program program =
        builtForUser(editedProgramText(m_source), options, m_source, std::nullopt);
    const Keyed<cl::Kernel> originals = kernelsOf(unedited);
    try {
        for (const auto& [name, kernel] : kernelsOf(program)) {
            if (const cl::Kernel* twin = originals.find(name)) {
                checkArguments(name, kernel, *twin);
            }
        }
    } catch (const cl::Error& error) {
        // The launch still checks the arguments' number and sizes.
        if (error.err() != CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
            throw;
        }
    }
    return program;
}

} // namespace stridescope
