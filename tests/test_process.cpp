#include "core/system/process.h"
#include "tests/support/support.h"

#include <QProcess>

using namespace stridescope;
using namespace stridescope::test;
using stridescope::system::Process;

class ProcessTest : public QObject {
    Q_OBJECT

    static Process::Output readAll(Process& child) {
        Process::Output all;
        while (!all.ended) {
            const Process::Output part = child.read(0.05);
            all = {all.out + part.out, all.err + part.err, part.ended};
        }
        return all;
    }

private Q_SLOTS:
    void argumentsArriveUnchanged() {
        Process child({"printf", "[%s]", "a b", "", "\"$HOME\"", "c\\"}, true);
        QCOMPARE(readAll(child).out, "[a b][][\"$HOME\"][c\\]");
    }

    void moreThanAPipeHoldsGoesBothWays() {
        std::string text;
        for (int i = 0; i < 300'000; ++i) {
            text += std::to_string(i) + "\n";
        }
        Process child({"head", "-c", std::to_string(2 * text.size())}, true);
        child.send(text);
        child.send(text);
        QVERIFY(readAll(child).out == text + text);
    }

    void lastWordsAndTheWayOfEndingAreKept() {
        Process failing({"sh", "-c", "echo out; echo err >&2; exit 3"}, true);
        const Process::Output output = readAll(failing);
        QCOMPARE(output.out + output.err, "out\nerr\n");
        QCOMPARE(failing.end(5, 0).code, 3);
        QCOMPARE(Process({"sh", "-c", "kill -SEGV $$"}, true).end(5, 0).crash,
                 "a bad memory access");
    }

    void aChildThatWillNotEndIsKilled() {
        Process child({"sh", "-c", "trap '' TERM; echo ready; exec sleep 600"}, true);
        QCOMPARE(child.read(60).out, "ready\n");
        QCOMPARE(child.end(0, 0.05).crash, "signal 9");
    }

    void aScriptNeedsNoInterpreterLine() {
        const QString path = scratchFile("plain", "echo \"$1\"\n");
        QFile::setPermissions(path, QFile::ReadOwner | QFile::ExeOwner);
        Process child({path.toStdString(), "hello"}, true);
        QCOMPARE(readAll(child).out, "hello\n");
    }

    void aProgramInTheCurrentFolderIsNotOnThePath() {
        QFile::setPermissions(scratchFile("only-here", "#!/bin/sh\n"),
                              QFile::ReadOwner | QFile::ExeOwner);
        VERIFY_CONTAINS(cli("devices --via only-here").err, "Cannot start \"only-here\"");
    }

    void aChildThatNeverReadsDiesWithItsParent() {
        QProcess parent;
        const QString pidFile = scratchPath("queued");
        parent.start(BIN_DIR "/stridescope-cli",
                     {"devices", "--via", "sh -c 'echo $$ >" + pidFile + "; exec sleep 600'"});
        QTRY_VERIFY(contentOf(pidFile).endsWith('\n'));
        const QString command = "/proc/" + contentOf(pidFile).trimmed() + "/cmdline";
        QTRY_VERIFY(contentOf(command).startsWith("sleep"));
        parent.kill();
        QVERIFY(parent.waitForFinished());
        QTRY_VERIFY(contentOf(command).isEmpty());
    }
};

SUITE(process, ProcessTest, QCoreApplication)
#include "test_process.moc"
