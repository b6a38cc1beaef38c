#include "ui/run_shelf.h"

#include "core/text/run_text.h"
#include "ui/state/strings.h"

#include <QGuiApplication>
#include <QPalette>

namespace stridescope {

void RunShelf::apply(const Event& event) {
    if (const auto* started = std::get_if<RunStarted>(&event)) {
        begin(*started);
    } else if (m_running) {
        m_running->apply(event);
        if (std::holds_alternative<RunFinished>(event)) {
            m_running.reset();
        }
    }
}

bool RunShelf::settle() {
    return std::exchange(m_running, nullptr) != nullptr;
}

void RunShelf::begin(const RunStarted& started) {
    beginResetModel();
    const std::shared_ptr<const RunRecord> unedited =
        started.request.source.empty() ? nullptr : original();
    std::erase_if(m_entries, [&](const Entry& entry) {
        // Beside a new original, an older run would only be in the way.
        return entry.role == Role::Original ||
               (entry.role != Role::Kept && entry.record == unedited) ||
               (unedited && entry.role == Role::Previous && !entry.record->isEdited());
    });
    // A drag leaves a trail of barely begun runs. The curve worth keeping is the one before them.
    const auto current = std::ranges::find(m_entries, Role::Current, &Entry::role);
    const bool hasPrevious = std::ranges::count(m_entries, Role::Previous, &Entry::role) > 0;
    if (current != m_entries.end()) {
        if (current->record->count(Status::Ok) == 0 ||
            (current->record == m_running && hasPrevious)) {
            m_entries.erase(current);
        } else {
            const Entry previous{current->record, Role::Previous, "Previous", m_showPrevious};
            std::erase_if(m_entries, [](const Entry& entry) { return entry.role != Role::Kept; });
            m_entries.push_back(previous);
        }
    }
    if (unedited) {
        m_entries.push_back({unedited, Role::Original, "Original"});
    }
    m_lead = m_running = std::make_shared<RunRecord>(RunRecord{.start = started});
    m_entries.push_back({m_running, Role::Current, "Current"});
    endResetModel();
}

std::shared_ptr<const RunRecord> RunShelf::original() const {
    for (const Entry& entry : m_entries) {
        const bool measured = entry.role == Role::Current && entry.record->end.complete;
        if (entry.role == Role::Original || (measured && !entry.record->isEdited())) {
            return entry.record;
        }
    }
    return nullptr;
}

void RunShelf::add(std::shared_ptr<const RunRecord> record, const QString& name, bool beside) {
    beginResetModel();
    if (!beside || !m_lead || !canOverlay(*record, *m_lead)) {
        m_lead = record;
    }
    m_entries.push_back({std::move(record), Role::Kept, name});
    endResetModel();
}

void RunShelf::open(RunRecord record, const QString& name, bool beside) {
    add(std::make_shared<RunRecord>(std::move(record)), name, beside);
}

void RunShelf::restore(const std::shared_ptr<const RunRecord>& record) {
    beginResetModel();
    m_lead = record;
    m_entries.push_back({record, record->start.recording ? Role::Kept : Role::Current,
                         record->start.recording ? recordingName : "Current"});
    endResetModel();
}

void RunShelf::beginReplay(const RunRecord& recording) {
    advanceReplay(m_replayed.points.size());
    m_replayed = recording;
    remove(rowOf(m_replayed.start));
    m_replaying = std::make_shared<RunRecord>(
        RunRecord{.start = m_replayed.start, .notes = m_replayed.notes});
    add(m_replaying, recordingName, false);
}

bool RunShelf::advanceReplay(std::size_t points) {
    if (!m_replaying) {
        return false;
    }
    std::vector<Point>& shown = m_replaying->points;
    for (; points > 0 && shown.size() < m_replayed.points.size(); --points) {
        shown.push_back(m_replayed.points[shown.size()]);
    }
    if (shown.size() == m_replayed.points.size()) {
        std::exchange(m_replaying, nullptr)->end = m_replayed.end;
    }
    allChanged();
    return m_replaying != nullptr;
}

int RunShelf::rowOf(const RunStarted& start) const {
    const auto found = std::ranges::find_if(
        m_entries, [&](const Entry& entry) { return entry.record->start == start; });
    return found == m_entries.end() ? -1 : static_cast<int>(found - m_entries.begin());
}

void RunShelf::removeIf(const std::function<bool(const Entry&)>& unwanted) {
    beginResetModel();
    std::erase_if(m_entries, unwanted);
    if (leadRow() == rowCount()) {
        m_lead = nullptr;
        for (const Entry& entry : m_entries) {
            m_lead = entry.ticked ? entry.record : m_lead;
        }
    }
    endResetModel();
}

void RunShelf::clearChart() {
    m_running = m_replaying = nullptr;
    m_lead = nullptr;
    for (Entry& entry : m_entries) {
        entry.ticked = false;
    }
    removeIf(
        [](const Entry& entry) { return entry.role != Role::Kept || entry.name == recordingName; });
}

void RunShelf::removeRecordings() {
    removeIf([](const Entry& entry) {
        return entry.name == recordingName && entry.record->start.recording;
    });
}

bool RunShelf::canPin() const {
    return m_lead && !m_lead->points.empty() && m_entries[leadRow()].role != Role::Kept;
}

void RunShelf::pinLead() {
    if (canPin()) {
        beginResetModel();
        m_entries[leadRow()] = {m_lead, Role::Kept, QString("Pinned %1").arg(++m_pins)};
        std::erase_if(m_entries, [](const Entry& entry) { return entry.role == Role::Previous; });
        endResetModel();
    }
}

void RunShelf::remove(int row) {
    if (row < 0 || row >= rowCount() || m_entries[row].record == m_running) {
        return;
    }
    removeIf([gone = m_entries[row].record](const Entry& entry) { return entry.record == gone; });
}

void RunShelf::rename(int row, const std::string& name) {
    if (row < 0 || m_entries[row].record == m_running) {
        return;
    }
    Entry& entry = m_entries[row];
    auto renamed = std::make_shared<RunRecord>(*entry.record);
    renamed->name = name;
    m_lead = m_lead == entry.record ? renamed : m_lead;
    entry.record = renamed;
    entry.name = entry.role == Role::Kept && !name.empty() ? qt(name) : entry.name;
    allChanged();
}

void RunShelf::setLead(int row) {
    if (row >= 0 && row < rowCount() && m_entries[row].record != m_lead) {
        m_lead = m_entries[row].record;
        allChanged();
    }
}

int RunShelf::leadRow() const {
    return static_cast<int>(std::ranges::find(m_entries, m_lead, &Entry::record) -
                            m_entries.begin());
}

std::pair<std::vector<PlotSource>, std::size_t> RunShelf::sources() const {
    std::vector<PlotSource> sources;
    std::size_t lead = 0;
    for (const Entry& entry : m_lead ? m_entries : std::vector<Entry>{}) {
        const bool leads = entry.record == m_lead;
        if (leads) {
            lead = sources.size();
        }
        if (leads || (entry.ticked && canOverlay(*entry.record, *m_lead))) {
            sources.push_back({entry.record, entry.role == Role::Previous && !leads,
                               entry.record == m_running || entry.record == m_replaying,
                               entry.name.toStdString()});
        }
    }
    return {sources, lead};
}

int RunShelf::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

QVariant RunShelf::data(const QModelIndex& index, int role) const {
    const Entry& entry = m_entries.at(index.row());
    const RunRecord& record = *entry.record;
    const bool overlays = m_lead && canOverlay(record, *m_lead);
    switch (role) {
    case Qt::DisplayRole:
        return entry.name + "\n" + qt(runTitle(record));
    case Qt::CheckStateRole:
        return entry.ticked || entry.record == m_lead ? Qt::Checked : Qt::Unchecked;
    case Qt::ToolTipRole:
        return escaped(
            runTitle(record) + "\n" + fixedText(record) + "\n" + dateText(record) +
            (overlays ? "" : "\nIt has another experiment or x axis. Select it to see it."));
    case Qt::ForegroundRole:
        return overlays ? QVariant()
                        : QGuiApplication::palette().brush(QPalette::Disabled, QPalette::Text);
    default:
        return {};
    }
}

bool RunShelf::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::CheckStateRole) {
        return false;
    }
    Entry& entry = m_entries.at(index.row());
    entry.ticked = value.toInt() == Qt::Checked;
    if (entry.role == Role::Previous) {
        m_showPrevious = entry.ticked;
    }
    if (entry.ticked && !m_lead) {
        m_lead = entry.record;
    } else if (!entry.ticked && entry.record == m_lead) {
        for (const Entry& other : m_entries) {
            m_lead = other.ticked ? other.record : m_lead;
        }
    }
    allChanged();
    return true;
}

Qt::ItemFlags RunShelf::flags(const QModelIndex& index) const {
    return QAbstractListModel::flags(index) | Qt::ItemIsUserCheckable;
}

void RunShelf::allChanged() {
    Q_EMIT dataChanged(index(0), index(rowCount() - 1));
}

} // namespace stridescope
