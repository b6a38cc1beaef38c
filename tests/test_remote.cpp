#include "core/execute/child_executor.h"
#include "core/formats/run_file.h"
#include "core/formats/serve_protocol.h"
#include "tests/support/ssh_server.h"
#include "tests/support/support.h"

#include <QFile>

#include <random>
#include <thread>

using namespace stridescope;
using namespace stridescope::test;

class RemoteTest : public QObject {
    Q_OBJECT

    static constexpr const char* small = "stride --index 14 --grid 6 --samples 2";

    static QString failureOf(const Route& route) {
        try {
            makeRemoteExecutor(catalogue(), route)->devices();
        } catch (const DeviceError& error) {
            return error.what();
        }
        return "(connected)";
    }

    static std::string script(const QString& name, const QByteArray& body) {
        QFile::setPermissions(scratchFile(name, "#!/bin/sh\n" + body + "\n"),
                              QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        return scratchPath(name).toStdString();
    }

    SshServer m_server;

private Q_SLOTS:
    void initTestCase() { QCOMPARE(m_server.problem(), ""); }

    void cleanup() { QVERIFY(childrenComeTo(0)); }

    void aSweepRunsThroughSshFromTheCommandLine() {
        const QStringList via{"--via", m_server.command(), "--remote-program",
                              BIN_DIR "/stridescope-cli"};
        const Outcome outcome = runProgram(
            "stridescope-cli",
            QProcess::splitCommand(QString("run ") + small + " --json - --dump far.bin") + via);
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.err, "Authorised users only.");
        const RunRecord record = parseRun(outcome.out.toStdString());
        QCOMPARE(record.count(Status::Ok), 7);
        QVERIFY(!record.start.devices.at(0).host.empty());
        QVERIFY(!outcome.out.contains("ssh"));
        QCOMPARE(cli(QString("run ") + small + " --dump near.bin").code, 0);
        QCOMPARE(contentOf(scratchPath("far.bin")), contentOf(scratchPath("near.bin")));
        VERIFY_CONTAINS(runProgram("stridescope-cli", QStringList{"devices"} + via).out, "Machine");
        QCOMPARE(runProgram("stridescope-cli", QStringList{"run", "stride", "--device", "99"} + via)
                     .code,
                 2);
    }

    void aBannerBeforeTheStreamIsPassedOver() {
        Route route = m_server.route();
        route.program = script(
            "chatty", "echo '{\"motd\": 1}'; printf 'Welcome, with no newline'; exec " BIN_DIR
                      "/stridescope-cli \"$@\"");
        QCOMPARE(troubleIn(runWith(*makeRemoteExecutor(catalogue(), route), requestOf(small))), "");
    }

    void oneConnectionOutlastsRunsRefusalsAndACrashingEdit() {
        const auto executor = makeRemoteExecutor(catalogue(), m_server.route());
        QCOMPARE(executor->devices().devices.size(), 1U);
        const QList<qint64> first = serverProcesses();
        QCOMPARE(first.size(), 1);
        Request edited = requestOf("transpose --variant naive --rows 64 --cols 64 --samples 1");
        edited.source = {"transpose",
                         editedTranspose("out[1UL << 44] = 1; // '; touch " +
                                         scratchPath("shell-saw-it").toStdString() + "; '")};
        VERIFY_CONTAINS(runWith(*executor, edited).end.failure.c_str(), "crashed");
        VERIFY_CONTAINS(
            refusal([&] { runWith(*executor, requestOf("stride --index 4 --grid 9")); }),
            "above the limit");

        std::stop_source stop;
        RunRecord stopped;
        executor->run(
            requestOf("stride --index 22 --grid 16 --samples 200"),
            [&](const Event& event) {
                stopped.apply(event);
                if (!stopped.points.empty()) {
                    stop.request_stop();
                }
            },
            stop.get_token());
        QVERIFY(!stopped.end.complete && stopped.end.failure.empty() && stopped.points.size() < 17);
        QCOMPARE(troubleIn(runWith(*executor, requestOf(small))), "");
        QCOMPARE(serverProcesses(), first);
        QVERIFY(!QFile::exists(scratchPath("shell-saw-it")));
    }

    void aDroppedConnectionKeepsTheFinishedPointsAndTheNextRunConnectsAgain() {
        const auto executor = makeRemoteExecutor(catalogue(), m_server.route());
        RunRecord record;
        executor->run(requestOf("stride --index 22 --grid 16 --samples 200"),
                      [&](const Event& event) {
                          record.apply(event);
                          if (record.points.size() == 2) {
                              m_server.dropConnections();
                          }
                      },
                      {});
        VERIFY_CONTAINS(record.end.failure.c_str(), "was lost");
        QVERIFY(!record.end.complete && record.count(Status::Ok) >= 2);
        QCOMPARE(record.points.back().status, Status::Error);
        QCOMPARE(troubleIn(runWith(*executor, requestOf(small))), "");
    }

    void aConnectionThatFallsSilentIsGivenUp() {
        const Route route{
            script("silent", "head -n 3 " + dataPath("serve-v1.jsonl").toUtf8() +
                                 " | sed 's/1[.]0[.]0/" + programVersion().data() +
                                 "/' | { read -r a; read -r b; read -r c; printf '%s\\n' \"$a\"; "
                                 "sleep 1; printf '%s\\n' \"$c\"; }; exec sleep 600")};
        VERIFY_CONTAINS(
            runWith(*makeRemoteExecutor(catalogue(), route), requestOf(small)).end.failure.c_str(),
            "silent for 20 s");
    }

    void eachWayOfNotConnectingIsNamed() {
        const std::string ssh = m_server.command().toStdString();
        VERIFY_CONTAINS(failureOf({ssh, "/no/such/stridescope-cli", true}), "was not found there");
        VERIFY_CONTAINS(failureOf({ssh, "/bin/echo", true}), "does not answer as Stridescope");
        VERIFY_CONTAINS(failureOf({ssh,
                                   script("newer", "echo "
                                                   "'{\"format\":\"stridescope-serve\",\"version\":"
                                                   "1,\"program_version\":\"99.0.0\"}'; cat"),
                                   true}),
                        "versions do not match");
        VERIFY_CONTAINS(
            failureOf({m_server.command("stranger").toStdString(), defaultProgram, true}),
            "The login was refused");
        VERIFY_CONTAINS(failureOf({"no-such-command here"}), "Cannot start");
        QCOMPARE(cli("devices --via no-such-command").code, 1);
        QCOMPARE(runProgram("stridescope-cli", {"devices", "--via", "ssh 'node"}).code, 2);
    }

    void aRemoteProgramMayHaveSpacesInItsPathOrBeACommand() {
        Route route = m_server.route();
        for (const std::string& program :
             {script("my $tools' (1)", "exec " BIN_DIR "/stridescope-cli \"$@\""),
              std::string("env A=1 " BIN_DIR "/stridescope-cli")}) {
            route.program = program;
            QCOMPARE(failureOf(route), "(connected)");
        }
        route.program = "/no such/program";
        VERIFY_CONTAINS(failureOf(route), "was not found there");
    }

    void theProgramIsCopiedOnceWhereItIsMissing() {
        const QString home = scratchPath("far home");
        const auto connect = [&](const QString& farHome, const QStringList& flags,
                                 const char* portable = OWN_LOADER_CLI) {
            const QString via =
                m_server.command() + " env PATH=/usr/bin:/bin \"HOME='" + farHome + "'\"";
            return runProgram("stridescope-cli",
                              QProcess::splitCommand(QString("run ") + small) +
                                  QStringList{"--via", via} + flags,
                              {QString("STRIDESCOPE_PORTABLE=") + portable});
        };
        VERIFY_CONTAINS(connect(home, {"--remote-program", "no-stridescope"}).err,
                        "add --copy-program");
        const Outcome first = connect(home, {"--copy-program"});
        QVERIFY2(first.code == 0, qPrintable(first.err));
        VERIFY_CONTAINS(first.err, "is being copied to " + home + "/.cache/stridescope/");
        const Outcome second = connect(home, {"--copy-program"});
        QVERIFY(second.code == 0 && !second.err.contains("copied"));
        VERIFY_CONTAINS(connect("/dev/null", {"--copy-program"}).err, "could not be copied there");
        QCOMPARE(connect(home, {"--copy-program"}, "/nonexistent").code, 2);
    }

    void ofSeveralTasksOnlyTheFirstServesAndLabelsAreRefused() {
        const Outcome other = cli("serve", {"SLURM_PROCID=3"});
        QVERIFY(other.code == 0 && other.out.isEmpty());
        QCOMPARE(failureOf({"env SLURM_PROCID=0", BIN_DIR "/stridescope-cli"}), "(connected)");
        VERIFY_CONTAINS(failureOf({script("labels", "\"$@\" | sed -u 's/^/0: /'"),
                                   BIN_DIR "/stridescope-cli", true}),
                        "Remove --label");
    }

    void aLongQueueWaitIsShownAndCanBeCancelled() {
        std::stop_source stop;
        std::string said;
        Route route{
            script("queue", "trap 'touch " + scratchPath("withdrawn").toUtf8() +
                                "; exit' TERM; echo 'srun: job 7 queued' >&2; sleep 600 & wait"),
            defaultProgram, true};
        route.onMessage = [&](const std::string& text) {
            said = text;
            stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Stopped,
                                 makeRemoteExecutor(catalogue(), route)->devices(stop.get_token()));
        QCOMPARE(said, "srun: job 7 queued");
        QVERIFY(QFile::exists(scratchPath("withdrawn")));
    }

    void aStoppedRunKeepsThePlaceInTheQueue() {
        const QByteArray jobs = scratchPath("jobs").toUtf8();
        const QByteArray granted = scratchPath("granted").toUtf8();
        Route route{script("srun", "echo job >>" + jobs + "; echo queued >&2; until [ -e " +
                                       granted + " ]; do sleep 0.1; done; exec \"$@\""),
                    BIN_DIR "/stridescope-cli", true};
        std::stop_source sliderMoved;
        route.onMessage = [&](const std::string&) { sliderMoved.request_stop(); };
        const auto executor = makeRemoteExecutor(catalogue(), route);
        QVERIFY_THROWS_EXCEPTION(
            Stopped, executor->run(
                         requestOf(small), [](const Event&) {}, sliderMoved.get_token()));
        scratchFile("granted", "");
        QCOMPARE(troubleIn(runWith(*executor, requestOf(small))), "");
        QCOMPARE(contentOf(jobs), "job\n");
    }

    void serveFinishesPipedOrdersAndRefusesBadOnes() {
        scratchFile("orders", "nonsense\n" + QByteArray::fromStdString(
                                                 orderLine({Order::Kind::Run, requestOf(small)})));
        const Outcome outcome = runProgram("sh", {"-c", BIN_DIR "/stridescope-cli serve <orders"});
        QCOMPARE(outcome.code, 0);
        VERIFY_CONTAINS(outcome.out, "is not an order");
        QCOMPARE(outcome.out.count("{\"point\""), 7);
        VERIFY_CONTAINS(outcome.out, "\"complete\":true");
    }

    void aCommandIsSplitAndNeverExpanded() {
        QCOMPARE(splitCommand(" ssh  'a b' \"$HOME;\" c\\ d '' C:\\bin"),
                 (std::vector<std::string>{"ssh", "a b", "$HOME;", "c d", "", "C:\\bin"}));
        std::mt19937 random(2);
        for (int trial = 0; trial < 500; ++trial) {
            std::string word;
            std::string quoted = "\"";
            for (auto length = random() % 8; length > 0; --length) {
                word += std::string_view("a '\"\\$;").at(random() % 7);
                quoted.append(word.back() == '"' || word.back() == '\\' ? "\\" : "")
                    .append(1, word.back());
            }
            QCOMPARE(splitCommand(quoted + "\" x"), (std::vector<std::string>{word, "x"}));
        }
    }
};

SUITE(remote, RemoteTest, QCoreApplication)
#include "test_remote.moc"
