#include "core/measure/sentry.h"
#include "core/model/pattern.h"

#include <algorithm>
#include <fmt/format.h>
#include <numeric>

namespace stridescope {

namespace {

std::uint32_t digestOnHost(const Session& session, const Array& array, std::uint32_t key) {
    std::uint32_t sum = 0;
    std::vector<std::uint32_t> piece;
    for (std::int64_t position = 0; position < array.words;) {
        piece.resize(std::min(array.words - position, MiB));
        session.queue().enqueueReadBuffer(array.buffer, CL_TRUE,
                                          (array.first + position) * wordBytes,
                                          piece.size() * wordBytes, piece.data());
        for (const std::uint32_t word : piece) {
            sum += pattern(position++, word ^ key);
        }
    }
    return sum;
}

} // namespace

Sentry::Sentry(const std::vector<Session*>& sessions) {
    for (Session* session : sessions) {
        for (const auto& [name, slot] : session->pool().slots()) {
            if (!slot.claimed || slot.hostOnly) {
                continue;
            }
            const std::int64_t guard = slot.guardBytes / wordBytes;
            const std::int64_t start = guard + slot.padBytes / wordBytes;
            const std::int64_t end = guard + slot.bytes / wordBytes;
            watch({session, name, Zone::Before, {slot.whole, 0, start}});
            watch({session, name, Zone::After, {slot.whole, end, guard}});
            if (slot.readOnly) {
                watch({session, name, Zone::Input, {slot.whole, start, end - start}});
            }
        }
    }
}

void Sentry::watch(Watched watched) {
    if (watched.words.words == 0) {
        return;
    }
    if (watched.zone != Zone::Input) {
        watched.session->fillPattern(watched.words, secretWord());
    }
    watched.digest = digestOf(watched);
    m_watched.push_back(std::move(watched));
}

std::uint32_t Sentry::digestOf(const Watched& watched) const {
    Session& session = *watched.session;
    const Array& array = watched.words;
    if (session.programs().isOffline()) {
        return digestOnHost(session, array, m_key);
    }
    const cl::Program support = session.program("support");
    const Shape shape = session.shareShape(support, "digest", ceilDiv(array.words, 64));
    const auto parts = session.collect<std::uint32_t>(shape.items(), [&](const cl::Buffer& room) {
        Launch(session.queue(), support, "digest", shape, array.buffer, array.first, array.words,
               m_key, room)();
    });
    return std::accumulate(parts.begin(), parts.end(), 0U);
}

std::optional<std::string> Sentry::trespass() const {
    for (const Watched& watched : m_watched) {
        if (digestOf(watched) == watched.digest) {
            continue;
        }
        if (watched.zone == Zone::Input) {
            return fmt::format("The kernel changed its input array \"{}\", which it may only read.",
                               watched.name);
        }
        return fmt::format(
            "The kernel wrote {} of the array \"{}\". Check the bounds of its indices.",
            watched.zone == Zone::Before ? "before the start" : "past the end", watched.name);
    }
    return std::nullopt;
}

} // namespace stridescope
