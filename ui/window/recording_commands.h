#pragma once

#include "ui/window/parts.h"

namespace stridescope {

/// The buttons that overlay and replay the recordings of the experiment, or of the lesson's step.
class RecordingCommands : public QObject {
    Q_OBJECT

public:
    explicit RecordingCommands(Parts& parts);

    /// Call it when the experiment or the step may be another.
    void follow();
    /// Does nothing where there is no recording.
    void replay();
    void replay(const RunRecord& recording);
    bool isReplaying() const { return m_timer.isActive(); }
    void showState();

Q_SIGNALS:
    void replayed(const std::shared_ptr<const stridescope::RunRecord>& record);
    void replayingChanged();

private:
    void advance(std::size_t points);

    Parts& m_parts;
    std::vector<RunRecord> m_recordings;
    QList<QAction*> m_buttons;
    QTimer m_timer;
    std::shared_ptr<const RunRecord> m_replaying;
    std::size_t m_pointsPerTick = 1;
};

} // namespace stridescope
