#pragma once

#include "core/language/header.h"
#include "core/language/signature.h"
#include "core/model/device_info.h"
#include "core/model/units.h"

// A kernel file at one point: its buffers, and launches whose arguments fit their kernels.

namespace stridescope {

struct KernelFile {
    /// Throws SourceError.
    explicit KernelFile(Source given, const Tuning& tuning = {})
        : source(std::move(given)), header(parseHeader(source.text(), tuning)) {}

    /// As it runs on a device: the file itself for no code, and with what a lab's search found
    /// there. Throws SourceError if the edit's header has another job.
    KernelFile edited(const Source& code, const DeviceFacts& facts) const;

    Source source;
    Header header;
    std::string lab; ///< Its experiment's id, where it is one of ours.
};

struct PlannedBuffer {
    const BufferLine* line = nullptr;
    std::int64_t count = 0;
    std::int64_t columns = 0; ///< It is 0 unless the buffer looks like a matrix.
    bool isUsed = true;       ///< Not where only other variants launch with it.

    std::int64_t bytes() const { return count * line->type.bytes; }
    /// "(row 1, column 2) " in a matrix, and otherwise nothing.
    std::string placeOf(std::int64_t index) const;
};

struct PlannedLaunch {
    Extent groups{1, 1, 1};
    Extent groupSize{1, 1, 1};
    std::int64_t localBytes = 0;
};

/// What the header's formulas come to. The header must outlive it.
struct FilePoint {
    std::vector<std::int64_t> values; ///< Of the header's names.
    const RunLine* run = nullptr;
    std::vector<PlannedBuffer> buffers;
    std::vector<PlannedLaunch> launches;
    std::int64_t bytes = 0;
    std::int64_t flops = 0;
};

/// Those of the header's names. Without a variant, `params` stands for the first.
std::vector<std::int64_t> valuesAt(const Header& header, const Params& params,
                                   const DeviceFacts& facts);
/// Every parameter, at its default unless it is given.
Params withDefaults(const Header& header, Params given);
/// The same values with the reference variant.
Params ofReference(const Header& header, Params params);
/// Throws SourceError.
FilePoint filePointOf(const Header& header, const Params& params, const DeviceFacts& facts = {});
/// What a buffer takes of a device's memory, with the copies that restore and check it.
std::int64_t bytesWithCopies(const PlannedBuffer& buffer, const DeviceInfo& device);
/// Throws SourceError for a buffer or a work-group that is past the device's limits.
void checkFits(const FilePoint& point, const DeviceInfo& device, Language language);

/// One argument of a launch.
struct BoundArgument {
    std::optional<std::size_t> buffer; ///< Its place in the header.
    std::int64_t localBytes = 0;
    std::vector<std::byte> number;
};

/// Those that the header sets at this point.
Macros macrosOf(const Source& source, const Header& header, const FilePoint& point);
/// One for each of the line's launches.
std::vector<KernelChoice> kernelChoicesOf(const Header& header, const RunLine& run,
                                          const FilePoint& point);
/// One for each of the kernel's parameters. A __device__ variable may have no buffer. Throws
/// SourceError.
std::vector<BoundArgument> boundArguments(const Header& header, const FilePoint& point,
                                          std::size_t launch, const KernelSignature& kernel);

} // namespace stridescope
