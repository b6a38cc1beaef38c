#include "ui/panels/side_panel.h"

#include "core/io/listings.h"
#include "ui/forms/settings_form.h"
#include "ui/run_shelf.h"
#include "ui/strings.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListView>
#include <QPushButton>
#include <QTabWidget>
#include <QTextBrowser>

namespace stridescope {
namespace {

QString html(std::string_view text) {
    return qt(text).toHtmlEscaped();
}

QTextBrowser* makePage(const QString& name) {
    auto* page = new QTextBrowser;
    page->setObjectName(name.toLower());
    page->setAccessibleName(name);
    page->setFrameShape(QFrame::NoFrame);
    page->document()->setDocumentMargin(8);
    return page;
}

} // namespace

SidePanel::SidePanel(RunShelf& shelf, SettingsForm* settings, QWidget* parent)
    : QWidget(parent), m_guide(makePage("Guide")), m_card(makePage("Device")),
      m_runs(new QListView) {
    auto* tabs = new QTabWidget;
    tabs->setAccessibleName("Details");
    tabs->addTab(m_guide, "&Guide");
    tabs->addTab(m_card, "Devi&ce");
    tabs->addTab(settings, "&Measuring");

    m_runs->setObjectName("runs");
    m_runs->setAccessibleName("Runs");
    m_runs->setModel(&shelf);
    m_runs->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_runs->setFixedHeight(10 * fontMetrics().height());
    auto* heading = new QLabel("R&uns on the chart");
    heading->setBuddy(m_runs);
    auto* remove = new QPushButton("Remove");
    remove->setObjectName("remove");
    remove->setToolTip("Takes the selected run off the chart. A saved file is not touched.");
    remove->setEnabled(false);

    auto* head = new QHBoxLayout;
    head->addWidget(heading, 1);
    head->addWidget(remove);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 6, 8, 4);
    layout->addWidget(tabs, 1);
    layout->addLayout(head);
    layout->addWidget(m_runs);

    const auto followLead = [this, &shelf, remove] {
        m_runs->setCurrentIndex(shelf.index(shelf.leadRow()));
        remove->setEnabled(shelf.rowCount() > 0);
    };
    connect(&shelf, &RunShelf::modelReset, this, followLead);
    connect(&shelf, &RunShelf::dataChanged, this, followLead);
    connect(m_runs->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [&shelf](const QModelIndex& index) { shelf.setLead(index.row()); });
    connect(remove, &QPushButton::clicked, this, [&shelf] { shelf.remove(shelf.leadRow()); });
}

void SidePanel::showExperiment(const Experiment& experiment) {
    m_guide->setHtml(
        QString(
            "<h3>%1</h3><p>%2</p><p><b>Reading the plot.</b> %3</p><p><b>Bytes counted:</b> %4</p>")
            .arg(html(experiment.title), html(experiment.summary), html(experiment.guide),
                 html(experiment.bytesCounted)));
}

void SidePanel::showDevice(const DeviceInfo* device, const std::vector<std::string>& problems) {
    QString page = "<h3>No device</h3>";
    if (device) {
        page = "<h3>" + html(device->name) + "</h3><table cellspacing='3'>";
        for (const auto& [label, value] : deviceFacts(*device)) {
            page += QString("<tr><td style='white-space:pre'>%1&nbsp;</td><td><b>%2</b></td></tr>")
                        .arg(html(label), html(value));
        }
        page += "</table>";
    }
    for (const std::string& problem : problems) {
        page += "<p>" + html(problem) + "</p>";
    }
    m_card->setHtml(page);
}

} // namespace stridescope
