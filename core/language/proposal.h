#pragma once

#include "core/language/header.h"
#include "core/language/signature.h"

namespace stridescope {

/// A header for a file that has none. Its parts are text, for the user to correct.
struct HeaderProposal {
    struct Slider {
        std::string name;
        std::string preset;
        std::string values;
    };

    struct Buffer {
        BufferLine::Role role = BufferLine::Role::In;
        std::string name;
        std::string type;
        std::string count;
    };

    struct Run {
        std::string kernel;
        std::string templateArguments;
        std::string groups;
        std::string groupSize;
        std::string localBytes;
        bool isWanted = true;
    };

    std::vector<std::string> kernels; ///< All that the file has.
    std::vector<Slider> sliders;
    std::vector<Buffer> buffers;
    /// The chosen kernel, and then those with the same arguments, which may be variants of it.
    std::vector<Run> runs;
    std::string arguments;
    std::string bytes;    ///< Only where the buffers' roles would give another count.
    bool isGuess = false; ///< Its text then says so.

    /// The //@ lines.
    std::string text() const;
};

/// What to say beside the problems of a file whose header is still a guess, or else nothing.
std::string guessNote(std::string_view text);

using SignatureOf = std::function<KernelSignature(const KernelChoice&)>;

/// For the named kernel, or else the one with the most arguments. Only CUDA needs `signatureOf`.
/// Throws SourceError.
HeaderProposal proposeHeader(const Source& source, const std::string& kernel,
                             const SignatureOf& signatureOf);

} // namespace stridescope
