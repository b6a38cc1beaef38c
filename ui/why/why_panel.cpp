#include "ui/why/why_panel.h"

#include "core/explain/access_text.h"
#include "core/model/errors.h"
#include "core/model/scope.h"
#include "core/model/units.h"
#include "core/text/run_text.h"
#include "ui/catalogue.h"
#include "ui/chart/chart_style.h"
#include "ui/point_focus.h"
#include "ui/state/strings.h"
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

std::string placeLine(const Focus& focus) {
    if (!focus.point || !focus.experiment) {
        return focus.place;
    }
    const Point& point = focus.record->points[*focus.point];
    const std::vector<std::string> origins = originWords(*focus.record);
    const Metric& metric = focus.experiment->metrics.front();
    const double* figure = point.metrics.find(metric.key);
    return focus.place + ": " +
           (figure ? formatFigure(*figure) + " " + metric.unit : statusWord(point.status)) +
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

std::string withoutModel(const Experiment& experiment) {
    std::vector<std::string> titles;
    for (const Experiment& other : windowCatalogue()->all()) {
        if (other.accesses) {
            titles.push_back(other.title);
        }
    }
    return experiment.guide + "\n\n" + experiment.onCpu +
           "\n\nThere is a picture of the addresses for " + joined(titles, ", ") + ".";
}

} // namespace

class WhyPanel::Canvas : public QWidget {
public:
    explicit Canvas(const WhyPanel& panel) : m_panel(panel) {
        setObjectName("picture");
        setAccessibleName("Picture of the addresses");
        setMinimumSize(300, 260);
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
                         qt(m_panel.m_excuse));
    }

private:
    const WhyPanel& m_panel;
};

WhyPanel::WhyPanel(PointFocus& focus, QWidget* parent)
    : QWidget(parent), m_focus(focus), m_canvas(new Canvas(*this)), m_place(plainLabel("place")),
      m_steps(new QSlider(Qt::Horizontal)), m_play(new QToolButton) {
    setObjectName("why");
    m_place->setAlignment(Qt::AlignCenter);
    m_place->setToolTip("The point that is ringed in the chart. Click or hover over another.");
    auto* head = new QHBoxLayout;
    head->addWidget(arrowButton("previous-point", "Previous point", Qt::LeftArrow, this,
                                [this] { m_focus.step(-1); }));
    head->addWidget(m_place, 1);
    head->addWidget(
        arrowButton("next-point", "Next point", Qt::RightArrow, this, [this] { m_focus.step(1); }));

    m_controls = makeControls();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addLayout(head);
    layout->addWidget(m_canvas, 1);
    layout->addWidget(m_controls);

    m_timer.setInterval(450);
    connect(&m_timer, &QTimer::timeout, this, [this] { step(1); });
    connect(&focus, &PointFocus::changed, this, &WhyPanel::showFocus);
}

QWidget* WhyPanel::makeControls() {
    m_play->setObjectName("play");
    m_play->setText("Play");
    m_play->setToolTip(
        "Goes through the successive accesses. It rests during a run, which it would disturb.");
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
    row->addWidget(makeAssumptions());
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
        combo->setAccessibleName(qt(parameter.label));
        combo->setToolTip(escaped(parameter.help));
        for (const Value& value : valueRange(parameter.min, parameter.max, true)) {
            combo->addItem(qt(meaningText(parameter, value)), qt(plainText(value)));
        }
        const Devices none;
        combo->setCurrentIndex(combo->findData(
            qt(plainText(Scope(assumptionParameters(), none, {}).value(parameter.key)))));
        form->addRow(qt(parameter.label), combo);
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

void WhyPanel::showFocus() {
    const Focus focus = m_focus.current();
    m_place->setText(qt(placeLine(focus)));
    std::string modelled = (focus.experiment ? focus.experiment->id : "") + focus.device.name +
                           (focus.record && focus.record->isEdited() ? "edited" : "");
    for (const auto& [key, value] : focus.params) {
        modelled += " " + plainText(value);
    }
    if (std::exchange(m_modelled, modelled) != modelled) {
        remodel();
    }
}

void WhyPanel::remodel() {
    const Focus focus = m_focus.current();
    const std::string before = m_picture ? m_picture->experiment + m_picture->kernel : "";
    m_picture.reset();
    m_excuse =
        focus.experiment && !focus.experiment->accesses ? withoutModel(*focus.experiment) : "";
    try {
        if (focus.experiment && focus.experiment->accesses && !focus.params.empty()) {
            m_picture = pictureOf(*focus.experiment, focus.device, focus.params,
                                  assumptionsFrom(m_assumed));
        }
    } catch (const InputError& error) {
        m_excuse = std::string("There is no picture of this point. ") + error.what();
    }
    if (m_picture && focus.record && focus.record->isEdited()) {
        m_picture->remarks.insert(m_picture->remarks.begin(),
                                  "It shows the original kernel, not the edit.");
    }
    m_steps->setRange(0, m_picture ? static_cast<int>(m_picture->requests.size()) - 1 : 0);
    if (m_picture && m_picture->experiment + m_picture->kernel != before) {
        m_steps->setValue(mostTelling(*m_picture));
    }
    m_controls->setVisible(m_scale == 0 && focus.experiment && focus.experiment->accesses);
    showRequest();
    Q_EMIT pictureChanged();
}

void WhyPanel::showRequest() {
    const MemoryRequest* shown = m_picture ? &m_picture->requests[request()] : nullptr;
    m_canvas->setAccessibleDescription(qt(shown ? requestTitle(*m_picture, request()) + ": " +
                                                      costText(shown->cost, shown->use.space)
                                                : m_excuse));
    m_canvas->update();
}

std::size_t WhyPanel::request() const {
    return m_picture ? std::min<std::size_t>(m_steps->value(), m_picture->requests.size() - 1) : 0;
}

Page WhyPanel::page() const {
    return picturePage(m_picture.value(), request());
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
    remodel();
}

} // namespace stridescope
