#include "core/opencl/argument_types.h"

#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::array scalarTypes{"char", "uchar", "short", "ushort", "int",
                                 "uint", "long",  "ulong", "float"};

/// The compiler's answer comes back as the size of a work-group, so that nothing need run.
std::string plainTypeOf(const std::string& alias, const cl::Device& device,
                        const std::function<cl::Program(const std::string&)>& buildWith) {
    std::string sum = "1";
    for (std::size_t i = 0; i < scalarTypes.size(); ++i) {
        sum += fmt::format(" + {} * __builtin_types_compatible_p({}, {})", i + 1, alias,
                           scalarTypes.at(i));
    }
    const cl::Kernel probe(
        buildWith(fmt::format("__attribute__((reqd_work_group_size({}, 1 + (sizeof({}) == 8 && "
                              "__builtin_classify_type(*({}*)1) == 8), 1))) "
                              "kernel void stridescope_probe() {{}}",
                              sum, alias, alias)),
        "stridescope_probe");
    const auto answer = probe.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
    return answer[1] > 1 ? "double" : answer[0] > 1 ? scalarTypes.at(answer[0] - 2) : alias;
}

} // namespace

std::vector<KernelSignature>
signaturesOf(const Keyed<cl::Kernel>& kernels, const cl::Device& device,
             const std::function<cl::Program(const std::string&)>& buildWith) {
    std::vector<KernelSignature> all;
    for (const auto& [name, kernel] : kernels) {
        KernelSignature& signature = all.emplace_back(KernelSignature{name});
        for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
            const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(i);
            const auto parameterOf = [&, &kernel = kernel](const std::string& type) {
                return openClParameter(
                    tokenize(fmt::format("{} {} {}",
                                         space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? ""
                                         : space == CL_KERNEL_ARG_ADDRESS_LOCAL ? "local"
                                                                                : "global",
                                         type, trimmed(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(i)))));
            };
            const std::string type =
                replaced(trimmed(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(i)), "*", "");
            const bool mayBeAlias =
                tokenize(type).size() == 1 && type != "void" && !parameterOf(type).scalar;
            signature.parameters.push_back(
                parameterOf(mayBeAlias ? plainTypeOf(type, device, buildWith) : type));
        }
    }
    return all;
}

} // namespace stridescope
