#pragma once

#include "ui/block/sketch.h"

namespace stridescope {

/// The code with the warps at their lines, and below it what one thread holds and does.
class CodeSketch {
public:
    void paint(Sketch& sketch, QRectF area);
    /// It lasts until the next step.
    void scroll(int lines) { m_top += lines; }

private:
    void paintCode(Sketch& sketch, const QRectF& area);

    std::string m_file;
    std::string m_text;
    QStringList m_lines;
    int m_top = 1;
    std::int64_t m_position = -1;
};

} // namespace stridescope
