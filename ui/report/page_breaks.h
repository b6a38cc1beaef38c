#pragma once

class QTextDocument;

namespace stridescope {

/// Keeps each heading with what it is about, and each short table and each row on one page.
void choosePageBreaks(QTextDocument& document);

} // namespace stridescope
