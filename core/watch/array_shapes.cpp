#include "core/watch/array_shapes.h"

#include "core/language/tokens.h"
#include "core/model/lists.h"

#include <cstring>
#include <ranges>

namespace stridescope::watch {
namespace {

using ptx::SharedType;
using TypeKind = ptx::SourceType::Kind;

constexpr std::size_t mostMembers = 256;

SharedType numberType(TypeKind kind, std::int64_t bytes) {
    return std::make_shared<ptx::SourceType>(ptx::SourceType{kind, bytes});
}

SharedType typeUsedBy(ptx::Type type) {
    using enum ptx::Type::Kind;
    return type.isShortFloat()
               ? numberType(type.kind == Half ? TypeKind::Half : TypeKind::BFloat, 2)
               : numberType(type.isFloat() ? TypeKind::Float : TypeKind::Signed, type.bytes);
}

/// Of a union it takes the first member.
void addMembers(const SharedType& type, const std::string& name, std::int64_t offset,
                std::vector<ArrayShape::Member>& all) {
    if (all.size() > mostMembers || type->bytes == 0) {
        return;
    }
    if (type->kind == TypeKind::Array) {
        for (std::int64_t i = 0; i < std::min<std::int64_t>(type->count(), mostMembers + 1); ++i) {
            addMembers(type->element, name + "[" + std::to_string(i) + "]",
                       offset + i * type->element->bytes, all);
        }
    } else if (type->kind == TypeKind::Struct) {
        for (const ptx::SourceType::Member& member : type->members) {
            addMembers(member.type, name + "." + member.name, offset + member.offset, all);
        }
    } else if (type->kind != TypeKind::Other &&
               (all.empty() || all.back().offset + all.back().type->bytes <= offset)) {
        all.push_back({name, offset, type});
    }
}

/// Calls `visit` with each number or pointer among the kernel's arguments, and its bits.
void forEachArgument(const sim::Program& program,
                     const std::function<void(const ArrayShape::Member&, std::uint64_t)>& visit) {
    for (const ptx::SourceScope& scope :
         program.routines.front().function.scopes | std::views::take(1)) {
        for (const ptx::SourceVariable& variable : scope.variables) {
            if (!variable.argument || *variable.argument >= program.launch.arguments.size()) {
                continue;
            }
            const sim::Argument& given = program.launch.arguments[*variable.argument];
            std::vector<ArrayShape::Member> members;
            addMembers(variable.type, variable.name, 0, members);
            for (const ArrayShape::Member& member : members) {
                std::uint64_t bits =
                    given.shared ? program.shared[given.shared->number].address : 0;
                if (member.offset + member.type->bytes <= std::ssize(given.bytes)) {
                    std::memcpy(&bits, &given.bytes[member.offset], member.type->bytes);
                }
                visit(member, bits);
            }
        }
    }
}

/// A compiler does not describe an array that is extern.
SharedType typeOfExtern(const std::string& name, const std::vector<Source::File>& files) {
    for (const Source::File& file : files) {
        bool isShared = false;
        std::string words;
        for (const Token& token : tokenize(file.text)) {
            if (isShared && token.text == name) {
                const std::optional<Scalar> scalar =
                    words.empty() ? std::nullopt : scalarNamed(words);
                return words.ends_with("half") ? numberType(TypeKind::Half, 2)
                       : scalar                ? typeOf(*scalar)
                                               : nullptr;
            }
            isShared = token.text == "__shared__" || (isShared && token.text != ";");
            if (!isShared || isAmong(token.text, std::array{"__shared__", "volatile", ")"})) {
                words.clear();
            } else {
                words += (words.empty() ? "" : " ") + token.text;
            }
        }
    }
    return nullptr;
}

/// The whole type of a variable, or else what an argument points to. It may be null.
SharedType declaredTypeOf(ArrayShape& shape, const sim::Program& program, sim::Memory& memory) {
    const sim::Array& array = shape.array;
    const ptx::Module& module = program.module;
    for (const std::size_t place : module.variablesFrom(*module.function(program.launch.kernel))) {
        const ptx::Variable& variable = module.variables[place];
        if (variable.declared && variable.space == array.space &&
            ptx::sourceName(variable.name) == array.name &&
            (!array.isShared() || variable.bytes == array.bytes)) {
            shape.isScalar = variable.declared->kind != TypeKind::Array;
            return shape.isScalar ? variable.declared : variable.declared->element;
        }
    }
    SharedType found;
    forEachArgument(program, [&](const ArrayShape::Member& member, std::uint64_t bits) {
        const ptx::SourceType& type = *member.type;
        const sim::Buffer* buffer = memory.find(bits);
        if (!found && type.kind == TypeKind::Pointer &&
            (array.isShared() ? bits == array.address : buffer && buffer->number == array.number)) {
            found = type.element;
            // A program may allocate all the arrays of a struct on one line, under one name.
            if (buffer && buffer->elementBytes == 0 && bits == buffer->address) {
                shape.array.name = member.name;
            }
        }
    });
    return found;
}

/// Gives false if the accesses would not fit such elements.
bool takeType(ArrayShape& shape, SharedType type, ptx::Type used) {
    shape.members.clear();
    shape.dimensions.clear();
    for (; type && type->kind == TypeKind::Array && type->count() > 0; type = type->element) {
        shape.dimensions.push_back(type->count());
    }
    if (!type || type->bytes > shape.array.bytes || (type->bytes == 1 && used.bytes > 1)) {
        return false;
    }
    shape.elementBytes = type->bytes;
    addMembers(type, "", 0, shape.members);
    return !shape.members.empty() && shape.members.size() <= mostMembers;
}

/// A program does not say how long a row is. In a launch with two dimensions it is taken to be the
/// argument that puts what the block uses into the smallest rectangle.
std::int64_t guessedColumns(const ArrayShape& shape, const sim::Program& program) {
    const std::int64_t count = shape.array.bytes / shape.elementBytes;
    std::pair<std::int64_t, std::int64_t> best{INT64_MAX, 0};
    forEachArgument(program, [&](const ArrayShape::Member& member, std::uint64_t bits) {
        const ptx::SourceType& type = *member.type;
        const auto columns = static_cast<std::int64_t>(bits);
        if ((type.kind != TypeKind::Signed && type.kind != TypeKind::Unsigned) || columns < 2 ||
            columns >= count || count % columns != 0) {
            return;
        }
        const auto extent = [&](const auto& place) {
            const auto [least, most] =
                std::ranges::minmax(listOf(shape.usedBytes, [&](std::int64_t byte) {
                    return place(byte / shape.elementBytes);
                }));
            return most - least + 1;
        };
        best = std::min(best, {extent([&](std::int64_t i) { return i / columns; }) *
                                   extent([&](std::int64_t i) { return i % columns; }),
                               columns});
    });
    return !shape.array.isShared() && program.launch.groups[1] * program.launch.groupSize[1] > 1
               ? best.second
               : 0;
}

} // namespace

SharedType typeOf(const Scalar& scalar) {
    return numberType(std::array{TypeKind::Signed, TypeKind::Unsigned, TypeKind::Float}.at(
                          static_cast<std::size_t>(scalar.kind)),
                      scalar.bytes);
}

std::int64_t ArrayShape::numberAt(std::int64_t byte) const {
    const auto next = std::ranges::upper_bound(members, byte % elementBytes, {}, &Member::offset);
    return byte / elementBytes * std::ssize(members) +
           std::max<std::int64_t>(next - members.begin(), 1) - 1;
}

Cell ArrayShape::cellOf(std::int64_t number) const {
    return {array.isShared(), array.number,
            number / std::ssize(members) * elementBytes + members[number % members.size()].offset};
}

const ptx::SourceType& ArrayShape::typeOf(std::int64_t number) const {
    const auto other = otherTypes.find(number);
    return other == otherTypes.end() ? *members[number % members.size()].type : *other->second;
}

std::string ArrayShape::nameOf(std::int64_t number) const {
    std::string indices;
    std::int64_t index = number / std::ssize(members);
    for (const std::int64_t count : dimensions | std::views::reverse) {
        indices.insert(0, "[" + std::to_string(index % count) + "]");
        index /= count;
    }
    return array.name + (isScalar ? "" : "[" + std::to_string(index) + "]") + indices +
           members[number % members.size()].name;
}

void ArraySurvey::add(const sim::Request& request) {
    constexpr std::size_t mostSampled = 8192;
    const sim::Array& array = *request.array;
    auto use =
        std::ranges::find(m_uses, std::pair(array.isShared(), array.number), [](const Use& each) {
            return std::pair(each.shape.array.isShared(), each.shape.array.number);
        });
    const ptx::Type type = request.site->source->type().value_or(ptx::Type());
    if (use == m_uses.end()) {
        if (array.isOnHeap || array.space == ptx::Space::Param || array.name.starts_with("__") ||
            request.site->source->place.isInternal) {
            return;
        }
        const std::vector<bool> words(array.isDynamic ? array.bytes / wordBytes : 0);
        use = m_uses.insert(use, {{array}, type, words, words});
    }
    if (type.bytes < use->type.bytes || (type.bytes == use->type.bytes && type.isFloat())) {
        use->type = type;
    }
    use->shape.isRead |= request.site->motion != Motion::Write;
    use->shape.isWritten |= request.site->motion != Motion::Read;
    if (std::vector<std::int64_t>& used = use->shape.usedBytes; used.size() < mostSampled) {
        used.insert(used.end(), {request.first + request.shape->least,
                                 request.first + request.shape->most + request.site->bytes - 1});
    }
    if (array.isDynamic && type.bytes == wordBytes && type.kind != ptx::Type::Kind::Bits) {
        sim::forEachLane(request.shape->lanes, [&](int lane) {
            (type.isFloat() ? use->holdsFloat : use->holdsWhole)[request.byteOf(lane) / wordBytes] =
                true;
        });
    }
}

std::vector<ArrayShape> ArraySurvey::shapes(const sim::Program& program, sim::Memory& memory,
                                            const std::vector<KnownArray>& known,
                                            const std::vector<Source::File>& files) const {
    std::vector<ArrayShape> all;
    for (const Use& use : m_uses) {
        ArrayShape& shape = all.emplace_back(use.shape);
        const sim::Array& array = shape.array;
        const KnownArray header =
            !array.isShared() && array.number < known.size() ? known[array.number] : KnownArray();
        for (const SharedType& type :
             {declaredTypeOf(shape, program, memory), header.type,
              array.isDynamic ? typeOfExtern(array.name, files) : nullptr, typeUsedBy(use.type)}) {
            if (takeType(shape, type, use.type)) {
                break;
            }
            shape.isScalar = false;
        }
        shape.columns = !shape.dimensions.empty() ? shape.dimensions.back()
                        : header.columns > 0
                            ? header.columns * header.type->bytes / shape.elementBytes
                            : guessedColumns(shape, program);
        const bool isFloat = shape.members.front().type->kind == TypeKind::Float;
        const SharedType other =
            numberType(isFloat ? TypeKind::Signed : TypeKind::Float, wordBytes);
        for (std::int64_t word = 0; shape.elementBytes == wordBytes && shape.members.size() == 1 &&
                                    word < std::ssize(use.holdsFloat);
             ++word) {
            if (isFloat ? use.holdsWhole[word] && !use.holdsFloat[word] : use.holdsFloat[word]) {
                shape.otherTypes[word] = other;
            }
        }
    }
    std::ranges::stable_sort(all, {}, [](const ArrayShape& each) {
        return each.array.isShared() ? 1 : each.isWritten ? 2 : 0;
    });
    return all;
}

} // namespace stridescope::watch
