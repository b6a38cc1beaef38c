#include "core/ptx/dwarf.h"

#include "core/model/lists.h"

namespace stridescope::ptx::dwarf {
namespace {

struct Unreadable {};

class Bytes {
public:
    Bytes(const Section& section, std::size_t first, std::size_t end)
        : m_section(section), m_at(first), m_end(std::min(end, section.bytes.size())) {}

    std::size_t place() const { return m_at; }
    bool isOver() const { return m_at >= m_end; }

    std::int64_t fixed(int count) {
        std::uint64_t value = 0;
        for (int byte = 0; byte < count; ++byte) {
            value |= std::uint64_t{next()} << 8 * byte;
        }
        return static_cast<std::int64_t>(value);
    }

    /// It has seven bits in each byte.
    std::int64_t varying() {
        std::uint64_t value = 0;
        for (int shift = 0;; shift = std::min(shift + 7, 63)) {
            const std::uint64_t byte = next();
            value |= (byte & 127) << shift;
            if (byte < 128) {
                return static_cast<std::int64_t>(value);
            }
        }
    }

    Fact fact(std::int64_t form) {
        switch (form) {
        case 0x01:
            return address();
        case 0x03:
            return expression(fixed(2));
        case 0x04:
            return expression(fixed(4));
        case 0x05:
            return {fixed(2)};
        case 0x06:
        case 0x0E:
        case 0x13:
        case 0x17:
            return {fixed(4)};
        case 0x07:
        case 0x10:
            return {fixed(8)};
        case 0x08:
            return text();
        case 0x09:
        case 0x18:
            return expression(varying());
        case 0x0A:
            return expression(fixed(1));
        case 0x0B:
        case 0x0C:
            return {fixed(1)};
        case 0x0D:
        case 0x0F:
            return {varying()};
        case 0x19:
            return {1};
        default:
            throw Unreadable();
        }
    }

private:
    std::uint8_t next() {
        return isOver() ? throw Unreadable() : static_cast<std::uint8_t>(m_section.bytes[m_at++]);
    }

    Fact address() {
        const auto symbol = m_section.symbols.find(m_at);
        return {fixed(8), symbol == m_section.symbols.end() ? "" : symbol->second};
    }

    Fact text() {
        Fact fact;
        while (const std::uint8_t letter = next()) {
            fact.text += static_cast<char>(letter);
        }
        return fact;
    }

    Fact expression(std::int64_t count) {
        constexpr int takesAddress = 0x03;
        constexpr int adds = 0x23;
        if (static_cast<std::size_t>(count) > m_end - m_at) {
            throw Unreadable();
        }
        Bytes own(m_section, m_at, m_at + count);
        m_at += count;
        Fact fact;
        while (fact.isKnown && !own.isOver()) {
            if (const std::uint8_t operation = own.next(); operation == takesAddress) {
                fact = own.address();
            } else if (operation == adds) {
                fact.number += own.varying() % pow2(40);
            } else {
                fact.isKnown = false;
            }
        }
        return fact;
    }

    const Section& m_section;
    std::size_t m_at;
    std::size_t m_end;
};

struct Abbreviation {
    Tag tag{};
    bool hasChildren = false;
    std::vector<std::pair<Key, std::int64_t>> forms;
};

std::map<std::int64_t, Abbreviation> abbreviationsIn(const Section& section) {
    std::map<std::int64_t, Abbreviation> all;
    Bytes in(section, 0, SIZE_MAX);
    while (const std::int64_t code = in.varying()) {
        Abbreviation& own = all[code] = {static_cast<Tag>(in.varying()), in.fixed(1) != 0};
        while (const std::int64_t key = in.varying()) {
            own.forms.emplace_back(static_cast<Key>(key), in.varying());
        }
        in.varying();
    }
    return all;
}

} // namespace

Section readSection(Scanner& in) {
    Section section;
    int width = 1;
    in.skipUntil("{");
    while (!in.accept("}")) {
        if (in.atNumber()) {
            const auto value = static_cast<std::uint64_t>(in.number().value);
            for (int byte = 0; byte < width; ++byte) {
                section.bytes += static_cast<char>(value >> 8 * byte);
            }
        } else if (const std::string_view word = in.next(); word == "+") {
            in.next();
        } else if (isAmong(word, std::array{".b8", ".b16", ".b32", ".b64"})) {
            width = typeNamed(word.substr(1))->bytes;
        } else if (word != "," && !in.accept(":")) {
            section.symbols[section.bytes.size()] = word;
            section.bytes.append(width, '\0');
        }
    }
    return section;
}

Entries entriesOf(const Section& abbreviations, const Section& info) try {
    constexpr std::size_t headerBytes = 11;
    const std::map<std::int64_t, Abbreviation> known = abbreviationsIn(abbreviations);
    Entries entries;
    std::vector<Entry*> open;
    Bytes in(info, headerBytes, SIZE_MAX);
    do {
        const auto offset = static_cast<std::int64_t>(in.place());
        const auto abbreviation = known.find(in.varying());
        if (abbreviation == known.end()) {
            open.resize(std::max<std::size_t>(open.size(), 1) - 1);
            continue;
        }
        Entry& entry = entries[offset] = {abbreviation->second.tag};
        for (const auto& [key, form] : abbreviation->second.forms) {
            entry.facts[key] = in.fact(form);
        }
        if (!open.empty()) {
            open.back()->children.push_back(offset);
        }
        if (abbreviation->second.hasChildren) {
            open.push_back(&entry);
        }
    } while (!open.empty());
    return entries;
} catch (const Unreadable&) {
    return {};
}

} // namespace stridescope::ptx::dwarf
