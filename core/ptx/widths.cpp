#include "core/ptx/widths.h"

#include "core/ptx/flow.h"
#include "core/ptx/registers.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace stridescope::ptx {
namespace {

constexpr std::uint64_t widestBytes = 16;

/// What is known of a value: it leaves `rest` when divided by `step`, a power of two up to 16. A
/// step of 0 means that no value has been seen yet.
struct Remainder {
    std::uint64_t step = 0;
    std::uint64_t rest = 0;

    static Remainder of(std::uint64_t step, std::uint64_t value) {
        step = std::min(step, widestBytes);
        return {step, step == 0 ? 0 : value % step};
    }
    /// The largest power of two that certainly divides it.
    std::uint64_t factor() const { return std::uint64_t{1} << std::countr_zero(rest | step | 16); }
    Remainder plus(Remainder other) const {
        return of(std::min(step, other.step), rest + other.rest);
    }
    Remainder times(Remainder other) const {
        return of(std::min(step * other.factor(), other.step * factor()), rest * other.rest);
    }
    Remainder either(Remainder other) const {
        return step == 0 || other.step == 0
                   ? of(step + other.step, rest + other.rest)
                   : of(of(std::min(step, other.step), rest - other.rest).factor(), rest);
    }
    bool operator==(const Remainder&) const = default;
};

class Remainders {
public:
    Remainders(const Function& function, const std::map<std::size_t, std::int64_t>& sharedOffsets)
        : m_sharedOffsets(sharedOffsets), m_known(function.registers.size()) {
        for (bool hasChanged = true; std::exchange(hasChanged, false);) {
            for (const Instruction& each : function.body) {
                each.forEachRegister([&](std::size_t number, bool isWritten) {
                    const Remainder now =
                        isWritten ? m_known[number].either(resultOf(each)) : m_known[number];
                    hasChanged |= std::exchange(m_known[number], now) != now;
                });
            }
        }
    }

    Remainder of(const Operand& operand) const {
        const auto shared = operand.is(Operand::Kind::Variable)
                                ? m_sharedOffsets.find(operand.value)
                                : m_sharedOffsets.end();
        const Remainder base = operand.is(Operand::Kind::Register)  ? m_known[operand.value]
                               : operand.is(Operand::Kind::Integer) ? exactly(operand.value)
                               : shared != m_sharedOffsets.end()    ? exactly(shared->second)
                                                                    : unknown;
        return base.plus(exactly(operand.offset));
    }

private:
    static constexpr Remainder unknown{1, 0};

    static Remainder exactly(std::uint64_t value) { return Remainder::of(widestBytes, value); }

    Remainder resultOf(const Instruction& each) const {
        const auto in = [&](std::size_t i) {
            return i < each.operands.size() ? of(each.operands[i]) : unknown;
        };
        const std::string& opcode = each.opcode;
        if (!each.type().value_or(Type{}).isInteger() || each.has("hi") || each.has("sat") ||
            each.has("f32") || each.has("f64") || !each.operands[0].is(Operand::Kind::Register)) {
            return unknown;
        }
        const bool isByConstant =
            each.operands.size() > 2 && each.operands[2].is(Operand::Kind::Integer);
        if (opcode == "and" && in(1).step > 0 && in(2).step > 0) {
            return Remainder::of(std::max(in(1).factor(), in(2).factor()), 0);
        }
        if (opcode == "or" || opcode == "xor") {
            return Remainder::of(std::min(in(1).step, in(2).step), opcode == "or"
                                                                       ? in(1).rest | in(2).rest
                                                                       : in(1).rest ^ in(2).rest);
        }
        if (opcode == "shl" && isByConstant) {
            return in(1).times(
                exactly(pow2(std::clamp<std::int64_t>(each.operands[2].value, 0, 4))));
        }
        return opcode == "mov" || opcode == "cvt" || opcode == "cvta" ? in(1)
               : opcode == "add"                                      ? in(1).plus(in(2))
               : opcode == "sub"  ? in(1).plus(in(2).times(exactly(widestBytes - 1)))
               : opcode == "mul"  ? in(1).times(in(2))
               : opcode == "mad"  ? in(1).times(in(2)).plus(in(3))
               : opcode == "selp" ? in(1).either(in(2))
               : opcode == "and"  ? Remainder{}
                                  : unknown;
    }

    const std::map<std::size_t, std::int64_t>& m_sharedOffsets;
    std::vector<Remainder> m_known;
};

/// A shared address as a sum of multiples of registers and variables, modulo 2^32.
struct Sum {
    std::map<std::pair<Operand::Kind, std::int64_t>, std::uint32_t> terms;
    std::uint32_t constant = 0;

    Sum& add(const Sum& other, std::uint32_t factor = 1) {
        for (const auto& [term, own] : other.terms) {
            terms[term] += own * factor;
        }
        constant += other.constant * factor;
        return *this;
    }
};

class Merger {
public:
    Merger(Function& function, const std::map<std::size_t, std::int64_t>& sharedOffsets)
        : m_body(function.body), m_uses(usesOf(function)), m_remainders(function, sharedOffsets) {}

    void mergeIn(const BasicBlock& block) {
        for (std::size_t at = block.first; at < block.end; ++at) {
            if (isCandidate(m_body[at])) {
                const std::map<std::int64_t, std::size_t> near = neighboursOf(at, block.end);
                for (std::int64_t count = 4; count > 1 && !merge(at, near, count);) {
                    count /= 2;
                }
            }
        }
    }

private:
    static const Operand& addressOf(const Instruction& each) {
        return each.operands[each.opcode == "ld" ? 1 : 0];
    }
    static const Operand& dataOf(const Instruction& each) {
        return each.operands[each.opcode == "ld" ? 0 : 1];
    }

    /// It looks through registers that are written once, from others that are.
    Sum sumOf(const Operand& operand, int depth = 0) const {
        constexpr int deepest = 8;
        Sum sum{.constant = static_cast<std::uint32_t>(operand.offset)};
        if (operand.is(Operand::Kind::Integer)) {
            return sum.add({.constant = static_cast<std::uint32_t>(operand.value)});
        }
        const std::optional<Sum> inner =
            operand.is(Operand::Kind::Register) && m_uses[operand.value].writes == 1 &&
                    depth < deepest
                ? sumOf(m_body[m_uses[operand.value].writer], depth + 1)
                : std::nullopt;
        return sum.add(inner.value_or(Sum{{{{operand.kind, operand.value}, 1}}}));
    }

    std::optional<Sum> sumOf(const Instruction& each, int depth) const {
        const std::vector<Operand>& in = each.operands;
        const bool isPlain = std::ranges::all_of(each.modifiers, [](const std::string& word) {
            return word == "lo" || word == "wide" ||
                   (typeNamed(word) && typeNamed(word)->isInteger() && typeNamed(word)->bytes >= 4);
        });
        const auto isSteady = [&](const Operand& own) {
            return own.is(Operand::Kind::Register)
                       ? m_uses[own.value].writes == 1
                       : own.is(Operand::Kind::Integer) || own.is(Operand::Kind::Variable);
        };
        if (!isPlain || in.size() < 2 || in.size() > 3 || !std::ranges::all_of(in, isSteady)) {
            return std::nullopt;
        }
        if (in.size() == 2) {
            return each.opcode == "mov" || each.opcode == "cvt" ? std::optional(sumOf(in[1], depth))
                                                                : std::nullopt;
        }
        const std::uint64_t number = in[2].is(Operand::Kind::Integer) ? in[2].value : UINT64_MAX;
        if (each.opcode == "add" || each.opcode == "sub" ||
            (each.opcode == "or" && number < m_remainders.of(in[1]).factor())) {
            return sumOf(in[1], depth).add(sumOf(in[2], depth), each.opcode == "sub" ? ~0U : 1);
        }
        if ((each.opcode == "mul" && number <= UINT32_MAX) ||
            (each.opcode == "shl" && number < 32)) {
            return Sum().add(sumOf(in[1], depth),
                             static_cast<std::uint32_t>(
                                 each.opcode == "mul" ? number : std::uint64_t{1} << number));
        }
        return std::nullopt;
    }

    /// Its value must not depend on where in the block it is read or written.
    bool isCandidate(const Instruction& each) const {
        if ((each.opcode != "ld" && each.opcode != "st") || each.modifiers.size() != 2 ||
            each.space() != Space::Shared || !each.type() || each.type()->bytes < 4 ||
            each.operands.size() != 2 || std::abs(addressOf(each).offset / MiB) > 0) {
            return false;
        }
        const Operand& data = dataOf(each);
        return data.is(Operand::Kind::Register)
                   ? m_uses[data.value].writes == 1
                   : data.is(Operand::Kind::Integer) || data.is(Operand::Kind::Real);
    }

    /// Accesses like the one at `first` whose addresses differ from its own by a constant, up to
    /// the first instruction that none of them may pass.
    std::map<std::int64_t, std::size_t> neighboursOf(std::size_t first, std::size_t end) const {
        constexpr std::size_t farthest = 400;
        const Instruction& own = m_body[first];
        const Operand& base = addressOf(own);
        const Sum start = sumOf(base);
        std::map<std::int64_t, std::size_t> near;
        bool isOver = false;
        for (std::size_t at = first; at < std::min(end, first + farthest) && !isOver; ++at) {
            const Instruction& each = m_body[at];
            const Sum address = each.opcode == own.opcode && isCandidate(each) &&
                                        each.type()->bytes == own.type()->bytes
                                    ? sumOf(addressOf(each))
                                    : Sum();
            const bool isLike = !address.terms.empty() && address.terms == start.terms;
            const std::int64_t offset =
                base.offset + static_cast<std::int32_t>(address.constant - start.constant);
            const bool mayBeShared =
                std::ranges::any_of(each.operands, &Operand::isAddress) &&
                (each.space() == Space::Shared || each.space() == Space::Generic);
            const bool orders = each.opcode.starts_with("bar") || each.opcode == "call" ||
                                each.opcode == "membar" || each.opcode == "fence" ||
                                each.opcode == "cp";
            isOver = isLike
                         ? !near.emplace(offset, at).second && own.opcode == "st"
                         : orders || (mayBeShared && (own.opcode == "st" || each.opcode != "ld" ||
                                                      each.has("volatile")));
            each.forEachRegister([&](std::size_t number, bool isWritten) {
                isOver |= isWritten && base.is(Operand::Kind::Register) &&
                          static_cast<std::int64_t>(number) == base.value;
            });
        }
        return near;
    }

    bool merge(std::size_t at, const std::map<std::int64_t, std::size_t>& near,
               std::int64_t count) {
        const Instruction& own = m_body[at];
        const std::int64_t bytes = own.type()->bytes;
        const Remainder known = m_remainders.of(addressOf(own));
        if (count * bytes > static_cast<std::int64_t>(known.step)) {
            return false;
        }
        Operand address = addressOf(own);
        address.offset -= static_cast<std::int64_t>(known.rest) % (count * bytes);
        Instruction whole{own.opcode,
                          {"shared", "v" + std::to_string(count), "b" + std::to_string(8 * bytes)}};
        Operand data{Operand::Kind::List};
        std::vector<std::size_t> parts;
        for (std::int64_t i = 0; i < count; ++i) {
            const auto found = near.find(address.offset + i * bytes);
            if (found == near.end()) {
                return false;
            }
            parts.push_back(found->second);
            data.items.push_back(dataOf(m_body[found->second]));
            whole.merged.push_back(m_body[found->second].place);
        }
        if (std::ranges::count(parts, at) == 0) {
            return false;
        }
        const bool isLoad = own.opcode == "ld";
        whole.place = own.place;
        whole.operands = isLoad ? std::vector{data, address} : std::vector{address, data};
        for (const std::size_t part : parts) {
            m_body[part] = {.opcode = "nop", .place = m_body[part].place};
        }
        m_body[isLoad ? at : std::ranges::max(parts)] = std::move(whole);
        return true;
    }

    std::vector<Instruction>& m_body;
    std::vector<RegisterUse> m_uses;
    Remainders m_remainders;
};

void narrow(Instruction& load, const std::vector<RegisterUse>& uses) {
    const auto isUnread = [&](const Operand& item) {
        return item.is(Operand::Kind::Register) && uses[item.value].reads == 0;
    };
    std::vector<Operand>& items = load.operands[0].items;
    while (items.size() == 2 || items.size() == 4) {
        const auto middle = items.begin() + std::ssize(items) / 2;
        if (std::all_of(middle, items.end(), isUnread)) {
            items.erase(middle, items.end());
        } else if (std::all_of(items.begin(), middle, isUnread)) {
            items.erase(items.begin(), middle);
            load.operands[1].offset += std::ssize(items) * load.type()->bytes;
        } else {
            return;
        }
        std::erase(load.modifiers, "v2");
        std::ranges::replace(load.modifiers, std::string("v4"), std::string("v2"));
    }
}

} // namespace

void fitWidths(Function& function, const std::map<std::size_t, std::int64_t>& sharedOffsets) {
    const std::vector<RegisterUse> uses = usesOf(function);
    for (Instruction& each : function.body) {
        if (each.opcode == "ld" && each.operands.size() == 2 && each.type() &&
            !each.has("volatile") && std::abs(each.operands[1].offset / GiB) == 0) {
            narrow(each, uses);
        }
    }
    if (!sharedOffsets.empty()) {
        Merger merger(function, sharedOffsets);
        for (const BasicBlock& block : basicBlocksOf(function)) {
            merger.mergeIn(block);
        }
    }
}

} // namespace stridescope::ptx
