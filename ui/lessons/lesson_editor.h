#pragma once

#include "core/store/drafts.h"
#include "core/teach/lesson.h"

#include <QDialog>

class QLabel;
class QListWidget;

namespace stridescope {

class StepForm;

/// Adds, edits, reorders and deletes the steps of its own copy of a lesson. The window stays in use
/// meanwhile, because that is where a step's run is made.
class LessonEditor : public QDialog {
    Q_OBJECT

public:
    LessonEditor(SharedCatalogue catalogue, Lesson lesson, QWidget* parent);

    const Lesson& lesson() const { return m_lesson; }
    std::size_t currentStep() const;
    /// After the current one.
    void addStep(const LessonStep& step);
    void showStatus(const QString& text, bool isProblem = false);
    /// The lesson is on the disk as it was when saving was asked for.
    void markSaved(const Lesson& saved);
    /// The lesson is the one in this backup, which has never been saved.
    void takeOver(Backup backup);
    /// Asks first if there are changes that have not been saved.
    void reject() override;

Q_SIGNALS:
    void runStepWanted();
    // These two come only for a lesson that could be opened again.
    void tryWanted();
    void saveWanted();

private:
    QLayout* makeStepList();
    void showSteps(std::size_t current);
    void showDoubts();
    void backUp();
    void moveStep(int by);
    void deleteStep();
    /// Otherwise it shows the step that has a fault, and says what that is.
    bool isSound();

    SharedCatalogue m_catalogue;
    Lesson m_lesson;
    Lesson m_saved;
    Lesson m_backedUp;
    Backup m_backup;
    std::vector<LessonStep> m_deleted;
    QListWidget* m_steps;
    StepForm* m_form;
    QLabel* m_status;
    QPushButton* m_undelete = nullptr;
};

} // namespace stridescope
