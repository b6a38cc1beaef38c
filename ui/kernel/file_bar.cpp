#include "ui/kernel/file_bar.h"

#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QFile>
#include <QGuiApplication>
#include <QLabel>
#include <QMenu>
#include <QPushButton>

namespace stridescope {
namespace {

constexpr const char* untitled = "untitled.cu";

} // namespace

FileBar::FileBar(CodeModel& code)
    : m_code(code), m_name(plainLabel("file-name")),
      m_save(pushButton("save-kernel", "Save", this, [this] { Q_EMIT saveWanted(); })),
      m_run(pushButton("run-file", "Run", this, [this] { Q_EMIT runWanted(); })) {
    m_name->setWordWrap(false);
    m_name->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QFont bold = font();
    bold.setBold(true);
    m_name->setFont(bold);
    m_run->setToolTip("Measure the kernels of this file on the chosen device (F5)");
    QPushButton* pasting = pushButton("paste-kernel", "Paste", this, [this] { paste(); });
    pasting->setToolTip("Start a new file with the CUDA or OpenCL code in the clipboard. It may be "
                        "a whole program.");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(m_name, 1);
    for (QPushButton* button :
         {m_run, m_save, pasting,
          pushButton("open-kernel", "Open…", this, [this] { Q_EMIT openWanted(); }),
          pushButton("open-homework", "Open a folder…", this, [this] { Q_EMIT folderWanted(); }),
          makeNewButton()}) {
        row->addWidget(button);
    }
    connect(&code, &CodeModel::changed, this, &FileBar::refresh);
    refresh();
}

QPushButton* FileBar::makeNewButton() {
    auto* button = new QPushButton("New");
    button->setMenu(new QMenu(button));
    button->menu()
        ->addAction("Empty file", this,
                    [this] {
                        m_code.open({untitled, ""});
                    })
        ->setObjectName("new-empty");
    for (const auto& [name, title] :
         {std::pair("vector-add.cu", "Vector addition in CUDA"),
          std::pair("transpose.cu", "Matrix transpose in CUDA"),
          std::pair("reduce.cu", "Reduction in CUDA"), std::pair("stencil.cu", "Stencil in CUDA"),
          std::pair("vector-add.cl", "Vector addition in OpenCL")}) {
        const auto open = [this, file = name] {
            QFile text(QString(":/templates/") + file);
            m_code.open({file, text.open(QFile::ReadOnly) ? text.readAll().toStdString() : ""});
        };
        button->menu()->addAction(title, this, open)->setObjectName(QString("new-") + name);
    }
    return button;
}

void FileBar::paste() {
    m_code.open({untitled, withLineFeeds(QGuiApplication::clipboard()->text().toStdString())});
}

void FileBar::refresh() {
    // An edit has its own buttons, and is saved as it is typed.
    const Document* file = m_code.source().original().empty() ? m_code.document() : nullptr;
    m_name->setText(file ? qt(file->source().name()) +
                               (file->isModified() || file->path().empty() ? " (not saved)" : "")
                         : "Your own CUDA or OpenCL code:");
    m_name->setToolTip(file && !file->path().empty() ? escaped(file->path().string()) : "");
    m_save->setVisible(file != nullptr);
    m_run->setVisible(file != nullptr);
}

} // namespace stridescope
