#include "core/text/host_fault_text.h"

#include "core/model/strings.h"
#include "core/model/units.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

class HostWording {
public:
    explicit HostWording(const Diagnostic& fault)
        : m_fault(fault), m_name(fault.subject.empty() ? "this memory" : fault.subject) {}

    std::string text() const {
        switch (kindOf(m_fault.cause)) {
        case ProblemKind::LaunchFailed:
            return launchText().empty() ? "" : "The launch fails. " + launchText();
        case ProblemKind::BadPointer:
        case ProblemKind::UseAfterFree:
            return pointerText();
        case ProblemKind::BadCopy:
            return copyText();
        case ProblemKind::MissingSync:
            return orderText();
        case ProblemKind::Crash:
            return (m_fault.at.line > 0       ? "The program crashes here. "
                    : m_fault.figures.empty() ? ""
                                              : "The program crashes. ") +
                   crashText();
        default:
            return otherText();
        }
    }

private:
    using Cause = Diagnostic::Cause;

    bool has(const char* key) const { return m_fault.figures.contains(key); }
    std::int64_t figure(const char* key) const { return has(key) ? m_fault.figures.at(key) : 0; }
    std::string count(const char* key) const { return formatCount(figure(key)); }
    const char* verb() const { return has("writes") ? "writes" : "reads"; }

    /// "line 7", for the place that has this role.
    std::string lineOf(Related::Role role) const {
        const auto found = std::ranges::find(m_fault.related, role, &Related::role);
        return found == m_fault.related.end() || found->at.line == 0
                   ? "another line"
                   : fmt::format("line {}{}", found->at.line,
                                 found->at.file == m_fault.at.file ? "" : " of " + found->at.file);
    }

    std::string launchText() const {
        switch (m_fault.cause) {
        case Cause::SharedNotAllowed:
            return fmt::format("It asks for {} bytes of dynamic ⟦local memory⟧, and {} may have "
                               "{}. Ask for less, or "
                               "raise the limit first with cudaFuncSetAttribute.",
                               count("needed"), m_name, count("most"));
        case Cause::NotResident:
            return fmt::format("All ⟦work-group⟧s of a cooperative launch must run at once. It has "
                               "{}, and the GPU holds {}.",
                               count("needed"), count("most"));
        case Cause::UnevenGroups:
            return fmt::format(
                "The global size {} in dimension {} is not a multiple of the local "
                "size {}. Round the global size up, and check the index in the kernel.",
                count("needed"), figure("axis"), count("most"));
        case Cause::EmptyLaunch:
            return has("threads")
                       ? "Its ⟦work-group⟧s have no ⟦work-item⟧s."
                       : "It has no ⟦work-group⟧s. A division of whole numbers rounds down, "
                         "so write it as in (n + 255) / 256.";
        case Cause::NotCooperative:
            return m_name + " synchronises the whole grid, so it must be launched with "
                            "cudaLaunchCooperativeKernel.";
        default:
            return {};
        }
    }

    std::string pointerText() const {
        switch (m_fault.cause) {
        case Cause::HostPointer:
            return has("symbol")
                       ? fmt::format(
                             "On the host, {} is not the address of the __device__ variable. "
                             "Use the variable by its name in the kernel, or get its address "
                             "with cudaGetSymbolAddress.",
                             m_name)
                       : fmt::format(
                             "{} points to the host's memory, which the GPU cannot use. Allocate "
                             "device memory, copy the data there, and give that pointer.",
                             has("call")               ? "The argument " + m_name
                             : m_fault.subject.empty() ? "The kernel follows a pointer on " +
                                                             lineOf(Related::Role::Use) + " that"
                                                       : "The kernel's argument " + m_name);
        case Cause::DevicePointer:
            return fmt::format(
                "The host {} {}, which is in the GPU's memory, so the program crashes. "
                "Use cudaMemcpy to bring the data {}.",
                verb(), m_fault.subject.empty() ? "an array" : m_name,
                has("writes") ? "there from a host array" : "to a host array first");
        case Cause::NotAllocated:
            return has("inside")
                       ? "This pointer lies inside an allocation. Free the pointer that the "
                         "allocation gave, unchanged."
                   : has("other")
                       ? "This memory needs another function. Memory from cudaMalloc or "
                         "cudaMallocManaged needs cudaFree, and memory from cudaMallocHost "
                         "needs cudaFreeHost."
                       : "CUDA did not allocate this pointer. Memory from malloc needs free, "
                         "and memory from new needs delete.";
        case Cause::NotASymbol:
            return "This needs a __device__ or __constant__ variable. Give the variable itself, "
                   "without & and without quotes. For memory from cudaMalloc, use cudaMemcpy.";
        case Cause::DoubleFree:
            return fmt::format("This frees {} again, after {} has freed it. Free each allocation "
                               "once, and look for a pointer or an object that was copied.",
                               m_name, lineOf(Related::Role::Free));
        case Cause::FreedArgument:
        case Cause::HostAfterFree:
            return fmt::format(
                "This uses {} after {} has freed it. Free it only when no pointer to "
                "it is needed any more.",
                m_name, lineOf(Related::Role::Free));
        default:
            return {};
        }
    }

    std::string copyText() const {
        if (m_fault.cause == Cause::WrongDirection) {
            return has("swapped")
                       ? fmt::format(
                             "The direction of this copy is the wrong way round: its "
                             "destination is in the {}'s memory, and its source is in the {}'s. "
                             "The destination comes first, so change the direction or swap "
                             "the two pointers.",
                             has("host") ? "host" : "GPU", has("host") ? "GPU" : "host")
                       : fmt::format("The {} of this copy is in the {}'s memory, but its direction "
                                     "says that it is not. Check both pointers and the direction.",
                                     has("target") ? "destination" : "source",
                                     has("host") ? "host" : "GPU");
        }
        if (m_fault.cause == Cause::CopyPastTheEnd) {
            return fmt::format(
                "This needs {} bytes of {}, which has only {} from there on. Check the "
                "size here, and that of the allocation on {}.",
                count("bytes"), m_name, count("room"), lineOf(Related::Role::Allocation));
        }
        return fmt::format("This {} only {} bytes {} {}, which looks like the number of its "
                           "elements. Each element "
                           "has {} bytes, so multiply the size by sizeof.",
                           has("allocates") ? "allocates"
                           : has("fills")   ? "sets"
                                            : "copies",
                           count("bytes"),
                           has("allocates") ? "for"
                           : has("fills")   ? "of"
                           : has("fetches") ? "from"
                                            : "to",
                           m_name, figure("size"));
    }

    std::string orderText() const {
        const std::string other = lineOf(Related::Role::Unfinished);
        const char* otherVerb = has("written") ? "writing" : "reading";
        switch (m_fault.cause) {
        case Cause::HostTooEarly:
            return fmt::format(
                "The host {} {} while the work from {} may still be {} it. That call "
                "returns before its work is done, so wait first, for example with {}.",
                verb(), m_name, other, otherVerb,
                has("opencl") ? "clFinish" : "cudaDeviceSynchronize");
        case Cause::StreamsRace:
            return fmt::format(
                "This {} {} while the work from {} may still be {} it, because the two "
                "are in different {}s. Put both into one, or make this one wait for "
                "an event of the other.",
                verb(), m_name, other, otherVerb, has("opencl") ? "queue" : "stream");
        default:
            return "The GPU may not have reached this event yet, so there is no time to give. Call "
                   "cudaEventSynchronize for the later event first.";
        }
    }

    std::string crashText() const {
        return has("null") ? "It uses a null pointer. Check where the pointer comes from, and "
                             "whether a file was opened or an allocation has failed."
               : has("stack")
                   ? "Its stack is full. Allocate large arrays with malloc or std::vector, "
                     "and look for a recursion that does not end."
               : has("memory")
                   ? "It uses memory that is not its own. Check the pointer and the index."
               : has("divides") ? "It divides a whole number by zero."
                                : m_fault.message;
    }

    std::string otherText() const {
        const std::int64_t size = std::max<std::int64_t>(figure("size"), 1);
        switch (m_fault.cause) {
        case Cause::NotSimulated:
            return fmt::format("The simulator does not have {}.", m_name);
        case Cause::HostPastTheEnd:
            return fmt::format(
                "The host {} byte {} of {}, which has only {} bytes. Check the index, "
                "and the size of the allocation on {}.",
                verb(), count("byte"), m_name, count("bytes"), lineOf(Related::Role::Allocation));
        case Cause::UnsetArgument:
            return fmt::format(
                "This reads {} before it has a value, from byte {} on. Device memory "
                "does not start at zero, so copy the data there first.",
                m_name, count("byte"));
        case Cause::FailedCall:
            return fmt::format("{} fails. {}", m_name, m_fault.message);
        case Cause::CopiedUnwritten:
            return fmt::format(
                "Of the {} bytes that this copies from {}, nothing has written {}. The "
                "first is {} {}. If the program needs them, check that the launch has "
                "enough ⟦work-item⟧s, and check the index.",
                count("bytes"), m_name, count("missing"), size > 1 ? "in element" : "byte",
                formatCount(figure("byte") / size));
        case Cause::Leak:
            return figure("count") > 1
                       ? fmt::format(
                             "{} allocations from this line, with {} in all, are never freed.",
                             count("count"), formatBytes(figure("bytes")))
                       : fmt::format("The {} of {} are never freed.", formatBytes(figure("bytes")),
                                     m_name);
        default:
            return {};
        }
    }

    const Diagnostic& m_fault;
    std::string m_name;
};

} // namespace

std::string hostFaultText(const Diagnostic& fault) {
    return HostWording(fault).text();
}

std::string relatedText(const Related& related) {
    constexpr std::array texts{"The kernel is launched here.",
                               "The memory is allocated here.",
                               "Only a part of the memory is filled here.",
                               "The memory is freed here.",
                               "The memory is used here.",
                               "This work may not have ended yet.",
                               "The program comes there through this call."};
    return texts.at(static_cast<std::size_t>(related.role));
}

} // namespace stridescope
