#include "runtime/library/debug_lines.h"

#include "core/ptx/dwarf_bytes.h"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace stridescope::runtime {

using ptx::dwarf::Bytes;

class DebugLines::UnitReader {
public:
    UnitReader(DebugLines& lines, Sections& sections) : m_all(lines), m_sections(sections) {}

    void read(Bytes unit) {
        if (unit.fixed(2) != 4) {
            return;
        }
        readShapes(in(".debug_abbrev", unit.fixed(4)));
        unit.take(1);
        while (!unit.rest.empty()) {
            if (const std::uint64_t code = unit.number(); code != 0) {
                readEntry(m_shapes.at(code), unit);
            }
        }
    }

private:
    enum Tag : std::uint8_t { Unit = 0x11, InlinedCall = 0x1D };
    enum Key : std::uint8_t {
        Lines = 0x10,
        First = 0x11,
        Length = 0x12,
        Folder = 0x1B,
        Ranges = 0x55,
        CallFile = 0x58,
        CallLine = 0x59
    };

    struct Shape {
        std::uint64_t tag = 0;
        std::vector<std::pair<std::uint64_t, std::uint64_t>> keysAndForms;
    };

    struct Value {
        std::uint64_t number = 0;
        std::string_view text;
    };

    Bytes in(const char* section, std::uint64_t offset) {
        return {m_sections[section].substr(offset)};
    }

    void readShapes(Bytes bytes) {
        while (const std::uint64_t code = bytes.number()) {
            Shape& shape = m_shapes[code];
            shape.tag = bytes.number();
            bytes.take(1);
            while (const std::uint64_t key = bytes.number()) {
                shape.keysAndForms.emplace_back(key, bytes.number());
            }
            bytes.number();
        }
    }

    /// The forms are those of table 21 in DWARF 4.
    Value valueOf(std::uint64_t form, Bytes& bytes) {
        static const std::map<std::uint64_t, int> widths{
            {0x01, 8}, {0x05, 2}, {0x06, 4}, {0x07, 8}, {0x0B, 1}, {0x0C, 1}, {0x10, 4},
            {0x11, 1}, {0x12, 2}, {0x13, 4}, {0x14, 8}, {0x17, 4}, {0x19, 0}, {0x20, 8}};
        switch (form) {
        case 0x03:
            return {0, bytes.take(bytes.fixed(2))};
        case 0x04:
            return {0, bytes.take(bytes.fixed(4))};
        case 0x0A:
            return {0, bytes.take(bytes.fixed(1))};
        case 0x09:
        case 0x18:
            return {0, bytes.take(bytes.number())};
        case 0x08:
            return {0, bytes.text()};
        case 0x0E:
            return {0, in(".debug_str", bytes.fixed(4)).text()};
        case 0x0D:
        case 0x0F:
        case 0x15:
            return {bytes.number()};
        default:
            return {bytes.fixed(widths.at(form))};
        }
    }

    void readEntry(const Shape& shape, Bytes& bytes) {
        std::map<std::uint64_t, Value> facts;
        for (const auto& [key, form] : shape.keysAndForms) {
            facts[key] = valueOf(form, bytes);
        }
        if (shape.tag == Unit && facts.contains(Lines)) {
            m_base = facts[First].number;
            Bytes table = in(".debug_line", facts[Lines].number);
            readTable({table.take(table.fixed(4))}, facts[Folder].text);
        } else if (shape.tag == InlinedCall) {
            const auto add = [&](std::uint64_t first, std::uint64_t end) {
                m_all.m_inlinedCalls.push_back({first, end, m_firstFile + facts[CallFile].number,
                                                static_cast<int>(facts[CallLine].number)});
            };
            if (!facts.contains(Ranges)) {
                add(facts[First].number, facts[First].number + facts[Length].number);
                return;
            }
            Bytes ranges = in(".debug_ranges", facts[Ranges].number);
            for (std::uint64_t base = m_base, first = 1, end = 1; first != 0 || end != 0;) {
                first = ranges.fixed(8);
                end = ranges.fixed(8);
                first == UINT64_MAX ? void(base = end) : add(base + first, base + end);
            }
        }
    }

    void readFiles(Bytes header, std::string_view unitsFolder) {
        std::vector<std::string_view> folders{""};
        for (std::string_view folder; !(folder = header.text()).empty();) {
            folders.push_back(folder);
        }
        // They are counted from 1.
        m_firstFile = m_all.m_files.size();
        m_all.m_files.emplace_back();
        for (std::string_view name; !(name = header.text()).empty();) {
            m_all.m_files.push_back(
                (std::filesystem::path(unitsFolder) / folders.at(header.number()) / name)
                    .generic_string());
            header.number();
            header.number();
        }
    }

    /// Runs the little program that section 6.2 of DWARF 4 defines.
    void readTable(Bytes table, std::string_view unitsFolder) {
        const std::uint64_t version = table.fixed(2);
        Bytes header{table.take(table.fixed(4))};
        header.take(version < 4 ? 2 : 3);
        const auto leastStep = static_cast<std::int8_t>(header.fixed(1));
        const std::uint64_t steps = std::max<std::uint64_t>(header.fixed(1), 1);
        const std::uint64_t firstSpecial = header.fixed(1);
        const std::string_view operandCounts = header.take(firstSpecial - 1);
        readFiles(header, unitsFolder);

        const Stretch start{.file = m_firstFile + 1, .line = 1};
        Stretch now = start;
        Stretch before;
        const auto addRow = [&] {
            if (before.first != 0 && before.first < now.first) {
                m_all.m_instructions.push_back({before.first, now.first, before.file, before.line});
            }
            before = now;
        };
        enum Order : std::uint8_t {
            Extended,
            Row,
            Forward,
            AddLines,
            SetFile,
            LongStep = 8,
            FixedStep
        };
        while (!table.rest.empty()) {
            const std::uint64_t code = table.fixed(1);
            if (code >= firstSpecial) {
                now.first += (code - firstSpecial) / steps;
                now.line += leastStep + static_cast<int>((code - firstSpecial) % steps);
                addRow();
            } else if (code == Extended) {
                Bytes own{table.take(table.number())};
                if (const std::uint64_t kind = own.fixed(1); kind == 1) {
                    addRow();
                    now = before = start;
                } else if (kind == 2) {
                    now.first = own.fixed(8);
                }
            } else if (code == Row) {
                addRow();
            } else if (code == Forward || code == FixedStep) {
                now.first += code == Forward ? table.number() : table.fixed(2);
            } else if (code == LongStep) {
                now.first += (255 - firstSpecial) / steps;
            } else if (code == AddLines) {
                now.line += static_cast<int>(table.number(true));
            } else if (code == SetFile) {
                now.file = m_firstFile + table.number();
            } else {
                for (char left = operandCounts[code - 1]; left > 0; --left) {
                    table.number();
                }
            }
        }
    }

    DebugLines& m_all;
    Sections& m_sections;
    std::map<std::uint64_t, Shape> m_shapes;
    std::size_t m_firstFile = 0;
    std::uint64_t m_base = 0;
};

DebugLines::DebugLines(Sections sections) {
    try {
        for (Bytes units{sections[".debug_info"]}; !units.rest.empty();) {
            UnitReader(*this, sections).read({units.take(units.fixed(4))});
        }
    } catch (const std::out_of_range&) {
        // A problem is then reported without its line.
    }
    std::ranges::stable_sort(m_instructions, {}, &Stretch::first);
}

std::vector<SourceLine> DebugLines::at(std::uint64_t address) const {
    const auto next = std::ranges::upper_bound(m_instructions, address, {}, &Stretch::first);
    if (next == m_instructions.begin() || address >= next[-1].end) {
        return {};
    }
    std::vector<SourceLine> lines;
    const auto add = [&](const Stretch& each) {
        if (each.first <= address && address < each.end && each.file < m_files.size()) {
            lines.push_back({m_files[each.file], each.line});
        }
    };
    add(next[-1]);
    std::for_each(m_inlinedCalls.rbegin(), m_inlinedCalls.rend(), add);
    return lines;
}

} // namespace stridescope::runtime
