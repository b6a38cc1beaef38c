#pragma once

#include <QString>

#include <functional>
#include <string>

namespace stridescope {

/// HTML in which each Markdown table of the text is a table, and `prose` makes the rest. No other
/// Markdown is read, because it would eat the stars and underscores of code.
QString withTables(const std::string& text,
                   const std::function<QString(const std::string&)>& prose);

} // namespace stridescope
