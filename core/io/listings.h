#pragma once

#include "core/model/experiment.h"

// Devices and experiments, for people and for scripts.
namespace stridescope {

/// Label and value, one pair a line of a device's card.
Keyed<std::string> deviceFacts(const DeviceInfo& device);
std::string devicesText(const Devices& devices);
std::string devicesJson(const Devices& devices);

std::string experimentsText();
std::string experimentsJson();
/// The reference page, docs/experiments.md.
std::string experimentsMarkdown();

} // namespace stridescope
