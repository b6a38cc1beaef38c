#pragma once

#include "core/language/kernel_file.h"
#include "core/measure/workload.h"

namespace stridescope {

struct KernelFile {
    /// Throws SourceError.
    explicit KernelFile(Source given)
        : source(std::move(given)), header(parseHeader(source.text())) {}

    /// The file itself for no edit. Throws SourceError if the edit's header has another job.
    KernelFile edited(const std::string& text) const;

    Source source;
    Header header;
};

/// One of a variant's launches. `buffers` are those of the header, and `groups` may be fewer than
/// the point's. Throws Unsupported.
Launch fileLaunch(Session& session, const cl::Program& program, const BoundProgram& bound,
                  const FilePoint& point, std::size_t launch,
                  const std::vector<cl::Buffer>& buffers, const Extent& groups);

/// `timed` is the file itself, or an edit of it with the same job. The file must outlive the
/// workload. `key` chooses the input. Throws SourceError, BuildFailure or Unsupported.
Workload fileWorkload(const KernelFile& file, const KernelFile& timed, const Params& params,
                      std::uint32_t key, const Bench& bench);

/// The same values with the reference variant.
Params ofReference(const Header& header, Params params);

} // namespace stridescope
