#include "core/experiments/file/file_workload.h"

#include "core/experiments/file/device_launches.h"
#include "core/experiments/file/file_output.h"
#include "core/experiments/file/simulated_result.h"
#include "core/language/contents.h"
#include "core/model/experiment.h"
#include "core/model/strings.h"

#include <fmt/format.h>
#include <ranges>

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

} // namespace

Workload fileWorkload(const KernelFile& file, const KernelFile& timed, const Params& params,
                      std::uint32_t key, const Bench& bench, bool usesSimulator) {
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
    FileOutputs learnt;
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
                : void(learnt[i] = output);
            workload.outputs.push_back(output);
        }
        buffers[i] = array.buffer;
        workload.footprintBytes += buffer.isUsed ? buffer.bytes() : 0;
    }
    // A kernel that counts fewer bytes than its buffers hold touches only a part of them.
    workload.footprintBytes = std::min(workload.footprintBytes, point.bytes);
    const auto restore = [&session, restored] {
        for (const auto& [from, to] : restored) {
            session.queue().enqueueCopyBuffer(from.buffer, to.buffer, 0, 0, from.words * wordBytes);
        }
        session.queue().finish();
    };
    const DeviceLaunches launches = deviceLaunches(timed, params, buffers, bench);
    workload.before = [restore, before = launches.before] {
        restore();
        before();
    };
    workload.launch = launches.launch;
    workload.after = launches.after;

    const auto isVerified = std::make_shared<bool>(
        !workload.outputs.empty() && (learnt.empty() || with != Standard::With::Nothing));
    if (!learnt.empty()) {
        const DeviceLaunches model =
            isReference ? launches
                        : deviceLaunches(file, ofReference(header, params), buffers, bench);
        workload.learnAnswer = [=, &file, &bench] {
            std::ranges::for_each(learnt | std::views::values, &FileOutput::poisonForReference);
            restore();
            model.before();
            waitFor(model.launch());
            model.after();
            std::ranges::for_each(learnt | std::views::values, &FileOutput::takeAsRight);
            if (usesSimulator && isReference) {
                const Agreement found =
                    compareWithSimulator(file, params, learnt, model.isExact, bench);
                *isVerified = *isVerified || found == Agreement::Same;
                !*isVerified&& found == Agreement::Unknown ? bench.tell(NoReference{}) : void();
            }
        };
        workload.answerSource =
            isReference ? "" : "the reference variant " + inQuotes(reference.run->variant);
    }
    workload.report = [flops = point.flops, isVerified](Point& measured) {
        if (flops > 0) {
            measured.metrics.set(figures::intensity, amount(flops) / amount(measured.bytes));
        }
        if (!*isVerified) {
            measured.flags.emplace_back(flags::unverified.word);
        }
    };
    return workload;
}

} // namespace stridescope
