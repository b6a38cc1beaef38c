#pragma once

#include "core/formats/record_checks.h"

#include <deque>

// The JSON lines between `stridescope-cli serve` and the program that drives it.

namespace stridescope {

constexpr int protocolVersion = 1;

struct Order {
    enum class Kind { List, Run, Next, Stop };

    Kind kind = Kind::List;
    Request request;
    bool wantsDump = false;
    /// The child waits for Next after each event, so that a repaint cannot disturb it.
    bool paced = false;
    bool wantsProgress = false;
};

std::string orderLine(const Order& order);
/// Throws InputError.
Order parseOrder(std::string_view line);

struct Greeting {
    std::int64_t protocol = protocolVersion;
    std::string programVersion;
    std::string host;
};

/// An order that could not be started.
struct Refusal {
    bool badInput = false; ///< Otherwise the device is at fault.
    std::string text;
};

struct DumpPiece {
    std::string bytes;
};

/// Tells a long launch from a lost connection.
struct Heartbeat {};

using Reply = std::variant<Greeting, Event, DeviceList, Refusal, DumpPiece, Heartbeat>;

std::string replyLine(const Reply& reply);

/// Turns a child's output into checked replies. Whatever precedes the greeting, such as a log-in
/// banner, is passed over, and so is any line that is not a JSON object.
class ReplyReader {
public:
    explicit ReplyReader(const Catalogue& catalogue)
        : m_catalogue(catalogue), m_checker(catalogue) {}

    /// Throws InputError.
    void feed(std::string_view bytes);
    std::optional<Reply> next();
    /// The lines that were passed over since the last call.
    std::string takeOtherOutput();

private:
    void readLine(std::string_view line);

    const Catalogue& m_catalogue;
    std::string m_partial;
    std::string m_otherOutput;
    std::deque<Reply> m_replies;
    EventChecker m_checker;
    bool m_greeted = false;
};

} // namespace stridescope
