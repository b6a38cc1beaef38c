#include "ui/state/history_model.h"

#include "core/formats/run_file.h"
#include "core/model/errors.h"
#include "core/store/history.h"
#include "core/text/run_text.h"
#include "ui/catalogue.h"
#include "ui/state/strings.h"

#include <QDateTime>

namespace stridescope {

namespace {

/// From the request, because the list holds no points.
std::string settingsOf(const RunRecord& head) {
    std::vector<std::string> parts = originWords(head);
    for (const auto& [key, values] : head.start.request.values) {
        if (values.size() == 1) {
            parts.push_back(parameterText(describeParameter(head, key), values.front()));
        }
    }
    parts.push_back(head.deviceNames());
    return joined(parts, ", ");
}

} // namespace

QString runLabel(const RunRecord& record, const QString& name) {
    const QDateTime when = QDateTime::fromString(qt(record.start.date), Qt::ISODate).toLocalTime();
    QStringList parts{
        name.isEmpty() ? qt(record.name) : name, qt(experimentTitle(record)),
        when.toString(when.date() == QDate::currentDate() ? "HH:mm:ss" : "yyyy-MM-dd HH:mm"),
        record.end.complete ? "" : "incomplete"};
    parts.removeAll("");
    return parts.join(", ") + "\n" + qt(settingsOf(record));
}

void HistoryModel::reload() {
    std::vector<Entry> entries;
    for (const std::filesystem::path& path : historyFiles()) {
        const auto known = std::ranges::find(m_entries, path, &Entry::path);
        try {
            entries.push_back(known != m_entries.end()
                                  ? *known
                                  : Entry{path, loadRunHead(path, *windowCatalogue())});
        } catch (const InputError&) {
            // It may be a later version's, and is left alone.
            continue;
        }
    }
    if (!std::ranges::equal(entries, m_entries, {}, &Entry::path, &Entry::path)) {
        beginResetModel();
        m_entries = std::move(entries);
        endResetModel();
    }
}

void HistoryModel::remove(const QModelIndexList& rows) {
    try {
        for (const QModelIndex& index : rows) {
            removeFromHistory(pathAt(index.row()));
        }
    } catch (const OutputError& error) {
        Q_EMIT failed(qt(error.what()));
    }
    reload();
}

int HistoryModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_entries.size());
}

QVariant HistoryModel::data(const QModelIndex& index, int role) const {
    const RunRecord& head = headAt(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return runLabel(head);
    case Qt::EditRole:
        return qt(head.name.empty() ? experimentTitle(head) : head.name);
    case Qt::ToolTipRole:
        return escaped(runLabel(head).toStdString());
    default:
        return {};
    }
}

bool HistoryModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (role != Qt::EditRole) {
        return false;
    }
    Entry& entry = m_entries.at(index.row());
    try {
        entry.path =
            renameInHistory(entry.path, value.toString().toStdString(), *windowCatalogue());
        entry.head = loadRunHead(entry.path, *windowCatalogue());
    } catch (const std::runtime_error& error) {
        Q_EMIT failed(qt(error.what()));
        return false;
    }
    Q_EMIT dataChanged(index, index);
    return true;
}

Qt::ItemFlags HistoryModel::flags(const QModelIndex& index) const {
    return QAbstractListModel::flags(index) | Qt::ItemIsEditable;
}

} // namespace stridescope
