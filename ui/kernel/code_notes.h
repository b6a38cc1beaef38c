#pragma once

#include "ui/state/kernel_notes.h"

#include <QTabWidget>

class QListView;
class QPlainTextEdit;
class QTextBrowser;

namespace stridescope {

class CodeView;
class Versions;
class WrongMapView;

/// All that is known of the lines of code: as marks beside them, and as lists in tabs below.
class CodeNotes : public QTabWidget {
public:
    CodeNotes(CodeView& code, const RequestModel& request, const CodeModel& model,
              TraceModel& traces, Versions& versions);

private:
    QListView* makeList(const QString& name, const QString& spoken, int tab);
    void showHelp();
    void showFailure();
    void showSummary();
    void refresh();

    CodeView& m_code;
    const RequestModel& m_request;
    const CodeModel& m_model;
    const TraceModel& m_traces;
    KernelNotes m_notes;
    QListView* m_problems;
    QWidget* m_watch;
    WrongMapView* m_map;
    QListView* m_findings;
    QListView* m_accesses;
    QTextBrowser* m_summary;
    QString m_shownSummary;
    QPlainTextEdit* m_output;
    QTextBrowser* m_help;
};

} // namespace stridescope
