#pragma once

#include "core/language/header.h"
#include "core/language/header_names.h"

// The lines of a header that declare its parameters and say how they are shown and swept. Each
// function reads what follows the keyword, and throws SourceError.

namespace stridescope {

/// The cursor is past the name. The header holds the parameters above this one.
Parameter readParameter(const std::string& name, Cursor& cursor, const Header& header,
                        const Abbreviations& abbreviations);
void readAbout(std::string_view prose, int line, Parameters& parameters);
void readSweep(std::string_view prose, int line, Header& header);
void readSmallCase(std::string_view prose, int line, Header& header);
void readRecordedSweep(std::string_view prose, int line, Header& header);

/// A parameter's value as formulas see it.
std::int64_t numberOf(const Parameter& parameter, const Value& value);
/// Those of a device on paper, where the scope has none.
DeviceFacts factsOf(const Scope& scope);

} // namespace stridescope
