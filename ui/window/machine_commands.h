#pragma once

#include "ui/window/parts.h"

#include <set>

namespace stridescope {

/// Finds this machine's devices, and connects and disconnects remote machines.
class MachineCommands : public QObject {
    Q_OBJECT

public:
    explicit MachineCommands(Parts& parts);

    /// Whether this machine has said what devices it has, if any.
    bool hasLooked() const { return m_looked; }

Q_SIGNALS:
    /// The list or the choice in it has changed. `fresh` means that a machine has just joined.
    void changed(bool fresh);

private:
    void ask();
    void connectTo(const Route& route);
    void showWaiting(int machine, const QString& said);
    void join(int machine, const DeviceList& list);
    void drop(int machine);

    Parts& m_parts;
    std::set<int> m_remote; ///< Connected, or on the way.
    Route m_last;
    bool m_looked = false;
};

} // namespace stridescope
