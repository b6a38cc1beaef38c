#include "runtime/library/streams.h"

#include "runtime/library/reporter.h"

namespace stridescope::runtime {
namespace {

bool overlaps(const std::vector<ByteRange>& ranges, const ByteRange& other) {
    const auto next = std::ranges::upper_bound(ranges, other.first, {}, &ByteRange::end);
    return next != ranges.end() && next->first < other.end;
}

bool conflicts(const Use& a, const Use& b) {
    return (a.motion != b.motion || a.motion == Motion::Write) &&
           overlaps(a.ranges, {b.ranges.front().first, b.ranges.back().end}) &&
           std::ranges::any_of(b.ranges,
                               [&](const ByteRange& each) { return overlaps(a.ranges, each); });
}

std::vector<ByteRange> pagesOf(const Use& use) {
    constexpr std::size_t mostPieces = 64;
    std::vector<ByteRange> pieces;
    for (const ByteRange& range : use.ranges) {
        const ByteRange own{
            std::max(range.first / pageBytes * pageBytes, use.pages.first),
            std::min((range.end + pageBytes - 1) / pageBytes * pageBytes, use.pages.end)};
        if (!pieces.empty() && own.first <= pieces.back().end) {
            pieces.back().end = own.end;
        } else if (own.first < own.end && pieces.size() < mostPieces) {
            pieces.push_back(own);
        }
    }
    return pieces;
}

Diagnostic tooEarly(Diagnostic::Cause cause, const Use& other, bool writes) {
    Diagnostic fault{.cause = cause,
                     .subject = other.name,
                     .related = {{other.site->at, Related::Role::Unfinished}}};
    for (const auto& [key, holds] : {std::pair("writes", writes),
                                     {"written", other.motion != Motion::Read},
                                     {"opencl", other.isOfOpenCl}}) {
        holds ? fault.figures.set(key, 1) : void();
    }
    return fault;
}

} // namespace

void Clock::join(const Clock& other) {
    counts.resize(std::max(counts.size(), other.counts.size()));
    for (std::size_t i = 0; i < other.counts.size(); ++i) {
        counts[i] = std::max(counts[i], other.counts[i]);
    }
    seconds = std::max(seconds, other.seconds);
}

bool Clock::knows(const Clock& other) const {
    std::size_t stream = 0;
    return std::ranges::all_of(other.counts,
                               [&](std::int64_t count) { return knows(stream++, count); });
}

void Streams::Unfinished::setProtection(bool isOn) const {
    for (const ByteRange& piece : closed) {
        protect(piece.first, piece.end,
                !isOn                    ? Protection::None
                : motion == Motion::Read ? Protection::FromWrites
                                         : Protection::FromAll);
    }
}

Stream& Streams::create(bool isBlocking) {
    const auto spare = std::ranges::find_if(m_streams, [this](const Stream& each) {
        return each.isDestroyed && m_host.knows(each.clock);
    });
    Stream& stream =
        spare == m_streams.end() ? m_streams.emplace_back(Stream{m_streams.size()}) : *spare;
    stream.isBlocking = isBlocking;
    stream.isDestroyed = false;
    return stream;
}

Stream* Streams::find(const void* handle) {
    const auto found = std::ranges::find_if(
        m_streams, [&](const Stream& each) { return &each == handle && !each.isDestroyed; });
    return found == m_streams.end() ? nullptr : &*found;
}

const Clock& Streams::catchUp(Stream& stream) {
    stream.clock.join(m_host);
    for (const Stream& other : m_streams) {
        if (stream.isBlocking && other.isBlocking && (stream.number == 0) != (other.number == 0)) {
            stream.clock.join(other.clock);
        }
    }
    return stream.clock;
}

double Streams::advance(Stream& stream, Engine engine, double seconds) {
    catchUp(stream);
    Clock& clock = stream.clock;
    clock.counts.resize(std::max(clock.counts.size(), stream.number + 1));
    ++clock.counts[stream.number];
    double& freeAt = m_freeAt.at(static_cast<std::size_t>(engine));
    const double start = std::max(clock.seconds, freeAt);
    clock.seconds = freeAt = start + seconds;
    return start;
}

void Streams::add(const Stream& stream, Use use) {
    constexpr std::size_t mostUnfinished = 512;
    if (use.ranges.empty()) {
        return;
    }
    const std::scoped_lock lock(m_guard);
    std::erase_if(m_unfinished, [&](const Unfinished& other) {
        if (!stream.clock.knows(other.stream, other.count) && conflicts(other, use)) {
            reporter().add(
                tooEarly(Diagnostic::Cause::StreamsRace, other, use.motion != Motion::Read),
                *use.site);
        }
        // Whatever is too early for the first of two such is too early for the second.
        const bool isRepeated = other.stream == stream.number && other.motion == use.motion &&
                                other.ranges == use.ranges;
        isRepeated ? other.setProtection(false) : void();
        return isRepeated;
    });
    if (m_unfinished.size() == mostUnfinished) {
        m_unfinished.front().setProtection(false);
        m_unfinished.pop_front();
    }
    std::vector<ByteRange> closed = pagesOf(use);
    m_unfinished.push_back({std::move(use), stream.number, stream.clock.counts.at(stream.number),
                            std::move(closed), true});
}

void Streams::waitFor(const Clock& clock) {
    m_host.join(clock);
    const std::scoped_lock lock(m_guard);
    std::erase_if(m_unfinished, [this](const Unfinished& each) {
        const bool hasEnded = m_host.knows(each.stream, each.count);
        hasEnded ? each.setProtection(false) : void();
        return hasEnded;
    });
}

bool Streams::open(std::uint64_t address, bool writes, bool isOurs) {
    const std::scoped_lock lock(m_guard);
    bool isKnown = false;
    for (Unfinished& each : m_unfinished) {
        if (!overlaps(each.closed, {address, address + 1})) {
            continue;
        }
        isKnown = true;
        if (isOurs) {
            each.setProtection(false);
            each.isOpen = true;
        } else if ((writes || each.motion != Motion::Read) &&
                   overlaps(each.ranges, {address, address + 1})) {
            reporter().add(tooEarly(Diagnostic::Cause::HostTooEarly, each, writes),
                           siteOf(stackHere()));
            each.setProtection(false);
            each.closed.clear();
        }
    }
    // The host may use other bytes of that page.
    isKnown ? protect(address, address + 1, Protection::None) : void();
    return isKnown;
}

void Streams::closeAgain() {
    const std::scoped_lock lock(m_guard);
    // Where both apply, that for a write must come last.
    for (const bool ofReads : {true, false}) {
        for (Unfinished& each : m_unfinished) {
            if ((each.motion == Motion::Read) == ofReads && std::exchange(each.isOpen, false)) {
                each.setProtection(true);
            }
        }
    }
}

} // namespace stridescope::runtime
