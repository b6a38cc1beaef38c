#pragma once

#include "core/execute/recorded_device.h"
#include "core/experiments/file/file_experiment.h"
#include "core/model/planner.h"
#include "ui/state/parameter_choices.h"

#include <QObject>
#include <map>

namespace stridescope {

class Preferences;

/// What Run would measure: the experiment, its parameters and axes, and the measuring settings.
/// Each experiment keeps its own choices while another is chosen.
class RequestModel : public QObject {
    Q_OBJECT

public:
    explicit RequestModel(SharedCatalogue catalogue);

    const Catalogue& catalogue() const { return *m_catalogue; }
    /// Those of the catalogue, after that of the kernel file if one is open.
    std::vector<const Experiment*> experiments() const;
    /// Null for an id that none of them has.
    const Experiment* find(const std::string& id) const;
    const Experiment& experiment() const { return *m_choices->experiment; }
    const ParameterChoices& choices() const { return *m_choices; }
    /// The devices that limit the values. It is empty until some are known.
    const Devices& devices() const { return m_devices; }
    bool isRecorded() const { return m_recorded != nullptr; }
    /// On a recorded device, the settings that it was recorded with.
    const Params& measuring() const;
    /// Where a slider can stand on a recorded device. On any other there are none.
    Values recordedValues(const std::string& key) const;
    /// Whether every edit starts a run.
    bool isLive() const { return m_live; }

    /// Throws InputError for a mistyped sweep.
    Request request() const;
    /// The points that a request would give on the devices. Throws InputError.
    Plan plan(const Request& request) const;
    /// What an axis sweeps when nothing is typed for it.
    std::string defaultSweep(const Parameter& parameter) const;
    /// The values that a parameter would take in a run. There are none while a sweep is mistyped.
    Values plannedValues(const std::string& key) const;

    // The user's own edits. Each emits changed(), then edited().
    void setExperiment(const Experiment& experiment);
    /// A `typed` value that is past a limit is refused. Any other moves its neighbours along.
    void setValue(const std::string& key, const Value& value, bool typed);
    void setSweep(const std::string& key, const std::string& text);
    void setAxes(const std::string& x, const std::string& series);
    void setMeasuring(const std::string& key, const Value& value);
    /// On a recorded device, moves the sliders to where the most of the wanted curves were
    /// recorded.
    void moveToRecordedCurves();
    void reset();

    /// Reports input that could not be read, and has the controls show the standing values again.
    void refuse(const QString& reason);
    void setLive(bool live);

    // These emit changed() alone. A request for an unknown experiment is ignored.
    void setDevices(const Devices& devices, const SharedRecordedDevice& recorded = {});
    /// Chooses a kernel file, in place of any other. Values that still suit its header stay.
    void setFile(const SharedExperiment& file);
    /// Takes over a request, so that Run would repeat it.
    void adopt(const Request& request);
    /// Moves the sliders to the launch shape that tuning found.
    void adoptLaunchShape(const Request& request);

    void restore(const Preferences& preferences);
    void save(Preferences& preferences) const;

Q_SIGNALS:
    void experimentChanged();
    void changed();
    void edited();
    void liveChanged(bool live);
    void refused(const QString& reason);
    /// Input was taken, but may not have been read as it was meant.
    void remarked(const QString& text);

private:
    ParameterChoices& choicesOf(const Experiment& experiment);
    Values valuesUnder(const ParameterChoices& choices, const std::string& key) const;
    void switchTo(const Experiment& experiment);
    void announceEdit();
    /// Makes an edit, and says which values had to move to reach a recorded curve.
    void applyEdit(const std::function<void()>& edit, const Params& chosen = {});

    SharedCatalogue m_catalogue;
    std::map<std::string, ParameterChoices> m_all;
    /// The last is the open one. Controls may still refer to the others.
    std::vector<SharedExperiment> m_files;
    Devices m_devices;
    SharedRecordedDevice m_recorded;
    Params m_measuring;
    ParameterChoices* m_choices;
    bool m_live = true;
};

} // namespace stridescope
