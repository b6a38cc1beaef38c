#include "core/experiments/file/file_workload.h"

#include "core/experiments/file/file_output.h"
#include "core/language/contents.h"
#include "core/model/experiment.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

std::int64_t wordsOf(const PlannedBuffer& buffer) {
    return ceilDiv(buffer.bytes(), wordBytes);
}

/// Writes a piece of a buffer, which may end in the padding of its last word.
void writePiece(const Content& content, const PlannedBuffer& buffer, std::int64_t firstByte,
                std::span<std::byte> piece, const Bench& bench) {
    bench.sampler.checkStop();
    content.write(
        firstByte / buffer.line->type.bytes,
        piece.first(std::min<std::int64_t>(std::ssize(piece), buffer.bytes() - firstByte)));
}

/// It is kept from point to point.
Array filledArray(const std::string& name, const Content& content, const PlannedBuffer& buffer,
                  const Bench& bench) {
    return bench.session().uploaded({name, wordsOf(buffer)}, content.signature(),
                                    [&](std::int64_t first, std::span<std::byte> piece) {
                                        writePiece(content, buffer, first, piece, bench);
                                    });
}

/// The latest point's, which the next one of the run often shares.
std::shared_ptr<std::uint32_t> expectedWords(const Content& content, const PlannedBuffer& buffer,
                                             const Bench& bench) {
    using Latest = std::pair<std::string, std::shared_ptr<std::uint32_t>>;
    Latest& latest =
        *bench.once("expected " + buffer.line->name, [] { return std::make_shared<Latest>(); });
    if (latest.first != content.signature()) {
        latest = {};
        const std::shared_ptr<std::uint32_t> words = hostWords(wordsOf(buffer));
        const auto bytes = std::as_writable_bytes(std::span(words.get(), wordsOf(buffer)));
        for (std::int64_t first = 0; first < std::ssize(bytes); first += 16 * MiB) {
            writePiece(content, buffer, first,
                       bytes.subspan(first, std::min(std::ssize(bytes) - first, 16 * MiB)), bench);
        }
        latest = {content.signature(), words};
    }
    return latest.second;
}

std::function<Enqueued()> launchesOf(const KernelFile& file, const FilePoint& point,
                                     const std::vector<cl::Buffer>& buffers, Session& session) {
    const BoundProgram bound =
        boundProgram(file.source, file.header, point,
                     session.info().isNvidia() ? WarpStyle::Nvidia : WarpStyle::Emulated);
    const cl::Program program = session.programs().ofUser(bound.program.source, file.source.text());
    std::vector<Launch> launches;
    for (std::size_t i = 0; i < point.launches.size(); ++i) {
        launches.push_back(
            fileLaunch(session, program, bound, point, i, buffers, point.launches[i].groups));
    }
    return inTurn(std::move(launches));
}

} // namespace

Launch fileLaunch(Session& session, const cl::Program& program, const BoundProgram& bound,
                  const FilePoint& point, std::size_t launch,
                  const std::vector<cl::Buffer>& buffers, const Extent& groups) {
    const auto setArguments = [&](cl::Kernel& kernel) {
        cl_uint position = 0;
        for (const BoundArgument& argument : bound.arguments[launch]) {
            if (argument.buffer) {
                kernel.setArg(position++, buffers[*argument.buffer]);
            } else if (argument.localBytes > 0) {
                kernel.setArg(position++, cl::Local(argument.localBytes));
            } else {
                kernel.setArg(position++, argument.number.size(), argument.number.data());
            }
        }
    };
    return {session.queue(),
            program,
            bound.program.kernels[launch].name,
            groups,
            point.launches[launch].groupSize,
            setArguments};
}

Workload fileWorkload(const KernelFile& file, const KernelFile& timed, const Params& params,
                      std::uint32_t key, const Bench& bench) {
    Session& session = bench.session();
    const Header& header = file.header;
    const DeviceFacts facts = factsOf(session.info());
    const FilePoint point = filePointOf(timed.header, params, facts);
    const FilePoint reference = filePointOf(header, ofReference(header, params), facts);
    const bool isReference = point.run == reference.run;
    const Standard::With with = !isReference                    ? Standard::With::Reference
                                : header.variants().size() == 1 ? Standard::With::Nothing
                                                                : Standard::With::Itself;

    Workload workload{.bytes = point.bytes};
    std::vector<cl::Buffer> buffers(point.buffers.size());
    std::vector<std::pair<Array, Array>> restored;
    std::vector<std::shared_ptr<FileOutput>> learnt;
    for (std::size_t i = 0; i < point.buffers.size(); ++i) {
        const PlannedBuffer& buffer = point.buffers[i];
        // The workload outlives an edit's header.
        const PlannedBuffer lasting{&header.buffers[i], buffer.count, buffer.columns};
        const BufferLine& line = *lasting.line;
        if (!buffer.isUsed && !(header.needsReference() && reference.buffers[i].isUsed)) {
            continue;
        }
        const Content content = Content::initial(point, i, key);
        const bool isInput = line.role == BufferLine::Role::In;
        const Array array = isInput ? filledArray(line.name, content, buffer, bench)
                                    : session.scratch({line.name, wordsOf(buffer)});
        if (!isInput && line.startsFilled()) {
            restored.emplace_back(filledArray("the copy of " + line.name, content, buffer, bench),
                                  array);
        }
        if (line.isChecked()) {
            const auto output = std::make_shared<FileOutput>(
                session, array, lasting,
                Standard{line.expected ? Standard::With::Formula : with, reference.run->variant,
                         header.tolerance});
            line.expected
                ? output->setRight(expectedWords(Content::expected(point, i, key), buffer, bench))
                : learnt.push_back(output);
            workload.outputs.push_back(output);
        }
        buffers[i] = array.buffer;
        workload.footprintBytes += buffer.isUsed ? buffer.bytes() : 0;
    }
    // A kernel that counts fewer bytes than its buffers hold touches only a part of them.
    workload.footprintBytes = std::min(workload.footprintBytes, point.bytes);
    workload.before = [&session, restored] {
        for (const auto& [from, to] : restored) {
            session.queue().enqueueCopyBuffer(from.buffer, to.buffer, 0, 0, from.words * wordBytes);
        }
        session.queue().finish();
    };
    workload.launch = launchesOf(timed, point, buffers, session);

    if (!learnt.empty()) {
        workload.learnAnswer = [learnt, restore = workload.before,
                                launch = isReference
                                             ? workload.launch
                                             : launchesOf(file, reference, buffers, session)] {
            std::ranges::for_each(learnt, &FileOutput::poisonForReference);
            restore();
            waitFor(launch());
            std::ranges::for_each(learnt, &FileOutput::takeAsRight);
        };
        workload.answerSource =
            isReference ? "" : "the reference variant " + inQuotes(reference.run->variant);
    }
    const bool isVerified =
        !workload.outputs.empty() && (learnt.empty() || with != Standard::With::Nothing);
    workload.report = [flops = point.flops, isVerified](Point& measured) {
        if (flops > 0) {
            measured.metrics.set(figures::intensity, amount(flops) / amount(measured.bytes));
        }
        if (!isVerified) {
            measured.flags.emplace_back(flags::unverified.word);
        }
    };
    return workload;
}

} // namespace stridescope
