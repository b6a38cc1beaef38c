#include "runtime/library/cuda_calls.h"
#include "runtime/library/units.h"

namespace stridescope::runtime {
namespace {

using MaybeStream = std::optional<cudaStream_t>;

std::int64_t amountOf(std::size_t size) {
    return static_cast<std::int64_t>(std::min<std::size_t>(size, pow2(60)));
}

void checkDirection(const Transfer& what, cudaMemcpyKind kind) {
    require(kind >= cudaMemcpyHostToHost && kind <= cudaMemcpyDefault,
            "There is no such direction.", cudaErrorInvalidMemcpyDirection);
    // Both sides can use pinned and managed memory.
    const auto isWrong = [&](const Rows& side, cudaMemcpyKind oneWay) {
        const Allocation* found = gpu().allocations.near(side.address);
        return kind != cudaMemcpyDefault && !(found && found->isForHost()) &&
               (found != nullptr) != (kind == oneWay || kind == cudaMemcpyDeviceToDevice);
    };
    const bool isTargetWrong = isWrong(what.to, cudaMemcpyHostToDevice);
    const bool isSourceWrong = isWrong(what.from, cudaMemcpyDeviceToHost);
    if (!isTargetWrong && !isSourceWrong) {
        return;
    }
    const auto isOfHost = [](const Rows& side) { return !gpu().allocations.near(side.address); };
    const bool fails =
        (isTargetWrong && isOfHost(what.to)) || (isSourceWrong && isOfHost(what.from));
    const bool isHosts = isOfHost(isTargetWrong ? what.to : what.from);
    Diagnostic fault{.cause = Diagnostic::Cause::WrongDirection};
    for (const auto& [key, holds] : {std::pair("swapped", isTargetWrong && isSourceWrong &&
                                                              (kind == cudaMemcpyHostToDevice ||
                                                               kind == cudaMemcpyDeviceToHost)),
                                     {"target", isTargetWrong},
                                     {"host", isHosts},
                                     {"harmless", !fails}}) {
        holds ? fault.figures.set(key, 1) : void();
    }
    // A driver knows its own memory, so it copies that whatever the direction says.
    fails ? throw Mistake{fault} : gpu().report(fault);
}

/// Otherwise every use of the data that did not arrive would be one more fault.
void excuseUnset(const Transfer& what) {
    for (const Rows& side : {what.to, what.from}) {
        if (const Allocation* found = gpu().allocations.near(side.address);
            found && found->buffer->setBits()) {
            found->buffer->setBits().set(0, found->buffer->bytes);
        }
    }
}

void start(const Transfer& what, MaybeStream handle) {
    Stream& stream = streamOf(handle.value_or(nullptr));
    const Allocation* target = gpu().allocations.near(what.to.address);
    const Allocation* source =
        what.pattern.empty() ? gpu().allocations.near(what.from.address) : target;
    // The host never waits for a copy within the device, and always for one with its plain memory.
    const bool waits =
        !stream.capture &&
        (!target || (!handle && (!source || source->isForHost() || target->isForHost())));
    try {
        gpu().enqueue(stream, [what](Stream& own) { transfer(own, what); });
    } catch (const Mistake&) {
        excuseUnset(what);
        throw;
    }
    waits ? gpu().waitFor(stream) : void();
}

bool isWorthDoing(const Transfer& what) {
    const Extent& extent = what.extent;
    if (std::ranges::count(extent, 0) > 0) {
        return false;
    }
    require(what.to.address != 0 && (what.from.address != 0 || !what.pattern.empty()),
            "One of its pointers is null. Check that it has been allocated.");
    require(extent[1] * extent[2] == 1 || (what.to.pitch >= extent[0] &&
                                           (what.from.pitch >= extent[0] || !what.pattern.empty())),
            "A pitch is smaller than the width. Both count bytes.",
            what.pattern.empty() ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue);
    return true;
}

void copyPlain(std::uint64_t to, std::uint64_t from, std::size_t bytes, cudaMemcpyKind kind,
               MaybeStream stream) {
    copy({{to}, {from}, {amountOf(bytes), 1, 1}, gpu().sizeGiven(amountOf(bytes), 2)}, kind,
         stream);
}

std::uint64_t addressIn(const void* symbol, std::size_t offset, cudaMemcpyKind kind,
                        cudaMemcpyKind usual) {
    require(kind == usual || kind >= cudaMemcpyDeviceToDevice,
            "Its direction does not fit this function.", cudaErrorInvalidMemcpyDirection);
    return variableAt(symbol).address() + offset;
}

Rows rowsOf(const void* start, std::size_t pitch) {
    return {addressOf(start), amountOf(pitch)};
}

Rows rowsOf(const cudaPitchedPtr& all, const cudaPos& at = {}) {
    return {addressOf(all.ptr) + (at.z * all.ysize + at.y) * all.pitch + at.x, amountOf(all.pitch),
            amountOf(all.pitch * all.ysize)};
}

Extent extentOf(std::size_t width, std::size_t height, std::size_t depth = 1) {
    return {amountOf(width), std::min(amountOf(height), pow2(30)),
            std::min(amountOf(depth), pow2(30))};
}

void copyBox(const cudaMemcpy3DParms& box, MaybeStream stream) {
    copy({rowsOf(box.dstPtr, box.dstPos), rowsOf(box.srcPtr, box.srcPos),
          extentOf(box.extent.width, box.extent.height, box.extent.depth)},
         box.kind, stream);
}

void fill(const Rows& to, int value, const Extent& extent, MaybeStream stream) {
    Transfer what{to, {}, extent, {}, {static_cast<std::byte>(value)}};
    if (to.pitch == 0) {
        what.size = gpu().sizeGiven(extent[0], 2);
        what.size->isOfFill = true;
    }
    isWorthDoing(what) ? start(what, stream) : void();
}

} // namespace

void copy(const Transfer& what, cudaMemcpyKind kind, std::optional<cudaStream_t> stream) {
    if (!isWorthDoing(what)) {
        return;
    }
    try {
        checkDirection(what, kind);
    } catch (const Mistake&) {
        excuseUnset(what);
        throw;
    }
    start(what, stream);
}

} // namespace stridescope::runtime

using namespace stridescope::runtime;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return cudaCall(__func__, [=] { copyPlain(addressOf(to), addressOf(from), bytes, kind, {}); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return cudaCall(__func__,
                    [=] { copyPlain(addressOf(to), addressOf(from), bytes, kind, stream); });
}

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
    return cudaMemcpyPeerAsync(to, toDevice, from, fromDevice, bytes, nullptr);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
                                size_t bytes, cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        require((toDevice | fromDevice) == 0, "There is only the device 0.",
                cudaErrorInvalidDevice);
        copyPlain(addressOf(to), addressOf(from), bytes, cudaMemcpyDeviceToDevice, stream);
    });
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    return cudaCall(__func__, [=] {
        copy({rowsOf(to, toPitch), rowsOf(from, fromPitch), extentOf(width, height)}, kind, {});
    });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        copy({rowsOf(to, toPitch), rowsOf(from, fromPitch), extentOf(width, height)}, kind, stream);
    });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
    return cudaCall(__func__, [=] { copyBox(*copy, {}); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
    return cudaCall(__func__, [=] { copyBox(*copy, stream); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    return cudaCall(__func__, [=] {
        copyPlain(addressIn(symbol, offset, kind, cudaMemcpyHostToDevice), addressOf(from), bytes,
                  kind, {});
    });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        copyPlain(addressIn(symbol, offset, kind, cudaMemcpyHostToDevice), addressOf(from), bytes,
                  kind, stream);
    });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    return cudaCall(__func__, [=] {
        copyPlain(addressOf(to), addressIn(symbol, offset, kind, cudaMemcpyDeviceToHost), bytes,
                  kind, {});
    });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        copyPlain(addressOf(to), addressIn(symbol, offset, kind, cudaMemcpyDeviceToHost), bytes,
                  kind, stream);
    });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return cudaCall(__func__, [=] { fill(rowsOf(to, 0), value, extentOf(bytes, 1), {}); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return cudaCall(__func__, [=] { fill(rowsOf(to, 0), value, extentOf(bytes, 1), stream); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return cudaCall(__func__, [=] { fill(rowsOf(to, pitch), value, extentOf(width, height), {}); });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return cudaCall(__func__,
                    [=] { fill(rowsOf(to, pitch), value, extentOf(width, height), stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return cudaCall(__func__, [=] {
        fill(rowsOf(to), value, extentOf(extent.width, extent.height, extent.depth), {});
    });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        fill(rowsOf(to), value, extentOf(extent.width, extent.height, extent.depth), stream);
    });
}
