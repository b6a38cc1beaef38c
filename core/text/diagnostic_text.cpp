#include "core/text/diagnostic_text.h"

#include "core/language/plain_code.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "core/text/cost_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stridescope {
namespace {

using Cause = Diagnostic::Cause;

const char* verbOf(const Deed& deed) {
    return deed.motion == Motion::Read    ? "reads"
           : deed.motion == Motion::Write ? "writes"
                                          : "atomically changes";
}

std::string idText(const std::vector<std::int64_t>& id) {
    return id.size() == 1 ? std::to_string(id[0]) : fmt::format("({})", fmt::join(id, ", "));
}

std::string lineText(const Location& at, const Location& from) {
    return fmt::format("line {}{}", at.line, at.file == from.file ? "" : " of " + at.file);
}

/// The words for one diagnostic. One that comes from a file may lack any of its parts.
class Wording {
public:
    explicit Wording(const Diagnostic& fault)
        : m_fault(fault), m_first(fault.deeds.empty() ? Deed() : fault.deeds.front()),
          m_last(fault.deeds.empty() ? Deed() : fault.deeds.back()),
          m_array(fault.subject.empty() ? "one of its own arrays" : fault.subject) {}

    std::string text() const {
        switch (kindOf(m_fault.cause)) {
        case ProblemKind::Error:
            return errorText();
        case ProblemKind::Race:
            return raceText();
        case ProblemKind::BarrierDivergence:
        case ProblemKind::EarlyReturn:
            return barrierText();
        case ProblemKind::Uninitialised:
        case ProblemKind::Unwritten:
            return unsetText();
        case ProblemKind::WarpMask:
            return maskText();
        case ProblemKind::Assertion:
            return m_fault.cause == Cause::Trap
                       ? fmt::format("The kernel stops itself here, in {}.", itemText(m_first))
                       : fmt::format("The assertion {} fails, first in {}.",
                                     inQuotes(m_fault.subject), itemText(m_first));
        case ProblemKind::LaunchFailed:
            return "The launch fails. " + launchText();
        default:
            return addressText();
        }
    }

private:
    bool has(const char* key) const { return m_fault.figures.contains(key); }
    std::int64_t figure(const char* key) const { return has(key) ? m_fault.figures.at(key) : 0; }
    bool isCuda() const { return m_first.language == Language::Cuda; }

    std::string errorText() const {
        switch (m_fault.cause) {
        case Cause::UnknownInstruction:
            return fmt::format(
                "The simulator does not have the instruction {}, or not with these operands.",
                inQuotes(m_fault.subject));
        case Cause::UnknownFunction:
            return fmt::format("The function {} has no definition here, and the simulator does not "
                               "have it either.",
                               inQuotes(m_fault.subject));
        case Cause::TooLong:
            return has("launch") ? fmt::format("The launch needs more than the limit of {} "
                                               "instructions. Look for a launch with far too many "
                                               "⟦work-item⟧s, or choose a smaller size.",
                                               formatCount(figure("most")))
                                 : fmt::format("A ⟦work-group⟧ was still here after the limit of "
                                               "{} instructions. Look for an endless loop, or "
                                               "choose a smaller size.",
                                               formatCount(figure("most")));
        case Cause::TooDeep:
            return "The calls go too deep for a ⟦work-item⟧'s stack. Look for a recursion that "
                   "does not end.";
        case Cause::TooMuchMemory:
            return fmt::format(
                "The kernel has used more than the limit of {} of memory. Choose a smaller size.",
                formatBytes(figure("most")));
        default:
            return m_fault.message;
        }
    }

    std::string pastTheEndText() const {
        const char* part = figure("dimensions") > 1 ? "row" : "element";
        const std::int64_t belowZero = pow2(32) - figure("index");
        return fmt::format(
            "{} {} {} of {}, which has {}. {}", deedText(m_first), part, figure("index"), m_array,
            figure("count") == 0   ? "no elements"
            : figure("count") == 1 ? fmt::format("only the {} 0", part)
                                   : fmt::format("only the {}s 0 to {}", part, figure("count") - 1),
            belowZero > 0 && belowZero < pow2(20)
                ? fmt::format("This is -{} as an unsigned number. Use int for an index that can be "
                              "negative, and check the condition that guards it.",
                              belowZero)
            : has("dynamic") && figure("index") >= 0
                ? fmt::format("The launch gives it {} bytes. Check that third "
                              "number of the launch, which counts bytes and not "
                              "elements, and check the index.",
                              figure("dynamic"))
                : "Check the index, and the condition that guards it.");
    }

    std::string addressText() const {
        const std::string deed = deedText(m_first);
        switch (m_fault.cause) {
        case Cause::Misaligned:
            return has("start")
                       ? fmt::format(
                             "{} {} bytes of {} at once, but that array does not begin at a "
                             "multiple of {} bytes. A GPU refuses "
                             "such a misaligned access. Declare the array with {}.",
                             deed, figure("bytes"), m_array, figure("bytes"),
                             fmt::format(fmt::runtime(isCuda() ? "__align__({})"
                                                               : "__attribute__((aligned({})))"),
                                         figure("bytes")))
                       : fmt::format("{} {} bytes of {} at byte {}, which is not a multiple of {}. "
                                     "A GPU refuses such a misaligned access. Check the index and "
                                     "the length of a row, or use a narrower type.",
                                     deed, figure("bytes"), m_array, figure("byte"),
                                     figure("bytes"));
        case Cause::PastTheEnd:
            return pastTheEndText();
        case Cause::OutsideRow:
            return fmt::format(
                "The ⟦work-item⟧ with {} uses the index {} in a row of {}, but a row has only the "
                "elements 0 to {}. "
                "A GPU does not notice this, and takes an element of another row. Check the index.",
                itemText(m_first), figure("index"),
                m_fault.subject.empty() ? "an array" : m_fault.subject, figure("count") - 1);
        case Cause::ReadOnly:
            return fmt::format("{} {}, which a kernel can only read.", deed, m_array);
        case Cause::BadFormat:
            return "The format of this printf does not fit its arguments. Give one argument of the "
                   "right type for each % sign.";
        case Cause::BadFree:
            return fmt::format("The ⟦work-item⟧ with {} frees memory that is already free, or uses "
                               "a pointer that did not come from malloc or new. "
                               "Free each pointer once, and do not change it before that.",
                               itemText(m_first));
        case Cause::UseAfterFree:
            return deed + " memory that has been freed. Free it only when no pointer to it is "
                          "needed any more.";
        default:
            return deed +
                   (has("null")
                        ? " memory through a null pointer. Check where the pointer comes from."
                    : has("private")
                        ? " a variable of its own. Atomic operations work only on global memory "
                          "and ⟦local memory⟧."
                        : " memory that belongs to no array. Check the pointer and the index.");
        }
    }

    std::string raceText() const {
        const bool ofGroups = m_fault.cause == Cause::RaceOfGroups;
        const auto who = [&](const Deed& deed) {
            return deed.at.line == 0 ? "another ⟦work-group⟧" : itemText(deed, ofGroups);
        };
        const auto where = [&](const Deed& deed) {
            return deed.at.line == 0 ? "" : " on " + lineText(deed.at, m_fault.at);
        };
        return fmt::format("There is a race condition{}: {} {} element {} of {}{}, and {} {} it{}, "
                           "in no fixed order. {}{}",
                           ofGroups ? "" : " in " + groupText(m_first), who(m_first),
                           verbOf(m_first), figure("index"), m_array, where(m_first), who(m_last),
                           verbOf(m_last), where(m_last),
                           m_first.motion == Motion::Atomic && m_last.motion == Motion::Read
                               ? "If the read is to find a free place, use the value that the "
                                 "atomic operation returns. "
                               : "",
                           raceRemedy());
    }

    std::string raceRemedy() const {
        if (has("aliased")) {
            return "All extern __shared__ arrays begin at the same address, so declare one and "
                   "divide it with pointers. If you meant that, put __syncthreads() between the "
                   "two.";
        }
        const bool ofGroups = m_fault.cause == Cause::RaceOfGroups;
        if (has("writers") || (m_first.motion == Motion::Write && m_last.motion == Motion::Write)) {
            return fmt::format(
                "{}If they add to one result, use an atomic operation or a "
                "reduction. {}Otherwise give each its own element{}.{}",
                ofGroups ? "A barrier works only within one ⟦work-group⟧. " : "",
                ofGroups ? ""
                         : fmt::format("If each round of a loop works on the results of the last, "
                                       "as in a sort or a scan, end each round with {}. ",
                                       isCuda() ? "__syncthreads()" : "a barrier"),
                ofGroups ? ", or use two launches" : "",
                has("signals") && isCuda()
                    ? " If a lock guards it, call __threadfence() before you unlock."
                    : "");
        }
        if (ofGroups) {
            return has("fenced")
                       ? "A fence orders them only if the writer passes it after the write "
                         "and then sets an atomic flag, which the other has read."
                   : has("signals") && isCuda()
                       ? "If a counter or a flag says that the value is ready, call "
                         "__threadfence() "
                         "after the write and before you change that. Otherwise use two launches."
                       : "A barrier works only within one ⟦work-group⟧, so use a second array, or "
                         "two launches.";
        }
        const char* barrier = !isCuda() ? "a barrier with the flag for this memory"
                              : m_fault.cause == Cause::RaceInSimdGroup && !has("barrier")
                                  ? "__syncwarp()"
                                  : "__syncthreads()";
        const auto [first, last] = std::minmax(m_first.at.line, m_last.at.line);
        return has("barrier")
                   ? fmt::format("A barrier follows line {0}, but none comes between line {1} and "
                                 "the next time that line {0} runs. Put {2} after line {1} too.",
                                 first, last, barrier)
               : first == last ? fmt::format("If this line is in a loop, end each round with {0}, "
                                             "outside any condition. If the race remains, read "
                                             "into a variable first, and put {0} before the write.",
                                             barrier)
                               : fmt::format("Put {} between the two.", barrier);
    }

    std::string barrierText() const {
        if (m_fault.cause == Cause::TwoBarriers) {
            return fmt::format("In {}, {} waits at this barrier while {} waits at the one on {}. "
                               "All ⟦work-item⟧s must use the same one, so "
                               "move it out of the condition.",
                               groupText(m_first), itemText(m_first, false),
                               itemText(m_last, false), lineText(m_last.at, m_fault.at));
        }
        return fmt::format(
            "Only {} of the {} ⟦work-item⟧s of {} reach this barrier. {}", figure("arrived"),
            figure("count"), groupText(m_first),
            m_fault.cause == Cause::EarlyReturn
                ? "The others have left the kernel. An NVIDIA GPU does not wait for them, "
                  "but CUDA asks that all reach a barrier, so it is safer to let them."
            : isCuda() ? "All of them must, so move it out of the condition."
                       : "All of them must, so move it out of the condition, and "
                         "let none return before it.");
    }

    std::string unwrittenText() const {
        const std::int64_t index = figure("index");
        const std::int64_t columns = figure("columns");
        return fmt::format(
            "{}[{}] {}was not written{}. Check that the launch has enough ⟦work-item⟧s, and check "
            "the index.{}",
            m_array, index,
            columns > 1 ? fmt::format("(row {}, column {}) ", index / columns, index % columns)
                        : "",
            figure("missing") == 1
                ? ""
                : fmt::format(". In all, {} of the {} elements were not written",
                              formatCount(figure("missing")), formatCount(figure("count"))),
            // The header of an exercise has no line, and is not the student's to change.
            m_fault.at.line == 0 ? ""
                                 : " If some elements are meant to stay as they are, declare the "
                                   "buffer with inout.");
    }

    std::string unsetText() const {
        const std::string use =
            m_fault.deeds.size() < 2
                ? ""
                : " The value is used on " + lineText(m_last.at, m_fault.at) + ".";
        switch (m_fault.cause) {
        case Cause::Unwritten:
            return unwrittenText();
        case Cause::UnsetVariable:
            if (has("result")) {
                return fmt::format("This function ends without a return in {}, so its result has "
                                   "no value.{} Return a value on every path.",
                                   itemText(m_first), use);
            }
            return fmt::format(
                "{} is read before it has a value, by {}.{} It does not start at zero, so set it, "
                "and each of its members or elements, before it is read.",
                m_fault.subject.empty() ? "A variable" : "The variable " + m_fault.subject,
                itemText(m_first), use);
        default:
            return fmt::format("{} element {} of {} before it has a value.{} {}", deedText(m_first),
                               figure("index"), m_array, use,
                               m_fault.cause == Cause::UnsetBuffer && !m_fault.related.empty()
                                   ? "Device memory does not start at zero. Copy the data there or "
                                     "fill it first, or check that an earlier launch covers it."
                               : m_fault.cause == Cause::UnsetBuffer
                                   ? "It does not start at zero. Give it a value "
                                     "first, or check that an earlier launch covers it. In a file "
                                     "of your own, the header can fill the buffer."
                               : has("copies")
                                   ? "If an asynchronous copy fills it, wait for that copy first, "
                                     "and check its size."
                                   : "It does not start at zero, so give it a value first.");
        }
    }

    std::string maskText() const {
        if (m_fault.cause == Cause::InactiveLane) {
            return fmt::format(
                "This warp function gives {} the value of lane {}, which does not take part, and "
                "that "
                "undefined value is used. {}",
                itemText(m_first), figure("lane"),
                has("count")
                    ? fmt::format("A block of {} threads has no such lane in its last "
                                  "warp, so give it a multiple of 32.",
                                  figure("count"))
                    : "Read a lane that does take part, or let all take part, with a neutral "
                      "value such as 0 in those that have no data.");
        }
        return fmt::format(
            "The mask {:#010x} of {} {} lane {}, which {}. A mask must name exactly the lanes that "
            "make the call, so move the "
            "call out of the condition, or compute the mask with __ballot_sync before it.",
            figure("mask"), itemText(m_first),
            m_fault.cause == Cause::NotInMask ? "leaves out its own" : "names", figure("lane"),
            m_fault.cause == Cause::NotInMask ? "makes this call"
                                              : "does not make this call with the same mask");
    }

    std::string launchText() const {
        const std::string needed = formatCount(figure("needed"));
        const std::string most = formatCount(figure("most"));
        switch (m_fault.cause) {
        case Cause::TooManyGroups:
            return fmt::format("It has {} ⟦work-group⟧s along {}, and CUDA's limit there is {}.",
                               needed, "xyz"[figure("axis") & 3], most);
        case Cause::GroupTooDeep:
            return fmt::format(
                "A ⟦work-group⟧ has {} ⟦work-item⟧s along z, and CUDA's limit there is {}.", needed,
                most);
        case Cause::PastLaunchBounds:
            return fmt::format("A ⟦work-group⟧ has {} ⟦work-item⟧s, and {} {}.", needed,
                               figure("most") < 1024
                                   ? "the __launch_bounds__ of " + m_fault.subject + " allow"
                                   : "the limit is",
                               most);
        case Cause::TooMuchShared:
            return fmt::format("{} needs {} bytes of ⟦local memory⟧, and the limit is {}. Make its "
                               "arrays smaller.",
                               m_fault.subject, needed, most);
        case Cause::TooMuchConstant:
            return fmt::format("{} needs {} bytes of constant memory, and the limit is {}.",
                               m_fault.subject, needed, most);
        case Cause::TooMuchPrivate:
            return fmt::format(
                "Each ⟦work-item⟧ of {} needs {} bytes for its own arrays, and the limit is {}.",
                m_fault.subject, needed, most);
        default:
            return fmt::format("The size of a ⟦work-group⟧ is not the one that {} requires.",
                               m_fault.subject);
        }
    }

    const Diagnostic& m_fault;
    Deed m_first;
    Deed m_last;
    std::string m_array;
};

} // namespace

std::string groupText(const Deed& deed) {
    return (deed.language == Language::Cuda ? "blockIdx " : "group ID ") + idText(deed.groupId);
}

std::string itemText(const Deed& deed, bool withGroup) {
    return (deed.language == Language::Cuda ? "threadIdx " : "local ID ") + idText(deed.itemId) +
           (withGroup ? " of " + groupText(deed) : "");
}

std::string deedText(const Deed& deed) {
    return deed.itemId.empty()
               ? "It is used"
               : fmt::format("The ⟦work-item⟧ with {} {}", itemText(deed), verbOf(deed));
}

std::string whatText(const Diagnostic& diagnostic) {
    const Location& call = diagnostic.calledAt;
    const std::string ofHost =
        onlyCostsTime(diagnostic.cause) ? costFindingText(diagnostic) : hostFaultText(diagnostic);
    return (ofHost.empty() ? Wording(diagnostic).text() : ofHost) +
           (call.line == 0 ? ""
                           : fmt::format(" The kernel comes here through the call on {}.",
                                         lineText(call, diagnostic.at)));
}

std::string diagnosticText(const Diagnostic& diagnostic, const std::string& shownFile) {
    const Location& at = diagnostic.at;
    const std::string file =
        shownFile.empty() || at.file.empty() || at.file == shownFile ? "" : " of " + at.file;
    // A column helps only with a compiler's error.
    const bool hasColumn = at.column > 0 && diagnostic.cause == Cause::Message;
    return (at.line > 0 ? fmt::format("Line {}{}{}: ", at.line, file,
                                      hasColumn ? fmt::format(", column {}", at.column) : "")
            : hasColumn ? "In a helper: "
                        : "") +
           whatText(diagnostic);
}

std::string terminalText(const Diagnostic& diagnostic) {
    const auto withPlace = [](const Location& at, const char* kind, const std::string& what) {
        return fmt::format(
            "{}{}: {}",
            at.file.empty()
                ? ""
                : fmt::format("{}:{}:{}: ", at.file, std::max(at.line, 1), std::max(at.column, 1)),
            kind, what);
    };
    std::string text =
        withPlace(diagnostic.at, isFinding(diagnostic) ? "warning" : "error", whatText(diagnostic));
    for (const Related& related : diagnostic.related) {
        text += "\n" + withPlace(related.at, "note", relatedText(related));
    }
    return text;
}

std::string oddCharacterHint(std::string_view source, std::int64_t line) {
    const std::vector<std::string_view> lines = split(source, '\n');
    if (line < 1 || line > std::ssize(lines)) {
        return {};
    }
    const std::string code = plainCode(lines[line - 1].substr(0, lines[line - 1].find("//")));
    const auto isAscii = [](char byte) { return (byte & 0x80) == 0; };
    const auto first = std::ranges::find_if_not(code, isAscii);
    return first == code.end()
               ? ""
               : fmt::format(
                     " (this line holds {}, which is not plain ASCII; type it again)",
                     inQuotes(std::string(first, std::find_if(first, code.end(), isAscii))));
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
