#include "core/program/launch_experiment.h"

#include "core/compile/compiler.h"
#include "core/compile/source_files.h"
#include "core/language/kernel_survey.h"
#include "core/language/plain_code.h"
#include "core/model/strings.h"
#include "core/program/project_files.h"
#include "core/system/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>

namespace stridescope {
namespace {

using ParameterKind = KernelParameter::Kind;

/// A second `main` would be a second program in the folder.
std::string withoutMain(const std::string& text) {
    const FileOutline outline(plainCode(text));
    for (const OutlineItem& item : itemsOf(outline.code(), {})) {
        if (item.name == "main" && !item.body.empty()) {
            return outline.text().substr(0, item.tokens.front().offset) +
                   outline.text().substr(item.tokens.back().offset + 1);
        }
    }
    return outline.text();
}

/// The macros that are plain numbers, and that a kernel or its launch uses.
struct LaunchMacros {
    std::vector<NamedNumber> groupSize;
    std::vector<NamedNumber> ofKernel;
};

LaunchMacros macrosOf(const Source& source, const std::string& kernel) {
    const FileSurvey file(source);
    const std::vector<const OutlineItem*> kernels = file.kernels();
    const auto own = std::ranges::find(kernels, kernel, &OutlineItem::name);
    if (own == kernels.end()) {
        return {};
    }
    const KernelSurvey survey(file, **own);
    LaunchMacros macros{survey.groupSize()};
    const FileOutline outline(plainCode(source.text()));
    for (const Directive& each : outline.directives()) {
        if (each.is("define") && each.tokens.size() == 4 && isMacroName(each.tokens[2].text) &&
            survey.usesMacro(each.tokens[2].text) &&
            std::regex_match(each.tokens[3].text, std::regex("[1-9][0-9]{0,8}"))) {
            macros.ofKernel.push_back({std::stoll(each.tokens[3].text), each.tokens[2].text});
        }
    }
    return macros;
}

class HeaderWriter {
public:
    HeaderWriter(const ProgramLaunch& launch, const KernelSignature& kernel, LaunchMacros macros)
        : m_launch(launch), m_kernel(kernel), m_macros(std::move(macros)) {
        for (const NamedNumber& each : m_macros.ofKernel) {
            if (decidesAll(each.value)) {
                m_size = each.value;
                m_sizeName = each.macro;
            }
        }
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            if (const KernelParameter& each = kernel.parameters.at(i);
                each.kind == ParameterKind::Other) {
                throw InputError(fmt::format(
                    "The argument {} is a struct, which a header cannot give.", each.name));
            } else if (each.kind == ParameterKind::Number && !each.scalar->isFloat() &&
                       decidesAll(launch.arguments[i].bits)) {
                m_size = launch.arguments[i].bits;
            }
        }
    }

    HeaderProposal header(const KernelChoice& choice) const {
        HeaderProposal own;
        const std::int64_t largest = m_launch.groups[1] > 1 || hasSquares() ? pow2(13) : pow2(28);
        if (m_size > 0) {
            own.sliders.push_back({m_sizeName, std::to_string(m_size),
                                   fmt::format("{}..{}", std::min<std::int64_t>(m_size, 32),
                                               std::max(m_size, largest))});
        }
        std::vector<std::string> arguments;
        std::vector<std::string> bytes;
        // An inout buffer counts twice, even if it is one only because some of it stays as it is.
        bool isMiscounted = false;
        std::int64_t localBytes = m_launch.sharedBytes;
        for (std::size_t i = 0; i < m_kernel.parameters.size(); ++i) {
            const KernelParameter& parameter = m_kernel.parameters[i];
            const RanArgument given =
                i < m_launch.arguments.size()
                    ? m_launch.arguments[i]
                    : RanArgument{.bytes = parameter.elementBytes, .isWritten = !parameter.isConst};
            if (parameter.kind == ParameterKind::Local) {
                localBytes = std::max(localBytes, given.bits);
            } else if (parameter.kind == ParameterKind::Number) {
                arguments.push_back(
                    !parameter.scalar->isFloat() && m_size > 0 && given.bits == m_size
                        ? m_sizeName
                        : parameter.scalar->text(reinterpret_cast<const std::byte*>(&given.bits)));
            } else if (given.isShared) {
                arguments.push_back(m_kernel.parameters.at(given.bits).name);
            } else {
                arguments.insert(arguments.end(), parameter.kind == ParameterKind::Buffer ? 1 : 0,
                                 parameter.name);
                own.buffers.push_back({given.isFilled    ? BufferLine::Role::Out
                                       : given.isWritten ? BufferLine::Role::InOut
                                                         : BufferLine::Role::In,
                                       parameter.name, typeOf(parameter).name(),
                                       countText(countOf(parameter, given))});
                const bool isUpdated = given.isWritten && given.isRead;
                isMiscounted =
                    isMiscounted || (given.isWritten && !given.isRead && !given.isFilled);
                bytes.push_back(fmt::format("{} * {}",
                                            (isUpdated ? 2 : 1) * typeOf(parameter).bytes,
                                            own.buffers.back().count));
            }
        }
        std::vector<std::string> groups;
        std::vector<std::string> groupSize;
        for (std::size_t axis = 0; axis < dimensions(); ++axis) {
            const std::string& size = groupSize.emplace_back(addGroupSize(axis, own));
            groups.push_back(m_size > 0 ? addGroups(axis, size, own)
                                        : std::to_string(m_launch.groups.at(axis)));
        }
        for (const NamedNumber& each : m_macros.ofKernel) {
            // One that equals a size of the launch could not change without it.
            if (m_size > 0 && m_launch.sharedBytes == 0 && each.value != m_size &&
                !isAmong(each.value, m_launch.groupSize)) {
                addSlider(each, fmt::format("1..{}", 4 * each.value), own);
            }
        }
        const auto listed = [](const std::vector<std::string>& parts) {
            return parts.size() == 1 ? parts.front() : "(" + joined(parts, ", ") + ")";
        };
        own.runs.push_back({choice.name, spelled(choice.templateArguments), listed(groups),
                            listed(groupSize), localBytes > 0 ? std::to_string(localBytes) : ""});
        own.arguments = joined(arguments, ", ");
        own.bytes = isMiscounted ? joined(bytes, " + ") : "";
        return own;
    }

private:
    /// Gives the macro of the block's size on this axis, which then is a slider, or else the
    /// number.
    std::string addGroupSize(std::size_t axis, HeaderProposal& own) const {
        const std::int64_t size = m_launch.groupSize.at(axis);
        const NamedNumber written =
            axis < m_macros.groupSize.size() ? m_macros.groupSize[axis] : NamedNumber{};
        // Otherwise nothing says how the grid or the shared memory would have to follow.
        if (m_size == 0 || m_launch.sharedBytes > 0 || written.value != size ||
            !isMacroName(written.macro)) {
            return std::to_string(size);
        }
        std::set<std::int64_t> values{size};
        const std::int64_t most = dimensions() == 1 ? 1024 : dimensions() == 2 ? 32 : 8;
        for (std::int64_t value = most; value >= (most == 1024 ? 32 : most / 8); value /= 2) {
            values.insert(value);
        }
        addSlider(written, fmt::format("{}", fmt::join(values, ",")), own);
        return written.macro;
    }

    /// The macro that says how much of the size one block covers, where that is not one element for
    /// each thread.
    std::optional<NamedNumber> tileOf(std::int64_t size, std::size_t axis) const {
        const auto fits = [&](const NamedNumber& each) {
            return m_launch.groups.at(axis) > 1 &&
                   m_launch.groups.at(axis) == ceilDiv(size, each.value);
        };
        return std::ranges::count_if(m_macros.ofKernel, fits) == 1
                   ? std::optional(*std::ranges::find_if(m_macros.ofKernel, fits))
                   : std::nullopt;
    }

    bool coversByThreads(std::int64_t size, std::size_t axis) const {
        return m_launch.groups.at(axis) == ceilDiv(size, m_launch.groupSize.at(axis));
    }

    /// Gives the formula of the grid on this axis. A tile's macro becomes a slider.
    std::string addGroups(std::size_t axis, std::string each, HeaderProposal& own) const {
        if (!coversByThreads(m_size, axis)) {
            const NamedNumber tile = tileOf(m_size, axis).value();
            std::set<std::int64_t> values{tile.value, 2 * tile.value, 4 * tile.value};
            for (std::int64_t value = tile.value; value % 2 == 0 && value > tile.value / 8;) {
                values.insert(value /= 2);
            }
            each = m_launch.sharedBytes > 0 ? std::to_string(tile.value) : tile.macro;
            m_launch.sharedBytes > 0
                ? void()
                : addSlider(tile, fmt::format("{}", fmt::join(values, ",")), own);
        }
        return std::isdigit(each.front()) == 0
                   ? fmt::format("({0} + {1} - 1) / {1}", m_sizeName, each)
                   : fmt::format("({} + {}) / {}", m_sizeName, std::stoll(each) - 1, each);
    }

    static void addSlider(const NamedNumber& number, const std::string& values,
                          HeaderProposal& own) {
        if (std::ranges::count(own.sliders, number.macro, &HeaderProposal::Slider::name) == 0) {
            own.sliders.push_back({number.macro, std::to_string(number.value), values});
        }
    }

    static Scalar typeOf(const KernelParameter& parameter) {
        return parameter.scalar.value_or(Scalar{Scalar::Kind::Float, 4});
    }
    static std::int64_t countOf(const KernelParameter& parameter, const RanArgument& given) {
        return std::max<std::int64_t>(ceilDiv(given.bytes, typeOf(parameter).bytes), 1);
    }

    std::size_t dimensions() const {
        return m_launch.groups[2] * m_launch.groupSize[2] > 1   ? 3
               : m_launch.groups[1] * m_launch.groupSize[1] > 1 ? 2
                                                                : 1;
    }

    std::vector<std::int64_t> counts() const {
        std::vector<std::int64_t> all;
        for (std::size_t i = 0; i < m_launch.arguments.size(); ++i) {
            if (m_kernel.parameters.at(i).kind == ParameterKind::Buffer) {
                all.push_back(countOf(m_kernel.parameters[i], m_launch.arguments[i]));
            }
        }
        return all;
    }

    bool hasSquares() const { return isAmong(m_size * m_size, counts()); }

    /// Only such a number can be a slider, because nothing else is known of how the program gets
    /// its sizes.
    bool decidesAll(std::int64_t size) const {
        for (std::size_t axis = 0; axis < dimensions(); ++axis) {
            if (size < 2 || size > INT32_MAX ||
                !(coversByThreads(size, axis) || tileOf(size, axis))) {
                return false;
            }
        }
        return std::ranges::all_of(counts(), [&](std::int64_t count) {
            return count == 1 || count == size || count == size * size;
        });
    }

    std::string countText(std::int64_t count) const {
        return m_size > 0 && count == m_size            ? m_sizeName
               : m_size > 0 && count == m_size * m_size ? fmt::format("{0} * {0}", m_sizeName)
                                                        : std::to_string(count);
    }

    const ProgramLaunch& m_launch;
    const KernelSignature& m_kernel;
    LaunchMacros m_macros;
    std::int64_t m_size = 0;
    std::string m_sizeName = "size";
};

} // namespace

std::filesystem::path writeExperimentOf(const ProgramLaunch& launch,
                                        const std::filesystem::path& folder) {
    const std::filesystem::path own = folder / launch.definedAt.file;
    if (launch.definedAt.line == 0 ||
        (launch.language == Language::OpenCl && own.extension() != ".cl")) {
        throw InputError(launch.definedAt.line == 0
                             ? "This kernel belongs to a library, so it cannot be edited."
                             : "This kernel is in a string. Put it into a .cl file first.");
    }
    const std::size_t bracket = std::min(launch.kernel.find('<'), launch.kernel.size());
    const KernelChoice choice{launch.kernel.substr(0, bracket),
                              tokenize(launch.kernel.substr(bracket)), 1};
    std::filesystem::path path;
    for (int number = 1; path.empty() || std::filesystem::exists(path); ++number) {
        path = own.parent_path() / fmt::format("{}-experiment{}{}", choice.name,
                                               number > 1 ? std::to_string(number) : "",
                                               endingOf(launch.language));
    }
    const std::string code = withoutMain(textOfCode(own));
    const Source source = withIncludedFiles({path.filename().string(), code}, own.parent_path());
    const std::shared_ptr<const Compiled> compiled = compile({source, {}, {choice}});
    writeFile(
        path,
        fmt::format("// These lines make the launch of {}, line {}. The buffers hold test "
                    "data, and not the program's.\n{}\n{}",
                    printable(launch.at.file), launch.at.line,
                    HeaderWriter(launch, compiled->kernels.front(),
                                 macrosOf({own.filename().string(), textOfCode(own)}, choice.name))
                        .header(choice)
                        .text(),
                    code));
    return path;
}

} // namespace stridescope
