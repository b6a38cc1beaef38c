#include "ui/window/side_panel.h"

#include "core/explain/glossary.h"
#include "core/text/listings.h"
#include "ui/forms/settings_form.h"
#include "ui/kernel/kernel_panel.h"
#include "ui/runs/runs_panel.h"
#include "ui/state/strings.h"
#include "ui/why/why_panel.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QTextBrowser>

namespace stridescope {

namespace {

QString tableOf(const Keyed<std::string>& rows, const QString& valueTag) {
    QString table = "<table cellspacing='3'>";
    for (const auto& [label, value] : rows) {
        table += QString("<tr><td style='white-space:pre'>%1&nbsp;</td><td><%3>%2</%3></td></tr>")
                     .arg(html(label), html(value), valueTag);
    }
    return table + "</table>";
}

} // namespace

SidePanel::SidePanel(RunShelf& shelf, PointFocus& focus, SettingsForm* settings, QWidget* parent)
    : QTabWidget(parent), m_why(new WhyPanel(focus)), m_kernel(new KernelPanel(focus)),
      m_runs(new RunsPanel(shelf)), m_guide(textPage("Guide")), m_card(textPage("Device")) {
    setObjectName("details");
    setAccessibleName("Details");
    // The Kernel tab's buttons would otherwise set the width of every tab.
    setMinimumWidth(fontMetrics().horizontalAdvance("Why Guide Kernel Runs Measuring") + 120);
    auto* setUp = new QWidget;
    auto* column = new QVBoxLayout(setUp);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(settings);
    column->addWidget(m_card, 1);
    addTab(m_guide, "&Guide");
    addTab(m_kernel, "&Kernel");
    addTab(m_runs, "R&uns");
    addTab(setUp, "&Measuring");
    restoreWhy();
}

void SidePanel::restoreWhy() {
    setCurrentIndex(insertTab(0, m_why, "&Why"));
}

void SidePanel::showExperiment(const Experiment& experiment) {
    m_kernel->showExperiment(experiment);
    m_guide->setHtml(
        QString("<h3>%1</h3><p>%2</p><p><b>Reading the plot.</b> %3</p><p><b>On a CPU.</b> "
                "%4</p><p><b>Bytes counted:</b> %5</p><p><b>In CUDA's words</b></p>%6")
            .arg(html(experiment.title), html(experiment.summary), html(experiment.guide),
                 html(experiment.onCpu), html(experiment.bytesCounted),
                 tableOf(cudaWords(experiment), "i")));
}

void SidePanel::showDevice(const DeviceInfo* device, const std::vector<std::string>& problems) {
    QString page = device
                       ? "<h3>" + html(device->name) + "</h3>" + tableOf(deviceFacts(*device), "b")
                       : "<h3>No device</h3>";
    for (const std::string& problem : problems) {
        page += "<p>" + html(problem) + "</p>";
    }
    m_card->setHtml(page);
}

} // namespace stridescope
