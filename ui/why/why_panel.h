#pragma once

#include "core/explain/access_model.h"
#include "ui/chart/export.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;
class QToolButton;

namespace stridescope {

class LimitView;
class SelectionModel;
class TraceModel;

/// What limits the selected point, and the picture of the addresses that it touches.
class WhyPanel : public QWidget {
    Q_OBJECT

public:
    WhyPanel(const Catalogue& catalogue, SelectionModel& selection, const TraceModel& traces,
             QWidget* parent = nullptr);

    /// Nothing where the model does not cover the point.
    const std::optional<AccessPicture>& picture() const { return m_picture; }
    std::size_t request() const;
    /// One for each access.
    std::vector<Page> pages() const;

    void step(int requests);
    void togglePlaying();
    /// An animation would disturb a run.
    void allowPlaying(bool allowed);
    /// The cause would give away the answer to a lesson's question.
    void withholdCause(bool withheld);
    /// Enlarged, and without the controls. 0 brings them back.
    void present(double scale);

Q_SIGNALS:
    void pictureChanged();
    void calibrationWanted();
    void testWanted(const Request& request);

private:
    class Canvas;

    QWidget* makeControls();
    QToolButton* makeAssumptions();
    void showSelection();
    void followDevice(const DeviceInfo& device);
    void showTrace();
    void remodel();
    void showRequest();

    const Catalogue& m_catalogue;
    SelectionModel& m_selection;
    const TraceModel& m_traces;
    QLabel* m_access;
    LimitView* m_limits;
    Canvas* m_canvas;
    QLabel* m_place;
    QSlider* m_steps;
    QToolButton* m_play;
    QWidget* m_controls = nullptr;
    QWidget* m_assumptions = nullptr;
    QTimer m_timer;
    Keyed<QComboBox*> m_assumptionBoxes;
    Params m_usual;   ///< The assumptions that go with the device.
    Params m_assumed; ///< Those that the user has changed.
    std::optional<AccessPicture> m_picture;
    std::string m_noPictureText;
    std::string m_modelled; ///< Names what the picture was made from.
    double m_scale = 0;
    bool m_hasSteps = true;
    bool m_withholdsCause = false;
    bool m_mayPlay = true;
};

} // namespace stridescope
