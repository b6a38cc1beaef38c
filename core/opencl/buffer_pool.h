#pragma once

#include "core/model/device_info.h"
#include "core/opencl/api.h"

#include <map>

namespace stridescope {

/// The pages that a CPU's buffer asks the system for.
enum class Pages { Huge, Small };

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
        bool readOnly = false;     ///< No timed kernel may write to it.
        bool hostOnly = false;     ///< No kernel gets it, and it may stay mapped.
        std::int64_t padBytes = 0; ///< The unused start of `buffer`.
        cl::Buffer whole;          ///< `buffer` with a guard zone on each side, or just `buffer`.
        std::int64_t guardBytes = 0;
        Pages pages = Pages::Huge;
    };

    BufferPool(cl::CommandQueue queue, DeviceInfo device);

    /// The named slot, with room for `bytes`. It stays until after the next startPoint().
    Slot& claim(const std::string& name, std::int64_t bytes, cl_mem_flags flags,
                Pages pages = Pages::Huge);
    /// A buffer that the pool does not keep.
    cl::Buffer allocate(std::int64_t bytes, cl_mem_flags flags, Pages pages = Pages::Huge) const;
    void startPoint();
    void clear();
    /// From now on buffers have their exact size and lie between guard zones, or no longer do.
    void useGuardZones(bool guarded);
    const std::map<std::string, Slot>& slots() const { return m_slots; }

private:
    std::int64_t heldBytes() const;

    cl::CommandQueue m_queue;
    DeviceInfo m_device;
    std::map<std::string, Slot> m_slots;
    bool m_guarded = false;
    bool m_hasHadSmallPages = false;
};

} // namespace stridescope
