#include "core/formats/serve_protocol.h"

#include "core/formats/json.h"
#include "core/model/limits.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>
#include <utility>

namespace stridescope {

constexpr const char* serveFormat = "stridescope-serve";

static void fields(const Field& field, Greeting& greeting) {
    field.derived("format", std::string(serveFormat));
    field("version", greeting.protocol);
    field("program_version", greeting.programVersion);
    field("host", greeting.host);
}

static void fields(const Field& field, DeviceList& list) {
    field("devices", list.devices);
    field("problems", list.problems);
    field("notices", list.notices);
}

static void fields(const Field& field, Refusal& refusal) {
    field("refused", refusal.text, Prose);
    field("bad_input", refusal.badInput);
}

static void fields(const Field& field, DumpPiece& piece) {
    std::string hex = boost::algorithm::hex_lower(piece.bytes);
    try {
        if (field("dump", hex); field.isRead()) {
            piece.bytes = boost::algorithm::unhex(hex);
        }
    } catch (const boost::algorithm::hex_decode_error&) {
        field["dump"].refuse("must be pairs of hexadecimal digits");
    }
}

static void fields(const Field& field, Reply& reply) {
    // The key that tells each kind of reply. An event has one of its own.
    constexpr std::array keys{"format", "", "devices", "refused", "dump", "alive"};
    const auto* key = std::ranges::find_if(keys, [&](const char* each) { return field.has(each); });
    const std::size_t place = !field.isRead()     ? reply.index()
                              : key == keys.end() ? 1
                                                  : key - keys.begin();
    passAlternative(reply, place, [&]<class Part>(Part& part) {
        if constexpr (std::is_same_v<Part, Event>) {
            auto event = field.isRead() ? std::nullopt : std::optional(part);
            if (field.pass(event); field.isRead()) {
                reply = event ? Reply(*event) : Reply(Heartbeat{});
            }
        } else if constexpr (std::is_same_v<Part, Heartbeat>) {
            field.derived("alive", true);
        } else {
            field.pass(part);
        }
    });
}

static void fields(const Field& field, Order& order) {
    field("do", order.kind, std::array{"devices", "run", "next", "stop"}, Required, Strict);
    if (order.kind == Order::Kind::Run) {
        std::string binary = order.request.binary.string();
        Keyed<std::string> builds = order.request.source.builds();
        field("experiment", order.request.experiment);
        field("request", order.request);
        field("tune", order.request.tune);
        field("hurried", order.request.hurried);
        field("binary", binary);
        field("builds", builds, Sparse);
        field("simulated_by_caller", order.request.isSimulatedByCaller, Sparse);
        field("dump", order.wantsDump);
        field("paced", order.paced);
        field("progress", order.wantsProgress);
        if (field.isRead()) {
            order.request.binary = binary;
            order.request.source = order.request.source.withBuilds(std::move(builds));
            // Whoever gives the order has decided that.
            order.request.source.setTrusted(true);
        }
    }
}

std::string orderLine(const Order& order) {
    return jsonText(toJson(order), false) + "\n";
}

Order parseOrder(std::string_view line) {
    return readFrom<Order>(Field(parseJson(line)));
}

std::string replyLine(const Reply& reply) {
    return jsonText(toJson(reply), false) + "\n";
}

void ReplyReader::feed(std::string_view bytes) {
    for (std::size_t end = bytes.find('\n'); end != std::string_view::npos;
         end = bytes.find('\n')) {
        readLine(trimmed(std::exchange(m_partial, {}).append(bytes.substr(0, end))));
        bytes.remove_prefix(end + 1);
    }
    m_partial += bytes;
    if (std::ssize(m_partial) > limits::fileBytes) {
        throw InputError("a line is longer than the limit of 128 MiB");
    }
}

void ReplyReader::readLine(std::string_view line) {
    // A banner need not end its last line.
    const std::size_t start =
        m_greeted ? 0 : line.find(fmt::format(R"({{"format":"{}")", serveFormat));
    if (start == std::string_view::npos || !line.substr(start).starts_with('{')) {
        m_otherOutput.append(line).append("\n");
        return;
    }
    // With its labels, srun also breaks a long line into several.
    if (const std::string_view label = line.substr(0, start);
        label.ends_with(": ") && label.find_first_not_of("0123456789") + 2 == label.size()) {
        throw InputError("each line begins with the number of a task. Remove --label from srun, "
                         "and unset SLURM_LABELIO");
    }
    auto reply = readFrom<Reply>(Field(parseJson(line.substr(start)), &m_catalogue));
    m_greeted = true;
    if (const auto* event = std::get_if<Event>(&reply)) {
        m_checker.check(*event);
        if (std::holds_alternative<RunFinished>(*event)) {
            m_checker = EventChecker(m_catalogue);
        }
    }
    m_replies.push_back(std::move(reply));
}

std::optional<Reply> ReplyReader::next() {
    if (m_replies.empty()) {
        return std::nullopt;
    }
    Reply reply = std::move(m_replies.front());
    m_replies.pop_front();
    return reply;
}

std::string ReplyReader::takeOtherOutput() {
    return std::exchange(m_otherOutput, {});
}

} // namespace stridescope
