// Calls of the user's functions, their templates and overloads, and their definitions.

#include "core/language/translator.h"
#include "core/model/strings.h"

#include <fmt/format.h>

#include <utility>

#include <algorithm>

namespace stridescope {
namespace {

/// A template's parameter, whose type is Deduced with its number as the count, takes its part of
/// the argument's type.
void deduce(const Type& parameter, const Type& argument, std::map<std::int64_t, Type>& found) {
    if (parameter.kind == Type::Kind::Deduced) {
        found.emplace(parameter.count, unqualified(argument));
    } else if (parameter.element && argument.element) {
        deduce(*parameter.element, *argument.element, found);
    }
}

/// How poorly an argument suits a parameter: 0 for the same type, and nothing for no fit.
std::optional<int> distance(const Type& argument, const Type& parameter, bool isZero) {
    if (isSameType(argument, parameter)) {
        return 0;
    }
    if (argument.isArithmetic() && parameter.isArithmetic()) {
        return isSameType(argument.isFloat() ? doubleType : commonType(argument, intType),
                          parameter)
                   ? 1
                   : 2;
    }
    const bool fits =
        parameter.isPointer()
            ? isZero || (argument.isPointer() && parameter.element->kind == Type::Kind::Void)
            : argument.isPointer() && parameter.kind == Type::Kind::Bool;
    return fits ? std::optional(2) : std::nullopt;
}

Type settled(Type type, Spaces& spaces) {
    if (type.element) {
        type.element = std::make_shared<Type>(settled(*type.element, spaces));
        type.space = spaces.settle(type.space);
    }
    return type;
}

KernelParameter describe(KernelParameter::Kind kind, const std::string& name, int line,
                         const Type& type) {
    const Type& inner = innermost(type);
    const bool hasNumbers = inner.isArithmetic() || inner.kind == Type::Kind::Vector;
    return {kind,
            name,
            hasNumbers ? std::optional(inner.scalar) : std::nullopt,
            sizeOf(type),
            inner.kind == Type::Kind::Vector,
            inner.isConst,
            line};
}

bool isForDevice(const Declaration& function) {
    return function.isFunction && function.headHas({"__device__", "constexpr"});
}

} // namespace

KernelSignature Translator::addKernel(const Declaration& kernel, const Tokens& templateArguments,
                                      int line) {
    cursor() = Cursor({}, line);
    std::optional<Candidate> chosen = candidate(kernel, templateArguments, {});
    if (!chosen) {
        throw SourceError(line, kernel.templateParameters.empty()
                                    ? kernel.name + " is not a template."
                                    : fmt::format("Give the arguments of the template {}, as in "
                                                  "{}<float, 32><<<...>>>. It takes {}.",
                                                  kernel.name, kernel.name,
                                                  spelled(kernel.templateParameters)));
    }
    for (const Declarator& parameter : chosen->parameters) {
        const Type& held =
            innermost(parameter.type.isPointer() ? *parameter.type.element : parameter.type);
        if (parameter.isReference || held.isPointer() ||
            (held.structure && held.structure->holdsPointer)) {
            throw SourceError(
                parameter.line,
                fmt::format(
                    "Stridescope cannot translate the argument {}, because it is a reference or "
                    "leads to further pointers. Pass each array as an argument of its own.",
                    inQuotes(parameter.name)));
        }
    }
    return instance(*chosen).signature;
}

std::vector<Translator::Declarator> Translator::parametersOf(const Declaration& function,
                                                             const Names& bindings) {
    std::vector<Declarator> parameters;
    for (const Detour inside(*this, function.parameters, {bindings}); !cursor().atEnd();) {
        Declarator read = declarator(specifiers().type);
        read.type = read.type.isArray() && !read.isReference
                        ? pointerTo(*read.type.element, m_spaces.unknown())
                        : read.type;
        read.preset = cursor().accept("=") ? cursor().until({","}) : TokenSpan{};
        if (read.type.kind != Type::Kind::Void) {
            read.name = read.name.empty() ? fmt::format("unnamed{}", parameters.size()) : read.name;
            parameters.push_back(std::move(read));
        }
        if (!cursor().atEnd()) {
            cursor().expect(",");
        }
    }
    return parameters;
}

std::optional<Translator::Candidate> Translator::candidate(const Declaration& function,
                                                           TokenSpan templateArguments,
                                                           const std::vector<Operand>& arguments) {
    const auto partsOf = [](TokenSpan list) {
        return splitAtCommas(list.size() < 2 ? TokenSpan{} : list.subspan(1, list.size() - 2));
    };
    const std::vector<TokenSpan> wanted = partsOf(function.templateParameters);
    const std::vector<TokenSpan> given = partsOf(templateArguments);
    if (!function.templateParameters.empty() && wanted.empty()) {
        throw SourceError(function.line,
                          "Stridescope cannot translate the specialisation of a template.");
    }
    if (given.size() > wanted.size()) {
        return std::nullopt;
    }
    Candidate made{&function};
    std::vector<std::string> open;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        Declarator parameter;
        bool isType = false;
        {
            const Detour inside(*this, wanted[i], {made.bindings});
            isType = cursor().accept("typename") || cursor().accept("class");
            parameter = declarator(isType ? Type{} : specifiers().type);
            parameter.preset = cursor().accept("=") ? cursor().rest() : TokenSpan{};
        }
        if (i >= given.size() && parameter.preset.empty()) {
            if (!isType) {
                return std::nullopt;
            }
            made.bindings[parameter.name] = {
                {{.kind = Type::Kind::Deduced, .count = std::ssize(open)}}, true};
            open.push_back(parameter.name);
            continue;
        }
        if (i >= given.size() && isType && !arguments.empty()) {
            throw SourceError(parameter.line,
                              "Stridescope cannot translate a call that leaves out a template's "
                              "type that has a default. Name the type in the call.");
        }
        // What is given means what it does to the caller, and a default what it does to the
        // template.
        const Detour inside(*this, i < given.size() ? given[i] : parameter.preset,
                            i < given.size() ? m_frame.scopes : std::vector{made.bindings});
        const auto value =
            isType ? std::nullopt
                   : wrapped(constantExpression("A template's argument"), parameter.type);
        if (!isType && !value) {
            refuse("a template's argument that is neither a type nor a whole number");
        }
        made.bindings[parameter.name] =
            isType ? Symbol{{typeName()}, true} : Symbol{constantOf(*value, parameter.type)};
        cursor().expectEnd();
    }
    made.parameters = parametersOf(function, made.bindings);
    std::map<std::int64_t, Type> found;
    for (std::size_t i = 0; i < std::min(arguments.size(), made.parameters.size()); ++i) {
        deduce(made.parameters[i].type,
               (made.parameters[i].isReference ? arguments[i] : decayed(arguments[i])).type, found);
    }
    for (std::size_t i = 0; i < open.size(); ++i) {
        if (!found.contains(static_cast<std::int64_t>(i))) {
            return std::nullopt;
        }
        made.bindings[open[i]].value.type = found.at(static_cast<std::int64_t>(i));
    }
    made.parameters = parametersOf(function, made.bindings);
    return made;
}

std::optional<Translator::Candidate>
Translator::bestCandidate(const Token& name, TokenSpan templateArguments,
                          const std::vector<Operand>& arguments) {
    std::vector<std::pair<std::vector<int>, Candidate>> viable;
    for (const Declaration* function : m_declarations.named(name.text)) {
        std::optional<Candidate> each = isForDevice(*function)
                                            ? candidate(*function, templateArguments, arguments)
                                            : std::nullopt;
        if (!each || each->parameters.size() < arguments.size() ||
            (each->parameters.size() > arguments.size() &&
             each->parameters[arguments.size()].preset.empty())) {
            continue;
        }
        std::vector<int> distances;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const Declarator& parameter = each->parameters[i];
            const auto far =
                distance((parameter.type.isArray() ? arguments[i] : decayed(arguments[i])).type,
                         parameter.type, arguments[i].constant == 0);
            // CUDA's own function of this name may suit better.
            if (far && (*far == 0 || !isBuiltInFunction(name.text))) {
                distances.push_back(*far);
            }
        }
        if (distances.size() == arguments.size()) {
            viable.emplace_back(distances, std::move(*each));
        }
    }
    const auto beats = [](const auto& one, const auto& other) {
        return &one == &other || (std::ranges::equal(one.first, other.first, std::less_equal()) &&
                                  (one.first != other.first || (one.second.bindings.empty() &&
                                                                !other.second.bindings.empty())));
    };
    for (const auto& one : viable) {
        if (std::ranges::all_of(viable, [&](const auto& other) { return beats(one, other); })) {
            return one.second;
        }
    }
    if (!viable.empty()) {
        refuse("this call, which several functions named " + inQuotes(name.text) + " could take");
    }
    return std::nullopt;
}

Translator::Operand Translator::call(const Token& name) {
    const std::vector<const Declaration*> functions = m_declarations.named(name.text);
    if (functions.empty() && !isBuiltInFunction(name.text)) {
        refuseName(name);
    }
    if (std::ranges::any_of(functions, &Declaration::isKernel)) {
        refuse("a kernel that launches a kernel (dynamic parallelism)");
    }
    const TokenSpan templateArguments =
        cursor().peek().is("<") ? angleBracketed(cursor()) : TokenSpan{};
    if (!cursor().accept("(")) {
        refuse(inQuotes(name.text) + " as a value");
    }
    std::vector<Operand> arguments;
    while (!cursor().peek().is(")") && (arguments.empty() || cursor().accept(","))) {
        arguments.push_back(assignment());
    }
    if (!cursor().peek().is(")")) {
        cursor().failExpecting("a comma or a closing bracket");
    }
    std::optional<Candidate> chosen = bestCandidate(name, templateArguments, arguments);
    if (!chosen && !isBuiltInFunction(name.text)) {
        cursor().fail(std::ranges::any_of(
                          functions, [](const Declaration* each) { return isForDevice(*each); })
                          ? "The arguments do not fit the function " + inQuotes(name.text) + "."
                          : inQuotes(name.text) + " is a function of the host. Mark it with "
                                                  "__device__ to call it from a kernel.");
    }
    if (!chosen && !templateArguments.empty()) {
        refuse("a template's arguments for " + inQuotes(name.text));
    }
    if (!chosen) {
        std::ranges::transform(arguments, arguments.begin(),
                               [this](const Operand& each) { return decayed(each); });
    }
    Operand result = chosen ? callOf(std::move(*chosen), arguments) : builtInCall(name, arguments);
    cursor().expect(")");
    result.code.insert(0, lineMark(name.line));
    return result;
}

Translator::Operand Translator::callOf(Candidate chosen, std::vector<Operand> arguments) {
    for (std::size_t i = 0; i < chosen.parameters.size(); ++i) {
        Declarator& parameter = chosen.parameters[i];
        if (i == arguments.size()) {
            const Detour inside(*this, parameter.preset, {chosen.bindings});
            arguments.push_back(assignment());
        }
        const bool binds = parameter.isReference && arguments[i].place &&
                           isSameType(arguments[i].type, parameter.type);
        if (parameter.isReference && !binds && !parameter.type.isConst) {
            cursor().fail("The reference " + inQuotes(parameter.name) +
                          " needs a variable of its own type.");
        }
        parameter.isReference = binds;
        if (binds) {
            arguments[i] = addressOf(arguments[i]);
            parameter.type = pointerTo(parameter.type, m_spaces.unknown());
        }
        arguments[i] = converted(arguments[i], parameter.type);
    }
    const Instance& callee = instance(chosen);
    std::vector<Fragment> passed;
    passed.reserve(arguments.size());
    for (const Operand& argument : arguments) {
        passed.push_back(callee.isInStep ? guarded(argument) : argument.code);
    }
    for (const Storage* storage : callee.storage) {
        need(storage);
        passed.push_back(storage->pointer());
    }
    if (callee.isInStep) {
        passed.emplace_back("ss_lanes, ss_off");
    }
    const Fragment code = callee.name + "(" + joined(passed, ", ") + ")";
    return callee.isInStep ? hoisted(callee.result, code) : Operand{callee.result, code};
}

const Translator::Instance& Translator::instance(Candidate chosen) {
    std::string bindings;
    for (const auto& [name, symbol] : chosen.bindings) {
        bindings += symbol.isType ? declared(settled(withNewSpaces(symbol.value.type), m_spaces))
                                  : symbol.value.code;
    }
    std::string key = fmt::format("{} {}", static_cast<const void*>(chosen.declaration), bindings);
    for (Declarator& parameter : chosen.parameters) {
        parameter.type = settled(parameter.type, m_spaces);
        key += declared(parameter.type) + (parameter.isReference ? "&" : ",");
    }
    const auto [entry, isNew] = m_instances.try_emplace(key);
    if (isNew) {
        const Detour inside(*this, chosen.declaration->head, {chosen.bindings, {}});
        m_frame.instance = &entry->second;
        m_frame.bindingsText = bindings;
        translateFunction(chosen, entry->second);
    } else if (entry->second.name.empty()) {
        refuse("a function that calls itself (recursion)", "Write it as a loop.");
    }
    return entry->second;
}

void Translator::translateFunction(const Candidate& chosen, Instance& made) {
    const Declaration& function = *chosen.declaration;
    made.result = unqualified(typeName());
    made.isInStep = m_warps == WarpStyle::Emulated && usesWarp(function);
    std::vector<Fragment> parameters;
    for (const Declarator& parameter : chosen.parameters) {
        const Fragment name = translatedName(parameter.name);
        define(parameter,
               {parameter.isReference
                    ? Operand{*parameter.type.element, "(*" + name + ")", {}, parameter.type.space}
                    : Operand{parameter.type, name, {}, SpaceId::Private}});
        parameters.push_back(lineMark(parameter.line) + declared(parameter.type, name));
    }
    const Detour inside(*this, function.tail);
    cursor().accept("noexcept");
    const Statement body = block();
    made.result = made.result.kind == Type::Kind::Deduced ? Type{} : made.result;
    const bool hasResult = made.result.kind != Type::Kind::Void;
    const Fragment name = translatedName(function.name, ++m_lastNumber);
    Fragment opening;
    if (function.isKernel()) {
        made.signature = {name, function.line};
        opening = openKernel(chosen, made, parameters);
    } else {
        for (const Storage* storage : made.storage) {
            parameters.push_back(
                declared(pointerTo(storage->type, storage->space), storage->pointer()));
        }
        if (made.isInStep) {
            parameters.emplace_back("local ulong* ss_lanes, int ss_off");
            opening = hasResult ? declared(made.result, "ss_result") + " = " +
                                      zeroInitialiser(made.result) + "; "
                                : "";
        }
    }
    m_output +=
        lineMark(function.line) + (function.isKernel() ? "kernel " : "") +
        declared(made.result,
                 name + "(" + (parameters.empty() ? "void" : joined(parameters, ", ")) + ")") +
        " { " + opening +
        (made.isInStep ? body.stepping() + (hasResult ? "return ss_result; " : "") : body.plain) +
        "}\n";
    made.name = name;
}

Fragment Translator::openKernel(const Candidate& chosen, Instance& made,
                                std::vector<Fragment>& parameters) {
    using Kind = KernelParameter::Kind;
    Fragment opening = made.isInStep ? "local ulong ss_lanes[SS_LANES]; int ss_off = 0; " : "";
    for (std::size_t i = 0; i < chosen.parameters.size(); ++i) {
        const auto& [name, line, type, isReference, preset] = chosen.parameters[i];
        made.signature.parameters.push_back(
            type.isPointer()
                ? describe(Kind::Buffer, name, line, *type.element)
                : describe(type.isArithmetic() ? Kind::Number : Kind::Other, name, line, type));
        // A kernel of OpenCL cannot take a bool.
        if (type.kind == Type::Kind::Bool) {
            opening += fmt::format("{} = ss_{}; ", parameters[i], translatedName(name));
            parameters[i] = "uchar ss_" + translatedName(name);
        }
    }
    Fragment dynamic;
    for (const Storage* storage : made.storage) {
        const Type pointer = pointerTo(storage->type, storage->space);
        Fragment name = translatedName(storage->name, storage->number);
        if (storage->kind == Storage::Kind::Shared) {
            // As CUDA's compiler lays it out, which code that views it as vectors relies on.
            opening += fmt::format("{}{} __attribute__((aligned({}))); ", lineMark(storage->line),
                                   declared(storage->type, name, SpaceId::Local),
                                   std::max<std::int64_t>(alignmentOf(storage->type), 16));
            name.insert(0, "&");
        } else if (storage->kind == Storage::Kind::Buffer) {
            parameters.push_back(spaceMark(storage->space) + "uchar* " + name);
            made.signature.parameters.push_back(
                describe(Kind::Variable, storage->name, storage->line, storage->type));
            made.signature.parameters.back().isConst = storage->space == SpaceId::Constant;
        } else if (dynamic.empty()) {
            dynamic = name;
            parameters.push_back("local uint4* " + name);
            made.signature.parameters.push_back(
                describe(Kind::Local, storage->name, storage->line, innermost(storage->type)));
        } else {
            name = dynamic;
        }
        opening += declared(pointer, storage->pointer()) + " = " + castTo(pointer, name) + "; ";
    }
    return opening;
}

bool Translator::usesWarp(const Declaration& function) {
    const Nesting nesting(m_depth, function.line);
    if (m_usesWarp.emplace(&function, false).second) {
        m_usesWarp[&function] = std::ranges::any_of(function.tail, [this](const Token& token) {
            return isWarpFunction(token.text) ||
                   std::ranges::any_of(m_declarations.named(token.text),
                                       [this](const Declaration* other) {
                                           return isForDevice(*other) && usesWarp(*other);
                                       });
        });
    }
    return m_usesWarp[&function];
}

} // namespace stridescope
