#pragma once

#include "core/watch/footprints.h"
#include "runtime/library/host_memory.h"

#include <list>

// All work is done at once, in the order of the calls. These keep track of what a real GPU would
// not yet have done, with a vector clock for each stream and for the host.

namespace stridescope::runtime {

using watch::ByteRange;

/// All the work that is known to have ended.
struct Clock {
    std::vector<std::int64_t> counts; ///< For each stream.
    double seconds = 0;               ///< As predicted.

    void join(const Clock& other);
    bool knows(std::size_t stream, std::int64_t count) const {
        return count <= (stream < counts.size() ? counts[stream] : 0);
    }
    bool knows(const Clock& other) const;
};

struct Graph;

struct Stream {
    std::size_t number = 0;
    bool isBlocking = true; ///< It takes turns with the default stream.
    bool isDestroyed = false;
    Clock clock;
    std::vector<std::int64_t> queried; ///< The clock's counts when the host last asked about it.
    std::shared_ptr<Graph> capture;
};

/// What some work does to one array.
struct Use {
    std::vector<ByteRange> ranges;
    Motion motion = Motion::Read;
    std::string name;
    const CallSite* site = nullptr;
    /// The pages that can be closed to the host meanwhile. There are none in device memory.
    ByteRange pages;
    bool isOfOpenCl = false;
};

class Streams {
public:
    enum class Engine { Kernels, Uploads, Downloads };

    Stream& first() { return m_streams.front(); }
    Stream& create(bool isBlocking);
    /// Null unless it is a stream that still exists.
    Stream* find(const void* handle);
    std::deque<Stream>& all() { return m_streams; }

    /// Gives all that the stream's next work would wait for.
    const Clock& catchUp(Stream& stream);
    /// Adds a piece of work, and gives the time at which it begins.
    double advance(Stream& stream, Engine engine, double seconds);
    /// For the stream's latest work. It is reported if another stream's may overlap with it.
    void add(const Stream& stream, Use use);

    const Clock& host() const { return m_host; }
    void passHostTime(double seconds) { m_host.seconds += seconds; }
    void waitFor(const Clock& clock);

    /// For a signal's handler. Gives false unless we have closed that page. The access is reported
    /// if the host makes it too early, and can then be made again.
    bool open(std::uint64_t address, bool writes, bool isOurs);
    /// Closes the pages again that we have opened for ourselves.
    void closeAgain();

private:
    struct Unfinished : Use {
        std::size_t stream = 0;
        std::int64_t count = 0;
        std::vector<ByteRange> closed;
        bool isOpen = false;

        void setProtection(bool isOn) const;
    };

    std::deque<Stream> m_streams{1};
    Clock m_host;
    std::array<double, 3> m_freeAt{};
    std::mutex m_guard; ///< Of the next one.
    std::list<Unfinished> m_unfinished;
};

} // namespace stridescope::runtime
