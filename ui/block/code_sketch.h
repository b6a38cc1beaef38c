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
    void load(const SteppedBlock& block, const std::string& name);
    /// Brings the line into view, from the kernel's first on if that is near enough.
    void follow(int line, int kernelLine, int rows, qsizetype letters);
    void paintCode(Sketch& sketch, const QRectF& area);

    std::string m_file;
    QStringList m_lines;
    int m_top = 1;
    // When it last followed the line.
    std::int64_t m_position = -1;
    QSizeF m_size;
};

} // namespace stridescope
