#pragma once

#include "core/model/device_info.h"
#include "core/model/note.h"
#include "core/model/parameter.h"

#include <optional>

namespace stridescope {

/// The parameters of one point on its devices. A value that was not given is worked out when it
/// is first asked for, so defaults and limits may refer to each other in any order, short of a
/// circle. The declarations and devices must outlive it.
class Scope {
public:
    Scope(const Parameters& parameters, const Devices& devices, Params given);

    std::int64_t operator[](NumberKey key) const { return std::get<std::int64_t>(value(key.name)); }

    template <class Enum, std::size_t Count>
    Enum operator[](const ChoiceKey<Enum, Count>& key) const {
        return key.read(value(key.name));
    }

    std::optional<std::int64_t> given(NumberKey key) const;
    Value value(std::string_view key) const;
    /// Every parameter, in the order of declaration.
    Params all() const;

    const Parameters& parameters() const { return *m_parameters; }
    const DeviceInfo& device() const { return m_devices->front(); }
    const Devices& devices() const { return *m_devices; }

    std::int64_t lowest(const Parameter& parameter) const;
    std::int64_t highest(const Parameter& parameter) const;
    /// Names the first value that is past a limit, or is empty.
    std::string limitProblem() const;
    std::string limitProblem(const Parameter& parameter) const;
    /// A note for each size whose default this device was too small for.
    std::vector<Note> reducedDefaults() const;

private:
    const Parameters* m_parameters;
    const Devices* m_devices;
    Params m_given;
    mutable Params m_defaults;
};

} // namespace stridescope
