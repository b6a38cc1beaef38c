#pragma once

#include "core/generate/device_program.h"

#include <set>

// An address in global memory is the device's own. One in any other memory is an offset into that
// memory's one array, and as a generic address it also carries a tag for the memory.

namespace stridescope::generate {

constexpr ptx::Type wordType{ptx::Type::Kind::Unsigned, 4};
constexpr ptx::Type longType{ptx::Type::Kind::Unsigned, 8};
constexpr ptx::Type predicateType{ptx::Type::Kind::Predicate, 4};

/// What all the code of a program shares.
struct Context {
    const Job& job;
    DeviceProgram program;
    /// An expression for each variable that is in no frame, by its place.
    std::map<std::size_t, std::string> addresses;
    /// Where a generic address can point, besides global memory.
    std::set<ptx::Space> genericSpaces;
};

/// One copy of a function in a kernel.
struct Instance {
    const ptx::Function& function;
    int number = 0;
    /// Where its frame begins in private memory. It is not fixed in a copy that calls share.
    std::optional<std::int64_t> frame;

    std::string registerName(std::size_t place) const;
    /// The offset of this byte of its frame.
    std::string inFrame(std::int64_t offset) const;
};

/// The type of OpenCL C that holds it.
std::string typeName(ptx::Type type);
/// A type that has the same bits, and that may be used for any bytes of memory.
std::string bitsName(ptx::Type type, std::size_t count = 1);
std::string bitsOf(const std::string& value, ptx::Type type);
std::string valueOf(const std::string& bits, ptx::Type type);
/// What is added to an address in this memory to make it a generic one.
std::uint64_t tagOf(ptx::Space space);
std::uint64_t addressOfFunction(std::size_t place);

/// One instruction, with its operands as expressions. Its members throw Unsupported.
class Step {
public:
    Step(Context& shared, const Instance& within, const ptx::Instruction& own)
        : context(shared), instance(within), instruction(own) {}

    const Target& target() const { return context.job.target; }
    bool is(std::initializer_list<std::string_view> opcodes) const;
    /// The first of these that it has, or an empty text.
    std::string_view modifierAmong(std::initializer_list<std::string_view> modifiers) const;
    /// Those that it names, in their order.
    std::vector<ptx::Type> types() const;
    const ptx::Operand& operand(std::size_t place) const;
    std::vector<ptx::Operand> itemsOf(std::size_t place) const;
    Location location() const;

    std::string read(const ptx::Operand& operand, ptx::Type type) const;
    std::string read(std::size_t place, ptx::Type type) const { return read(operand(place), type); }
    /// A statement.
    std::string write(const ptx::Operand& operand, ptx::Type type, const std::string& value) const;
    /// A statement, which `access` gives for a memory and a pointer to the bytes that the operand
    /// names in it. A generic address has one for each memory that it may be in.
    std::string
    atAddress(const ptx::Operand& address, ptx::Space space,
              const std::function<std::string(ptx::Space, const std::string&)>& access) const;

    /// Without a feature it names the instruction.
    [[noreturn]] void refuse(const std::string& feature = {}) const;

    Context& context;
    const Instance& instance;
    const ptx::Instruction& instruction;

private:
    std::string special(const std::string& name) const;
};

/// For any instruction but a branch, a call or a barrier.
std::string statementOf(const Step& step);

// Each of these gives the statements for one family of instructions, and nothing for any other, or
// for one that is better left to NVIDIA's assembler.

std::optional<std::string> moveText(const Step& step);
std::optional<std::string> comparisonText(const Step& step);
std::optional<std::string> arithmeticText(const Step& step);
std::optional<std::string> conversionText(const Step& step);
std::optional<std::string> accessText(const Step& step);
std::optional<std::string> atomicText(const Step& step);
/// The instruction itself, for an NVIDIA GPU.
std::string inlineText(const Step& step);

} // namespace stridescope::generate
