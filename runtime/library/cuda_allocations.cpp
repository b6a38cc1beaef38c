#include "core/language/tokens.h"
#include "runtime/library/cuda_calls.h"
#include "runtime/library/units.h"

using namespace stridescope;
using namespace stridescope::runtime;

namespace {

using Kind = Allocation::Kind;

/// "d_a" for "(void**)&d_a".
std::string nameOfResult() {
    static std::map<const CallSite*, std::string> known;
    const auto [entry, isNew] = known.try_emplace(&gpu().site());
    // The forms for C++ of both may lead to the other.
    std::string text = isNew ? gpu().site().argument(gpu().caller().function, 0) : "";
    // Our header passes this call on under another name.
    text = isNew && text.empty() ? gpu().site().argument("cudaMallocHost", 0) : text;
    if (const std::size_t sign = text.rfind('&'); sign != std::string::npos) {
        const std::size_t start = text.find_first_not_of("( ", sign + 1);
        entry->second = start == std::string::npos
                            ? ""
                            : text.substr(start, text.find_first_of("() ", start) - start);
    }
    return entry->second;
}

void allocate(Kind kind, void** pointer, std::size_t bytes, bool isCountOfBytes = false) {
    resultAt(pointer) = nullptr;
    GivenSize size = gpu().sizeGiven(static_cast<std::int64_t>(bytes), 1);
    size.isSurelyBytes = size.isSurelyBytes || isCountOfBytes;
    *pointer =
        bytes == 0 ? nullptr : pointerTo(gpu().allocate(kind, size, nameOfResult()).address());
}

std::size_t allocateRows(void** pointer, std::size_t width, std::size_t rows) {
    const std::size_t pitch = roundUp(static_cast<std::int64_t>(width), 512);
    allocate(Kind::Device, pointer, pitch * rows, true);
    return pitch;
}

Allocation& allocationToFree(const void* pointer, std::initializer_list<Kind> kinds) {
    Allocation* found = gpu().allocations.near(addressOf(pointer));
    if (found && found->freed) {
        throw Mistake{{.cause = Diagnostic::Cause::DoubleFree,
                       .subject = found->name,
                       .related = found->history()}};
    }
    if (!found || !isAmong(found->kind, kinds) || found->address() != addressOf(pointer)) {
        Diagnostic fault{.cause = Diagnostic::Cause::NotAllocated};
        if (found) {
            fault.figures = {{isAmong(found->kind, kinds) ? "inside" : "other", 1}};
            fault.related = found->history();
        }
        throw Mistake{fault};
    }
    return *found;
}

void waitAndFree(const void* pointer, std::initializer_list<Kind> kinds) {
    if (pointer) {
        Allocation& allocation = allocationToFree(pointer, kinds);
        gpu().waitForAll();
        gpu().allocations.free(allocation, gpu().site());
    }
}

void requireManaged(const void* pointer, std::size_t bytes) {
    const Allocation* found =
        checkedAllocation(addressOf(pointer), static_cast<std::int64_t>(bytes));
    require(found && found->kind == Kind::Managed, "It needs memory from cudaMallocManaged.");
}

void requireNoCapture(cudaStream_t stream) {
    if (streamOf(stream).capture) {
        throw Mistake{
            {.cause = Diagnostic::Cause::NotSimulated, .subject = "allocations inside a graph"}};
    }
}

} // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return cudaCall(__func__, [=] { allocate(Kind::Device, pointer, bytes); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        requireNoCapture(stream);
        allocate(Kind::Device, pointer, bytes);
    });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return cudaCall(__func__, [=] { resultAt(pitch) = allocateRows(pointer, width, height); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    return cudaCall(__func__, [=] {
        void* start = nullptr;
        const std::size_t pitch = allocateRows(&start, extent.width, extent.height * extent.depth);
        resultAt(pointer) = {start, pitch, extent.width, extent.height};
    });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
    return cudaCall(__func__, [=] { allocate(Kind::Managed, pointer, bytes); });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return cudaCall(__func__, [=] { allocate(Kind::Pinned, pointer, bytes); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
    return cudaCall(__func__, [=] { allocate(Kind::Pinned, pointer, bytes); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
    return cudaCall(__func__, [=] {
        const auto count = static_cast<std::int64_t>(bytes);
        require(pointer && count > 0, "It needs some of the host's memory.");
        require(!checkedAllocation(addressOf(pointer), count), "CUDA knows this memory already.",
                cudaErrorHostMemoryAlreadyRegistered);
        gpu().allocations.add(Kind::Registered, gpu().sizeGiven(count, 1),
                              gpu().site().argument("cudaHostRegister", 0), addressOf(pointer));
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return cudaCall(__func__, [=] {
        require(gpu().allocations.near(addressOf(pointer)), "This memory is not registered.",
                cudaErrorHostMemoryNotRegistered);
        waitAndFree(pointer, {Kind::Registered});
    });
}

cudaError_t cudaHostGetDevicePointer(void** onDevice, void* pointer, unsigned /*flags*/) {
    return cudaCall(__func__, [=] {
        const Allocation* found = checkedAllocation(addressOf(pointer), 0);
        require(found && found->isForHost(),
                "It needs memory from cudaHostAlloc, or that cudaHostRegister has been given.");
        resultAt(onDevice) = pointer;
    });
}

cudaError_t cudaFree(void* pointer) {
    return cudaCall(__func__, [=] { waitAndFree(pointer, {Kind::Device, Kind::Managed}); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return cudaCall(__func__, [=] {
        requireNoCapture(stream);
        if (pointer) {
            gpu().allocations.free(allocationToFree(pointer, {Kind::Device}), gpu().site());
        }
    });
}

cudaError_t cudaFreeHost(void* pointer) {
    return cudaCall(__func__, [=] { waitAndFree(pointer, {Kind::Pinned}); });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return cudaCall(__func__, [=] {
        resultAt(total) = gpu().info.memoryBytes;
        resultAt(free) = gpu().info.memoryBytes - gpu().allocations.deviceBytes();
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return cudaCall(__func__, [=] {
        const Allocation* found = gpu().allocations.near(addressOf(pointer));
        void* const own = const_cast<void*>(pointer);
        resultAt(attributes) =
            !found || found->freed ? cudaPointerAttributes{cudaMemoryTypeUnregistered,
                                                           cudaInvalidDeviceId, nullptr, own}
            : !found->isForHost()
                ? cudaPointerAttributes{cudaMemoryTypeDevice, 0, own, nullptr}
                : cudaPointerAttributes{found->kind == Kind::Managed ? cudaMemoryTypeManaged
                                                                     : cudaMemoryTypeHost,
                                        0, own, own};
    });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return cudaCall(__func__, [=] { resultAt(pointer) = pointerTo(variableAt(symbol).address()); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return cudaCall(__func__, [=] { resultAt(bytes) = variableAt(symbol).buffer->bytes; });
}

// These are hints, which change no result.

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int /*device*/,
                                 cudaStream_t /*stream*/) {
    return cudaCall(__func__, [=] { requireManaged(pointer, bytes); });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
    return cudaCall(__func__, [=] { requireManaged(pointer, bytes); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, size_t bytes,
                                     unsigned /*flags*/) {
    return cudaCall(__func__, [=] { requireManaged(pointer, bytes); });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int /*device*/) {
    return cudaCall(__func__, [=] { resultAt(pool) = reinterpret_cast<cudaMemPool_t>(&gpu()); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/,
                                    void* /*value*/) {
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t /*pool*/, const cudaMemAccessDesc* rights,
                                 size_t count) {
    return cudaCall(__func__, [=] {
        for (const cudaMemAccessDesc& each : std::span(rights, count)) {
            require(each.location.id == 0, "There is only one device.", cudaErrorInvalidDevice);
        }
    });
}
