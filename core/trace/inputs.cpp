#include "core/trace/inputs.h"

#include "core/language/contents.h"
#include "core/model/pattern.h"

namespace stridescope {
namespace {

/// Every value is exact in any type, half precision included, so most sums are exact too.
double otherValue(Inputs::Kind kind, std::int64_t index, std::int64_t count, std::uint32_t key,
                  bool hasSign) {
    const auto random = static_cast<int>(pattern(index, key) >> 28);
    if (kind != Inputs::Kind::Outliers) {
        return kind == Inputs::Kind::Mixed      ? random - 8
               : kind == Inputs::Kind::Negative ? -1 - (random >> 1)
                                                : random / 8.0;
    }
    // One lies at the end, which is what a launch most often misses.
    const std::array<double, 4> outliers{112, 120, 96, hasSign ? -104.0 : 104.0};
    for (std::size_t place = 0; place < outliers.size(); ++place) {
        if (index ==
            (place == 0 ? count - 1 : pattern(static_cast<std::int64_t>(place), ~key) % count)) {
            return outliers.at(place);
        }
    }
    return random >> 1;
}

} // namespace

bool Inputs::changes(const BufferLine& line) const {
    return kind != Kind::Usual && line.startsFilled() && !line.fill && !line.isPermutation &&
           (line.type.isFloat() ||
            (!keepsWholeNumbers && kind != Kind::Fractions &&
             (line.type.kind == Scalar::Kind::Signed || kind == Kind::Outliers)));
}

const char* Inputs::description() const {
    constexpr std::array words{"the usual inputs", "inputs of both signs", "negative inputs",
                               "inputs with fractions",
                               "inputs of which a few are much larger than the others"};
    return words.at(static_cast<std::size_t>(kind));
}

sim::Buffer::Filler fillerFor(const FilePoint& point, std::size_t buffer, std::uint32_t key,
                              Inputs inputs) {
    const PlannedBuffer& planned = point.buffers[buffer];
    const Scalar type = planned.line->type;
    if (!planned.line->startsFilled()) {
        return {};
    }
    if (!inputs.changes(*planned.line)) {
        return [content = Content::initial(point, buffer, key), type](std::int64_t first,
                                                                      std::span<std::byte> into) {
            content.write(first / type.bytes, into);
        };
    }
    return [=, count = planned.count, own = arrayKey(key, static_cast<std::uint32_t>(buffer))](
               std::int64_t first, std::span<std::byte> into) {
        for (std::int64_t at = 0; at < std::ssize(into); at += type.bytes) {
            const double value = otherValue(inputs.kind, (first + at) / type.bytes, count, own,
                                            type.kind != Scalar::Kind::Unsigned);
            type.isFloat() ? type.storeReal(value, &into[at])
                           : type.store(static_cast<std::int64_t>(value), &into[at]);
        }
    };
}

} // namespace stridescope
