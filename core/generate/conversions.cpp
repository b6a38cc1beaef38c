#include "core/generate/step.h"

#include <fmt/format.h>

namespace stridescope::generate {
namespace {

/// The first float that is too large for a type of whole numbers.
std::string limitOf(ptx::Type type) {
    return fmt::format("0x1p{}f", 8 * type.bytes - (type.isSigned() ? 1 : 0));
}

/// A value that is out of range gives the nearest that is not.
std::string wholeFromReal(ptx::Type to, ptx::Type from) {
    const std::uint64_t sign = std::uint64_t{1} << (8 * to.bytes - 1);
    return fmt::format(
        "a != a ? ({0}){1:#x}UL : a >= {2} ? ({0}){3:#x}UL : a <= {4} ? ({0}){5:#x}UL : ({0})a",
        typeName(to), to.bytes == 8 || from.bytes == 8 ? sign : 0, limitOf(to),
        to.isSigned() ? sign - 1 : 2 * sign - 1, to.isSigned() ? "-" + limitOf(to) : "0",
        to.isSigned() ? sign : 0);
}

std::string realFrom(ptx::Type to, ptx::Type from, std::string_view mode) {
    const std::string nearest = fmt::format("({})a", typeName(to));
    const std::string back = fmt::format("({}){}", typeName(from), nearest);
    return mode.empty() ? nearest
                        : fmt::format("toward({0}, ({1})({2}(a > {3}) - (a < {3})), {4})", nearest,
                                      typeName(to),
                                      from.isInteger()
                                          ? fmt::format("{} >= {} ? -1 : ", nearest, limitOf(from))
                                          : "",
                                      back, mode);
}

} // namespace

std::optional<std::string> conversionText(const Step& step) {
    const std::vector<ptx::Type> types = step.types();
    const auto isPlain = [](ptx::Type type) { return type.isInteger() || type.isFloat(); };
    if (!step.is({"cvt"}) || types.size() != 2 || !std::ranges::all_of(types, isPlain)) {
        return std::nullopt;
    }
    const ptx::Type to = types[0];
    const ptx::Type from = types[1];
    const bool saturates = step.instruction.has("sat");
    std::string value = step.read(1, from);
    if (to.isInteger() && from.isInteger() && !saturates) {
        return step.write(step.operand(0), to, value);
    }
    const std::string_view mode = step.modifierAmong({"rz", "rm", "rp"});
    if (step.target().isNvidia || (!mode.empty() && step.instruction.has("ftz"))) {
        return std::nullopt;
    }
    const auto apply = [&](std::string_view function) {
        value = fmt::format("{}({})", function, value);
    };
    const auto flushIf = [&](ptx::Type type) {
        apply(step.instruction.has("ftz") && type.isFloat() && type.bytes == 4 ? "flushed" : "");
    };
    flushIf(from);
    const std::string_view whole = step.modifierAmong({"rni", "rzi", "rmi", "rpi"});
    // The conversion itself drops a fraction.
    apply(whole == "rni"                   ? "rint"
          : whole == "rmi"                 ? "floor"
          : whole == "rpi"                 ? "ceil"
          : whole == "rzi" && to.isFloat() ? "trunc"
                                           : "");
    const std::string source =
        std::exchange(value, to.isFloat()     ? realFrom(to, from, mode)
                             : from.isFloat() ? wholeFromReal(to, from)
                                              : fmt::format("convert_{}_sat(a)", typeName(to)));
    flushIf(to);
    apply(saturates && to.isFloat() ? "saturated" : "");
    return fmt::format("{{ const {} a = {}; {} }}", typeName(from), source,
                       step.write(step.operand(0), to, value));
}

} // namespace stridescope::generate
