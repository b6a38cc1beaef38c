#include "core/simulate/program.h"

#include "core/simulate/binding.h"
#include "core/simulate/decoder.h"

namespace stridescope::sim {
namespace {

/// Leaves out the dimensions at the end that the launch does not use.
std::vector<std::int64_t> idOf(std::int64_t number, const Extent& extent) {
    const Extent all = coordinatesOf(number, extent);
    return {all.begin(), all.begin() + (extent[2] > 1 ? 3 : extent[1] > 1 ? 2 : 1)};
}

} // namespace

Argument Argument::of(const Buffer& buffer) {
    const auto bytes = std::as_bytes(std::span(&buffer.address, 1));
    return {{bytes.begin(), bytes.end()}};
}

Extent coordinatesOf(std::int64_t number, const Extent& extent) {
    return {number % extent[0], number / extent[0] % extent[1], number / extent[0] / extent[1]};
}

Program::Program(const ptx::Module& of, Launch given, Memory& memory)
    : module(of), launch(std::move(given)) {
    bindLaunch(*this, memory);
    threads = static_cast<int>(volumeOf(launch.groupSize));
    threadIds.resize(ceilDiv(threads, warpSize));
    for (int thread = 0; thread < threads; ++thread) {
        const Extent id = coordinatesOf(thread, launch.groupSize);
        for (std::size_t axis = 0; axis < id.size(); ++axis) {
            threadIds[thread / warpSize].at(axis)[thread % warpSize] =
                static_cast<Word>(id.at(axis));
        }
    }
    Decoder decoder(*this);
    for (Routine& routine : routines) {
        decoder.decode(routine);
    }
    findArrayUses(*this, memory);
    memory.keepChanges();
}

Location Program::locationOf(const ptx::Place& place) const {
    const auto file = module.files.find(place.file);
    return file == module.files.end()
               ? launch.at
               : Location{file->second, place.line, place.isGuessed ? 0 : place.column};
}

Deed Program::deedOf(const ptx::Place& place, Motion motion, std::int64_t block,
                     std::int64_t thread) const {
    return {locationOf(place),
            motion,
            block,
            thread,
            idOf(block, launch.groups),
            idOf(thread, launch.groupSize),
            launch.language,
            launch.number};
}

} // namespace stridescope::sim
