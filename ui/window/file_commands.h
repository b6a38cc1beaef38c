#pragma once

#include "ui/window/parts.h"

namespace stridescope {

/// Opening, saving, exporting and copying.
class FileCommands : public QObject {
    Q_OBJECT

public:
    using Writer = std::function<void(const QString& path)>;

    explicit FileCommands(Parts& parts);

    /// Opens those that it can, and names the others in the banner.
    void open(const QStringList& paths);
    /// Offers the points of any run that a crash cut off.
    void offerJournals();
    /// `endings` are separated by blanks, and the first is the usual one. With no `name`, the
    /// selected run's experiment gives one.
    void askToSave(const QString& title, const QString& name, const QString& endings,
                   const Writer& write);

Q_SIGNALS:
    void opened();

private:
    void askToOpen();
    void askForReport();
    void copyCommand();
    void recover(const QStringList& journals);
    void connectExports();

    Parts& m_parts;
};

} // namespace stridescope
