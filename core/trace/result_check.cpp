#include "core/trace/result_check.h"

#include "core/language/contents.h"
#include "core/model/lists.h"
#include "core/model/strings.h"
#include "core/model/work.h"
#include "core/text/diagnostic_text.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

namespace stridescope {
namespace {

bool isFinite(const Scalar& type, std::span<const std::byte> content) {
    for (std::size_t at = 0; type.isFloat() && at < content.size(); at += type.bytes) {
        if (!std::isfinite(type.load(&content[at]))) {
            return false;
        }
    }
    return true;
}

class Checker {
public:
    Checker(const FileRun& own, const KernelFile* reference, const TraceRequest& request,
            const watch::Rules& rules, const std::stop_token& stop)
        : m_file(own.file()), m_reference(reference), m_request(request), m_rules(rules),
          m_stop(stop) {
        m_rules.counts = false;
        m_rules.mostEffort = INT64_MAX;
    }

    void check(std::unique_ptr<FileRun> own, Trace& trace) {
        const Header& header = (m_reference ? *m_reference : m_file).header;
        trace.evidence = m_evidence;
        m_params = trace.params;
        m_referenceParams = withDefaults(header, ofReference(header, m_params));
        m_point = filePointOf(header, m_referenceParams, m_request.facts);
        m_instructions = own->total().instructions;
        m_coarseTolerance = own->coarseTolerance();
        const bool isAffordable = amount(own->total().effort) * runsToCompare <
                                  4 * amount(rulesFor(m_request, {}).mostEffort);
        std::optional<Results> right = m_reference && header.needsReference() && isAffordable
                                           ? resultsOfReference({})
                                           : std::nullopt;
        // A formula may depend on the variant. A solution's variants are not the exercise's.
        const FilePoint point =
            m_request.reference.empty() ? filePointOf(header, m_params, m_request.facts) : m_point;
        for (std::size_t i = 0; i < point.buffers.size() && trace.wrongResult.empty(); ++i) {
            const BufferLine& line = *point.buffers[i].line;
            const std::vector<std::byte> wanted = line.expected ? expectedAt(point, i)
                                                  : right       ? std::move((*right)[i])
                                                                : std::vector<std::byte>();
            m_sizes.push_back(line.type.typicalSize(wanted));
            m_isAlike.push_back(line.isChecked() && m_reference &&
                                (!line.expected || wanted == expectedAt(m_point, i)));
            if (!wanted.empty()) {
                trace.standard =
                    std::max(trace.standard,
                             line.expected ? Trace::Standard::Formula : Trace::Standard::Reference);
                trace.wrongResult =
                    difference(point, i, own->content(i), wanted,
                               toleranceFor(header, m_sizes.back(), true), *m_evidence);
            }
        }
        own.reset();
        trace.isCut = trace.isCut || (m_reference && !isAffordable);
        if (!isAmong(true, m_isAlike) || !isAffordable || (header.needsReference() && !right)) {
            return;
        }
        using enum Inputs::Kind;
        for (const Inputs::Kind kind : {Mixed, Negative, Fractions, Outliers}) {
            if (trace.wrongResult.empty() &&
                (compare({kind}, trace) || compare({kind, true}, trace))) {
                trace.standard = Trace::Standard::OtherInputs;
            }
        }
    }

private:
    std::vector<std::byte> expectedAt(const FilePoint& point, std::size_t buffer) const {
        const PlannedBuffer& planned = point.buffers[buffer];
        const Content expected = Content::expected(point, buffer, inputKey(m_request.seed));
        std::vector<std::byte> content;
        content.reserve(planned.bytes());
        // In pieces, so that it can be stopped.
        for (std::int64_t done = 0; done < planned.bytes(); done = std::ssize(content)) {
            m_rules.check(amount(m_runs) / runsToCompare);
            content.resize(std::min(done + 4 * MiB, planned.bytes()));
            expected.write(done / planned.line->type.bytes, std::span(content).subspan(done));
        }
        return content;
    }

    Tolerance toleranceFor(const Header& header, double typicalSize, bool isForUsualInputs) const {
        // An exercise's own precision is what counts, or a solution could save bytes by losing
        // digits.
        return header.tolerance || !m_coarseTolerance || !m_request.reference.empty()
                   ? Tolerance{header.tolerance, typicalSize, isForUsualInputs}
                   : Tolerance{m_coarseTolerance, typicalSize, false};
    }

    Trace runOf(FileRun& run, bool isOnOtherInputs) {
        watch::Rules rules = m_rules;
        rules.check = [this](double share) {
            m_rules.check((std::min(m_runs, runsToCompare) - 1 + share) / runsToCompare);
        };
        ++m_runs;
        // Other data may make a loop much longer, or endless.
        if (isOnOtherInputs) {
            rules.mostOfAll = rules.mostOfBlock = 32 * m_instructions + 1'000'000;
        }
        Trace trace = run.run(rules, false, m_stop);
        m_coarseTolerance = std::max(m_coarseTolerance, run.coarseTolerance());
        m_instructions =
            isOnOtherInputs ? m_instructions : std::max(m_instructions, run.total().instructions);
        return trace;
    }

    /// Nothing unless the reference runs cleanly.
    std::optional<Results> resultsOfReference(Inputs inputs) {
        const bool isUsual = inputs.kind == Inputs::Kind::Usual;
        FileRun run(*m_reference, m_referenceParams, m_request, inputs);
        if (const Trace trace = runOf(run, !isUsual); !trace.isSound() || !trace.isWhole()) {
            return std::nullopt;
        }
        return resultsOf(run, !isUsual);
    }

    /// Gives whether these inputs could be used.
    bool compare(Inputs inputs, Trace& trace) {
        const auto changedBy = [&](Inputs each) {
            return std::ranges::count_if(m_point.buffers, [&](const PlannedBuffer& buffer) {
                return isChangedBy(each, *buffer.line);
            });
        };
        const bool isNew = changedBy(inputs) > 0 && (!inputs.keepsWholeNumbers ||
                                                     changedBy(inputs) < changedBy({inputs.kind}));
        const std::optional<Results> right = isNew ? resultsOfReference(inputs) : std::nullopt;
        if (!right) {
            return false;
        }
        FileRun run(m_file, m_params, m_request, inputs);
        const Trace own = runOf(run, true);
        if (!own.isWhole()) {
            return false;
        }
        std::string text =
            own.problems.empty() ? "" : diagnosticText(own.problems.front(), m_file.source.name());
        for (std::size_t i = 0; text.empty() && i < right->size(); ++i) {
            // Where signs cancel, rounding errors are as large as the usual results make them.
            const double size =
                std::max(m_sizes[i], m_point.buffers[i].line->type.typicalSize((*right)[i]));
            text = !m_isAlike[i]
                       ? ""
                       : difference(m_point, i, run.content(i), (*right)[i],
                                    toleranceFor(m_reference->header, size, false), *m_evidence);
        }
        if (!text.empty()) {
            m_evidence->inputs = inputs;
            m_evidence->problems = own.problems;
        }
        trace.wrongResult =
            text.empty()
                ? ""
                : fmt::format("It is right for the usual inputs from 0 to 7, but not for {}. {}",
                              descriptionOf(inputs), text);
        return true;
    }

    const KernelFile& m_file;
    const KernelFile* m_reference;
    const TraceRequest& m_request;
    watch::Rules m_rules;
    const std::stop_token& m_stop;
    Params m_params;
    Params m_referenceParams;
    FilePoint m_point;           ///< Of the reference.
    std::vector<double> m_sizes; ///< Of each buffer's usual results.
    std::vector<bool> m_isAlike; ///< Whether each is meant to end as the reference's does.
    std::int64_t m_instructions = 0;
    std::optional<double> m_coarseTolerance;
    int m_runs = 0;
    std::shared_ptr<Evidence> m_evidence = std::make_shared<Evidence>();
};

} // namespace

std::string difference(const FilePoint& point, std::size_t place, std::span<const std::byte> own,
                       std::span<const std::byte> right, const Tolerance& tolerance,
                       Evidence& evidence) {
    const PlannedBuffer& buffer = point.buffers[place];
    const Scalar& type = buffer.line->type;
    std::string first;
    std::int64_t count = 0;
    const bool isSame =
        own.size() == right.size() && std::memcmp(own.data(), right.data(), own.size()) == 0;
    for (std::int64_t i = 0; !isSame && i < buffer.count; ++i) {
        const std::byte* value = &own[i * type.bytes];
        const std::byte* wanted = &right[i * type.bytes];
        if (type.matches(value, wanted, tolerance)) {
            continue;
        }
        if (evidence.wrong.size() < Evidence::mostCells) {
            evidence.wrong.push_back(i);
            evidence.right.insert(evidence.right.end(), wanted, wanted + type.bytes);
        }
        if (count++ == 0) {
            evidence.buffer = place;
            evidence.name = buffer.line->name;
            evidence.elementBytes = type.bytes;
            first = fmt::format("{}[{}] {}is {}, and should be {}.", buffer.line->name, i,
                                buffer.placeOf(i), type.text(value), type.text(wanted));
        }
    }
    return count < 2 ? first
                     : fmt::format("{} {} of the {} elements are wrong.", first, formatCount(count),
                                   formatCount(buffer.count));
}

std::string writtenInput(const Trace& trace, const Header& header) {
    for (const TracedAccess& access : trace.accesses) {
        const auto line = std::ranges::find(header.buffers, access.array, &BufferLine::name);
        if (access.space == Space::Global && access.motion != Motion::Read &&
            line != header.buffers.end() && line->role == BufferLine::Role::In) {
            return fmt::format("Line {} writes to {}, which is an input and must not change.",
                               access.at.line, inQuotes(access.array));
        }
    }
    return {};
}

std::optional<Results> resultsOf(FileRun& run, bool mustBeFinite) {
    Results results(run.point().buffers.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
        if (const BufferLine& line = *run.point().buffers[i].line; line.isChecked()) {
            results[i].assign(run.content(i).begin(), run.content(i).end());
            if (mustBeFinite && !isFinite(line.type, results[i])) {
                return std::nullopt;
            }
        }
    }
    return results;
}

void checkResult(std::unique_ptr<FileRun> run, const KernelFile* reference,
                 const TraceRequest& request, const watch::Rules& rules,
                 const std::stop_token& stop, Trace& trace) {
    trace.wrongResult = writtenInput(trace, run->file().header);
    if (trace.wrongResult.empty()) {
        Checker checker(*run, reference, request, rules, stop);
        checker.check(std::move(run), trace);
    }
}

} // namespace stridescope
