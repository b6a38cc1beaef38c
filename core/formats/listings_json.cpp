#include "core/formats/listings_json.h"

#include "core/formats/json.h"

namespace stridescope {
namespace {

Json parameterJson(const Parameter& parameter) {
    Json json{{"key", parameter.key},
              {"label", parameter.label},
              {"kind", kindWords.at(static_cast<std::size_t>(parameter.kind))},
              {"help", parameter.help}};
    if (parameter.kind == Kind::Choice) {
        json["choices"] = parameter.choices;
    } else {
        json["unit"] = parameter.kind == Kind::Bytes ? "bytes" : parameter.unit;
        json["min"] = parameter.min;
        json["max"] = parameter.max;
    }
    return json;
}

} // namespace

std::string devicesJson(const Devices& devices) {
    return jsonText(toJson(devices), true) + "\n";
}

std::string experimentsJson(const Catalogue& catalogue) {
    Json list = Json::array();
    for (const Experiment& experiment : catalogue.all()) {
        Json json{{"id", experiment.id},
                  {"title", experiment.title},
                  {"topic", experiment.topic},
                  {"summary", experiment.summary},
                  {"bytes_counted", experiment.bytesCounted},
                  {"default_axes", experiment.axes}};
        for (const Parameter& parameter : experiment.parameters) {
            json["parameters"].push_back(parameterJson(parameter));
        }
        for (const Metric& metric : experiment.metrics) {
            json["metrics"].push_back(
                {{"key", metric.key}, {"label", metric.label}, {"unit", metric.unit}});
        }
        list.push_back(json);
    }
    return jsonText(list, true) + "\n";
}

} // namespace stridescope
