#pragma once

#include "core/model/figure.h"
#include "ui/state/app_state.h"
#include "ui/window/actions.h"
#include "ui/window/file_dialogs.h"

namespace stridescope {

class FigureDialog;

/// Exports and copies the plot, at once or through the figure editor. Each command takes its
/// content when it is given, so a run that goes on cannot change it.
class FigureCommands : public QObject {
public:
    FigureCommands(const Actions& actions, QWidget& window, FileDialogs& dialogs, AppState& state,
                   SharedCatalogue catalogue);

private:
    Figure shownFigure() const;
    QString usualName() const;
    void editChart();
    FigureDialog* edit(const Figure& figure, const QString& name);
    void save(const Figure& figure, const QString& name, const QString& ending, bool withSettings,
              QWidget* parent);
    void copy(Figure figure);

    QWidget& m_window;
    FileDialogs& m_dialogs;
    AppState& m_state;
    SharedCatalogue m_catalogue;
    /// The chart that the editor was last opened on, and what the user made of it there.
    Figure m_lastChart;
    FigureSettings m_lastSettings;
};

} // namespace stridescope
