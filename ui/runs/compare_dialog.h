#pragma once

#include "core/explain/comparison_text.h"
#include "ui/state/run_choice.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QTableView;

namespace stridescope {

/// Two runs, point by point, with a verdict on each.
class CompareDialog : public QDialog {
public:
    CompareDialog(std::vector<RunChoice> choices, TaskModel& tasks, QWidget* parent);

private:
    class Rows;

    void compare();
    void showTable(ComparisonTable table, const QString& text);

    std::vector<RunChoice> m_choices;
    TaskModel& m_tasks;
    std::stop_source m_comparing;
    Rows* m_rows;
    QComboBox* m_first;
    QComboBox* m_second;
    QLabel* m_summary;
    QTableView* m_table;
    QLabel* m_notes;
    QString m_text; ///< As the command line prints it.
};

} // namespace stridescope
