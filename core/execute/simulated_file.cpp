#include "core/execute/simulated_file.h"

#include "core/explain/assumptions.h"

namespace stridescope {
namespace {

constexpr std::int64_t mostSampledGroups = 4096;

} // namespace

WatchedArray plainArray(const probe::Array& array) {
    const bool isOwn = array.memory == probe::Memory::Private;
    return {.name = isOwn ? "one of its own arrays" : withOwnNames(array.name),
            .startsEmpty = isOwn || array.memory == probe::Memory::Local};
}

SimulatedFile::SimulatedFile(const KernelFile& file, const Params& params,
                             const TraceRequest& request, Session& session)
    : m_file(file), m_request(request), m_session(session),
      m_point(filePointOf(file.header, params, request.facts)),
      m_bound(boundProgram(file.source, file.header, m_point)) {
    for (const PlannedBuffer& planned : m_point.buffers) {
        m_buffers.push_back({Content::initial(m_point, m_buffers.size(), inputKey(request.seed))});
        cl::Buffer& handle = m_handles.emplace_back();
        if (planned.isUsed) {
            auto& memory = m_buffers.back().memory;
            memory.reset(std::calloc(planned.bytes(), 1));
            if (!memory) {
                throw std::bad_alloc();
            }
            handle = cl::Buffer(session.queue().getInfo<CL_QUEUE_CONTEXT>(), CL_MEM_USE_HOST_PTR,
                                planned.bytes(), memory.get());
        }
    }
}

std::int64_t SimulatedFile::touch(std::size_t buffer, std::int64_t byte, std::int64_t bytes) {
    constexpr std::int64_t chunkBytes = 256;
    const PlannedBuffer& planned = m_point.buffers[buffer];
    Buffer& own = m_buffers[buffer];
    const std::int64_t end = std::min(byte + bytes, planned.bytes());
    for (std::int64_t first = std::max<std::int64_t>(byte, 0) / chunkBytes * chunkBytes;
         first < end; first += chunkBytes) {
        if (!own.filled.insert(first).second) {
            continue;
        }
        std::byte* start = static_cast<std::byte*>(own.memory.get()) + first;
        m_pages.insert(reinterpret_cast<std::uintptr_t>(start) / pageBytes);
        try {
            if (planned.line->startsFilled()) {
                own.initial.write(first / planned.line->type.bytes,
                                  {start, start + std::min(chunkBytes, planned.bytes() - first)});
            }
        } catch (const SourceError& error) {
            m_error = error;
        }
    }
    return std::ssize(m_pages) * pageBytes;
}

std::span<std::byte> SimulatedFile::content(std::size_t buffer) {
    const std::int64_t bytes = m_point.buffers[buffer].bytes();
    touch(buffer, 0, bytes);
    return {static_cast<std::byte*>(m_buffers[buffer].memory.get()),
            static_cast<std::size_t>(bytes)};
}

const UserProgram& SimulatedFile::built() {
    return m_session.programs().ofUser(m_bound.program.source, m_file.source.text());
}

std::int64_t SimulatedFile::localBytes() {
    const cl::Device device = m_session.queue().getInfo<CL_QUEUE_DEVICE>();
    std::int64_t most = 0;
    for (std::size_t i = 0; i < m_point.launches.size(); ++i) {
        const cl::Kernel kernel(built().program, m_bound.program.kernels[i].name.c_str());
        const std::size_t declared = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device);
        most = std::max(most, static_cast<std::int64_t>(declared) + m_point.launches[i].localBytes);
    }
    return most;
}

TracedLaunch SimulatedFile::described(std::size_t launch) {
    const auto bufferOf = [this, launch](const probe::Array& array) {
        return array.argument < 0 ? std::nullopt
                                  : m_bound.arguments[launch].at(array.argument).buffer;
    };
    const auto describe = [this, bufferOf](const probe::Array& array) -> WatchedArray {
        const std::optional<std::size_t> buffer = bufferOf(array);
        if (!buffer) {
            return plainArray(array);
        }
        const BufferLine& line = *m_point.buffers[*buffer].line;
        return {line.name, line.type.bytes, line.role == BufferLine::Role::In, !line.startsFilled(),
                m_buffers[*buffer].countsAsGlobal};
    };
    const auto prepare = [this, bufferOf](const probe::Access& access) {
        const std::optional<std::size_t> buffer = bufferOf(access.array);
        return buffer ? touch(*buffer, access.byte, access.bytes) : 0;
    };
    const ProgramText& text = m_bound.program.source;
    return {[&text](int line) { return text.sourceLine(line); }, describe, prepare, true,
            text.isTranslated};
}

void SimulatedFile::launch(probe::Probe& probe, TraceListener* listener) {
    const UserProgram program = built();
    if (listener) {
        // The simulator cannot see these, because such a variable has no place in memory.
        for (const Diagnostic& warning : program.unsetVariables) {
            listener->faults().add(warning.at.line, warning);
        }
    }
    for (std::size_t i = 0; !listener && i < m_buffers.size(); ++i) {
        if (m_point.buffers[i].isUsed) {
            content(i);
        }
    }
    for (std::size_t i = 0; i < m_point.launches.size(); ++i) {
        Extent groups = m_point.launches[i].groups;
        if (m_request.whole && volumeOf(groups) > pow2(22)) {
            throw InputError(
                "This launch has too many ⟦work-group⟧s to trace them all. Choose a smaller size.");
        }
        probe.watch(listener, groups);
        if (listener) {
            listener->expect(described(i));
            groups = {std::min(volumeOf(groups), m_request.whole ? INT64_MAX : mostSampledGroups),
                      1, 1};
        }
        fileLaunch(m_session, program.program, m_bound, m_point, i, m_handles, groups)().wait();
        probe.watch(nullptr);
        if (listener && listener->end() != TraceListener::End::Finished) {
            break;
        }
    }
    if (m_error) {
        throw SourceError(*m_error);
    }
}

} // namespace stridescope
