#include "core/experiments/file/file_workload.h"

#include "core/experiments/file/file_output.h"
#include "core/model/experiment.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

std::int64_t wordsOf(const PlannedBuffer& buffer) {
    return ceilDiv(buffer.bytes(), wordBytes);
}

/// An array with the content that the header gives the buffer. It is kept from point to point.
Array filledArray(const std::string& name, const FilePoint& point, std::size_t buffer,
                  const Bench& bench) {
    const PlannedBuffer& planned = point.buffers[buffer];
    const BufferLine& line = *planned.line;
    const std::int64_t seed = bench.sampler.settings.seed;
    const std::string content = fmt::format(
        "{} {} {} {} {} {}", buffer, seed, planned.count, line.type.name(), line.isPermutation,
        line.fill ? fmt::format("{} {}", line.fill->text(), fmt::join(point.values, ",")) : "");
    return bench.session().uploaded(
        {name, wordsOf(planned)}, content, [&](std::int64_t first, std::span<std::byte> piece) {
            bench.sampler.checkStop();
            fillBuffer(point, buffer, seed, first / line.type.bytes,
                       piece.first(std::min(std::ssize(piece), planned.bytes() - first)));
        });
}

std::function<Enqueued()> launchesOf(const KernelFile& file, const FilePoint& point,
                                     const std::vector<cl::Buffer>& buffers, Session& session) {
    const DeviceInfo& device = session.info();
    const bool isNvidia = device.platform == "NVIDIA CUDA";
    const BoundProgram bound = boundProgram(file.source, file.language, file.header, point,
                                            isNvidia ? WarpStyle::Nvidia : WarpStyle::Emulated);
    const cl::Program program =
        session.programs().ofUser(bound.program.source, file.source).program;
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

Workload fileWorkload(const KernelFile& file, const Params& params, const Bench& bench) {
    Session& session = bench.session();
    const FilePoint point = filePointOf(file.header, params);
    const bool isAlone = file.header.runs.size() == 1;
    const RunLine& reference = file.header.runs.front();
    const Standard standard{isAlone                   ? Standard::With::Nothing
                            : point.run == &reference ? Standard::With::Itself
                                                      : Standard::With::Reference,
                            reference.variant, file.header.tolerance};

    Workload workload{.bytes = point.bytes};
    std::vector<cl::Buffer> buffers;
    std::vector<std::pair<Array, Array>> restored;
    std::vector<std::shared_ptr<FileOutput>> outputs;
    for (std::size_t i = 0; i < point.buffers.size(); ++i) {
        const BufferLine& line = *point.buffers[i].line;
        const bool isInput = line.role == BufferLine::Role::In;
        const Array array = isInput ? filledArray(line.name, point, i, bench)
                                    : session.scratch({line.name, wordsOf(point.buffers[i])});
        if (!isInput && line.startsFilled()) {
            restored.emplace_back(filledArray("the copy of " + line.name, point, i, bench), array);
        }
        if (line.isChecked()) {
            workload.outputs.push_back(outputs.emplace_back(
                std::make_shared<FileOutput>(session, array, point.buffers[i], standard)));
        }
        buffers.push_back(array.buffer);
        workload.footprintBytes += point.buffers[i].bytes();
    }
    workload.before = [&session, restored] {
        for (const auto& [from, to] : restored) {
            session.queue().enqueueCopyBuffer(from.buffer, to.buffer, 0, 0, from.words * wordBytes);
        }
        session.queue().finish();
    };
    workload.launch = launchesOf(file, point, buffers, session);

    Params ofReference = params;
    ofReference.set(variantKeyName, reference.variant);
    workload.learnAnswer =
        [outputs, restore = workload.before,
         launch = launchesOf(file, filePointOf(file.header, ofReference), buffers, session)] {
            std::ranges::for_each(outputs, &FileOutput::poisonForReference);
            restore();
            waitFor(launch());
            std::ranges::for_each(outputs, &FileOutput::keepAsRight);
        };
    workload.answerSource =
        point.run == &reference ? "" : "the reference variant " + inQuotes(reference.variant);
    workload.report = [flops = point.flops,
                       isVerified = !isAlone && !outputs.empty()](Point& measured) {
        measured.metrics.set(kernelTimeKey, measured.medianSeconds * 1e3);
        if (flops > 0) {
            measured.metrics.set(figures::flopRate, amount(flops) / measured.medianSeconds / 1e9);
        }
        if (!isVerified) {
            measured.flags.emplace_back(flags::unverified.word);
        }
    };
    return workload;
}

} // namespace stridescope
