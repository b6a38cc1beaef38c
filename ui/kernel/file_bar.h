#pragma once

#include "ui/state/code_model.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace stridescope {

/// The buttons that bring in the user's own kernel, and that save and run it.
class FileBar : public QWidget {
    Q_OBJECT

public:
    explicit FileBar(CodeModel& code);

    /// Opens the clipboard's text as a new file.
    void paste();

Q_SIGNALS:
    void openWanted();
    void folderWanted();
    void saveWanted();
    void runWanted();

private:
    QPushButton* makeNewButton();
    void refresh();

    CodeModel& m_code;
    QLabel* m_name;
    QPushButton* m_save;
    QPushButton* m_run;
};

} // namespace stridescope
