#pragma once

#include <QObject>

#include <functional>

class QMainWindow;

namespace stridescope {

struct Actions;
class Banner;
class Preferences;
class ResultsPane;
class RunShelf;

/// Opening, saving, exporting and copying.
class FileCommands : public QObject {
    Q_OBJECT
public:
    struct Parts {
        QMainWindow& window;
        const Actions& actions;
        RunShelf& shelf;
        const ResultsPane& results;
        Banner& banner;
        Preferences& preferences;
    };

    explicit FileCommands(const Parts& parts);

    /// Opens those that it can, and names the others in the banner. True means all.
    bool open(const QStringList& paths);
    /// Offers the points of any run that a crash cut off.
    void offerJournals();

Q_SIGNALS:
    void opened();

private:
    using Writer = std::function<void(const QString& path)>;

    void askToOpen();
    void askToSave(const QString& title, const QString& ending, const Writer& write);
    void connectExports();

    Parts m_parts;
};

} // namespace stridescope
