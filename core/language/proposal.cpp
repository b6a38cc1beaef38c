#include "core/language/proposal.h"

#include "core/language/kernel_survey.h"
#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::string_view guessMark = "// This header is a guess.";

/// Most whole-number arguments are sizes. These are the usual exceptions, with a harmless value.
std::optional<int> settingNamed(const std::string& name) {
    const std::string lower = lowerCase(name);
    const auto hasAny = [&](std::initializer_list<const char*> parts) {
        return std::ranges::any_of(
            parts, [&](const char* part) { return lower.find(part) != std::string::npos; });
    };
    if (hasAny({"offset", "shift", "start", "begin"})) {
        return 0;
    }
    return hasAny({"stride", "step", "radius", "iter", "repeat", "channel", "val", "scal", "factor",
                   "seed", "mask", "filter"}) ||
                   lower == "r"
               ? std::optional(1)
               : std::nullopt;
}

std::string templateArgumentsFor(const OutlineItem& kernel, int dimensions) {
    if (!kernel.tokens[0].is("template")) {
        return {};
    }
    std::vector<std::string> arguments;
    for (const TokenSpan parameter :
         splitAtCommas(Cursor(kernel.tokens.subspan(2)).until({">", ">>"}))) {
        const bool isType = !parameter.empty() && parameter.front().isOneOf({"typename", "class"});
        arguments.emplace_back(isType ? "float" : dimensions == 1 ? "256" : "16");
    }
    return "<" + joined(arguments, ", ") + ">";
}

class Proposer {
public:
    explicit Proposer(const Source& source) : m_language(source.language()), m_file(source) {}

    HeaderProposal propose(const std::string& name, const SignatureOf& signatureOf) {
        const std::vector<const OutlineItem*> kernels = m_file.kernels();
        if (kernels.empty()) {
            throw SourceError(1, m_language == Language::Cuda
                                     ? "There is no kernel in this file. A kernel is a function "
                                       "that is marked with __global__."
                                     : "There is no kernel in this file. A kernel is a function "
                                       "that is marked with __kernel.");
        }
        const OutlineItem& chosen =
            **std::ranges::max_element(kernels, {}, [&](const OutlineItem* each) {
                return std::pair(each->name == name, splitAtCommas(each->parameters).size());
            });
        const KernelSurvey survey(m_file, chosen);
        const std::string templateArguments = templateArgumentsFor(chosen, survey.dimensions());
        if (const int line = chosen.tokens[0].line; m_language == Language::Cuda) {
            m_signature = signatureOf({chosen.name, tokenize(templateArguments, line), line});
        } else {
            for (const TokenSpan declaration : splitAtCommas(chosen.parameters)) {
                m_signature.parameters.insert(m_signature.parameters.end(),
                                              declaration.size() > 1 ? 1 : 0,
                                              openClParameter(m_file.withoutTypedefs(declaration)));
            }
        }
        m_proposal.isGuess = true;
        chooseSize(survey);
        addRun(chosen, true);
        addArguments(survey);
        constexpr std::size_t mostRuns = 12;
        for (const OutlineItem* other : kernels) {
            m_proposal.kernels.push_back(other->name);
            if (other != &chosen && m_proposal.runs.size() < mostRuns &&
                spelled(other->parameters) == spelled(chosen.parameters)) {
                addRun(*other, false);
            }
        }
        return m_proposal;
    }

private:
    static bool isSize(const KernelParameter& parameter) {
        return parameter.kind == KernelParameter::Kind::Number && !parameter.scalar->isFloat() &&
               parameter.scalar->bytes >= 4 && !settingNamed(parameter.name);
    }

    std::string unusedName(std::string name) const {
        const auto isBuffer = [&](const KernelParameter& each) {
            return each.kind != KernelParameter::Kind::Number && each.name == name;
        };
        while (isReservedName(name) || std::ranges::any_of(m_signature.parameters, isBuffer)) {
            name.insert(0, "my_");
        }
        return name;
    }

    void addSlider(const std::string& name, std::int64_t preset, const std::string& values) {
        if (std::ranges::count(m_proposal.sliders, name, &HeaderProposal::Slider::name) == 0) {
            m_proposal.sliders.push_back({name,
                                          preset > 65536 && isPow2(preset)
                                              ? fmt::format("2^{}", floorLog2(preset))
                                              : std::to_string(preset),
                                          values});
        }
    }

    /// All sizes get one slider, so matrices are square and always fit each other.
    void chooseSize(const KernelSurvey& survey) {
        std::vector<std::string> sizes;
        for (const KernelParameter& parameter : m_signature.parameters) {
            if (isSize(parameter)) {
                sizes.push_back(parameter.name);
            }
        }
        std::optional<NamedNumber> fixed = sizes.empty() ? survey.fixedSize() : std::nullopt;
        const std::vector<NamedNumber> group = survey.groupSize();
        if (fixed && std::ranges::count(group, fixed->value, &NamedNumber::value) > 0) {
            fixed.reset();
        }
        const bool isMacro = fixed && isMacroName(fixed->macro);
        if (isMacro) {
            sizes.push_back(fixed->macro);
        }
        const auto anySize = [&](const auto& test) { return std::ranges::any_of(sizes, test); };
        m_rank = std::max(
            survey.dimensions(),
            anySize([&](const std::string& size) { return survey.multipliesBy(size); }) ? 2 : 1);
        // So long a side must be that of all the data.
        m_rank = fixed && fixed->value > pow2(14) ? 1 : m_rank;
        m_isFlat = anySize([&](const std::string& size) { return survey.has({"%", size}); });
        m_size = isMacro ? fixed->macro : fixed ? std::to_string(fixed->value) : unusedName("n");
        constexpr std::array<std::array<std::int64_t, 3>, 3> ranges{
            {{1024, pow2(20), pow2(28)}, {32, 512, 8192}, {16, 64, 512}}};
        const auto [least, usual, most] = ranges.at(m_rank - 1);
        // A size that fills no whole number of work-groups shows a missing bounds check.
        constexpr std::array<std::int64_t, 3> awkward{1'000'200, 504, 60};
        if (isMacro || !fixed) {
            const std::int64_t preset = fixed           ? fixed->value
                                        : sizes.empty() ? usual
                                                        : awkward.at(m_rank - 1);
            addSlider(m_size, preset,
                      fmt::format("{}..{}", std::min(least, preset),
                                  preset > most || m_rank > 1
                                      ? std::to_string(std::max(most, preset))
                                      : "2^28"));
        }
    }

    std::string elements() const { return joined(std::vector(m_rank, m_size), " * "); }

    void addRun(const OutlineItem& kernel, bool isWanted) {
        const KernelSurvey survey(m_file, kernel);
        const int dimensions = survey.dimensions();
        std::vector<NamedNumber> sizes = survey.groupSize();
        if (std::ssize(sizes) < dimensions) {
            sizes.assign(dimensions, {dimensions == 1 ? 256 : dimensions == 2 ? 16 : 8});
        }
        std::vector<std::string> groups;
        std::vector<std::string> groupSize;
        for (const NamedNumber& size : std::span(sizes).first(dimensions)) {
            // The launch must follow a macro that the kernel relies on.
            const bool follows = isWanted && isPow2(size.value) && size.value >= 4 &&
                                 survey.usesMacro(size.macro) && isMacroName(size.macro);
            if (follows) {
                addSlider(size.macro, size.value,
                          fmt::format("{},{},{}{}", size.value / 4, size.value / 2, size.value,
                                      dimensions == 2 && size.value == 16 ? ",32" : ""));
            }
            const bool isSlider = std::ranges::count(m_proposal.sliders, size.macro,
                                                     &HeaderProposal::Slider::name) > 0;
            groupSize.push_back(isSlider ? size.macro : std::to_string(size.value));
            groups.push_back(fmt::format(
                "({} + {}) / {}", dimensions == 1 && m_isFlat ? elements() : m_size,
                isSlider ? size.macro + " - 1" : std::to_string(size.value - 1), groupSize.back()));
        }
        const auto listed = [&](const std::vector<std::string>& parts) {
            return dimensions == 1 ? parts.front() : "(" + joined(parts, ", ") + ")";
        };
        const auto local = std::ranges::find(m_signature.parameters, KernelParameter::Kind::Local,
                                             &KernelParameter::kind);
        m_proposal.runs.push_back(
            {kernel.name, templateArgumentsFor(kernel, dimensions), listed(groups),
             listed(groupSize),
             local == m_signature.parameters.end()
                 ? ""
                 : fmt::format("{} * {}", joined(groupSize, " * "),
                               std::max<std::int64_t>(local->elementBytes, 4)),
             isWanted});
    }

    void addBuffer(const KernelParameter& parameter, const KernelSurvey& survey) {
        const Scalar type = parameter.scalar.value_or(Scalar{Scalar::Kind::Float, 4});
        const std::int64_t each =
            std::max<std::int64_t>(ceilDiv(parameter.elementBytes, type.bytes), 1);
        const bool isVariable = parameter.kind == KernelParameter::Kind::Variable;
        BufferLine::Role role = parameter.isConst ? BufferLine::Role::In
                                : isVariable      ? BufferLine::Role::InOut
                                                  : survey.roleOf(parameter.name);
        const bool isSingle = survey.has({"*", parameter.name, "="}) ||
                              survey.has({"atomicAdd", "(", parameter.name, ","}) ||
                              survey.has({parameter.name, "[", "0", "]", "="});
        const std::string count = survey.hasOnePerGroup(parameter.name) && survey.dimensions() == 1
                                      ? m_proposal.runs.front().groups
                                  : isSingle && role != BufferLine::Role::In ? "1"
                                                                             : elements();
        // With one work-item for each row, most of a matrix's elements may stay unwritten.
        role = role == BufferLine::Role::Out && m_rank > survey.dimensions() && !m_isFlat
                   ? BufferLine::Role::InOut
                   : role;
        m_proposal.buffers.push_back({role, parameter.name, type.name(),
                                      isVariable || each > 1024 ? std::to_string(each)
                                      : each == 1               ? count
                                                  : fmt::format("{} * {}", count, each)});
    }

    void addArguments(const KernelSurvey& survey) {
        std::vector<std::string> arguments;
        for (const KernelParameter& parameter : m_signature.parameters) {
            using enum KernelParameter::Kind;
            if (parameter.kind == Buffer || parameter.kind == Variable) {
                addBuffer(parameter, survey);
            }
            if (parameter.kind == Buffer) {
                arguments.push_back(parameter.name);
            } else if (isSize(parameter)) {
                arguments.push_back(m_size);
            } else if (const std::optional<int> setting = settingNamed(parameter.name);
                       setting && parameter.kind == Number) {
                arguments.push_back(unusedName(lowerCase(parameter.name)));
                addSlider(arguments.back(), *setting, fmt::format("{}..32", *setting));
            } else if (parameter.kind == Number || parameter.kind == Other) {
                arguments.emplace_back(parameter.scalar && parameter.scalar->isFloat() ? "2.0"
                                                                                       : "1");
            }
        }
        m_proposal.arguments = joined(arguments, ", ");
    }

    Language m_language;
    FileSurvey m_file;
    KernelSignature m_signature;
    HeaderProposal m_proposal;
    std::string m_size;    ///< The length of each dimension of the data.
    int m_rank = 1;        ///< How many dimensions the data has.
    bool m_isFlat = false; ///< A one-dimensional launch covers all of them.
};

} // namespace

std::string HeaderProposal::text() const {
    std::string lines;
    for (const Slider& slider : sliders) {
        lines +=
            fmt::format("//@ param {} = {} in {}\n", slider.name, slider.preset, slider.values);
    }
    for (const Buffer& buffer : buffers) {
        lines +=
            fmt::format("//@ {} {}: {}[{}]\n", roleWords.at(static_cast<std::size_t>(buffer.role)),
                        buffer.name, buffer.type, buffer.count);
    }
    lines += bytes.empty() ? "" : "//@ bytes " + bytes + "\n";
    for (const Run& run : runs) {
        if (run.isWanted) {
            lines += fmt::format("//@ run {0}: {0}{1}<<<{2}, {3}{4}>>>({5})\n", run.kernel,
                                 run.templateArguments, run.groups, run.groupSize,
                                 run.localBytes.empty() ? "" : ", " + run.localBytes, arguments);
        }
    }
    return lines + (isGuess
                        ? fmt::format("{} Delete this line when you have checked it.\n", guessMark)
                        : "");
}

std::string guessNote(std::string_view text) {
    return text.find(guessMark) == std::string_view::npos
               ? ""
               : "The header is a guess, so a problem may come from its sizes or its launch, and "
                 "not from your kernel.";
}

HeaderProposal proposeHeader(const Source& source, const std::string& kernel,
                             const SignatureOf& signatureOf) {
    return Proposer(source).propose(kernel, signatureOf);
}

} // namespace stridescope
