#pragma once

#include "ui/kernel/mark_column.h"
#include "ui/state/trace_model.h"

#include <QTabWidget>

class QListWidget;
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
    /// A sentence in a list, and its mark where it is about one line.
    struct Entry {
        QString text;
        LineMark mark;
    };

    std::vector<Entry> problems();
    std::vector<Entry> accesses() const;
    void fill(QListWidget& list, const std::vector<Entry>& entries);
    void showHelp();
    void showFailure();
    void refresh();

    CodeView& m_code;
    const RequestModel& m_request;
    const CodeModel& m_model;
    TraceModel& m_traces;
    QListWidget* m_problems;
    WrongMapView* m_map;
    QListWidget* m_accesses;
    QPlainTextEdit* m_output;
    QTextBrowser* m_help;
};

} // namespace stridescope
