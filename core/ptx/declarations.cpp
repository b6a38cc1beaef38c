#include "core/ptx/declarations.h"

#include "core/model/strings.h"

#include <algorithm>
#include <ranges>
#include <span>

namespace stridescope::ptx {
namespace {

using dwarf::Entry;
using dwarf::Key;
using dwarf::Tag;

constexpr int deepestEntry = 64;
constexpr std::int64_t largestTypeBytes = pow2(40);

SourceType::Kind kindOfNumber(const Entry& entry) {
    using enum SourceType::Kind;
    const std::int64_t bytes = entry.number(Key::Bytes);
    if (bytes != 1 && bytes != 2 && bytes != 4 && bytes != 8) {
        return Other;
    }
    switch (entry.number(Key::Encoding)) {
    case 0x02:
        return Bool;
    case 0x04:
        return bytes > 2                           ? Float
               : bytes == 1                        ? Other
               : entry.text(Key::Name) == "__bf16" ? BFloat
                                                   : Half;
    case 0x07:
    case 0x08:
    case 0x10:
        return Unsigned;
    default:
        return Signed;
    }
}

class Declarations {
public:
    Declarations(Module& module, const dwarf::Entries& entries, const DebugLabels& labels)
        : m_module(module), m_entries(entries), m_labels(labels) {
        for (Variable& variable : module.variables) {
            m_variables[variable.name] = &variable;
        }
    }

    void add() {
        std::map<std::string, Function*> functions;
        for (Function& function : m_module.functions) {
            functions[function.name] = &function;
        }
        for (const Entry& entry : m_entries | std::views::values) {
            const auto start = m_labels.find(entry.text(Key::Start));
            if (entry.tag == Tag::Function && start != m_labels.end()) {
                addScope(*functions.at(start->second.first), entry, 0, 0);
            } else if (Variable* variable = holderOf(entry);
                       variable && variable->space != Space::Local) {
                variable->declared = typeOf(originalOf(entry));
            }
        }
    }

private:
    const Entry& at(std::int64_t offset) const {
        static const Entry none;
        const auto found = m_entries.find(offset);
        return found == m_entries.end() ? none : found->second;
    }

    /// What is inlined, or declared apart, has its name and its type there.
    const Entry& originalOf(const Entry& entry) const {
        const Key key = entry.find(Key::Original) ? Key::Original : Key::Declaration;
        return entry.find(key) ? at(entry.number(key)) : entry;
    }

    Variable* holderOf(const Entry& entry) const {
        const dwarf::Fact* location = entry.find(Key::Location);
        // PTX spells a dot in a name so.
        const auto found = m_variables.find(
            location && location->isKnown ? replaced(location->text, ".", "_$_") : "");
        return found == m_variables.end() ? nullptr : found->second;
    }

    /// `pointers` is how many of them it may still follow, because a type may point to itself.
    SharedType typeOf(const Entry& typed, int pointers = 1, int depth = 0) {
        const std::pair key(typed.number(Key::Type), pointers);
        if (!m_types.contains(key)) {
            m_types[key] = std::make_shared<SourceType>();
            if (depth < deepestEntry && typed.find(Key::Type)) {
                m_types[key] =
                    std::make_shared<SourceType>(made(at(key.first), pointers, depth + 1));
            }
        }
        return m_types[key];
    }

    SourceType made(const Entry& entry, int pointers, int depth) {
        using enum SourceType::Kind;
        switch (entry.tag) {
        case Tag::Number:
            return {kindOfNumber(entry), std::clamp<std::int64_t>(entry.number(Key::Bytes), 0, 16)};
        case Tag::Enumeration:
            return entry.find(Key::Type) ? *typeOf(entry, pointers, depth) : SourceType{Signed, 4};
        case Tag::Pointer:
            return {Pointer, 8, pointers > 0 ? typeOf(entry, pointers - 1, depth) : nullptr};
        case Tag::Reference:
        case Tag::MovedReference:
            return {Reference, 8, typeOf(entry, pointers, depth)};
        case Tag::Array:
            return arrayOf(entry, *typeOf(entry, pointers, depth));
        case Tag::Struct:
        case Tag::Class:
        case Tag::Union:
            return structOf(entry, pointers, depth);
        default:
            // A typedef, or a qualifier such as const.
            return *typeOf(entry, pointers, depth);
        }
    }

    SourceType arrayOf(const Entry& entry, SourceType type) const {
        for (const std::int64_t child :
             entry.children | std::views::reverse | std::views::take(deepestEntry)) {
            const std::int64_t count = std::clamp<std::int64_t>(
                at(child).number(Key::Count), 0, largestTypeBytes / (type.bytes + 1));
            type = {SourceType::Kind::Array, count * type.bytes,
                    std::make_shared<SourceType>(type)};
        }
        return type;
    }

    SourceType structOf(const Entry& entry, int pointers, int depth) {
        using enum SourceType::Kind;
        const std::string name = entry.text(Key::Name);
        if (name == "__half" || name == "__nv_bfloat16") {
            return {name == "__half" ? Half : BFloat, 2};
        }
        SourceType type{Struct,
                        std::clamp<std::int64_t>(entry.number(Key::Bytes), 0, largestTypeBytes)};
        for (const std::int64_t child : entry.children) {
            const Entry& member = at(child);
            const std::int64_t offset = member.number(Key::Offset);
            if (!member.find(Key::Offset) || member.find(Key::Bits) || offset < 0) {
                continue;
            }
            const SharedType own = typeOf(member, pointers, depth);
            if (own->bytes > type.bytes - offset) {
                continue;
            }
            if (member.find(Key::Name)) {
                type.members.push_back({member.text(Key::Name), offset, own});
                continue;
            }
            // The members of a base class or of a nameless union are used as its own are.
            for (const SourceType::Member& inner : own->members | std::views::take(deepestEntry)) {
                type.members.push_back({inner.name, offset + inner.offset, inner.type});
            }
        }
        return type;
    }

    /// `place` counts the parameters of a function that is not inlined.
    std::optional<SourceVariable> variableOf(const Function& function, const Entry& entry,
                                             std::optional<std::size_t> place) {
        const Entry& original = originalOf(entry);
        SourceVariable variable{
            original.text(Key::Name),
            entry.tag == Tag::Parameter ? 0 : static_cast<int>(original.number(Key::Line)),
            typeOf(original),
            {},
            function.isKernel ? place : std::nullopt};
        const Variable* holder = holderOf(entry);
        if (holder && holder->space == Space::Local) {
            variable.offset = holder->offset + entry.number(Key::Location) % largestTypeBytes;
        } else if (place && *place < function.parameters.size() && !entry.find(Key::Location) &&
                   m_module.variables[function.parameters[*place]].bytes == variable.type->bytes) {
            // A struct that the function only reads stays where it was passed.
            variable.offset =
                function.isKernel
                    ? std::nullopt
                    : std::optional(m_module.variables[function.parameters[*place]].offset);
        } else {
            return std::nullopt;
        }
        const bool fits =
            !variable.offset || (*variable.offset >= 0 &&
                                 *variable.offset + variable.type->bytes <= function.frameBytes);
        // The compiler's own, such as those of a loop over a range, begin so.
        return fits && !variable.name.empty() && !variable.name.starts_with("__")
                   ? std::optional(variable)
                   : std::nullopt;
    }

    void addScope(Function& function, const Entry& entry, int outer, int depth) {
        const auto instructionAt = [&](Key key) {
            const auto label = m_labels.find(entry.text(key));
            return function.body.begin() +
                   static_cast<std::ptrdiff_t>(std::min(
                       label == m_labels.end() ? 0 : label->second.second, function.body.size()));
        };
        const std::span inside(instructionAt(Key::Start),
                               std::max(instructionAt(Key::Start), instructionAt(Key::End)));
        // All of a macro stands at one place. Its own variables would hide the user's.
        if (entry.tag == Tag::Braces && std::ranges::all_of(inside, [&](const Instruction& each) {
                return each.place.line == 0 || each.place == inside.front().place;
            })) {
            return;
        }
        function.scopes.push_back({entry.tag == Tag::Braces ? outer : 0});
        const auto number = static_cast<int>(function.scopes.size());
        for (Instruction& each : inside) {
            each.scope = number;
        }
        std::size_t parameters = 0;
        for (const std::int64_t offset : entry.children) {
            const Entry& child = at(offset);
            if (child.tag == Tag::Parameter || child.tag == Tag::Variable) {
                const bool isPassed = depth == 0 && child.tag == Tag::Parameter;
                if (const std::optional<SourceVariable> variable = variableOf(
                        function, child, isPassed ? std::optional(parameters++) : std::nullopt)) {
                    function.scopes[number - 1].variables.push_back(*variable);
                }
            } else if ((child.tag == Tag::Braces || child.tag == Tag::Inlined) &&
                       depth < deepestEntry) {
                addScope(function, child, number, depth + 1);
            }
        }
    }

    Module& m_module;
    const dwarf::Entries& m_entries;
    const DebugLabels& m_labels;
    std::map<std::string, Variable*> m_variables;
    std::map<std::pair<std::int64_t, int>, SharedType> m_types;
};

} // namespace

void addDeclarations(Module& module, const dwarf::Entries& entries, const DebugLabels& labels) {
    if (!entries.empty()) {
        Declarations(module, entries, labels).add();
    }
}

} // namespace stridescope::ptx
