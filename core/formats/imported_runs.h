#pragma once

#include "core/model/catalogue.h"
#include "core/model/errors.h"

// The readers of CSV files and of other tools' printed output, and what they share.

namespace stridescope {

/// The runs in one of our CSV files or one of clmempatterns', as people save them. Where there are
/// several, each is named after its first line. There are none where no line is such a header.
/// Throws InputError with the line and the cause.
std::vector<RunRecord> importCsv(std::string_view text, const Catalogue& catalogue);

/// The runs in the saved terminal output of clmempatterns or FPGAMemBench, or of our commands of
/// those names. There are none where the text holds no such result. Throws InputError.
std::vector<RunRecord> importPrinted(std::string_view text, const Catalogue& catalogue);

/// Says where in the file it is, so that of two failed readings the further one can be reported.
struct RowError : InputError {
    RowError(std::size_t row, const std::string& cause)
        : InputError("line " + std::to_string(row) + ": " + cause), line(row) {}
    std::size_t line;
};

/// A printed figure, and half a unit in its last digit, which rounding may have cost it.
struct RoundedFigure {
    double value = 0;
    double slack = 0;
};

/// Whether a rate and a time can both be true of this many bytes.
bool figuresAgree(double bytes, RoundedFigure gbPerS, RoundedFigure time, double secondsPerUnit);

/// Adds an empty run that begins on this line of its file. Throws RowError for too many.
void beginRun(std::vector<RunRecord>& runs, std::size_t line, const std::string& experiment,
              const std::string& device);
/// Gives the runs their labels and requests, and checks them. Throws InputError.
void finishRuns(std::vector<RunRecord>& runs, const Catalogue& catalogue);

} // namespace stridescope
