// A run's labels as JSON.

#include "core/formats/json.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr std::array followsWords{"rate", "time", "nothing"};

std::vector<Field> labelsIn(const Field& list) {
    constexpr std::size_t mostLabels = 64;
    std::vector<Field> items = list.items();
    if (items.size() > mostLabels) {
        list.refuse(fmt::format("is longer than the limit of {}", mostLabels));
    }
    return items;
}

} // namespace

Json toJson(const Labels& labels) {
    Json json{{"title", labels.title},
              {"summary", labels.summary},
              {"bytes_counted", labels.bytesCounted},
              {"default_axis", labels.defaultAxis},
              {"view", viewWords.at(static_cast<std::size_t>(labels.view))},
              {"logarithmic", labels.logarithmic},
              {"compares_with_peak", labels.comparesWithPeak}};
    for (const ParameterLabel& parameter : labels.parameters) {
        Json entry{{"key", parameter.key},
                   {"label", parameter.label},
                   {"kind", kindWords.at(static_cast<std::size_t>(parameter.kind))},
                   {"unit", parameter.unit}};
        if (!parameter.zeroWord.empty()) {
            entry["zero_word"] = parameter.zeroWord;
        }
        if (!parameter.mirrors.empty()) {
            entry["mirrors"] = parameter.mirrors;
        }
        if (parameter.unspoken) {
            entry["usual"] = toJson(*parameter.unspoken);
        }
        json["parameters"].push_back(entry);
    }
    for (const Metric& metric : labels.metrics) {
        json["metrics"].push_back(
            {{"key", metric.key},
             {"label", metric.label},
             {"unit", metric.unit},
             {"follows", followsWords.at(static_cast<std::size_t>(metric.follows))}});
    }
    return json;
}

Labels labelsFrom(const Field& field) {
    Labels labels{.title = field["title"].text(),
                  .summary = field["summary"].text(),
                  .bytesCounted = field["bytes_counted"].text(),
                  .defaultAxis = field["default_axis"].text(),
                  .view = field["view"].oneOf(viewWords, View::Curves),
                  .logarithmic = field["logarithmic"].flag(),
                  .comparesWithPeak = field["compares_with_peak"].flag()};
    for (const Field& item : labelsIn(field["parameters"])) {
        labels.parameters.push_back(
            {item.required("key").text(), item["label"].text(),
             item["kind"].oneOf(kindWords, Kind::Integer), item["unit"].text(),
             item["zero_word"].text(), item["mirrors"].text(),
             item.has("usual") ? std::optional(item["usual"].value()) : std::nullopt});
    }
    for (const Field& item : labelsIn(field["metrics"])) {
        labels.metrics.push_back({item.required("key").text(), item["label"].text(),
                                  item["unit"].text(),
                                  item["follows"].oneOf(followsWords, Metric::Follows::Nothing)});
    }
    return labels;
}

} // namespace stridescope
