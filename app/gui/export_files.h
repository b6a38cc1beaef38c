#pragma once

#include "core/model/catalogue.h"

class QCommandLineParser;

// What the program does without a window. Each throws InputError or OutputError.
namespace stridescope {

void declareExportOptions(QCommandLineParser& parser);
/// Refuses an option that would have no effect, because --export is missing.
void checkExportOptions(const QCommandLineParser& parser);
void exportFiles(const QCommandLineParser& parser, const SharedCatalogue& catalogue);
void reportFiles(const QCommandLineParser& parser, const SharedCatalogue& catalogue);

} // namespace stridescope
