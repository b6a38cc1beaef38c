#pragma once

#include "tests/support/widgets.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QMessageBox>
#include <QProcess>

#include <csignal>
#include <iostream>

#include <poll.h>
#include <sys/resource.h>

namespace stridescope::test {

/// What a window says in its banners and its questions.
inline QString saidBy(const Driver& window) {
    QStringList texts;
    for (const QWidget* part : window.findChildren<QWidget*>()) {
        const auto* banner = dynamic_cast<const Banner*>(part);
        const auto* question = dynamic_cast<const QMessageBox*>(part);
        if (part->isVisible() && (banner || question)) {
            texts << (banner ? banner->text() : question->text());
        }
    }
    return texts.join('\n');
}

/// Clicks the button with this text, if the user can see one.
inline bool take(const Driver& window, const QString& label) {
    QAbstractButton* found = nullptr;
    const auto isShown = [&] {
        for (QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
            found = button->isVisible() && button->text().remove('&') == label ? button : found;
        }
        return found != nullptr;
    };
    // A message that grows makes its buttons anew, and only the event loop shows them.
    if (!QTest::qWaitFor(isShown, 2000)) {
        return false;
    }
    found->click();
    window.waitForTasks();
    return true;
}

/// The window in a process of its own, which shares this test's state folder and can be killed. The
/// suite must have a slot `play` that calls Puppet::play().
class Puppet {
public:
    explicit Puppet(const QStringList& files = {}) {
        QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
        variables.insert("PUPPET_FOLDER", scratchPath(""));
        m_process.setProcessEnvironment(variables);
        m_process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_process.start(QCoreApplication::applicationFilePath(), {"lost_work", "play"});
        (*this)(files);
    }
    ~Puppet() { kill(); }

    /// Has it carry out one of the orders in obey(), and gives the answer.
    QString operator()(const QStringList& order) {
        m_process.write(QJsonDocument(QJsonArray::fromStringList(order)).toJson().toHex() + "\n");
        while (m_process.canReadLine() || m_process.waitForReadyRead(120'000)) {
            // A long answer arrives in pieces.
            if (const QByteArray line = m_process.canReadLine() ? m_process.readLine() : "";
                line.startsWith("= ")) {
                return QByteArray::fromHex(line.mid(2));
            }
        }
        return "(no answer)";
    }

    void kill() {
        m_process.kill();
        m_process.waitForFinished();
    }

    static void play() {
        const QString folder = qEnvironmentVariable("PUPPET_FOLDER");
        if (folder.isEmpty()) {
            QSKIP("Only the other tests run this.");
        }
        qputenv("STRIDESCOPE_STATE_DIR", (folder + "/state").toUtf8());
        const auto next = [] {
            pollfd input{0, POLLIN};
            while (poll(&input, 1, 0) == 0) {
                QTest::qWait(10);
            }
            std::string line;
            std::getline(std::cin, line);
            return QJsonDocument::fromJson(QByteArray::fromHex(line.c_str()))
                .toVariant()
                .toStringList();
        };
        std::optional<Driver> window(MainWindow::Options{folder + "/state/settings.ini", next()});
        for (QString answer; std::cin;) {
            QVERIFY(!window ||
                    window->waitFor([&] { return window->state().machines.hasLooked(); }));
            std::cout << "= " << answer.toUtf8().toHex().toStdString() << std::endl;
            answer = obey(*window, next());
            if (answer == "closed") {
                window.reset();
            }
        }
    }

private:
    static QString obey(Driver& window, const QStringList& order) {
        const QString verb = order.value(0);
        const QString name = order.value(1);
        if (verb == "press" || verb == "click") {
            verb == "press" ? window.press(name) : window.click(name);
            window.waitForTasks();
        } else if (verb == "type") {
            window.find<QPlainTextEdit>(name)->appendPlainText(order.at(2));
        } else if (verb == "text") {
            return window.find<QPlainTextEdit>(name)->toPlainText();
        } else if (verb == "take") {
            return take(window, name) ? "taken" : "not offered";
        } else if (verb == "close") {
            return window.close() ? "closed" : "open";
        } else if (verb == "fill-disk") {
            std::signal(SIGXFSZ, SIG_IGN);
            const rlimit nothing{0, RLIM_INFINITY};
            setrlimit(RLIMIT_FSIZE, &nothing);
        }
        return saidBy(window);
    }

    QProcess m_process;
};

} // namespace stridescope::test
