#include "tests/support/ssh_server.h"

#include "tests/support/support.h"

#include <QDir>
#include <QRandomGenerator>

#include <csignal>

namespace stridescope::test {

SshServer::SshServer() {
    for (const char* key : {"host", "client", "stranger"}) {
        QFile::remove(scratchPath(key));
        runProgram("ssh-keygen", {"-q", "-t", "ed25519", "-N", "", "-f", scratchPath(key)});
    }
    scratchFile("known", "* " + contentOf(scratchPath("host.pub")));
    QStringList passed;
    for (const char* name : {"STRIDESCOPE_STATE_DIR", "POCL_CACHE_DIR", "OCL_ICD_VENDORS",
                             "STRIDESCOPE_NVCC", "ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS"}) {
        if (qEnvironmentVariableIsSet(name)) {
            passed << QString("\"%1=%2\"").arg(name, qEnvironmentVariable(name));
        }
    }
    const QStringList settings{"ListenAddress 127.0.0.1",
                               "HostKey " + scratchPath("host"),
                               "AuthorizedKeysFile " + scratchPath("client.pub"),
                               "Banner " + scratchFile("banner", "Authorised users only.\n"),
                               "PidFile none",
                               "StrictModes no",
                               "PasswordAuthentication no",
                               "KbdInteractiveAuthentication no",
                               "SetEnv " + passed.join(' ')};
    const QString file = scratchFile("sshd_config", settings.join('\n').toUtf8() + "\n");
    // Only a server that runs as root needs this, and only root can make it.
    QDir().mkpath("/run/sshd");
    m_server.setProcessChannelMode(QProcess::MergedChannels);
    for (int attempt = 0; attempt < 5; ++attempt) {
        m_port = QRandomGenerator::global()->bounded(20'000, 30'000);
        m_server.start(SSHD_PROGRAM, {"-D", "-e", "-f", file, "-p", QString::number(m_port)});
        m_server.waitForReadyRead();
        m_problem = "sshd does not listen: " + m_server.errorString() + " " + m_server.readAll();
        if (m_problem.contains("Server listening")) {
            m_problem.clear();
            return;
        }
        m_server.kill();
        m_server.waitForFinished();
    }
}

SshServer::~SshServer() {
    m_server.terminate();
    m_server.waitForFinished();
}

QString SshServer::command(const QString& key) const {
    return QString("ssh -F none -p %1 -i %2 -o IdentitiesOnly=yes -o BatchMode=yes -o "
                   "UserKnownHostsFile=%3 127.0.0.1")
        .arg(QString::number(m_port), scratchPath(key), scratchPath("known"));
}

void SshServer::dropConnections() const {
    QList<qint64> family{m_server.processId()};
    for (qsizetype i = 0; i < family.size(); ++i) {
        for (const QString& pid : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
            const QList<QByteArray> fields = contentOf("/proc/" + pid + "/stat").split(' ');
            if (fields.value(1).startsWith("(sshd") && fields.value(3).toLongLong() == family[i]) {
                family << pid.toLongLong();
            }
        }
    }
    for (const qint64 pid : family.mid(1)) {
        kill(static_cast<pid_t>(pid), SIGKILL);
    }
}

} // namespace stridescope::test
