#pragma once

#include "core/model/catalogue.h"
#include "core/model/figure.h"
#include "ui/state/task_model.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;

namespace stridescope {

class FigureForm;
class FigurePreview;

/// The figure editor: the settings beside a preview that follows them. It works on its own copy of
/// the runs, so the chart can move on meanwhile.
class FigureDialog : public QDialog {
    Q_OBJECT

public:
    FigureDialog(Figure figure, SharedCatalogue catalogue, TaskModel& tasks, QWidget* parent);

    /// With the settings as they are now.
    Figure figure() const;
    /// "png", "svg" or "pdf".
    QString ending() const;
    void chooseEnding(const QString& ending);
    bool savesSettings() const;
    void showStatus(const QString& text, bool isProblem = false);

Q_SIGNALS:
    void saveWanted();
    void copyWanted();
    void reportWanted();

private:
    QLayout* makeButtons();
    void offerCurves();
    void refresh();

    Figure m_figure;
    SharedCatalogue m_catalogue;
    TaskModel& m_tasks;
    FigurePreview* m_preview;
    FigureForm* m_form;
    QLabel* m_status;
    QCheckBox* m_savesSettings = nullptr;
    QComboBox* m_ending = nullptr;
    QPushButton* m_save = nullptr;
    QPushButton* m_copy = nullptr;
    QPushButton* m_report = nullptr;
    std::stop_source m_drawing;
};

} // namespace stridescope
