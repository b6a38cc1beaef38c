#include "core/language/kernel_file.h"

#include "core/language/parameter_lines.h"
#include "core/model/scope.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::int64_t mostElements = pow2(40);
constexpr std::int64_t mostGroups = INT32_MAX;
/// That of CUDA.
constexpr std::int64_t largestGroup = 1024;

std::int64_t within(const Formula& formula, const FilePoint& point, std::int64_t least,
                    std::int64_t most, const std::string& what) {
    const std::int64_t value = formula(point.values);
    if (value < least || value > most) {
        throw SourceError(formula.line(),
                          fmt::format("{} must be from {} to {}, and {} comes to {}.", what, least,
                                      formatCount(most), inQuotes(formula.text()), value));
    }
    return value;
}

Extent extentOf(const std::vector<Formula>& formulas, const FilePoint& point, std::int64_t most,
                const std::string& what) {
    Extent extent{1, 1, 1};
    for (std::size_t axis = 0; axis < formulas.size(); ++axis) {
        extent.at(axis) = within(formulas[axis], point, 1, most, what);
        if (volumeOf(extent) > most) {
            throw SourceError(formulas[axis].line(),
                              fmt::format("{} may be at most {} over all dimensions, and it is {}.",
                                          what, formatCount(most), formatCount(volumeOf(extent))));
        }
    }
    return extent;
}

/// A kernel can also name a buffer itself, so one that no run line names counts as used.
bool isForOtherVariants(const Header& header, const RunLine& run, std::size_t buffer) {
    const auto names = [buffer](const RunLine& line) {
        return std::ranges::any_of(line.launches, [&](const LaunchLine& launch) {
            return std::ranges::any_of(launch.arguments, [&](const LaunchLine::Argument& given) {
                const auto* place = std::get_if<std::size_t>(&given);
                return place && *place == buffer;
            });
        });
    };
    return !header.buffers[buffer].isChecked() && !names(run) &&
           std::ranges::any_of(header.runs, names);
}

class Binder {
public:
    Binder(const Header& header, const FilePoint& point, std::size_t launch)
        : m_header(header), m_point(point), m_launch(point.run->launches[launch]),
          m_localBytes(point.launches[launch].localBytes) {}

    std::vector<BoundArgument> bind(const KernelSignature& kernel) const {
        using enum KernelParameter::Kind;
        std::vector<std::string> names;
        for (const KernelParameter& parameter : kernel.parameters) {
            if (parameter.kind != Local && parameter.kind != Variable) {
                names.push_back(parameter.name);
            }
        }
        if (names.size() != m_launch.arguments.size()) {
            fail(fmt::format("{} takes {} argument{} ({}), and this line gives {}.",
                             m_launch.kernel, names.size(), names.size() == 1 ? "" : "s",
                             joined(names, ", "), m_launch.arguments.size()));
        }
        std::vector<BoundArgument> bound;
        auto given = m_launch.arguments.begin();
        for (const KernelParameter& parameter : kernel.parameters) {
            if (parameter.kind == Local && m_localBytes == 0) {
                fail(fmt::format("{} needs the size of the ⟦local memory⟧ {}. Give it in bytes, as "
                                 "in <<<GROUPS, GROUP_SIZE, 256 * 4>>>.",
                                 m_launch.kernel, inQuotes(parameter.name)));
            }
            bound.push_back(parameter.kind == Local      ? BoundArgument{.localBytes = m_localBytes}
                            : parameter.kind == Variable ? variable(parameter)
                                                         : argument(parameter, *given++));
        }
        return bound;
    }

private:
    [[noreturn]] void fail(const std::string& message) const {
        throw SourceError(m_point.run->line, message);
    }

    [[noreturn]] void refuse(const KernelParameter& parameter, const std::string& problem) const {
        fail(fmt::format("The argument {} of {} has the wrong type: {}.", inQuotes(parameter.name),
                         m_launch.kernel, problem));
    }

    BoundArgument variable(const KernelParameter& parameter) const {
        const Scalar type = parameter.scalar.value_or(Scalar{});
        const auto found = std::ranges::find(m_header.buffers, parameter.name, &BufferLine::name);
        const auto place = static_cast<std::size_t>(found - m_header.buffers.begin());
        if (found == m_header.buffers.end() && parameter.startsAtZero) {
            return {};
        }
        if (found == m_header.buffers.end() ||
            m_point.buffers[place].bytes() < parameter.elementBytes) {
            throw SourceError(parameter.line,
                              fmt::format("The header must give the variable {} its content, with "
                                          "a line such as \"//@ {} {}: {}[{}]\".",
                                          inQuotes(parameter.name),
                                          parameter.isConst ? "in" : "inout", parameter.name,
                                          type.name(),
                                          ceilDiv(parameter.elementBytes, type.bytes)));
        }
        return buffer(parameter, place);
    }

    BoundArgument buffer(const KernelParameter& parameter, std::size_t place) const {
        const BufferLine& line = m_header.buffers[place];
        if (parameter.scalar && (parameter.scalar->isFloat() != line.type.isFloat() ||
                                 (parameter.scalar->bytes != line.type.bytes &&
                                  (!parameter.isVector || line.type.isFloat())))) {
            refuse(parameter,
                   fmt::format("it points to {}, and the buffer {} holds {}",
                               parameter.scalar->name(), inQuotes(line.name), line.type.name()));
        }
        return {place};
    }

    BoundArgument argument(const KernelParameter& parameter,
                           const LaunchLine::Argument& given) const {
        const auto* place = std::get_if<std::size_t>(&given);
        if (parameter.kind == KernelParameter::Kind::Other) {
            refuse(parameter, "a header can pass only buffers and single numbers");
        }
        if ((parameter.kind == KernelParameter::Kind::Buffer) != (place != nullptr)) {
            refuse(parameter, place ? "it is a number, and this line gives a buffer"
                                    : "it is a pointer, and this line gives a number");
        }
        if (place) {
            return buffer(parameter, *place);
        }
        const Scalar type = *parameter.scalar;
        BoundArgument bound{.number = std::vector<std::byte>(type.bytes)};
        if (const auto* real = std::get_if<double>(&given)) {
            if (!type.isFloat()) {
                refuse(parameter,
                       fmt::format("it is a whole number, and this line gives {}", *real));
            }
            type.storeReal(*real, bound.number.data());
        } else if (const std::int64_t value = std::get<Formula>(given)(m_point.values);
                   type.holds(value)) {
            type.store(value, bound.number.data());
        } else {
            refuse(parameter, fmt::format("its type {} cannot hold {}", type.name(), value));
        }
        return bound;
    }

    const Header& m_header;
    const FilePoint& m_point;
    const LaunchLine& m_launch;
    std::int64_t m_localBytes;
};

} // namespace

KernelFile KernelFile::edited(const Source& code, const DeviceFacts& facts) const {
    const Tuning* tuning = facts.tunings.find(lab);
    if (code.empty() && !tuning) {
        return *this;
    }
    KernelFile edit(code.empty() ? source : code, tuning ? *tuning : Tuning{});
    if (edit.header.job != header.job || edit.header.variants() != header.variants()) {
        throw SourceError(0,
                          "An edit may change the kernels and how the run lines launch them, but "
                          "not the parameters, the buffers or the names of the variants. To "
                          "change those, use the text as a kernel file of your own.");
    }
    return edit;
}

Params ofReference(const Header& header, Params params) {
    params.set(variantKeyName, header.variants().front());
    return params;
}

std::string PlannedBuffer::placeOf(std::int64_t index) const {
    return columns > 1 ? fmt::format("(row {}, column {}) ", index / columns, index % columns) : "";
}

std::vector<std::int64_t> valuesAt(const Header& header, const Params& params,
                                   const DeviceFacts& facts) {
    std::vector<std::int64_t> values = valuesOf(facts);
    for (const Parameter& parameter : header.parameters) {
        const bool isOnly = parameter.key == variantKeyName && !params.contains(parameter.key);
        values.push_back(isOnly ? 0 : numberOf(parameter, params.at(parameter.key)));
    }
    return values;
}

Params withDefaults(const Header& header, Params given) {
    const Devices none;
    return Scope(header.parameters, none, std::move(given)).all();
}

std::int64_t bytesWithCopies(const PlannedBuffer& buffer, const DeviceInfo& device) {
    const BufferLine& line = *buffer.line;
    const bool isRestored = line.role != BufferLine::Role::In && line.startsFilled();
    return buffer.bytes() *
           (1 + (isRestored ? 1 : 0) + (line.isChecked() && device.sharesHostMemory ? 1 : 0));
}

FilePoint filePointOf(const Header& header, const Params& params, const DeviceFacts& facts) {
    FilePoint point{valuesAt(header, params, facts)};
    point.run = &*std::ranges::find_if(header.runs, [&](const RunLine& run) {
        return run.variant == header.variants().at(point.values.back()) &&
               (!run.condition || (*run.condition)(point.values) != 0);
    });
    for (const BufferLine& line : header.buffers) {
        const std::int64_t count =
            within(line.count, point, 1, mostElements, "The length of " + line.name);
        point.buffers.push_back({&line, count, line.columns ? (*line.columns)(point.values) : 0,
                                 !isForOtherVariants(header, *point.run, point.buffers.size())});
        const int passes = line.role == BufferLine::Role::Scratch ? 0
                           : line.role == BufferLine::Role::InOut ? 2
                                                                  : 1;
        point.bytes += passes * point.buffers.back().bytes();
        if (line.isPermutation && !line.type.holds(count - 1)) {
            throw SourceError(line.line,
                              fmt::format("The type {} cannot hold a permutation of {} indices.",
                                          line.type.name(), formatCount(count)));
        }
    }
    for (const LaunchLine& launch : point.run->launches) {
        point.launches.push_back(
            {extentOf(launch.groups, point, mostGroups, "The number of ⟦work-group⟧s"),
             extentOf(launch.groupSize, point, largestGroup, "The size of a ⟦work-group⟧"),
             launch.localBytes
                 ? within(*launch.localBytes, point, 0, MiB, "The size of the ⟦local memory⟧")
                 : 0});
    }
    point.bytes = header.bytes ? within(*header.bytes, point, 1, INT64_MAX, "The number of bytes")
                               : point.bytes;
    point.flops =
        header.flops ? within(*header.flops, point, 0, INT64_MAX, "The number of operations") : 0;
    return point;
}

void checkFits(const FilePoint& point, const DeviceInfo& device, Language language) {
    std::int64_t total = 0;
    for (const PlannedBuffer& buffer : point.buffers) {
        if (!buffer.isUsed) {
            continue;
        }
        const BufferLine& line = *buffer.line;
        total += bytesWithCopies(buffer, device);
        if (buffer.bytes() > device.maxBufferBytes) {
            throw SourceError(line.line,
                              fmt::format("The buffer {} needs {}, which is above this device's "
                                          "limit of {} for one buffer.",
                                          inQuotes(line.name), formatBytes(buffer.bytes()),
                                          formatBytes(device.maxBufferBytes)));
        }
        if (total > device.usableBytes()) {
            throw SourceError(line.line,
                              fmt::format("With {}, the buffers and the copies for checking them "
                                          "need {}, and this device has {}.",
                                          inQuotes(line.name), formatBytes(total),
                                          formatBytes(device.usableBytes())));
        }
    }
    for (const PlannedLaunch& launch : point.launches) {
        // AMD's driver allows more than it says, to a program that states its size as ours do.
        if (language == Language::OpenCl && volumeOf(launch.groupSize) > device.maxWorkgroup) {
            throw SourceError(
                point.run->line,
                fmt::format("A ⟦work-group⟧ of {} ⟦work-item⟧s is above this device's limit of {}.",
                            volumeOf(launch.groupSize), device.maxWorkgroup));
        }
        if (launch.localBytes > device.localBytes) {
            throw SourceError(point.run->line,
                              fmt::format("The launch asks for {} of ⟦local memory⟧, and the limit "
                                          "for one ⟦work-group⟧ is {} here.",
                                          formatBytes(launch.localBytes),
                                          formatBytes(device.localBytes)));
        }
    }
}

Macros macrosOf(const Source& source, const Header& header, const FilePoint& point) {
    Macros macros;
    for (std::size_t i = 0; i < header.names.size(); ++i) {
        const std::string& name = header.names[i];
        // A macro that the code never names would only make its program be built again.
        if (isMacroName(name) && std::ranges::any_of(source.files(), [&](const Source::File& file) {
                return file.text.find(name) != std::string::npos;
            })) {
            macros.set(name, point.values[i]);
        }
    }
    for (const auto& [name, formula] : header.macros) {
        macros.set(name, formula(point.values));
    }
    return macros;
}

std::vector<KernelChoice> kernelChoicesOf(const Header& header, const RunLine& run,
                                          const FilePoint& point) {
    std::vector<KernelChoice> choices;
    for (const LaunchLine& launch : run.launches) {
        choices.push_back({launch.kernel, launch.templateArguments, run.line, launch.scope});
        for (Token& token : choices.back().templateArguments) {
            if (const auto name = std::ranges::find(header.names, token.text);
                name != header.names.end() && !isMacroName(*name)) {
                token = {Token::Kind::Number,
                         std::to_string(point.values[name - header.names.begin()]), token.line};
            }
        }
    }
    return choices;
}

std::vector<BoundArgument> boundArguments(const Header& header, const FilePoint& point,
                                          std::size_t launch, const KernelSignature& kernel) {
    return Binder(header, point, launch).bind(kernel);
}

} // namespace stridescope
