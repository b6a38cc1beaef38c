#include "ui/widgets/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QSvgRenderer>

#include <array>

namespace stridescope {
namespace {

struct Drawing {
    const char* path;           ///< On a square of 16 by 16.
    const char* fill = nullptr; ///< A solid shape has a colour of its own.
};

constexpr std::array<Drawing, 8> drawings{{
    {"M2 2v12h12M4.5 11l2.5-5 3 2 3.5-4.5"},
    {"M8 4C6.5 2.8 4 2.6 1.5 3v9.5C4 12.1 6.5 12.3 8 13.5c1.5-1.2 4-1.4 6.5-1V3C12 2.6 9.5 2.8 8 "
     "4v9.5"},
    {"M5 4.5L1.5 8 5 11.5M11 4.5L14.5 8 11 11.5M9 3l-2 10"},
    {"M4 2.5L13.5 8 4 13.5z", "#009E73"},
    {"M3.5 3.5h9v9h-9z", "#D55E00"},
    {"M5 2h6M6 2v4.5L4 10h8l-2-3.5V2M8 10v4.5"},
    {"M2.5 10v4h11v-4M8 10.5V2M5 5l3-3 3 3"},
    {"M1.5 2.5h13v8h-13zM8 10.5V14M5 14h6"},
}};

class SymbolEngine : public QIconEngine {
public:
    explicit SymbolEngine(Symbol symbol) : m_symbol(symbol) {}

    QIconEngine* clone() const override { return new SymbolEngine(m_symbol); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
               QIcon::State /*state*/) override {
        const Drawing& drawing = drawings.at(static_cast<std::size_t>(m_symbol));
        const bool disabled = mode == QIcon::Disabled;
        const QColor ink = QGuiApplication::palette().color(
            disabled ? QPalette::Disabled : QPalette::Active, QPalette::ButtonText);
        const QString colour = drawing.fill && !disabled ? drawing.fill : ink.name();
        QSvgRenderer(
            QString("<svg viewBox='0 0 16 16'><path d='%1' stroke='%2' fill='%3' "
                    "stroke-width='1.3' stroke-linecap='round' stroke-linejoin='round'/></svg>")
                .arg(drawing.path, colour, drawing.fill ? colour : "none")
                .toUtf8())
            .render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap picture(size);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        paint(&painter, picture.rect(), mode, state);
        return picture;
    }

private:
    Symbol m_symbol;
};

} // namespace

QIcon iconOf(Symbol symbol) {
    return QIcon(new SymbolEngine(symbol));
}

} // namespace stridescope
