#include "core/text/diagnostic_text.h"

#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

const char* verbOf(const Deed& deed) {
    return deed.motion == Motion::Read    ? "reads"
           : deed.motion == Motion::Write ? "writes"
                                          : "changes";
}

std::string raceText(const Diagnostic& race, const Deed& writer, const Deed& other) {
    const bool ofGroups = race.cause == Diagnostic::Cause::RaceOfGroups;
    const char* remedy =
        other.motion != Motion::Read ? "Write each result to an element that no other ⟦work-item⟧ "
                                       "uses, or use an atomic operation."
        : ofGroups ? "No barrier orders ⟦work-group⟧s, so use an atomic operation, a second array, "
                     "or two launches."
        : writer.at == other.at ? "If they add to one element, use an atomic operation. Otherwise "
                                  "read into a variable, and put a barrier before the write."
                                : "Put a barrier between the two.";
    return fmt::format("There is a race condition: {} writes an element of {} on line {}, and {} "
                       "{} it on line {}, in no fixed order. {}",
                       ofGroups ? "one ⟦work-group⟧" : fmt::format("⟦work-item⟧ {}", writer.item),
                       race.subject, writer.at.line,
                       ofGroups ? "another" : fmt::format("⟦work-item⟧ {}", other.item),
                       verbOf(other), other.at.line, remedy);
}

std::string causeOf(const Diagnostic& fault) {
    using enum Diagnostic::Cause;
    // One that comes from another process may lack any of these.
    const auto figure = [&](const char* key) {
        return fault.figures.contains(key) ? fault.figures.at(key) : 0;
    };
    const Deed deed = fault.deeds.empty() ? Deed() : fault.deeds.front();
    switch (fault.cause) {
    case Message:
        break;
    case NoArray:
        return deedText(deed) +
               " memory that belongs to no array. Check the pointer and the index.";
    case Misaligned:
        return fmt::format("{} {} bytes of {} at byte {}, which is not a multiple of {}. A GPU "
                           "refuses such a misaligned access.",
                           deedText(deed), figure("bytes"), fault.subject, figure("byte"),
                           figure("alignment"));
    case PastTheEnd:
        return fmt::format("{} element {} of {}, which has only the elements 0 to {}. Check the "
                           "index, and the condition that guards it.",
                           deedText(deed), figure("index"), fault.subject, figure("count") - 1);
    case Race:
    case RaceOfGroups:
        return raceText(fault, deed, fault.deeds.empty() ? deed : fault.deeds.back());
    case PartialBarrier:
        return fmt::format(
            "Only {} of the {} ⟦work-item⟧s of ⟦work-group⟧ {} reach this barrier. All of them "
            "must, so move it out of the condition, and let none return before it.",
            figure("arrived"), figure("count"), deed.group);
    case UnsetElement:
    case UnsetBuffer:
        return fmt::format("This line {} element {} of {} before anything has written it. {}",
                           verbOf(deed), figure("index"), fault.subject,
                           fault.cause == UnsetBuffer
                               ? "Give it a value first, or declare the buffer with inout."
                               : "It does not start at zero, so give it a value first.");
    case UnsetVariable:
        return "The variable " + fault.subject +
               " is used before it has a value. It does not start at zero, so set it where it is "
               "declared.";
    }
    return fault.message;
}

} // namespace

std::string deedText(const Deed& deed) {
    return fmt::format("⟦Work-item⟧ {} of ⟦work-group⟧ {} {}", deed.item, deed.group, verbOf(deed));
}

std::string whatText(const Diagnostic& diagnostic) {
    const std::string values = differingValues(diagnostic.foundWith, {});
    return causeOf(diagnostic) + (values.empty() ? "" : " This was found with " + values + ".");
}

std::string diagnosticText(const Diagnostic& diagnostic) {
    const Location& at = diagnostic.at;
    return (at.column > 0 && at.line > 0 ? fmt::format("Line {}, column {}: ", at.line, at.column)
            : at.line > 0                ? fmt::format("Line {}: ", at.line)
            : at.column > 0              ? "In a helper: "
                                         : "") +
           whatText(diagnostic);
}

std::string differingValues(const Params& params, const Params& except) {
    std::vector<std::string> parts;
    for (const auto& [key, value] : params) {
        if (const Value* other = except.find(key); !other || *other != value) {
            parts.push_back(key + " = " + plainText(value));
        }
    }
    return joined(parts, ", ");
}

} // namespace stridescope
