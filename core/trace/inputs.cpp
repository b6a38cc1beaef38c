#include "core/trace/inputs.h"

#include "core/language/contents.h"
#include "core/model/pattern.h"

namespace stridescope {
namespace {

/// One lies at the end, which is what a launch most often misses.
std::array<std::int64_t, 4> placesOfOutliers(std::int64_t count, std::uint32_t key) {
    std::array<std::int64_t, 4> places{count - 1};
    for (std::size_t i = 1; i < places.size() && count > 0; ++i) {
        places.at(i) = pattern(static_cast<std::int64_t>(i), ~key) % count;
    }
    return places;
}

/// Every value has few digits, so most sums are exact. Only a varied float needs more than half
/// precision has.
double otherValue(Inputs::Kind kind, std::int64_t index, const std::array<std::int64_t, 4>& places,
                  std::uint32_t key, const Scalar& type) {
    const auto random = static_cast<int>(pattern(index, key) >> 28);
    const bool isVaried = kind == Inputs::Kind::Varied;
    if (kind != Inputs::Kind::Outliers && !isVaried) {
        return kind == Inputs::Kind::Mixed      ? random - 8
               : kind == Inputs::Kind::Negative ? -1 - (random >> 1)
                                                : random / 8.0;
    }
    const bool hasSign = type.kind != Scalar::Kind::Unsigned;
    if (const auto* found = std::ranges::find(places, index); found != places.end()) {
        const std::array<double, 4> outliers{isVaried && type.isFloat() ? 2049.0 : 112, 120, 96,
                                             hasSign ? -104.0 : 104.0};
        return outliers.at(found - places.begin());
    }
    return !isVaried        ? random >> 1
           : type.isFloat() ? (pattern(index, key) >> 25) / 8.0 - 7.9375
                            : random - (hasSign ? 8 : 0);
}

} // namespace

bool isChangedBy(Inputs inputs, const BufferLine& line) {
    using enum Inputs::Kind;
    const auto [kind, keepsWholeNumbers] = inputs;
    return kind != Usual && line.startsFilled() && !line.fill && !line.isPermutation &&
           (line.type.isFloat() || (!keepsWholeNumbers && kind != Fractions &&
                                    (line.type.kind == Scalar::Kind::Signed || kind >= Outliers)));
}

const char* descriptionOf(Inputs inputs) {
    constexpr std::array words{"the usual inputs",
                               "inputs of both signs",
                               "negative inputs",
                               "inputs with fractions",
                               "inputs of which a few are much larger than the others",
                               "inputs with signs, fractions and outliers"};
    return words.at(static_cast<std::size_t>(inputs.kind));
}

sim::Buffer::Filler fillerFor(const FilePoint& point, std::size_t buffer, std::uint32_t key,
                              Inputs inputs) {
    const PlannedBuffer& planned = point.buffers[buffer];
    const Scalar type = planned.line->type;
    if (!planned.line->startsFilled()) {
        return {};
    }
    if (!isChangedBy(inputs, *planned.line)) {
        return [content = Content::initial(point, buffer, key), type](std::int64_t first,
                                                                      std::span<std::byte> into) {
            content.write(first / type.bytes, into);
        };
    }
    const std::uint32_t own = arrayKey(key, static_cast<std::uint32_t>(buffer));
    return [=, places = placesOfOutliers(planned.count, own)](std::int64_t first,
                                                              std::span<std::byte> into) {
        for (std::int64_t at = 0; at < std::ssize(into); at += type.bytes) {
            const double value =
                otherValue(inputs.kind, (first + at) / type.bytes, places, own, type);
            type.isFloat() ? type.storeReal(value, &into[at])
                           : type.store(static_cast<std::int64_t>(value), &into[at]);
        }
    };
}

} // namespace stridescope
