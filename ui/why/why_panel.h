#pragma once

#include "core/explain/access_model.h"
#include "ui/chart/export.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QSlider;
class QToolButton;

namespace stridescope {

class SelectionModel;

/// The picture of the addresses that the selected point touches, access by access.
class WhyPanel : public QWidget {
    Q_OBJECT

public:
    WhyPanel(const Catalogue& catalogue, SelectionModel& selection, QWidget* parent = nullptr);

    /// Nothing where the model does not cover the point.
    const std::optional<AccessPicture>& picture() const { return m_picture; }
    std::size_t request() const;
    Page page() const;

    void step(int requests);
    void togglePlaying();
    /// An animation would disturb a run.
    void allowPlaying(bool allowed);
    /// Enlarged, and without the controls. 0 brings them back.
    void present(double scale);

Q_SIGNALS:
    void pictureChanged();

private:
    class Canvas;

    QWidget* makeControls();
    QToolButton* makeAssumptions();
    void showSelection();
    void remodel();
    void showRequest();

    const Catalogue& m_catalogue;
    SelectionModel& m_selection;
    Canvas* m_canvas;
    QLabel* m_place;
    QSlider* m_steps;
    QToolButton* m_play;
    QWidget* m_controls = nullptr;
    QTimer m_timer;
    Params m_assumed;
    std::optional<AccessPicture> m_picture;
    std::string m_noPictureText;
    std::string m_modelled; ///< Names what the picture was made from.
    double m_scale = 0;
    bool m_mayPlay = true;
};

} // namespace stridescope
