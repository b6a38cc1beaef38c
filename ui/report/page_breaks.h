#pragma once

class QTextDocument;

namespace stridescope {

/// Keeps each heading with what it is about, and each row of a table on one page.
void choosePageBreaks(QTextDocument& document);

} // namespace stridescope
