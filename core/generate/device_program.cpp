#include "core/generate/device_program.h"

#include "core/generate/kernel_writer.h"
#include "core/model/strings.h"
#include "core/ptx/registers.h"
#include "core/simulate/print_format.h"
#include "core/text/diagnostic_text.h"
#include "kernels/embedded.h"

#include <fmt/format.h>

#include <fmt/ranges.h>

namespace stridescope::generate {
namespace {

std::int64_t takeRoom(std::int64_t& used, std::int64_t bytes, std::int64_t alignment) {
    used = roundUp(used, alignment) + bytes;
    return used - bytes;
}

void addGenericSpaces(Context& context, const ptx::Function& function) {
    const std::vector<ptx::RegisterUse> uses = ptx::usesOf(function);
    for (const ptx::Instruction& each : function.body) {
        if (each.opcode == "cvta" && !each.has("to") && each.space() != ptx::Space::Global &&
            each.hasResult() && each.operands[0].is(ptx::Operand::Kind::Register) &&
            uses[each.operands[0].value].reads > 0) {
            context.genericSpaces.insert(each.space() == ptx::Space::Param ? ptx::Space::Local
                                                                           : each.space());
        }
    }
}

/// Gives each variable in global or constant memory its place.
void layOutVariables(Context& context, const ptx::Function& kernel) {
    const Job& job = context.job;
    for (const std::size_t place : job.module.variablesFrom(kernel)) {
        const ptx::Variable& variable = job.module.variables[place];
        const bool isGlobal = variable.space == ptx::Space::Global;
        if ((!isGlobal && variable.space != ptx::Space::Constant) ||
            context.addresses.contains(place)) {
            continue;
        }
        if (const auto bound =
                std::ranges::find(job.boundVariables, ptx::sourceName(variable.name));
            isGlobal && bound != job.boundVariables.end()) {
            context.addresses[place] =
                fmt::format("(ulong)variable{}", bound - job.boundVariables.begin());
            continue;
        }
        Image& image = isGlobal ? context.program.statics : context.program.constants;
        // A GPU's driver begins an array where it begins a buffer, at a whole cache line.
        const std::int64_t offset =
            takeRoom(image.bytes, variable.bytes,
                     std::max<std::int64_t>(variable.alignment,
                                            isGlobal && variable.bytes >= 128 ? 128 : 1));
        image.pieces.push_back(
            {ptx::sourceName(variable.name), offset, variable.bytes, variable.initial});
        context.addresses[place] = fmt::format("{}{}", isGlobal ? "(ulong)statics + " : "", offset);
    }
}

/// The statements that write the addresses which variables start with.
std::string linksOf(Context& context) {
    const std::vector<ptx::Variable>& variables = context.job.module.variables;
    std::string text;
    for (const auto& [owner, start] : context.addresses) {
        for (const auto& [offset, pointer] : variables[owner].pointers) {
            const auto place = static_cast<std::size_t>(pointer.value);
            std::string address = std::to_string(addressOfFunction(place));
            if (pointer.is(ptx::Operand::Kind::Variable) && context.addresses.contains(place)) {
                const ptx::Space space = variables[place].space;
                address = fmt::format("{:#x}UL + {} + {}", tagOf(space),
                                      context.addresses.at(place), pointer.offset);
                space == ptx::Space::Constant ? void(context.genericSpaces.insert(space)) : void();
            }
            text +=
                fmt::format("vstore8(as_uchar8((ulong)({})), 0, {}({} + {}));\n", address,
                            variables[owner].space == ptx::Space::Global ? "(global uchar*)(size_t)"
                                                                         : "constants + ",
                            start, offset);
        }
    }
    return text;
}

std::string boundParameters(const Job& job) {
    std::string text;
    for (std::size_t i = 0; i < job.boundVariables.size(); ++i) {
        text += fmt::format("global uchar* variable{}, ", i);
    }
    return text + "global uchar* statics";
}

std::string kernelText(Context& context, const Entry& entry) {
    const ptx::Module& module = context.job.module;
    const ptx::Function& kernel = *module.function(entry.kernel);
    DeviceProgram::Kernel made{fmt::format("kernel{}", context.program.kernels.size()),
                               static_cast<unsigned>(kernel.parameters.size())};
    // As in the simulator, all that are extern begin at one place after the others.
    std::int64_t sharedBytes = 0;
    for (const bool isExternal : {false, true}) {
        for (const std::size_t place : module.variablesFrom(kernel)) {
            if (const ptx::Variable& variable = module.variables[place];
                variable.space == ptx::Space::Shared && variable.isExternal == isExternal) {
                context.addresses[place] = std::to_string(
                    isExternal ? takeRoom(sharedBytes, 0, 16)
                               : takeRoom(sharedBytes, variable.bytes, variable.alignment));
                made.bytesBeforeDynamic = isExternal ? std::optional(sharedBytes) : std::nullopt;
            }
        }
    }
    std::string parameters;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const auto bytes = static_cast<int>(
            std::clamp<std::int64_t>(module.variables[kernel.parameters[i]].bytes, 1, 8));
        parameters +=
            fmt::format("{} argument{}, ",
                        entry.isBuffer.at(i) ? "global uchar*" : typeName({.bytes = bytes}), i);
    }
    parameters += boundParameters(context.job);
    const bool hasConstants = context.program.takesConstants();
    const ThreadCode code = threadCodeOf(context, kernel);
    // In PoCL, all work-groups would share an array of the kernel's that a function is handed.
    if (entry.dynamicSharedBytes > 0 || (sharedBytes > 0 && !context.job.target.isNvidia &&
                                         (code.keptWords || context.program.prints))) {
        made.bytesBeforeDynamic = sharedBytes;
    }
    // NVIDIA's driver puts a few bytes of its own before an argument, which then cannot have all 48
    // KiB.
    if (context.job.target.isNvidia && sharedBytes + entry.dynamicSharedBytes > 48 * KiB - 64) {
        sharedBytes += entry.dynamicSharedBytes;
        made.bytesBeforeDynamic.reset();
    }
    context.program.kernels.push_back(made);
    std::string text = "#undef ID\n#define ID OPENCL_ID\n";
    std::string body = code.statements;
    if (code.keptWords) {
        std::string arguments;
        for (const std::string_view parameter : split(parameters, ',')) {
            arguments += fmt::format("{}, ", parameter.substr(parameter.rfind(' ') + 1));
        }
        text = fmt::format("#undef ID\n#define ID PASSED_ID\nONE_ROUND void round_{}({}, "
                           "ROUND_PARAMETERS) {{\n{}}}\n{}",
                           made.name, parameters, body, text);
        body = fmt::format("TAKE_ROUNDS({}, round_{}({}ROUND_ARGUMENTS))\n", *code.keptWords,
                           made.name, arguments);
    }
    if (entry.groupSize) {
        text += fmt::format("__attribute__((reqd_work_group_size({})))\n",
                            fmt::join(*entry.groupSize, ", "));
    }
    // Shared memory begins at a whole row of banks, as in CUDA. NVIDIA's OpenCL would put it just
    // after some bytes of its own, which halves the speed of asynchronous copies.
    return fmt::format(
        "{}KERNEL void {}({}{}{}) {{\n{}{}\nuchar own[{}] __attribute__((aligned(16)));\n{}}}\n",
        text, made.name, parameters, hasConstants ? ", constant uchar* constants" : "",
        made.bytesBeforeDynamic ? ", local ulong16* given" : "",
        hasConstants                     ? ""
        : context.program.holdsConstants ? "constant uchar* constants = heldConstants();\n"
                                         : "constant uchar* constants = 0;\n",
        made.bytesBeforeDynamic ? "local uchar* shared = (local uchar*)given;"
        : sharedBytes > 0
            ? fmt::format("local uchar shared[{}] __attribute__((aligned(128)));", sharedBytes)
            : "local uchar* shared = 0;",
        std::max<std::int64_t>(code.ownBytes, 1), body);
}

} // namespace

DeviceProgram programFor(const Job& job) {
    Context context{job, {.statics = {sizeof(Status)}}};
    DeviceProgram& program = context.program;
    for (const Entry& entry : job.entries) {
        const ptx::Function& kernel = *job.module.function(entry.kernel);
        layOutVariables(context, kernel);
        for (const std::size_t place : job.module.functionsFrom(kernel)) {
            addGenericSpaces(context, job.module.functions[place]);
        }
    }
    program.statics.bytes = roundUp(program.statics.bytes, 16);
    program.holdsConstants = job.target.isNvidia && program.constants.bytes > 0;
    program.constants.bytes = roundUp(program.constants.bytes, 4);
    std::string text = linksOf(context);
    if (!text.empty()) {
        program.linker = "link";
        text = fmt::format("kernel void link({}, global uchar* constants) {{\n{}}}\n",
                           boundParameters(job), text);
    }
    for (const Entry& entry : job.entries) {
        text += kernelText(context, entry);
    }
    program.text =
        fmt::format("#define HAS_DOUBLES {:d}\n#define PRINT_AREA {}\n#define PRINT_BYTES {}\n"
                    "#define HEAP {}UL\n#define HEAP_BYTES {}\n{}{}",
                    job.target.hasDoubles, program.statics.bytes, limits::printAreaBytes,
                    program.heapOffset(), limits::heapBytes, kernelFile("ptx"), text);
    return program;
}

std::string DeviceProgram::textWith(std::span<const std::uint32_t> constantWords) const {
    return holdsConstants
               ? fmt::format("#define CONSTANT_WORDS {}\n{}", fmt::join(constantWords, ","), text)
               : text;
}

std::string lackText(const std::string& feature, const Location& at,
                     const std::string& sourceName) {
    return diagnosticText(
        {at,
         fmt::format("This device has no {}, so it cannot run this line. The simulator can: see "
                     "the Code page, or use \"stridescope-cli explain\".",
                     feature)},
        sourceName);
}

std::string printedText(std::string_view records) {
    const auto take = [](std::string_view& from, std::size_t bytes) {
        const std::string_view taken = from.substr(0, bytes);
        from.remove_prefix(taken.size());
        return taken;
    };
    const auto number = [&](std::string_view& from, std::size_t bytes) {
        std::uint64_t value = 0;
        std::ranges::copy(take(from, bytes), reinterpret_cast<char*>(&value));
        return value;
    };
    std::string text;
    // A record holds pieces of memory: the format, each string, and then the arguments.
    for (std::uint64_t bytes = 0; (bytes = number(records, 4)) > 0;) {
        std::vector<std::pair<std::uint64_t, std::string_view>> pieces;
        for (std::string_view rest = take(records, bytes); !rest.empty() || pieces.empty();) {
            const std::uint64_t address = number(rest, 8);
            pieces.emplace_back(address, take(rest, number(rest, 4)));
        }
        text +=
            sim::formatted(pieces.front().first, pieces.back().first, [&](std::uint64_t address) {
                const auto piece = std::ranges::find_if(pieces, [&](const auto& each) {
                    return address - each.first < each.second.size();
                });
                return piece == pieces.end() ? std::nullopt
                                             : std::optional(piece->second[address - piece->first]);
            }).value_or("");
    }
    return text;
}

} // namespace stridescope::generate
