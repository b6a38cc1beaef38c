#pragma once

#include <QIcon>

namespace stridescope {

enum class Symbol { Chart, Book, Code, Play, Stop, Pin, Export, Screen };

/// A line drawing that is sharp at any scale, and takes the colour of the theme's text.
QIcon iconOf(Symbol symbol);

} // namespace stridescope
