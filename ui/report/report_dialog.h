#pragma once

#include "ui/report/report.h"
#include "ui/state/course_model.h"
#include "ui/state/run_choice.h"

#include <QDialog>

class QCheckBox;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace stridescope {

/// Asks what a lab report holds. Whatever is typed here is kept, even if no report is saved.
class ReportDialog : public QDialog {
public:
    ReportDialog(CourseModel& course, const std::vector<RunChoice>& runs, SharedCatalogue catalogue,
                 QWidget* parent);

    /// What writes the report as it has been asked for. Any thread may call it.
    std::function<void(const QString& path, const Task&)> writer() const;

private:
    struct Part {
        std::string key; ///< Names its comment.
        /// Any thread may call it. Throws InputError.
        std::function<void(Report&, const std::string& comment)> addTo;
        std::optional<std::int64_t> figure;
    };

    void listParts(const std::vector<RunChoice>& runs);
    void addPart(const QString& label, bool isTicked, Part part);
    void showComment();
    void removeFigure();
    void keepDraft();

    CourseModel& m_course;
    ReportDraft m_draft; ///< As the boxes show it.
    SharedCatalogue m_catalogue;
    std::vector<Part> m_parts; ///< One for each row.
    QLineEdit* m_title;
    QLineEdit* m_author;
    QPlainTextEdit* m_text;
    QListWidget* m_list;
    QPlainTextEdit* m_comment;
    QCheckBox* m_tables;
    QPushButton* m_remove;
};

} // namespace stridescope
