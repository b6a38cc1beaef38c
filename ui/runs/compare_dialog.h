#pragma once

#include "ui/runs/runs_panel.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QTableWidget;

namespace stridescope {

/// Two runs, point by point, with a verdict on each.
class CompareDialog : public QDialog {
public:
    CompareDialog(std::vector<RunChoice> choices, QWidget* parent);

private:
    void compare();

    std::vector<RunChoice> m_choices;
    QComboBox* m_first;
    QComboBox* m_second;
    QLabel* m_summary;
    QTableWidget* m_table;
    QLabel* m_notes;
    QString m_text; ///< As the command line prints it.
};

} // namespace stridescope
