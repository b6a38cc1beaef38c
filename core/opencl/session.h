#pragma once

#include "core/opencl/buffer_pool.h"
#include "core/opencl/launch.h"
#include "core/opencl/programs.h"

namespace stridescope {

/// A stretch of 4-byte words in a buffer.
struct Array {
    cl::Buffer buffer;
    std::int64_t first = 0;
    std::int64_t words = 0;
};

struct ArraySpec {
    std::string name;
    std::int64_t words = 0;
    std::int64_t pad = 0; ///< Unused words before the array.
    cl_mem_flags flags = 0;
    bool readOnly = false; ///< Set-up writes it, and no timed kernel may.
    Pages pages = Pages::Huge;
};

/// The content of an input: that of pattern(), patternFloat() or patternScaled().
enum class Data { Words, Floats, ScaledFloats };

/// One device's context, queue, programs and buffers, kept between runs. One thread at a time.
class Session {
public:
    Session(const cl::Device& device, const DeviceInfo& info)
        : Session(cl::Context(device), device, info) {}
    Session(cl::Context context, const cl::Device& device, const DeviceInfo& info);

    const DeviceInfo& info() const { return m_info; }
    /// Takes what has been measured of the device since the session began.
    void updateInfo(const DeviceInfo& info) { m_info = info; }
    const cl::CommandQueue& queue() const { return m_queue; }
    /// For work that overlaps with the first queue's, which is number 0.
    cl::CommandQueue queue(std::size_t number);
    BufferPool& pool() { return m_pool; }

    Programs& programs() { return m_programs; }
    cl::Program program(std::string_view file, const Defines& defines = {}) {
        return m_programs.get(file, defines);
    }

    /// An array of unspecified content, for a kernel to write.
    Array scratch(const ArraySpec& spec);
    /// An array that holds the pattern of `key`. No kernel may write to it.
    Array input(const ArraySpec& spec, std::uint32_t key, Data data = Data::Words);
    /// The same with content from the host, which `make` gives piece by piece, with the first byte
    /// of each. It is not called again while the array holds the content of this name.
    Array uploaded(const ArraySpec& spec, const std::string& content,
                   const std::function<void(std::int64_t, std::span<std::byte>)>& make);
    void fill(const Array& array, std::uint32_t value);
    void fillPattern(const Array& array, std::uint32_t key, Data data = Data::Words);
    /// Puts the pattern back into the words that no longer hold it.
    void restorePattern(const Array& array, std::uint32_t key);
    /// The array that the control reads. It stays for as long as the session does.
    const Array& controlArray();
    /// Room for what our own kernels report, of unspecified content. The next call may reuse it.
    const cl::Buffer& tallies(std::size_t bytes);

    /// Calls `launch` with that room, and gives the `count` tallies that its kernel left there.
    template <class Tally, class Launcher>
    std::vector<Tally> collect(std::int64_t count, const Launcher& launch) {
        std::vector<Tally> found(count);
        const std::size_t bytes = found.size() * sizeof(Tally);
        const cl::Buffer room = tallies(bytes);
        launch(room);
        m_queue.enqueueReadBuffer(room, CL_TRUE, 0, bytes, found.data());
        return found;
    }

    /// A shape for a kernel that deals out `count` positions with FOR_MY_SHARE.
    Shape shareShape(const cl::Program& program, const char* kernel, std::int64_t count) const;

    /// Where it is set, it is told each array's content in place of a kernel that writes it.
    std::function<void(const Array&, const std::function<std::uint32_t(std::int64_t)>&)>
        fillsLazily;

private:
    BufferPool::Slot& claim(const ArraySpec& spec);
    /// `word` is the kernel's twin on the host, which does the work where nothing can be compiled.
    void fillWith(const char* kernel, const Array& array, std::uint32_t argument,
                  std::uint32_t (*word)(std::int64_t, std::uint32_t));

    DeviceInfo m_info;
    cl::Device m_device;
    cl::Context m_context;
    cl::CommandQueue m_queue;
    std::vector<cl::CommandQueue> m_otherQueues;
    BufferPool m_pool;
    Programs m_programs;
    cl::Buffer m_tallies;
    Array m_control;
};

} // namespace stridescope
