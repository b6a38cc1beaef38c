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

/// The last row that must share a page with the top of the table. A short one stays whole.
int lastLeadingRow(const QTextTable& table) {
    constexpr int shortTable = 9;
    return table.rows() <= shortTable ? table.rows() - 1 : table.format().headerRowCount();
}

/// What a heading or an introducing line is about: a plot or a table that follows closely, or else
/// the next line.
QTextBlock subjectOf(const QTextBlock& lead) {
    const int level = lead.blockFormat().headingLevel();
    QTextBlock block = lead.next();
    for (int passed = 0; level > 0 && passed < 5 && block.isValid();
         ++passed, block = block.next()) {
        if (const int other = block.blockFormat().headingLevel(); other > 0 && other <= level) {
            break;
        }
        if (block.text() == QChar(QChar::ObjectReplacementCharacter)) {
            return block;
        }
        if (const QTextTable* table = QTextCursor(block).currentTable();
            table && table->rows() > 1 && passed < 2) {
            return table->cellAt(lastLeadingRow(*table), 0).firstCursorPosition().block();
        }
    }
    return lead.next();
}

bool introduces(const QTextBlock& block) {
    return block.next().isValid() &&
           (block.blockFormat().headingLevel() >= 2 ||
            (block.text().endsWith(':') && block.layout()->lineCount() == 1));
}

/// Gives whether it changed the document.
bool keepWithText(const QTextBlock& heading) {
    const QTextDocument& document = *heading.document();
    const double top = lineTop(heading);
    const double subject = lineTop(subjectOf(heading));
    // At the top of a page there is nothing to gain.
    if (pageAt(document, top) == pageAt(document, subject) ||
        pageAt(document, top) != pageAt(document, top - 60) || top < 60) {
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
    const bool isFirst = row <= lastLeadingRow(table);
    double top = std::numeric_limits<double>::max();
    double bottom = 0;
    for (int column = 0; column < table.columns(); ++column) {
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
        } else if (introduces(block)) {
            changed = keepWithText(block);
        }
        if (changed) {
            layOutAll(document);
        }
    }
}

} // namespace stridescope
