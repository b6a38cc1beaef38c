#pragma once

#include <QFile>
#include <QTest>

/// A build from conda-forge has no plug-in for Oclgrind. Any other build without it fails
/// test_trace.
inline bool hasTracer() {
    return QFile::exists(BIN_DIR "/../lib/stridescope/stridescope-tracer.so");
}

#define SKIP_WITHOUT_TRACER()                                                                      \
    if (!hasTracer())                                                                              \
    QSKIP("This build has no tracer.")
