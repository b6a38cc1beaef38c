// Moves, selections, comparisons and the conversion of addresses.

#include "core/generate/step.h"
#include "core/model/strings.h"

#include <fmt/format.h>

namespace stridescope::generate {
namespace {

std::string piecesText(const Step& step, ptx::Type type) {
    const bool joins = step.operand(1).is(ptx::Operand::Kind::List);
    const std::vector<ptx::Operand> pieces = step.itemsOf(joins ? 1 : 0);
    if (pieces.empty() || std::ssize(pieces) > type.bytes) {
        step.refuse();
    }
    const ptx::Type part{ptx::Type::Kind::Unsigned, type.bytes / static_cast<int>(pieces.size())};
    std::vector<std::string> texts;
    for (const ptx::Operand& piece : pieces) {
        const std::int64_t shift = 8 * std::ssize(texts) * part.bytes;
        texts.push_back(
            joins ? fmt::format("({}){} << {}", typeName(type), step.read(piece, part), shift)
                  : step.write(piece, part, fmt::format("{} >> {}", step.read(1, type), shift)));
    }
    return joins ? step.write(step.operand(0), type, joined(texts, " | ")) : joined(texts, " ");
}

std::string addressText(const Step& step) {
    const std::uint64_t tag = tagOf(step.instruction.space());
    const std::string address = step.read(1, longType);
    if (step.is({"isspacep"})) {
        return step.write(step.operand(0), predicateType,
                          tag == 0 ? fmt::format("IS_GLOBAL({})", address)
                                   : fmt::format("HAS_TAG({}, {:#x}UL)", address, tag));
    }
    return step.write(
        step.operand(0), longType,
        tag == 0 ? address
                 : fmt::format("{:#x}UL + (int){}", step.instruction.has("to") ? 0 : tag, address));
}

/// Each is an expression in two operands.
const std::map<std::string_view, std::string_view> relations{
    {"eq", "{0} == {1}"},
    {"lt", "{0} < {1}"},
    {"le", "{0} <= {1}"},
    {"gt", "{0} > {1}"},
    {"ge", "{0} >= {1}"},
    {"lo", "{0} < {1}"},
    {"ls", "{0} <= {1}"},
    {"hi", "{0} > {1}"},
    {"hs", "{0} >= {1}"},
    {"ne", "{0} < {1} || {0} > {1}"},
    {"equ", "!({0} < {1} || {0} > {1})"},
    {"neu", "{0} != {1}"},
    {"ltu", "!({0} >= {1})"},
    {"leu", "!({0} > {1})"},
    {"gtu", "!({0} <= {1})"},
    {"geu", "!({0} < {1})"},
    {"num", "{0} == {0} && {1} == {1}"},
    {"nan", "{0} != {0} || {1} != {1}"},
    {"finite", "isfinite({0})"},
    {"infinite", "isinf({0})"},
    {"number", "{0} == {0}"},
    {"notanumber", "{0} != {0}"},
    {"normal", "isnormal({0}) || {0} == 0"},
    {"subnormal", "isfinite({0}) && !isnormal({0}) && {0} != 0"}};

} // namespace

std::optional<std::string> moveText(const Step& step) {
    if (step.is({"cvta", "isspacep"})) {
        return addressText(step);
    }
    if (!step.is({"mov", "selp"}) || step.types().empty()) {
        return std::nullopt;
    }
    const ptx::Type type = step.types().front();
    if (step.operand(0).is(ptx::Operand::Kind::List) ||
        step.operand(1).is(ptx::Operand::Kind::List)) {
        return piecesText(step, type);
    }
    return step.write(step.operand(0), type,
                      step.is({"mov"}) ? step.read(1, type)
                                       : fmt::format("{} ? {} : {}", step.read(3, predicateType),
                                                     step.read(1, type), step.read(2, type)));
}

std::optional<std::string> comparisonText(const Step& step) {
    const std::vector<ptx::Type> types = step.types();
    const bool flushes = step.instruction.has("ftz");
    if (!step.is({"setp", "set", "testp"}) || types.empty() ||
        std::ranges::any_of(types, &ptx::Type::isShortFloat) ||
        (flushes && step.target().isNvidia)) {
        return std::nullopt;
    }
    const auto relation = relations.find(step.instruction.modifiers.front());
    if (relation == relations.end()) {
        return std::nullopt;
    }
    const auto source = [&](std::size_t place) {
        return fmt::format("{}({})", flushes ? "flushed" : "", step.read(place, types.back()));
    };
    std::string text =
        fmt::format("{{ const bool holds = {}",
                    fmt::format(fmt::runtime(relation->first == "ne" && types.back().isInteger()
                                                 ? "{0} != {1}"
                                                 : relation->second),
                                source(1), source(step.is({"testp"}) ? 1 : 2)));
    const std::string_view joint = step.modifierAmong({"and", "or", "xor"});
    text += joint.empty() ? "; " : fmt::format(", other = {}; ", step.read(3, predicateType));
    const ptx::Type type = step.is({"set"}) ? types.front() : predicateType;
    std::string negation;
    for (const ptx::Operand& result : step.itemsOf(0)) {
        const std::string outcome = fmt::format("({}holds{})", std::exchange(negation, "!"),
                                                joint == "and"  ? " & other"
                                                : joint == "or" ? " | other"
                                                : joint.empty() ? ""
                                                                : " ^ other");
        text += step.write(result, type, (type.isInteger() ? "-" : "") + outcome);
    }
    return text + " }";
}

} // namespace stridescope::generate
