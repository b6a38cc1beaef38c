#include "ui/why/why_panel.h"

#include "core/compile/clang.h"
#include "core/explain/trace_text.h"
#include "core/model/errors.h"
#include "core/text/cost_text.h"
#include "core/text/device_names.h"
#include "core/text/run_text.h"
#include "ui/chart/chart_style.h"
#include "ui/state/selection_model.h"
#include "ui/state/strings.h"
#include "ui/state/trace_model.h"
#include "ui/why/limit_view.h"
#include "ui/why/picture_painter.h"
#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QSlider>
#include <QToolButton>
#include <QWidgetAction>

namespace stridescope {

namespace {

std::string placeLine(const SelectedPoint& selected) {
    if (!selected.point || selected.record->start.labels.metrics.empty()) {
        return selected.place;
    }
    const Point& point = selected.record->points[*selected.point];
    const std::vector<std::string> origins = originWords(*selected.record);
    const Metric& metric = selected.record->start.labels.metrics.front();
    const double* figure = point.metrics.find(metric.key);
    return (selected.isBesideOtherDevices ? shortName(selected.device) + ", " : "") +
           selected.place + ": " +
           (figure ? figureText(metric, *figure, selected.record->start.predicted) + "\u00a0" +
                         metric.unit
                   : statusText(*selected.record, point.status)) +
           (origins.empty() ? "" : " (" + joined(origins, ", ") + ")");
}

/// The first of the most wasteful accesses. With none, that which reads a tile, if there is one.
int mostTelling(const AccessPicture& picture) {
    const auto weight = [](const MemoryRequest& request) {
        const bool local = request.use.space == Space::Local;
        const double waste =
            local ? static_cast<double>(request.cost.conflictDegree) : 1 / request.cost.usedShare;
        // A last access with a few lanes left over wastes much of very little.
        return std::pair(request.accesses.size() > 8 && waste >= 2 ? waste : 0,
                         local && !request.use.writes);
    };
    return static_cast<int>(std::ranges::max_element(picture.requests, {}, weight) -
                            picture.requests.begin());
}

std::string withoutModel(const Experiment& experiment, const Catalogue& catalogue) {
    std::vector<std::string> titles;
    for (const Experiment* other : picturedExperiments(catalogue)) {
        titles.push_back(other->title);
    }
    return experiment.guide + "\n\n" + experiment.onCpu +
           "\n\nThese experiments also have a picture of their addresses: " + joined(titles, ", ") +
           ".";
}

} // namespace

class WhyPanel::Canvas : public QWidget {
public:
    explicit Canvas(const WhyPanel& panel) : m_panel(panel) {
        setObjectName("picture");
        setAccessibleName("Picture of the addresses");
        setMinimumSize(270, 280);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        const double scale = m_panel.m_scale > 0 ? m_panel.m_scale : 1;
        const QSizeF page = QSizeF(size()) / scale;
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.scale(scale, scale);
        if (m_panel.m_picture) {
            paintPicture(painter, page, *m_panel.m_picture, m_panel.request(), isDark(palette()),
                         m_panel.m_scale > 0 ? Detail::Projector : Detail::Panel);
            return;
        }
        const ChartStyle style(isDark(palette()));
        painter.fillRect(QRectF({0, 0}, page), style.paper);
        painter.setPen(style.ink);
        painter.setFont(ChartStyle::font(13));
        painter.drawText(QRectF({0, 0}, page).adjusted(10, 10, -10, -10), Qt::TextWordWrap,
                         qt(m_panel.m_noPictureText));
    }

private:
    const WhyPanel& m_panel;
};

WhyPanel::WhyPanel(const Catalogue& catalogue, SelectionModel& selection, const TraceModel& traces,
                   QWidget* parent)
    : QWidget(parent), m_catalogue(catalogue), m_selection(selection), m_traces(traces),
      m_access(plainLabel("access-cause")), m_limits(new LimitView), m_canvas(new Canvas(*this)),
      m_place(plainLabel("place")), m_steps(new QSlider(Qt::Horizontal)), m_play(new QToolButton) {
    setObjectName("why");
    m_place->setAlignment(Qt::AlignCenter);
    m_place->setToolTip("This is the selected point. Click a point in the chart to select it.");
    auto* head = new QHBoxLayout;
    head->addWidget(arrowButton("previous-point", "Previous point", Qt::LeftArrow, this,
                                [this] { m_selection.step(-1); }));
    head->addWidget(m_place, 1);
    head->addWidget(arrowButton("next-point", "Next point", Qt::RightArrow, this,
                                [this] { m_selection.step(1); }));

    m_access->setTextFormat(Qt::RichText);
    m_access->setContentsMargins(4, 4, 4, 0);
    m_access->hide();
    m_controls = makeControls();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addLayout(head);
    layout->addWidget(m_limits);
    layout->addWidget(m_access);
    layout->addWidget(m_canvas, 1);
    layout->addWidget(m_controls);

    connect(m_limits, &LimitView::calibrationWanted, this, &WhyPanel::calibrationWanted);
    connect(m_limits, &LimitView::testWanted, this, &WhyPanel::testWanted);
    m_timer.setInterval(450);
    connect(&m_timer, &QTimer::timeout, this, [this] { step(1); });
    connect(&selection, &SelectionModel::changed, this, &WhyPanel::showSelection);
    connect(&traces, &TraceModel::changed, this, &WhyPanel::showSelection);
    whenTermsChange(this, [this] {
        showSelection();
        showRequest();
    });
}

QWidget* WhyPanel::makeControls() {
    m_play->setObjectName("play");
    m_play->setText("Play");
    m_play->setToolTip("Shows the accesses one after another. It pauses during a run, so that it "
                       "does not disturb the measurement.");
    m_play->setCheckable(true);
    m_steps->setObjectName("access");
    m_steps->setAccessibleName("Access");
    m_steps->setPageStep(1);
    auto* controls = new QWidget;
    auto* row = new QHBoxLayout(controls);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(3);
    row->addWidget(m_play);
    row->addWidget(arrowButton("previous-access", "Previous access", Qt::LeftArrow, this,
                               [this] { step(-1); }));
    row->addWidget(m_steps, 1);
    row->addWidget(
        arrowButton("next-access", "Next access", Qt::RightArrow, this, [this] { step(1); }));
    m_assumptions = makeAssumptions();
    row->addWidget(m_assumptions);
    connect(m_steps, &QSlider::valueChanged, this, &WhyPanel::showRequest);
    connect(m_play, &QToolButton::toggled, this, [this] { allowPlaying(m_mayPlay); });
    return controls;
}

QToolButton* WhyPanel::makeAssumptions() {
    auto* sheet = new QWidget;
    auto* form = new QFormLayout(sheet);
    for (const Parameter& parameter : assumptionParameters()) {
        auto* combo = new QComboBox;
        combo->setObjectName("assume-" + qt(parameter.key));
        for (const Value& value : valueRange(parameter.min, parameter.max, true)) {
            combo->addItem(QString(), qt(plainText(value)));
        }
        m_assumptionBoxes.set(parameter.key, combo);
        auto* label = new QLabel;
        form->addRow(label, combo);
        const auto showWords = [combo, label, &parameter] {
            label->setText(qt(parameter.label));
            combo->setAccessibleName(label->text());
            combo->setToolTip(escaped(parameter.help));
            for (int i = 0; i < combo->count(); ++i) {
                const std::int64_t value = combo->itemData(i).toLongLong();
                combo->setItemText(i, qt(meaningText(parameter, value)));
            }
        };
        showWords();
        whenTermsChange(combo, showWords);
        connect(combo, &QComboBox::currentIndexChanged, this, [this, combo, &parameter] {
            m_assumed.set(parameter.key, combo->currentData().toLongLong());
            remodel();
        });
    }
    auto* button = new QToolButton;
    button->setText("Assumptions ");
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    auto* action = new QWidgetAction(button);
    action->setDefaultWidget(sheet);
    button->menu()->addAction(action);
    return button;
}

void WhyPanel::showTrace() {
    const SelectedPoint selected = m_selection.selected();
    const TracedAccess* access = m_withholdsCause ? nullptr : m_traces.shownAccess();
    const TracedVariant* shown =
        m_withholdsCause || m_traces.variants().empty() ? nullptr : &m_traces.variants().front();
    const bool isOtherVariant =
        shown && !shown->name.empty() && shown->request.params != selected.params;
    // The figure of a run says nothing about code that has been edited since.
    const bool isOtherCode =
        shown && selected.record && selected.record->start.request.source != shown->request.source;
    m_place->setText(qt(!shown           ? ""
                        : isOtherVariant ? shown->name + " variant"
                        : isOtherCode    ? selected.place
                                         : placeLine(selected)));
    if (m_withholdsCause) {
        m_limits->showPoint({});
    } else {
        m_limits->showTrace(m_traces, selected);
    }
    m_picture.reset();
    m_noPictureText =
        m_withholdsCause ? "The picture of the addresses appears here after the step has run."
        : m_traces.activity() == TraceModel::Activity::NoCompiler
            ? noCompilerText()
            : "The picture of the addresses appears here when your kernel has been simulated.";
    std::string title;
    m_access->clear();
    if (access) {
        m_picture = pictureOf(shown->request, shown->trace, *access,
                              selected.experiment ? labelsOf(*selected.experiment) : Labels{});
        title = accessTitle(*access) + ": " + costText(*access) + ".";
        m_access->setText("<b>" + html(title) + "</b> " +
                          html(causeText(*access, shown->request.assumed,
                                         termsOf(shown->request.source.language()))));
    }
    m_access->setVisible(access != nullptr);
    m_steps->setRange(0, access ? static_cast<int>(access->examples.size()) - 1 : 0);
    if (std::exchange(m_modelled, title) != title) {
        m_steps->setValue(0);
    }
    m_hasSteps = access != nullptr;
    m_controls->setVisible(m_scale == 0 && m_hasSteps);
    showRequest();
    Q_EMIT pictureChanged();
}

void WhyPanel::showSelection() {
    m_assumptions->setVisible(!m_traces.isTraced());
    if (m_traces.isTraced()) {
        showTrace();
        return;
    }
    m_access->clear();
    m_access->hide();
    const SelectedPoint selected = m_selection.current();
    m_place->setText(qt(placeLine(selected)));
    m_limits->showPoint(m_withholdsCause ? SelectedPoint{} : selected);
    std::string modelled = (selected.experiment ? selected.experiment->id : "") +
                           selected.device.name + std::to_string(selected.device.smallPageBytes) +
                           (selected.record && selected.record->isEdited() ? "edited" : "");
    for (const auto& [key, value] : selected.params) {
        modelled += " " + plainText(value);
    }
    if (std::exchange(m_modelled, modelled) != modelled) {
        remodel();
    }
}

void WhyPanel::withholdCause(bool withheld) {
    if (std::exchange(m_withholdsCause, withheld) != withheld) {
        showSelection();
    }
}

void WhyPanel::followDevice(const DeviceInfo& device) {
    // What the user set was meant for another kind of device.
    const Params usual = valuesOf(assumptionsFor(device));
    if (std::exchange(m_usual, usual) != usual) {
        m_assumed = {};
        for (const auto& [key, box] : m_assumptionBoxes) {
            const QSignalBlocker quiet(box);
            box->setCurrentIndex(box->findData(qt(plainText(usual.at(key)))));
        }
    }
}

void WhyPanel::remodel() {
    const SelectedPoint selected = m_selection.current();
    followDevice(selected.device);
    const std::string before = m_picture ? m_picture->experiment + m_picture->kernel : "";
    m_picture.reset();
    m_noPictureText = selected.experiment && !selected.experiment->accesses
                          ? withoutModel(*selected.experiment, m_catalogue)
                          : "";
    try {
        if (selected.experiment && selected.experiment->accesses && !selected.params.empty()) {
            m_picture = pictureOf(*selected.experiment, selected.device, selected.params,
                                  assumptionsFor(selected.device, m_assumed));
        }
    } catch (const InputError& error) {
        m_noPictureText = std::string("There is no picture of this point. ") + error.what();
    }
    if (m_picture && selected.record && selected.record->isEdited()) {
        m_picture->remarks.insert(m_picture->remarks.begin(),
                                  "The original kernel is shown, and not your edit.");
    }
    m_steps->setRange(0, m_picture ? static_cast<int>(m_picture->requests.size()) - 1 : 0);
    if (m_picture && m_picture->experiment + m_picture->kernel != before) {
        m_steps->setValue(mostTelling(*m_picture));
    }
    m_hasSteps = selected.experiment && selected.experiment->accesses;
    m_controls->setVisible(m_scale == 0 && m_hasSteps);
    showRequest();
    Q_EMIT pictureChanged();
}

void WhyPanel::showRequest() {
    const MemoryRequest* shown = m_picture ? &m_picture->requests[request()] : nullptr;
    m_canvas->setAccessibleDescription(
        qt(shown ? requestTitle(*m_picture, request()) + ": " +
                       costText(*m_picture, shown->cost, shown->use.space)
                 : m_noPictureText));
    m_canvas->update();
}

std::size_t WhyPanel::request() const {
    return m_picture ? std::min<std::size_t>(m_steps->value(), m_picture->requests.size() - 1) : 0;
}

std::vector<Page> WhyPanel::pages() const {
    return picturePages(m_picture.value());
}

void WhyPanel::step(int requests) {
    const int count = m_steps->maximum() + 1;
    m_steps->setValue((m_steps->value() + requests + count) % count);
}

void WhyPanel::togglePlaying() {
    m_play->toggle();
}

void WhyPanel::allowPlaying(bool allowed) {
    m_mayPlay = allowed;
    if (!allowed || !m_play->isChecked()) {
        m_timer.stop();
    } else if (!m_timer.isActive()) {
        m_timer.start();
    }
}

void WhyPanel::present(double scale) {
    m_scale = scale;
    m_limits->present(scale > 0);
    m_controls->setVisible(scale == 0 && m_hasSteps);
    showSelection();
    m_canvas->update();
}

} // namespace stridescope
