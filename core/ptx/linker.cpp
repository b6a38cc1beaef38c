#include "core/ptx/linker.h"

#include "core/model/lists.h"

namespace stridescope::ptx {
namespace {

/// Shared memory that is extern gets its size from the launch.
bool isOnlyDeclared(const Variable& variable) {
    return variable.isExternal && variable.space != Space::Shared;
}

void forEachOperand(Module& module, const std::function<void(Operand&)>& visit) {
    for (Variable& variable : module.variables) {
        for (auto& pointer : variable.pointers) {
            visit(pointer.second);
        }
    }
    for (Function& function : module.functions) {
        for (Instruction& instruction : function.body) {
            for (Operand& operand : instruction.operands) {
                visit(operand);
                std::ranges::for_each(operand.items, visit);
            }
        }
    }
}

void append(Module& module, Module other) {
    const std::int64_t variables = std::ssize(module.variables);
    const std::int64_t functions = std::ssize(module.functions);
    // A library's file has a number and no name, so the numbers of two modules stay far apart.
    const int files = (static_cast<int>(functions) + 1) << 12;
    forEachOperand(other, [&](Operand& operand) {
        operand.value += operand.is(Operand::Kind::Variable)   ? variables
                         : operand.is(Operand::Kind::Function) ? functions
                                                               : 0;
    });
    for (Function& function : other.functions) {
        for (std::vector<std::size_t>* places : {&function.parameters, &function.results}) {
            std::ranges::for_each(*places, [&](std::size_t& place) { place += variables; });
        }
        function.place.file += files;
        for (Instruction& instruction : function.body) {
            instruction.place.file += files;
        }
        module.functions.push_back(std::move(function));
    }
    std::ranges::move(other.variables, std::back_inserter(module.variables));
    for (const auto& [number, name] : other.files) {
        module.files[number + files] = name;
    }
}

} // namespace

bool needsOthers(const Module& module) {
    constexpr std::array ofDriver{"vprintf", "__assertfail", "malloc", "free",
                                  "__ubsan_handle_out_of_bounds"};
    return std::ranges::any_of(module.variables, isOnlyDeclared) ||
           std::ranges::any_of(module.functions, [&](const Function& function) {
               return function.body.empty() && !isAmong(function.name, ofDriver);
           });
}

void link(Module& module, const std::vector<const Module*>& others) {
    for (const Module* other : others) {
        if (!other->functions.empty() || !other->variables.empty()) {
            append(module, *other);
            // So that the next has other numbers for its files, even after one with no function.
            module.functions.emplace_back();
        }
    }
    std::map<std::string, std::int64_t> defined;
    for (std::int64_t i = 0; i < std::ssize(module.functions); ++i) {
        if (!module.functions[i].body.empty()) {
            defined.emplace(module.functions[i].name, i);
        }
    }
    for (std::int64_t i = 0; i < std::ssize(module.variables); ++i) {
        if (!module.variables[i].isExternal) {
            defined.emplace("variable " + module.variables[i].name, i);
        }
    }
    forEachOperand(module, [&](Operand& operand) {
        const auto found =
            operand.is(Operand::Kind::Function) && module.functions[operand.value].body.empty()
                ? defined.find(module.functions[operand.value].name)
            : operand.is(Operand::Kind::Variable) && isOnlyDeclared(module.variables[operand.value])
                ? defined.find("variable " + module.variables[operand.value].name)
                : defined.end();
        operand.value = found == defined.end() ? operand.value : found->second;
    });
}

} // namespace stridescope::ptx
