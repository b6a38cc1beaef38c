#pragma once

#include "core/ptx/registers.h"
#include "core/simulate/program.h"

#include <initializer_list>

namespace stridescope::sim {

constexpr ptx::Type wordType{ptx::Type::Kind::Bits, 4};
constexpr ptx::Type longType{ptx::Type::Kind::Bits, 8};
constexpr ptx::Type predicateType{ptx::Type::Kind::Predicate, 4};

/// Turns instructions into Ops. Each family of instructions takes the modifiers and operands that
/// it understands, and an instruction with any other is refused. Its members throw Halt.
class Decoder {
public:
    using Words = std::initializer_list<std::string_view>;

    explicit Decoder(Program& program) : m_program(program) {}

    void decode(Routine& routine);

    Program& program() { return m_program; }
    const Routine& routine() const { return *m_routine; }
    const ptx::Instruction& instruction() const { return *m_op.source; }
    Op& op() { return m_op; }
    bool is(Words opcodes) const;

    bool take(std::string_view modifier);
    void ignore(Words modifiers);
    /// The place in this list of the first modifier that is in it.
    std::optional<std::size_t> takeOneOf(Words modifiers);
    std::size_t choose(Words modifiers);
    /// The next type that it names.
    ptx::Type type();

    std::size_t operandCount() const { return instruction().operands.size(); }
    const ptx::Operand& operand(std::size_t place) const;
    /// The items of a list, or else the operand itself.
    std::span<const ptx::Operand> itemsOf(std::size_t place) const;
    /// A register's own type, or else `usual`.
    ptx::Type typeOf(const ptx::Operand& operand, ptx::Type usual) const;
    bool isRead(const ptx::Operand& operand) const;
    /// For a register that points to its function's private memory, that variable.
    const ptx::Variable* frameVariableOf(const ptx::Operand& operand) const;

    // These add an operand to the Op.
    void source(const ptx::Operand& operand, ptx::Type type);
    /// It may be negated.
    void predicate(const ptx::Operand& operand);
    void constant(std::uint64_t bits, int rows = 1);
    void result(const ptx::Operand& operand, ptx::Type type);
    /// The first operand is the result, and the others are the sources.
    void operands(ptx::Type ofResult, std::initializer_list<ptx::Type> ofSources);
    /// The Op is run lane by lane, which is slower and can do anything.
    void scalar(Scalar function, std::uint32_t weight = 1);
    /// The Op does nothing, so it is left out.
    void drop() { m_op.run = nullptr; }

    Site& newSite(ptx::Space space, Motion motion);
    /// Gives the array's number.
    std::int32_t privateArray(std::int64_t first, std::int64_t end);
    /// The private array of a frame that begins at this byte of this variable.
    std::int32_t privateArrayAt(const ptx::Variable& variable, std::int64_t offset);

    [[noreturn]] void refuse() const;
    void require(bool condition) const {
        if (!condition) {
            refuse();
        }
    }

private:
    Ref refOf(const ptx::Operand& operand, ptx::Type type) const;

    Program& m_program;
    const Routine* m_routine = nullptr;
    ptx::Allocation m_allocation;
    std::vector<ptx::RegisterUse> m_uses;
    std::vector<std::int64_t> m_arrayStarts;
    std::map<std::uint64_t, std::uint32_t> m_constants{{0, 0}};
    Op m_op;
    std::vector<std::string_view> m_modifiers;
};

} // namespace stridescope::sim
