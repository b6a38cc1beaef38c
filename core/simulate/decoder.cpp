#include "core/simulate/decoder.h"

#include "core/model/lists.h"
#include "core/simulate/families.h"
#include "core/simulate/warp.h"

namespace stridescope::sim {
namespace {

using Kind = ptx::Operand::Kind;

std::uint8_t rowsFor(ptx::Type type) {
    return type.bytes > 4 ? 2 : 1;
}

void laneByLane(Warp& warp, const Op& op) {
    forEachLane(warp.active, [&](int lane) {
        Numbers numbers{};
        for (int i = 0; i < op.ins; ++i) {
            const Row* rows = warp.read(op.in[i]);
            numbers[i] = op.in[i].rows == 2 ? laneOf<std::uint64_t>(rows, lane) : rows[0][lane];
        }
        const std::array<std::uint64_t, 2> results = op.scalar(op, numbers);
        for (int i = 0; i < op.outs; ++i) {
            for (int row = 0; row < op.out[i].rows; ++row) {
                warp.frame[op.out[i].row + row][lane] = static_cast<Word>(results[i] >> (32 * row));
            }
        }
    });
}

} // namespace

void Decoder::decode(Routine& routine) {
    const ptx::Function& function = routine.function;
    m_routine = &routine;
    m_allocation = ptx::allocate(function);
    m_uses = ptx::usesOf(function);
    routine.start = static_cast<std::int32_t>(m_program.ops.size());
    routine.firstRegisterRow += static_cast<std::uint32_t>(function.frameBytes / wordBytes);
    routine.unsetRows = m_allocation.unsetWords;
    routine.rows = routine.firstRegisterRow + m_allocation.words;

    // LLVM takes the address of each private array by adding its offset to the frame's.
    m_arrayStarts.clear();
    for (const ptx::Instruction& each : function.body) {
        if (each.opcode == "add" && each.operands.size() == 3 &&
            each.operands[2].is(Kind::Integer) && frameVariableOf(each.operands[1])) {
            m_arrayStarts.push_back(each.operands[2].value);
        }
    }
    std::ranges::sort(m_arrayStarts);

    std::vector<std::int32_t> starts;
    for (const ptx::Instruction& each : function.body) {
        starts.push_back(static_cast<std::int32_t>(m_program.ops.size()));
        m_op = {.source = &each};
        m_modifiers.assign(each.modifiers.begin(), each.modifiers.end());
        constexpr std::array families{
            decodeMove,   decodeComparison,   decodeConversion,  decodeFloat,     decodeInteger,
            decodeBits,   decodeLoadOrStore,  decodeLibraryCall, decodeControl,   decodeBarrier,
            decodeAtomic, decodeWarpFunction, decodeMaths,       decodeAsyncCopy, decodeMatrix};
        require(std::ranges::any_of(families, [this](auto family) { return family(*this); }) &&
                m_modifiers.empty());
        if (m_op.run) {
            m_op.flops = each.flops();
            m_program.ops.push_back(m_op);
        }
    }
    for (Op& each : std::span(m_program.ops).subspan(routine.start)) {
        if (each.source->opcode == "bra" || each.source->opcode == "brx") {
            each.target = starts[each.target];
        }
    }
}

bool Decoder::is(Words opcodes) const {
    return isAmong(instruction().opcode, opcodes);
}

bool Decoder::take(std::string_view modifier) {
    return takeOneOf({modifier}).has_value();
}

void Decoder::ignore(Words modifiers) {
    std::erase_if(m_modifiers, [&](std::string_view own) {
        // Hints for the caches change no result.
        return isAmong(own, modifiers) || own.starts_with("L1::") || own.starts_with("L2::");
    });
}

std::optional<std::size_t> Decoder::takeOneOf(Words modifiers) {
    const auto found = std::ranges::find_first_of(m_modifiers, modifiers);
    if (found == m_modifiers.end()) {
        return std::nullopt;
    }
    const std::size_t place = std::ranges::find(modifiers, *found) - modifiers.begin();
    m_modifiers.erase(found);
    return place;
}

std::size_t Decoder::choose(Words modifiers) {
    const std::optional<std::size_t> place = takeOneOf(modifiers);
    require(place.has_value());
    return *place;
}

ptx::Type Decoder::type() {
    const auto found = std::ranges::find_if(
        m_modifiers, [](std::string_view own) { return ptx::typeNamed(own).has_value(); });
    require(found != m_modifiers.end());
    const ptx::Type named = *ptx::typeNamed(*found);
    m_modifiers.erase(found);
    return named;
}

const ptx::Operand& Decoder::operand(std::size_t place) const {
    require(place < operandCount());
    return instruction().operands[place];
}

std::span<const ptx::Operand> Decoder::itemsOf(std::size_t place) const {
    const ptx::Operand& whole = operand(place);
    return whole.is(Kind::List) ? std::span(whole.items) : std::span(&whole, 1);
}

ptx::Type Decoder::typeOf(const ptx::Operand& operand, ptx::Type usual) const {
    return operand.is(Kind::Register) ? m_routine->function.registers[operand.value] : usual;
}

bool Decoder::isRead(const ptx::Operand& operand) const {
    return operand.is(Kind::Register) && m_uses[operand.value].reads > 0;
}

const ptx::Variable* Decoder::frameVariableOf(const ptx::Operand& operand) const {
    const ptx::Operand* source = &operand;
    // The local address comes from a move, and the generic one from that.
    for (const char* opcode : {"cvta", "mov"}) {
        if (source->is(Kind::Register) && m_uses[source->value].writes == 1) {
            const ptx::Instruction& writer = m_routine->function.body[m_uses[source->value].writer];
            source = writer.opcode == opcode && writer.operands.size() == 2 &&
                             writer.operands[1].offset == 0
                         ? &writer.operands[1]
                         : source;
        }
    }
    const ptx::Variable* variable =
        source->is(Kind::Variable) ? &m_program.module.variables[source->value] : nullptr;
    return variable && (source == &operand || variable->name.starts_with("__local_depot")) &&
                   variable->offset + variable->bytes <= m_routine->function.frameBytes
               ? variable
               : nullptr;
}

Ref Decoder::refOf(const ptx::Operand& operand, ptx::Type type) const {
    require(operand.is(Kind::Register) && rowsFor(type) <= rowsFor(typeOf(operand, type)) &&
            (operand.offset == 0 || operand.isAddress));
    const ptx::Type held = typeOf(operand, type);
    return {m_routine->firstRegisterRow + m_allocation.firstWords[operand.value], true,
            rowsFor(type), static_cast<std::uint8_t>(held.isPredicate() ? 0 : held.bytes)};
}

void Decoder::source(const ptx::Operand& operand, ptx::Type type) {
    require(!operand.isNegated && m_op.ins < std::ssize(m_op.in));
    if (operand.is(Kind::Integer) || operand.is(Kind::Real)) {
        constant(type.isPredicate() ? predicateOf(operand.value != 0) : ptx::bitsOf(operand, type),
                 rowsFor(type));
    } else {
        m_op.in.at(m_op.ins++) = refOf(operand, type);
    }
}

void Decoder::predicate(const ptx::Operand& operand) {
    m_op.negates = operand.isNegated;
    source({operand.kind, operand.value}, predicateType);
}

void Decoder::constant(std::uint64_t bits, int rows) {
    std::vector<Row>& constants = m_program.constants;
    const auto [known, isNew] = m_constants.try_emplace(bits, constants.size());
    if (isNew) {
        constants.push_back(rowFilledWith(static_cast<Word>(bits)));
        constants.push_back(rowFilledWith(static_cast<Word>(bits >> 32)));
    }
    m_op.in.at(m_op.ins++) = {known->second, false, static_cast<std::uint8_t>(rows)};
}

void Decoder::result(const ptx::Operand& operand, ptx::Type type) {
    require(m_op.outs < std::ssize(m_op.out) && instruction().hasResult());
    m_op.out.at(m_op.outs++) =
        operand.is(Kind::None) ? Ref{Routine::sinkRow, true, rowsFor(type)} : refOf(operand, type);
}

void Decoder::operands(ptx::Type ofResult, std::initializer_list<ptx::Type> ofSources) {
    require(operandCount() == ofSources.size() + 1);
    result(operand(0), ofResult);
    for (const ptx::Type type : ofSources) {
        source(operand(m_op.ins + 1), type);
    }
}

void Decoder::scalar(Scalar function, std::uint32_t weight) {
    require(m_op.ins <= 4 && m_op.outs <= 2);
    m_op.run = laneByLane;
    m_op.scalar = function;
    m_op.weight = weight;
}

Site& Decoder::newSite(ptx::Space space, Motion motion) {
    return m_program.sites.emplace_back(Site{m_program.sites.size(), m_op.source, space, motion});
}

std::int32_t Decoder::privateArray(std::int64_t first, std::int64_t end) {
    std::vector<PrivateArray>& arrays = m_program.privateArrays;
    const auto place = std::ranges::find_if(arrays,
                                            [&](const PrivateArray& each) {
                                                return each.first == first && each.end == end;
                                            }) -
                       arrays.begin();
    if (place == std::ssize(arrays)) {
        require(arrays.size() < PrivateArray::most);
        arrays.push_back({first, end});
    }
    return static_cast<std::int32_t>(place);
}

std::int32_t Decoder::privateArrayAt(const ptx::Variable& variable, std::int64_t offset) {
    require(offset >= 0 && offset <= variable.bytes);
    const auto next = std::ranges::upper_bound(m_arrayStarts, offset);
    return privateArray(variable.offset + offset,
                        variable.offset + (next == m_arrayStarts.end()
                                               ? variable.bytes
                                               : std::min(*next, variable.bytes)));
}

void Decoder::refuse() const {
    throw Halt{{.at = m_program.locationOf(instruction().place),
                .cause = Diagnostic::Cause::UnknownInstruction,
                .subject = instruction().name()}};
}

} // namespace stridescope::sim
