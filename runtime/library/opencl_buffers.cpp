#include "runtime/library/opencl_calls.h"

using namespace stridescope;
using namespace stridescope::runtime;

namespace {

std::int64_t countOf(std::size_t size) {
    return static_cast<std::int64_t>(std::min<std::size_t>(size, pow2(60)));
}

/// A part of a buffer has an end of its own.
std::uint64_t addressWithin(cl_mem handle, std::size_t offset, std::size_t bytes) {
    const std::shared_ptr<MemoryObject> buffer = objectOf<MemoryObject>(handle);
    checkedAllocation(buffer->address + offset, countOf(bytes));
    if (countOf(offset) + countOf(bytes) > buffer->bytes) {
        throw failedCall(CL_INVALID_VALUE, "It goes past the end of the sub-buffer.");
    }
    return buffer->address + offset;
}

std::uint64_t hostAddress(const void* pointer) {
    return pointer
               ? addressOf(pointer)
               : throw failedCall(CL_INVALID_VALUE, "Its pointer to the host's memory is null.");
}

/// `sizeArgument` is its place in the call.
void move(Stream& stream, std::uint64_t to, std::uint64_t from, std::size_t bytes,
          std::size_t sizeArgument) {
    if (bytes > 0) {
        transfer(
            stream,
            {{to}, {from}, {countOf(bytes), 1, 1}, gpu().sizeGiven(countOf(bytes), sizeArgument)});
    }
}

/// One side of a command for a rectangle.
Rows rectangleAt(std::uint64_t start, const size_t* origin, const size_t* region, size_t pitch,
                 size_t slicePitch) {
    pitch = pitch > 0 ? pitch : region[0];
    slicePitch = slicePitch > 0 ? slicePitch : region[1] * pitch;
    return {start + origin[0] + origin[1] * pitch + origin[2] * slicePitch, countOf(pitch),
            countOf(slicePitch)};
}

void moveRectangle(Stream& stream, const Rows& to, const Rows& from, const size_t* region) {
    transfer(stream, {to, from, {countOf(region[0]), countOf(region[1]), countOf(region[2])}});
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cl_mem clCreateBuffer(cl_context /*context*/, cl_mem_flags flags, size_t bytes, void* content,
                      cl_int* error) {
    return openClMaking(__func__, error, [=] {
        if (bytes == 0) {
            throw failedCall(CL_INVALID_BUFFER_SIZE, "A buffer cannot be empty.");
        }
        if ((content != nullptr) != ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0)) {
            throw failedCall(CL_INVALID_HOST_PTR,
                             "A pointer to the host's memory goes with CL_MEM_COPY_HOST_PTR "
                             "or CL_MEM_USE_HOST_PTR, and each of those needs one.");
        }
        if (countOf(bytes) > gpu().info.maxBufferBytes) {
            throw failedCall(
                CL_INVALID_BUFFER_SIZE,
                "The size is past the device's limit. Check whether an int has overflowed.");
        }
        const std::shared_ptr<Allocation> allocation(
            &gpu().allocate(Allocation::Kind::Device, gpu().sizeGiven(countOf(bytes), 2),
                            gpu().site().assignedName()),
            [](Allocation* own) { gpu().allocations.free(*own, gpu().site()); });
        if (content) {
            move(gpu().streams.first(), allocation->address(), addressOf(content), bytes, 2);
            gpu().waitFor(gpu().streams.first());
        }
        return Handles<MemoryObject>::add<cl_mem>(std::make_shared<MemoryObject>(MemoryObject{
            allocation, allocation->address(), countOf(bytes), flags,
            (flags & CL_MEM_USE_HOST_PTR) != 0 ? static_cast<std::byte*>(content) : nullptr}));
    });
}

cl_mem clCreateSubBuffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type /*type*/,
                         const void* region, cl_int* error) {
    return openClMaking(__func__, error, [=] {
        const auto [offset, bytes] = *static_cast<const cl_buffer_region*>(region);
        const std::shared_ptr<MemoryObject> outer = objectOf<MemoryObject>(whole);
        return Handles<MemoryObject>::add<cl_mem>(std::make_shared<MemoryObject>(
            MemoryObject{outer->allocation, addressWithin(whole, offset, bytes), countOf(bytes),
                         flags, outer->hostCopy ? outer->hostCopy + offset : nullptr}));
    });
}

cl_int clRetainMemObject(cl_mem buffer) {
    return hold<MemoryObject>(__func__, buffer, 1);
}

cl_int clReleaseMemObject(cl_mem buffer) {
    return hold<MemoryObject>(__func__, buffer, -1);
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_uint what, size_t room, void* into, size_t* size) {
    return openClCall(__func__, [=] {
        const InfoAnswer answer{room, into, size};
        const std::shared_ptr<MemoryObject> own = objectOf<MemoryObject>(buffer);
        return what == CL_MEM_SIZE       ? answer.with(own->bytes)
               : what == CL_MEM_FLAGS    ? answer.with(own->flags)
               : what == CL_MEM_HOST_PTR ? answer.with(own->hostCopy)
               : what == CL_MEM_CONTEXT  ? answer.with(theOnly<void*>())
               : what == CL_MEM_TYPE     ? answer.with<cl_uint>(CL_MEM_OBJECT_BUFFER)
                                         : CL_INVALID_VALUE;
    });
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void* into, cl_uint count, const cl_event* list,
                           cl_event* event) {
    return enqueue(
        __func__, {queue, count, list, event, blocks}, CL_COMMAND_READ_BUFFER, [=](Stream& stream) {
            move(stream, hostAddress(into), addressWithin(buffer, offset, bytes), bytes, 4);
        });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void* from, cl_uint count, const cl_event* list,
                            cl_event* event) {
    return enqueue(__func__, {queue, count, list, event, blocks}, CL_COMMAND_WRITE_BUFFER,
                   [=](Stream& stream) {
                       move(stream, addressWithin(buffer, offset, bytes), hostAddress(from), bytes,
                            4);
                   });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t fromOffset,
                           size_t toOffset, size_t bytes, cl_uint count, const cl_event* list,
                           cl_event* event) {
    return enqueue(__func__, {queue, count, list, event}, CL_COMMAND_COPY_BUFFER,
                   [=](Stream& stream) {
                       move(stream, addressWithin(to, toOffset, bytes),
                            addressWithin(from, fromOffset, bytes), bytes, 5);
                   });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t patternBytes, size_t offset, size_t bytes, cl_uint count,
                           const cl_event* list, cl_event* event) {
    return enqueue(
        __func__, {queue, count, list, event}, CL_COMMAND_FILL_BUFFER, [=](Stream& stream) {
            if (!pattern || patternBytes == 0 || bytes == 0 || bytes % patternBytes != 0) {
                throw failedCall(CL_INVALID_VALUE,
                                 "Its size counts bytes, and must be a multiple of the pattern's.");
            }
            const auto* first = static_cast<const std::byte*>(pattern);
            GivenSize size = gpu().sizeGiven(countOf(bytes), 5);
            size.isOfFill = true;
            transfer(stream, {{addressWithin(buffer, offset, bytes)},
                              {},
                              {countOf(bytes), 1, 1},
                              size,
                              {first, first + patternBytes}});
        });
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                               const size_t* origin, const size_t* hostOrigin, const size_t* region,
                               size_t pitch, size_t slicePitch, size_t hostPitch,
                               size_t hostSlicePitch, void* into, cl_uint count,
                               const cl_event* list, cl_event* event) {
    return enqueue(
        __func__, {queue, count, list, event, blocks}, CL_COMMAND_READ_BUFFER_RECT,
        [=](Stream& stream) {
            moveRectangle(
                stream,
                rectangleAt(hostAddress(into), hostOrigin, region, hostPitch, hostSlicePitch),
                rectangleAt(addressWithin(buffer, 0, 0), origin, region, pitch, slicePitch),
                region);
        });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                const size_t* origin, const size_t* hostOrigin,
                                const size_t* region, size_t pitch, size_t slicePitch,
                                size_t hostPitch, size_t hostSlicePitch, const void* from,
                                cl_uint count, const cl_event* list, cl_event* event) {
    return enqueue(
        __func__, {queue, count, list, event, blocks}, CL_COMMAND_WRITE_BUFFER_RECT,
        [=](Stream& stream) {
            moveRectangle(
                stream, rectangleAt(addressWithin(buffer, 0, 0), origin, region, pitch, slicePitch),
                rectangleAt(hostAddress(from), hostOrigin, region, hostPitch, hostSlicePitch),
                region);
        });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t* fromOrigin, const size_t* toOrigin,
                               const size_t* region, size_t fromPitch, size_t fromSlicePitch,
                               size_t toPitch, size_t toSlicePitch, cl_uint count,
                               const cl_event* list, cl_event* event) {
    return enqueue(__func__, {queue, count, list, event}, CL_COMMAND_COPY_BUFFER_RECT,
                   [=](Stream& stream) {
                       moveRectangle(stream,
                                     rectangleAt(addressWithin(to, 0, 0), toOrigin, region, toPitch,
                                                 toSlicePitch),
                                     rectangleAt(addressWithin(from, 0, 0), fromOrigin, region,
                                                 fromPitch, fromSlicePitch),
                                     region);
                   });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint /*buffers*/,
                                  const cl_mem* /*all*/, cl_mem_migration_flags /*flags*/,
                                  cl_uint count, const cl_event* list, cl_event* event) {
    return enqueue(__func__, {queue, count, list, event}, CL_COMMAND_MIGRATE_MEM_OBJECTS,
                   [](Stream&) {});
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, cl_uint count, const cl_event* list,
                         cl_event* event, cl_int* error) {
    void* mapped = nullptr;
    const cl_int status = enqueue(
        __func__, {queue, count, list, event, blocks}, CL_COMMAND_MAP_BUFFER, [&](Stream& stream) {
            const std::shared_ptr<MemoryObject> own = objectOf<MemoryObject>(buffer);
            const std::uint64_t first = addressWithin(buffer, offset, bytes);
            const bool writes = flags != CL_MAP_READ;
            mapped = own->hostCopy ? own->hostCopy + offset
                                   : pointerTo(allocateBlock(countOf(bytes), true).value().address);
            own->maps.emplace(mapped, writes ? std::optional(ByteRange{first, first + bytes})
                                             : std::nullopt);
            // A buffer that is mapped to be filled has nothing to give yet.
            const sim::Buffer& whole = *own->allocation->buffer;
            if (!writes || whole.setBits().find(true, 0, whole.bytes) < whole.bytes) {
                transfer(stream, {{addressOf(mapped)}, {first}, {countOf(bytes), 1, 1}});
            }
        });
    error ? void(*error = status) : void();
    return mapped;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* mapped, cl_uint count,
                               const cl_event* list, cl_event* event) {
    return enqueue(
        __func__, {queue, count, list, event}, CL_COMMAND_UNMAP_MEM_OBJECT, [=](Stream& stream) {
            const std::shared_ptr<MemoryObject> own = objectOf<MemoryObject>(buffer);
            const auto found = own->maps.find(mapped);
            if (found == own->maps.end()) {
                throw failedCall(CL_INVALID_VALUE,
                                 "This pointer is not one that mapping this buffer has given.");
            }
            if (const std::optional<ByteRange> range = found->second) {
                transfer(stream, {{range->first},
                                  {addressOf(mapped)},
                                  {countOf(range->end - range->first), 1, 1}});
            }
            own->maps.erase(found);
            own->hostCopy ? void() : freeBlock(addressOf(mapped));
        });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
