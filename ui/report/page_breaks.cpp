#include "ui/report/page_breaks.h"

#include <QAbstractTextDocumentLayout>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextDocument>
#include <QTextTable>

#include <algorithm>
#include <limits>

namespace stridescope {
namespace {

/// Qt lays out lazily, and loses text if the document changes in the middle of that.
void layOutAll(QTextDocument& document) {
    document.markContentsDirty(0, document.characterCount());
    document.pageCount();
}

/// The top of the block's first or last line, from the top of the first page.
double lineTop(const QTextBlock& block, bool last = false) {
    const double top = block.document()->documentLayout()->blockBoundingRect(block).top();
    const int lines = block.layout()->lineCount();
    return top + (lines > 0 ? block.layout()->lineAt(last ? lines - 1 : 0).y() : 0);
}

int pageAt(const QTextDocument& document, double top) {
    return static_cast<int>((top + 1) / document.pageSize().height());
}

/// Gives whether it changed the document.
bool keepWithText(const QTextBlock& heading) {
    const QTextBlock next = heading.next();
    const bool leadsToPlot = next.next().text() == QChar(QChar::ObjectReplacementCharacter);
    const QTextDocument& document = *heading.document();
    if (pageAt(document, lineTop(heading)) ==
        pageAt(document, lineTop(leadsToPlot ? next.next() : next))) {
        return false;
    }
    QTextBlockFormat format;
    format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
    QTextCursor(heading).mergeBlockFormat(format);
    return true;
}

/// Gives whether it changed the document.
bool keepWhole(QTextTable& table, int row) {
    const QTextDocument& document = *table.document();
    const double page = document.pageSize().height();
    const bool isFirst = row <= table.format().headerRowCount();
    double top = std::numeric_limits<double>::max();
    double bottom = 0;
    for (int column = 0; column < table.columns(); ++column) {
        // The first row stays with the header.
        top = std::min(
            top, lineTop(table.cellAt(isFirst ? 0 : row, column).firstCursorPosition().block()));
        bottom =
            std::max(bottom, lineTop(table.cellAt(row, column).lastCursorPosition().block(), true));
    }
    if (pageAt(document, top) == pageAt(document, bottom) || bottom - top > page / 3) {
        return false;
    }
    if (isFirst) {
        QTextTableFormat format = table.format();
        format.setPageBreakPolicy(QTextFormat::PageBreak_AlwaysBefore);
        table.setFormat(format);
        return true;
    }
    // Qt has no page break inside a table, so the row above is made to fill the page.
    const double rest = (pageAt(document, top) + 1) * page - top - document.documentMargin();
    for (int column = 0; column < table.columns(); ++column) {
        QTextTableCell cell = table.cellAt(row - 1, column);
        QTextTableCellFormat format = cell.format().toTableCellFormat();
        format.setBottomPadding(table.format().cellPadding() + rest);
        cell.setFormat(format);
    }
    return true;
}

} // namespace

void choosePageBreaks(QTextDocument& document) {
    layOutAll(document);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        const QTextCursor cursor(block);
        bool changed = false;
        if (QTextTable* table = cursor.currentTable()) {
            const QTextTableCell cell = table->cellAt(cursor);
            changed = cell.column() == 0 && cell.firstPosition() == block.position() &&
                      keepWhole(*table, cell.row());
        } else if (block.blockFormat().headingLevel() >= 2 && block.next().isValid()) {
            changed = keepWithText(block);
        }
        if (changed) {
            layOutAll(document);
        }
    }
}

} // namespace stridescope
