#pragma once

#include "ui/state/kernel_notes.h"

#include <QTabWidget>

class QListView;
class QPlainTextEdit;
class QTextBrowser;

namespace stridescope {

class CodeView;
class WrongMapView;

/// All that is known of the lines of code: as marks beside them, and as lists in tabs below.
class CodeNotes : public QTabWidget {
public:
    CodeNotes(CodeView& code, const RequestModel& request, const CodeModel& model,
              TraceModel& traces);

private:
    QListView* makeList(const QString& name, const QString& spoken, bool ofFaults);
    void showHelp();
    void showFailure();
    void refresh();

    CodeView& m_code;
    const RequestModel& m_request;
    const CodeModel& m_model;
    const TraceModel& m_traces;
    KernelNotes m_notes;
    QListView* m_problems;
    WrongMapView* m_map;
    QListView* m_accesses;
    QPlainTextEdit* m_output;
    QTextBrowser* m_help;
};

} // namespace stridescope
