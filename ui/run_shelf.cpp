#include "ui/run_shelf.h"

#include "core/io/wording.h"
#include "ui/strings.h"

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
    // A drag leaves a trail of barely begun runs. The curve worth keeping is the one before them.
    const auto current = std::ranges::find(m_entries, Role::Current, &Entry::role);
    const bool hasPrevious = std::ranges::count(m_entries, Role::Previous, &Entry::role) > 0;
    if (current != m_entries.end()) {
        if (current->record->points.empty() || (current->record == m_running && hasPrevious)) {
            m_entries.erase(current);
        } else {
            const Entry previous{current->record, Role::Previous, "Previous", m_showPrevious};
            std::erase_if(m_entries, [](const Entry& entry) { return entry.role != Role::Kept; });
            m_entries.push_back(previous);
        }
    }
    m_lead = m_running = std::make_shared<RunRecord>(RunRecord{.start = started});
    m_entries.push_back({m_running, Role::Current, "Current"});
    endResetModel();
}

void RunShelf::open(RunRecord record, const QString& name) {
    beginResetModel();
    m_lead = std::make_shared<RunRecord>(std::move(record));
    m_entries.push_back({m_lead, Role::Kept, name});
    endResetModel();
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
    beginResetModel();
    const bool led = m_entries[row].record == m_lead;
    m_entries.erase(m_entries.begin() + row);
    if (led) {
        m_lead = m_entries.empty() ? nullptr : m_entries.back().record;
    }
    endResetModel();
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
    for (const Entry& entry : m_entries) {
        const bool leads = entry.record == m_lead;
        if (leads) {
            lead = sources.size();
        }
        if (leads || (entry.ticked && canOverlay(*entry.record, *m_lead))) {
            sources.push_back(
                {entry.record, entry.role == Role::Previous && !leads, entry.record == m_running});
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
    const bool overlays = canOverlay(record, *m_lead);
    switch (role) {
    case Qt::DisplayRole:
        return entry.name + "\n" + qt(runTitle(record));
    case Qt::CheckStateRole:
        return entry.ticked || entry.record == m_lead ? Qt::Checked : Qt::Unchecked;
    case Qt::ToolTipRole:
        return escaped(
            runTitle(record) + "\n" + fixedText(record) + "\n" + record.start.date +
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
    if (!entry.ticked && entry.record == m_lead) {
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
