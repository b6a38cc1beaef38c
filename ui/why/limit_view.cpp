#include "ui/why/limit_view.h"

#include "core/explain/cpu_text.h"
#include "core/explain/limit_text.h"
#include "core/explain/trace_text.h"
#include "core/language/header.h"
#include "core/model/errors.h"
#include "core/model/units.h"
#include "core/text/cost_text.h"
#include "core/text/device_names.h"
#include "ui/chart/chart_style.h"
#include "ui/state/selection_model.h"
#include "ui/state/strings.h"
#include "ui/state/trace_model.h"
#include "ui/widgets/controls.h"

#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <fmt/format.h>

namespace stridescope {
namespace {

constexpr int rowHeight = 13;
constexpr int textPixels = 11;

} // namespace

class LimitView::Bars : public QWidget {
public:
    explicit Bars(const LimitView& view) : m_view(view) {
        setObjectName("limits");
        setAccessibleName("The time that each resource needs");
    }

    void refresh(bool isPresenting) {
        const std::optional<Prediction>& prediction = m_view.m_prediction;
        if (prediction) {
            setFixedHeight(static_cast<int>(prediction->resources().size() + 2) * rowHeight + 8);
            setAccessibleDescription(summary());
        }
        setVisible(prediction && !isPresenting);
        update();
    }

    QString summary() const {
        const std::optional<double> measured = m_view.m_measuredSeconds;
        return qt("Predicted: " + predictedText(*m_view.m_prediction) + "." +
                  (measured ? "\nMeasured: " + formatSeconds(*measured) + "." : ""));
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        if (!m_view.m_prediction) {
            return;
        }
        const Prediction& prediction = *m_view.m_prediction;
        const bool trusted = prediction.explains(m_view.m_measuredSeconds);
        const ChartStyle style(isDark(palette()));
        const QFontMetricsF metrics(ChartStyle::font(textPixels, true));
        const double left = metrics.horizontalAdvance(qt(resourceLabel(Resource::Groups))) + 10;
        const double room = width() - left - metrics.horizontalAdvance("000.0 ms") - 8;
        QPainter painter(this);
        painter.fillRect(rect(), style.paper);
        QRectF row(4, 2, width() - 8, rowHeight);
        for (const Resource resource : prediction.resources()) {
            const bool isLimit = trusted && resource == prediction.limit;
            const double need = prediction.need(resource);
            const double length =
                need > 0 ? std::max(room * need / prediction.need(prediction.limit), 1.0) : 0;
            painter.setFont(ChartStyle::font(textPixels, isLimit));
            painter.setPen(isLimit ? style.ink : style.softInk);
            painter.drawText(row, Qt::AlignVCenter, qt(resourceLabel(resource)));
            painter.fillRect(QRectF(left, row.top() + 2, length, rowHeight - 3),
                             style.colourOf({.muted = !isLimit}));
            painter.drawText(row.translated(left + length - (need > 0 ? 0 : 4), 0),
                             Qt::AlignVCenter,
                             need == 0 && resource == Resource::Memory && prediction.cachedShare > 0
                                 ? "assumed to be in L2"
                                 : qt(needText(prediction, resource)));
            row.translate(0, rowHeight);
        }
        painter.setFont(ChartStyle::font(textPixels));
        painter.setPen(style.ink);
        painter.drawText(row.adjusted(0, 3, 0, rowHeight + 5), Qt::TextWordWrap, summary());
    }

private:
    const LimitView& m_view;
};

LimitView::LimitView(QWidget* parent)
    : QWidget(parent), m_cause(plainLabel("cause")), m_bars(new Bars(*this)),
      m_calibrate(pushButton("calibrate-gpu", "Calibrate this GPU", this,
                             [this] { Q_EMIT calibrationWanted(); })),
      m_test(pushButton("test-cause", {}, this,
                        [this] { Q_EMIT testWanted(Request(m_testRequest)); })) {
    m_cause->setContentsMargins(4, 0, 4, 0);
    setLayout(withoutMargins(inColumn({m_cause, m_bars, m_calibrate, m_test})));
    layout()->setSpacing(3);
    showPoint({});
}

std::string LimitView::diagnose(const SelectedPoint& selected) {
    const Experiment& experiment = *selected.experiment;
    std::optional<CpuDiagnosis> diagnosis;
    try {
        diagnosis = diagnoseCpu(experiment, selected.device, selected.params);
    } catch (const InputError&) {
        // The picture says what is wrong with the point.
    }
    if (!diagnosis) {
        return {};
    }
    if (selected.record) {
        addMeasurements(*diagnosis, experiment, selected.params, *selected.record);
    }
    if (const std::optional<CauseTest>& test = diagnosis->test;
        test && selected.isOnChosenDevice && !m_presenting) {
        m_testRequest = curvesOfTest(experiment, *test);
        m_test->setText(QString("Test with ") + remedyText(test->remedy));
        m_test->setToolTip(escaped(causeTestText(*test)));
    }
    return diagnosisText(*diagnosis);
}

void LimitView::showPoint(const SelectedPoint& selected) {
    const Experiment* experiment = selected.experiment;
    const Point* point = selected.point ? &selected.record->points[*selected.point] : nullptr;
    const bool pictured = experiment && experiment->accesses && !selected.params.empty();
    const bool edited = selected.record && selected.record->isEdited();
    m_measuredSeconds = point && point->ok() && !selected.record->start.predicted
                            ? std::optional(point->medianSeconds)
                            : std::nullopt;
    m_prediction.reset();
    if (pictured && !edited && !experiment->glance) {
        m_prediction =
            predictPoint(*experiment,
                         selected.record ? selected.record->start
                                         : RunStarted{.request = {.settings = selected.settings},
                                                      .devices = {selected.device}},
                         selected.params);
    }
    const bool uncalibrated = pictured && !edited && isModelled(*experiment, selected.device) &&
                              selected.device.modelConstants.empty();
    std::string text;
    m_testRequest = {};
    if (m_prediction) {
        text = verdictText(*m_prediction, m_measuredSeconds);
    } else if (pictured && !edited && selected.device.isCpu() && experiment->steps) {
        text = diagnose(selected);
    } else if (pictured && !m_presenting) {
        text = selected.device.isCpu() ? experiment->onCpu
               : uncalibrated          ? noPredictionText(selected.device)
               : edited ? "The limit model knows only the original kernel, so it says nothing "
                          "about an edit."
                        : "";
    }
    m_cause->setText(qt(text));
    m_bars->refresh(m_presenting);
    m_test->setVisible(!m_testRequest.experiment.empty());
    m_calibrate->setVisible(uncalibrated && selected.isOnChosenDevice && !m_presenting);
    setVisible(!text.empty());
}

void LimitView::showTrace(const TraceModel& traces, const SelectedPoint& selected) {
    const TracedVariant* shown = traces.variants().empty() ? nullptr : &traces.variants().front();
    const Point* point = selected.point ? &selected.record->points[*selected.point] : nullptr;
    m_prediction = shown && shown->trace.problems.empty() ? shown->prediction : std::nullopt;
    const bool isComparable = m_prediction && point && point->ok() &&
                              !selected.record->start.predicted &&
                              isSameModel(selected.device, traces.device()) &&
                              selected.record->start.request.source == shown->request.source &&
                              point->params == shown->trace.params;
    m_measuredSeconds = isComparable ? std::optional(point->medianSeconds) : std::nullopt;
    std::string text;
    if (m_prediction) {
        const double seconds = m_prediction->seconds;
        Params sizes = shown->trace.params;
        sizes.erase(variantKeyName);
        // A built-in kernel's values are already shown with its point.
        const bool isShown = shown->request.source.empty();
        const std::string values = differingValues(sizes, isShown ? selected.params : Params());
        text = fmt::format("Prediction for the {}{}: {}.", shortName(traces.device()),
                           values.empty() ? "" : " with " + values, predictedText(*m_prediction));
        if (const double gain = shown->earlierSeconds.value_or(seconds) / seconds;
            std::abs(gain - 1) > 0.03) {
            text += fmt::format(" Before your change it was {}, so this is {:.1f} times as {}.",
                                roughSeconds(*shown->earlierSeconds), std::max(gain, 1 / gain),
                                gain > 1 ? "fast" : "slow");
        }
        text += "\n" + verdictText(*m_prediction, m_measuredSeconds);
    }
    m_cause->setText(qt(text));
    m_bars->refresh(m_presenting);
    m_test->hide();
    m_calibrate->setVisible(selected.isOnChosenDevice && selected.device.kind == DeviceKind::Gpu &&
                            selected.device.modelConstants.empty() && !m_presenting);
    setVisible(!text.empty());
}

} // namespace stridescope
