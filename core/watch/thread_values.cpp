#include "core/watch/thread_values.h"

#include "core/model/real_number.h"
#include "core/model/strings.h"
#include "core/simulate/access.h"
#include "core/simulate/numbers.h"

#include <fmt/format.h>

#include <ranges>

namespace stridescope::watch {
namespace {

using ValueKind = ptx::SourceType::Kind;

std::optional<std::uint64_t> bitsIn(std::span<const std::byte> all, std::int64_t offset,
                                    std::int64_t bytes) {
    if (offset + bytes > std::ssize(all)) {
        return std::nullopt;
    }
    std::uint64_t bits = 0;
    std::memcpy(&bits, &all[offset], bytes);
    return bits;
}

/// From bytes that lie in rows, as those of a stack and of an access do.
std::optional<std::uint64_t> bitsInRows(const sim::Block& block, const sim::Row* words,
                                        const sim::Row* origins, int lane, std::int64_t offset,
                                        std::int64_t bytes) {
    std::uint64_t bits = 0;
    for (std::int64_t at = offset + bytes; at-- > offset;) {
        const std::int64_t shift = at % wordBytes * 8;
        if (origins && (block.patterns.bitsOf(origins[at / wordBytes][lane]) >> shift & 255) != 0) {
            return std::nullopt;
        }
        bits = bits << 8 | (words[at / wordBytes][lane] >> shift & 255);
    }
    return bits;
}

} // namespace

std::string shortText(const Datum& number) {
    constexpr std::size_t longest = 7;
    const std::optional<double> value = realNumberIn(number.text);
    std::string text = number.text;
    // A whole number stays exact for as long as it fits.
    const std::size_t wanted =
        number.kind == Datum::Kind::Real && text.find('.') != std::string::npos ? 5 : longest;
    for (int digits = 4; value && digits > 0 && text.size() > (digits > 2 ? wanted : longest);
         --digits) {
        text = replaced(
            replaced(replaced(fmt::format("{:.{}g}", *value, digits), "e+0", "e"), "e+", "e"),
            "e-0", "e-");
    }
    return text.substr(0, longest);
}

const ArrayShape* shapeOf(const std::vector<ArrayShape>& arrays, const Cell& cell) {
    const auto found =
        std::ranges::find_if(arrays, [&](const ArrayShape& each) { return each.holds(cell); });
    return found == arrays.end() ? nullptr : &*found;
}

ThreadValues::Reader ThreadValues::readerOf(const sim::Array& array) const {
    return [this, &array](std::int64_t offset, std::int64_t bytes) -> std::optional<std::uint64_t> {
        sim::Buffer* buffer = array.isShared() ? nullptr : &m_block.memory.at(array.number);
        if (offset < 0 || offset + bytes > array.bytes || (buffer && buffer->isFreed())) {
            return std::nullopt;
        }
        for (std::int64_t at = offset; at < offset + bytes; ++at) {
            const std::int64_t own = array.offset + at;
            const bool isSet = buffer ? !buffer->setBits() || buffer->setBits().of(at, 1) != 0
                                      : (m_block.sharedSetBits[own / 64] >> own % 64 & 1) != 0;
            if (!isSet || m_block.unsetBytes.contains(sim::keyOf(array, at))) {
                return std::nullopt;
            }
        }
        return buffer ? bitsIn(buffer->read(offset, bytes), 0, bytes)
                      : bitsIn(m_block.shared, array.offset + offset, bytes);
    };
}

ThreadValues::Reader ThreadValues::readerOfStack(int thread) const {
    return [this, thread](std::int64_t offset, std::int64_t bytes) {
        const sim::Warp& warp = m_state.warp(thread / sim::warpSize);
        return offset < 0 || offset + bytes > wordBytes * std::ssize(warp.stack)
                   ? std::nullopt
                   : bitsInRows(m_block, warp.stack.data(), warp.origins.data(),
                                thread % sim::warpSize, offset, bytes);
    };
}

std::string ThreadValues::pointerText(const ptx::SourceType& type, std::uint64_t address) const {
    // OpenCL's pointers to local memory are no generic addresses.
    const bool isLocal = address >> 32 == 0 && m_block.program.launch.language == Language::OpenCl;
    const sim::Target target =
        sim::targetOf(m_state.warp(0), address | (isLocal ? sim::startOf(sim::Window::Shared) : 0));
    if (!target.array) {
        return address == 0                                     ? "null"
               : sim::windowOf(address) == sim::Window::Private ? "the address of a variable"
                                                                : fmt::format("{:#x}", address);
    }
    const ArrayShape* shape = shapeOf(m_arrays, startOf(*target.array));
    const std::int64_t size = type.element ? type.element->bytes : 0;
    if (shape && target.byte >= 0 &&
        shape->cellOf(shape->numberAt(target.byte)).byte == target.byte) {
        const std::string name = shape->nameOf(shape->numberAt(target.byte));
        const bool isOfElement = target.byte % shape->elementBytes == 0;
        return "&" +
               name.substr(0, name.size() - (isOfElement ? shape->members.front().name.size() : 0));
    }
    return size > 0 && target.byte % size == 0
               ? fmt::format("&{}[{}]", target.array->name, target.byte / size)
               : fmt::format("{} {:+} bytes", target.array->name, target.byte);
}

Datum ThreadValues::numberOf(const ptx::SourceType& type, std::optional<std::uint64_t> bits) const {
    using enum ptx::Type::Kind;
    const auto bytes = static_cast<int>(type.bytes);
    if (!bits) {
        return {};
    }
    switch (type.kind) {
    case ValueKind::Signed:
        return {Datum::Kind::Whole,
                std::to_string(static_cast<std::int64_t>(sim::extended(*bits, {Signed, bytes})))};
    case ValueKind::Unsigned:
        return {Datum::Kind::Whole, std::to_string(*bits)};
    case ValueKind::Bool:
        return {Datum::Kind::Truth, (*bits & 1) != 0 ? "true" : "false"};
    case ValueKind::Pointer:
    case ValueKind::Reference:
        return {Datum::Kind::Pointer, pointerText(type, *bits)};
    default:
        const double real = sim::realOf(*bits, {type.kind == ValueKind::Half     ? Half
                                                : type.kind == ValueKind::BFloat ? BFloat
                                                                                 : Float,
                                                bytes});
        return {Datum::Kind::Real,
                bytes == 8 ? fmt::to_string(real) : fmt::to_string(static_cast<float>(real))};
    }
}

Datum ThreadValues::datumOf(const ptx::SourceType& type, const Reader& read, std::int64_t offset,
                            int thread, int& room) const {
    --room;
    if (type.kind == ValueKind::Array || type.kind == ValueKind::Struct ||
        type.kind == ValueKind::Other) {
        const bool isList = type.kind == ValueKind::Array;
        const std::int64_t count = isList ? type.count() : std::ssize(type.members);
        Datum whole{isList ? Datum::Kind::List : Datum::Kind::Struct};
        for (std::int64_t i = 0; i < count && room > 0; ++i) {
            const ptx::SourceType::Member part =
                isList ? ptx::SourceType::Member{{}, i * type.element->bytes, type.element}
                       : type.members[i];
            whole.parts.emplace_back(datumOf(*part.type, read, offset + part.offset, thread, room))
                .name = part.name;
        }
        whole.text = std::ssize(whole.parts) < count ? "..." : "";
        return whole;
    }
    const std::optional<std::uint64_t> bits = read(offset, type.bytes);
    if (bits && type.kind == ValueKind::Reference && type.element) {
        const sim::Target target = sim::targetOf(m_state.warp(thread / sim::warpSize), *bits);
        if (target.isPrivate || target.array) {
            return datumOf(*type.element,
                           target.array ? readerOf(*target.array) : readerOfStack(thread),
                           target.array ? target.byte : target.stackByte, thread, room);
        }
    }
    return numberOf(type, bits);
}

std::vector<Datum> ThreadValues::variablesOf(int thread) const {
    constexpr int mostParts = 300;
    const sim::Program& program = m_block.program;
    const sim::Stepper::Trail& trail = m_state.trail(thread / sim::warpSize);
    const int lane = thread % sim::warpSize;
    if (!sim::holds(trail.begun, lane)) {
        return {};
    }
    const auto op = static_cast<std::int32_t>(trail.op[lane]);
    const ptx::Function& function =
        std::ranges::upper_bound(program.routines, op, {}, &sim::Routine::start)[-1].function;
    const ptx::Instruction& last = *program.ops[op].source;
    const std::int64_t frame = wordBytes * (trail.base[lane] + sim::Routine::firstMemoryRow);
    std::vector<Datum> all;
    for (int scope = last.scope; scope > 0; scope = function.scopes[scope - 1].outer) {
        for (const ptx::SourceVariable& variable :
             function.scopes[scope - 1].variables | std::views::reverse) {
            if (variable.line > last.place.line ||
                std::ranges::count(all, variable.name, &Datum::name) > 0) {
                continue;
            }
            const Reader ofArgument = [&](std::int64_t offset, std::int64_t bytes) {
                const std::vector<sim::Argument>& given = program.launch.arguments;
                return *variable.argument < given.size()
                           ? bitsIn(given[*variable.argument].bytes, offset, bytes)
                           : std::nullopt;
            };
            ptx::SourceType type = *variable.type;
            type.kind = variable.name == "this" && type.kind == ValueKind::Pointer
                            ? ValueKind::Reference
                            : type.kind;
            int room = mostParts;
            all.emplace_back(datumOf(type, variable.offset ? readerOfStack(thread) : ofArgument,
                                     variable.offset ? frame + *variable.offset : 0, thread, room))
                .name = variable.name;
        }
    }
    std::ranges::reverse(all);
    return all;
}

Datum ThreadValues::valueOf(const ArrayShape& shape, std::int64_t number) const {
    const ptx::SourceType& type = shape.typeOf(number);
    return numberOf(type, readerOf(shape.array)(shape.cellOf(number).byte, type.bytes));
}

Datum ThreadValues::valueOf(const ArrayShape& shape, std::int64_t number,
                            std::span<const std::byte> bytes) const {
    const ptx::SourceType& type = shape.typeOf(number);
    return numberOf(type, bitsIn(bytes, 0, type.bytes));
}

bool ThreadValues::holdsGarbage(const ArrayShape& shape, std::int64_t number) const {
    return m_block.unsetBytes.contains(sim::keyOf(shape.array, shape.cellOf(number).byte));
}

std::vector<Touch> ThreadValues::touchesOf(const sim::Request& request, int lane) const {
    const ArrayShape* shape = shapeOf(m_arrays, startOf(*request.array));
    if (!shape || !sim::holds(request.shape->lanes, lane)) {
        return {};
    }
    const sim::Data& data = *request.values;
    const std::int64_t first = request.byteOf(lane);
    const std::int64_t end = first + request.site->bytes;
    std::vector<Touch> all;
    for (std::int64_t number = shape->numberAt(first);
         number <= shape->numberAt(end - 1) && number < shape->cellCount(); ++number) {
        const Cell cell = shape->cellOf(number);
        const ptx::SourceType& type = shape->typeOf(number);
        const auto valueIn = [&](int own) {
            return cell.byte < first || cell.byte + type.bytes > end
                       ? valueOf(*shape, number)
                       : numberOf(type, bitsInRows(m_block, data.words.data(),
                                                   data.hasUnset ? data.origins.data() : nullptr,
                                                   own, cell.byte - first, type.bytes));
        };
        // It may be only the padding of a struct.
        if (cell.byte + type.bytes <= first) {
            continue;
        }
        const std::int64_t members = std::ssize(shape->members);
        Touch touch{.writes = request.site->motion == Motion::Write,
                    .cell = cell,
                    .array = shape->array.name,
                    .index = number / members,
                    .member = shape->members[number % members].name,
                    .name = shape->nameOf(number),
                    .value = valueIn(lane)};
        all.push_back(touch);
        if (request.site->motion == Motion::Atomic) {
            // The lanes take turns, so the next one there has found what this one left.
            const sim::Mask later = request.shape->lanes & sim::lanesWhere([&](int other) {
                                        return other > lane && request.byteOf(other) == first;
                                    });
            touch.writes = true;
            touch.value = later == 0 ? valueOf(*shape, number) : valueIn(sim::firstOf(later));
            all.push_back(touch);
        }
    }
    return all;
}

} // namespace stridescope::watch
