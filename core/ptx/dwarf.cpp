#include "core/ptx/dwarf.h"

#include "core/model/lists.h"
#include "core/ptx/dwarf_bytes.h"

#include <stdexcept>

namespace stridescope::ptx::dwarf {
namespace {

std::size_t placeIn(const Section& section, const Bytes& in) {
    return in.rest.data() - section.bytes.data();
}

Fact readAddress(const Section& section, Bytes& in) {
    const auto symbol = section.symbols.find(placeIn(section, in));
    return {static_cast<std::int64_t>(in.fixed(8)),
            symbol == section.symbols.end() ? "" : symbol->second};
}

Fact readExpression(const Section& section, Bytes in) {
    constexpr int takesAddress = 0x03;
    constexpr int adds = 0x23;
    Fact fact;
    while (fact.isKnown && !in.rest.empty()) {
        if (const std::uint64_t operation = in.fixed(1); operation == takesAddress) {
            fact = readAddress(section, in);
        } else if (operation == adds) {
            fact.number += static_cast<std::int64_t>(in.number()) % pow2(40);
        } else {
            fact.isKnown = false;
        }
    }
    return fact;
}

Fact readFact(const Section& section, std::uint64_t form, Bytes& in) {
    static const std::map<std::uint64_t, int> widths{{0x05, 2}, {0x06, 4}, {0x07, 8},
                                                     {0x0B, 1}, {0x0C, 1}, {0x0E, 4},
                                                     {0x10, 8}, {0x13, 4}, {0x17, 4}};
    const auto expression = [&](std::uint64_t count) {
        return readExpression(section, {in.take(count)});
    };
    switch (form) {
    case 0x01:
        return readAddress(section, in);
    case 0x03:
        return expression(in.fixed(2));
    case 0x04:
        return expression(in.fixed(4));
    case 0x08:
        return {0, std::string(in.text())};
    case 0x09:
    case 0x18:
        return expression(in.number());
    case 0x0A:
        return expression(in.fixed(1));
    case 0x0D:
    case 0x0F:
        return {static_cast<std::int64_t>(in.number())};
    case 0x19:
        return {1};
    default:
        return {static_cast<std::int64_t>(in.fixed(widths.at(form)))};
    }
}

struct Abbreviation {
    Tag tag{};
    bool hasChildren = false;
    std::vector<std::pair<Key, std::uint64_t>> forms;
};

std::map<std::uint64_t, Abbreviation> abbreviationsIn(const Section& section) {
    std::map<std::uint64_t, Abbreviation> all;
    Bytes in{section.bytes};
    while (const std::uint64_t code = in.number()) {
        Abbreviation& own = all[code] = {static_cast<Tag>(in.number()), in.fixed(1) != 0};
        while (const std::uint64_t key = in.number()) {
            own.forms.emplace_back(static_cast<Key>(key), in.number());
        }
        in.number();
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
    const std::map<std::uint64_t, Abbreviation> known = abbreviationsIn(abbreviations);
    Entries entries;
    std::vector<Entry*> open;
    Bytes in{info.bytes};
    in.take(headerBytes);
    do {
        const auto offset = static_cast<std::int64_t>(placeIn(info, in));
        const auto abbreviation = known.find(in.number());
        if (abbreviation == known.end()) {
            open.resize(std::max<std::size_t>(open.size(), 1) - 1);
            continue;
        }
        Entry& entry = entries[offset] = {abbreviation->second.tag};
        for (const auto& [key, form] : abbreviation->second.forms) {
            entry.facts[key] = readFact(info, form, in);
        }
        if (!open.empty()) {
            open.back()->children.push_back(offset);
        }
        if (abbreviation->second.hasChildren) {
            open.push_back(&entry);
        }
    } while (!open.empty());
    return entries;
} catch (const std::out_of_range&) {
    return {};
}

} // namespace stridescope::ptx::dwarf
