#pragma once

#include "core/model/device_info.h"
#include "core/opencl/api.h"

#include <map>

namespace stridescope {

/// Keeps a device's buffers from point to point, so that a slider costs a launch and no more.
class BufferPool {
public:
    struct Slot {
        cl::Buffer buffer;
        std::int64_t bytes = 0;
        cl_mem_flags flags = 0;
        std::string content; ///< Names the input that it holds, or is empty.
        std::int64_t contentWords = 0;
        bool claimed = false;
    };

    BufferPool(cl::CommandQueue queue, DeviceInfo device);

    /// The named slot, with room for `bytes`. It stays until after the next startPoint().
    Slot& claim(const std::string& name, std::int64_t bytes, cl_mem_flags flags);
    void startPoint();
    void clear();

private:
    cl::Buffer allocate(std::int64_t bytes, cl_mem_flags flags) const;
    std::int64_t heldBytes() const;

    cl::CommandQueue m_queue;
    DeviceInfo m_device;
    std::map<std::string, Slot> m_slots;
};

} // namespace stridescope
