#include "core/simulate/print_format.h"

#include "core/simulate/numbers.h"

#include <fmt/printf.h>

namespace stridescope::sim {
namespace {

class Formatter {
public:
    Formatter(std::string_view format, std::uint64_t arguments, const ByteReader& read)
        : m_rest(format), m_next(arguments), m_read(read) {}

    std::optional<std::string> all() {
        std::string text;
        for (std::size_t at = 0; (at = m_rest.find('%')) != std::string_view::npos;) {
            text += m_rest.substr(0, at);
            m_rest.remove_prefix(at + 1);
            text += field();
        }
        return m_hasFailed ? std::nullopt : std::optional(text.append(m_rest));
    }

private:
    std::string_view take(std::string_view letters, std::size_t most = SIZE_MAX) {
        const std::string_view taken =
            m_rest.substr(0, std::min(m_rest.find_first_not_of(letters), most));
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    void align(std::uint64_t bytes) { m_next += (0 - m_next) % bytes; }

    std::uint64_t argument(int bytes) {
        align(bytes);
        std::uint64_t bits = 0;
        for (int byte = 0; byte < bytes; ++byte) {
            const std::optional<char> own = m_read(m_next++);
            m_hasFailed = m_hasFailed || !own;
            bits |= std::uint64_t{static_cast<std::uint8_t>(own.value_or(0))} << (8 * byte);
        }
        return bits;
    }

    std::string number() {
        return take("*", 1).empty()
                   ? std::string(take("0123456789", 4))
                   : std::to_string(static_cast<std::int32_t>(argument(4)) % 10000);
    }

    std::string field() {
        std::string start = "%" + std::string(take("-+ #0"));
        start += number();
        if (!take(".", 1).empty()) {
            const std::string precision = number();
            start += precision.starts_with('-') ? "" : "." + precision;
        }
        // OpenCL prints a vector as its elements, with commas between them.
        const bool isVector = !take("v", 1).empty();
        const int count = isVector ? std::stoi("0" + std::string(take("0123456789", 2))) : 1;
        const std::string_view size = take("hlLjzt");
        const std::string_view letter = take("%diuxXocfFeEgGaAsp", 1);
        if (letter.empty() || letter == "%") {
            m_hasFailed = m_hasFailed || letter.empty();
            return "%";
        }
        const bool isReal = letter.find_first_of("fFeEgGaA") == 0;
        const int bytes = size == "hh" ? 1 : size == "h" ? 2 : size.empty() || size == "hl" ? 4 : 8;
        const int passed = isVector                                   ? bytes
                           : isReal || letter == "s" || letter == "p" ? 8
                                                                      : std::max(bytes, 4);
        const std::int64_t whole = passed * ceilPow2(count);
        align(whole);
        const std::uint64_t end = m_next + whole;
        std::string text;
        for (int i = 0; i < count; ++i) {
            const std::uint64_t bits = argument(passed);
            text += (i > 0 ? "," : "") +
                    (isReal ? fmt::sprintf(start + letter[0],
                                           realOf(bits, {ptx::Type::Kind::Float, passed}))
                            : element(start, letter[0], bits, bytes));
        }
        m_next = end;
        return text;
    }

    std::string element(const std::string& start, char letter, std::uint64_t bits, int bytes) {
        if (letter == 's') {
            const std::optional<std::string> text = bits == 0 ? "(null)" : textAt(bits, m_read);
            m_hasFailed = m_hasFailed || !text;
            return fmt::sprintf(start + letter, text.value_or(""));
        }
        if (letter == 'p' || letter == 'c') {
            return fmt::sprintf(start + 's', letter == 'c' ? std::string(1, static_cast<char>(bits))
                                             : bits == 0   ? "(nil)"
                                                           : fmt::format("{:#x}", bits));
        }
        return letter == 'd' || letter == 'i'
                   ? fmt::sprintf(start + "lld", static_cast<long long>(extended(
                                                     bits, {ptx::Type::Kind::Signed, bytes})))
                   : fmt::sprintf(start + "ll" + letter,
                                  static_cast<unsigned long long>(
                                      extended(bits, {ptx::Type::Kind::Unsigned, bytes})));
    }

    std::string_view m_rest;
    std::uint64_t m_next;
    const ByteReader& m_read;
    bool m_hasFailed = false;
};

} // namespace

std::optional<std::string> textAt(std::uint64_t address, const ByteReader& read) {
    std::string text;
    for (std::optional<char> letter; (letter = read(address++));) {
        if (*letter == 0) {
            return text;
        }
        text += *letter;
    }
    return std::nullopt;
}

std::optional<std::string> formatted(std::uint64_t format, std::uint64_t arguments,
                                     const ByteReader& read) {
    try {
        const std::optional<std::string> text = textAt(format, read);
        return text ? Formatter(*text, arguments, read).all() : std::nullopt;
    } catch (const fmt::format_error&) {
        return std::nullopt;
    }
}

} // namespace stridescope::sim
