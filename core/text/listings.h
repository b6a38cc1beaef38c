#pragma once

#include "core/model/catalogue.h"

// Devices and experiments, for people.
namespace stridescope {

/// Label and value, one pair a line of a device's card.
Keyed<std::string> deviceFacts(const DeviceInfo& device);
std::string devicesText(const Devices& devices);

std::string experimentsText(const Catalogue& catalogue);

/// The reference page, docs/experiments.md.
std::string experimentsMarkdown(const Catalogue& catalogue);

} // namespace stridescope
