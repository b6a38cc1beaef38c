#pragma once

#include "core/formats/run_file.h"
#include "tests/support/support.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace stridescope::test {

/// A scratch copy of one of the files in tests/data/kernels, by a name that cli() can take.
inline QString sampleKernel(const QString& file) {
    QString name = file.section('/', -1);
    scratchFile(name, contentOf(dataPath("kernels/" + file)));
    return name;
}

/// The rows of a CSV file in that folder, after any that are skipped.
inline QList<QStringList> kernelTable(const QString& file, int skipped) {
    QList<QStringList> rows;
    for (const QString& line : QString(contentOf(dataPath("kernels/" + file)))
                                   .split('\n', Qt::SkipEmptyParts)
                                   .mid(skipped)) {
        rows << line.trimmed().split(',');
    }
    return rows;
}

/// A file whose kernel `f` has this body, which begins on line 6. It runs as 2 groups of 64.
inline QByteArray kernelWith(const QByteArray& body) {
    return "//@ param n = 128 in 64..2^28\n//@ in in: int[n]\n//@ out out: int[n]\n"
           "//@ run plain: f<<<n / 64, 64>>>(in, out, n)\n"
           "__global__ void f(const int* in, int* out, int n) { int t = threadIdx.x, i = "
           "blockIdx.x * 64 + t;\n" +
           body + "\n}\n";
}

inline const QStringList withoutClang{"STRIDESCOPE_CLANG=/nowhere"};

inline RunRecord runFile(const QByteArray& source, const QString& options = {},
                         const QStringList& environment = {}) {
    scratchFile("mine.cu", source);
    QFile::remove(scratchPath("mine.json"));
    const Outcome outcome = cli("run mine.cu --samples 2 --json mine.json " + options, environment);
    return QFile::exists(scratchPath("mine.json"))
               ? loadRun(scratchPath("mine.json").toStdString(), *catalogue())
               : RunRecord{.end = {.failure = outcome.err.toStdString()}};
}

inline QJsonObject jsonOf(const Outcome& outcome) {
    return QJsonDocument::fromJson(outcome.out.toUtf8()).object();
}

/// "race 9, race 10"
inline QString problemsIn(const Outcome& outcome) {
    QStringList found;
    for (const auto problem : jsonOf(outcome)["problems"].toArray()) {
        found << problem.toObject()["kind"].toString() + " " +
                     QString::number(problem.toObject()["line"].toInt());
    }
    return jsonOf(outcome).isEmpty() ? outcome.err : found.join(", ");
}

} // namespace stridescope::test
