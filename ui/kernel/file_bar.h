#pragma once

#include "ui/state/kernel_file_model.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace stridescope {

/// The buttons that bring in the user's own kernel, and that save and run it.
class FileBar : public QWidget {
    Q_OBJECT

public:
    explicit FileBar(KernelFileModel& file);

    /// Opens the clipboard's text as a new file.
    void paste();

Q_SIGNALS:
    void openWanted();
    void saveWanted();
    void runWanted();

private:
    QPushButton* makeNewButton();
    void refresh();

    KernelFileModel& m_file;
    QLabel* m_name;
    QPushButton* m_save;
    QPushButton* m_run;
};

} // namespace stridescope
