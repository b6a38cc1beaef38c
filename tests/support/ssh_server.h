#pragma once

#include "core/execute/route.h"

#include <QProcess>

namespace stridescope::test {

/// Debian's OpenSSH server on the loopback address, with throwaway keys and a log-in banner.
class SshServer {
public:
    SshServer();
    ~SshServer();

    /// Empty once it listens.
    const QString& problem() const { return m_problem; }
    /// The command that logs in with "client", which it accepts, or "stranger", which it does not.
    QString command(const QString& key = "client") const;
    Route route() const { return {command().toStdString(), BIN_DIR "/stridescope-cli", true}; }
    /// Kills the server's end of every connection.
    void dropConnections() const;

private:
    QProcess m_server;
    QString m_problem;
    int m_port = 0;
};

} // namespace stridescope::test
