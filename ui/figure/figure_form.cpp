#include "ui/figure/figure_form.h"

#include "ui/chart/chart_style.h"
#include "ui/figure/axis_fields.h"
#include "ui/figure/note_fields.h"
#include "ui/state/strings.h"
#include "ui/widgets/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QSpinBox>

namespace stridescope {
namespace {

constexpr std::size_t mostCurveRows = 60;

QIcon markerIcon(const Curve& curve, const ChartStyle& style) {
    QPixmap picture(32, 32);
    picture.fill(style.paper);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillPath(ChartStyle::marker(curve.marker(), {16, 16}, 10), style.colourOf(curve));
    painter.end();
    return picture;
}

} // namespace

FigureForm::FigureForm(const Figure& figure)
    : m_settings(figure.settings), m_rows(new QFormLayout(this)),
      m_title(makeTitleField("figure-title", m_settings.title)),
      m_xTitle(makeTitleField("figure-x-title", m_settings.xTitle)),
      m_yTitle(makeTitleField("figure-y-title", m_settings.yTitle)), m_width(new QSpinBox),
      m_height(new QSpinBox), m_paper(new QLabel),
      m_type(named(new QDoubleSpinBox, "figure-text-size")),
      m_values(named(new QComboBox, "figure-values")),
      m_x(new AxisFields("x", m_settings.viewport.x, m_settings.plot.logarithmicX)),
      m_y(new AxisFields("y", m_settings.viewport.y, m_settings.plot.logarithmic)),
      m_notes(new NoteFields(figure.runs, m_settings.notes)) {
    m_rows->setContentsMargins(4, 0, 8, 0);
    m_rows->setVerticalSpacing(5);
    m_rows->addRow("&Title", m_title);
    setFocusProxy(m_title);
    addFormat();
    addAxes();

    addHeading("Notes with arrows");
    onEdit(m_notes, &NoteFields::changed, [this] { m_settings.notes = m_notes->notes(); });
    m_rows->addRow(m_notes);

    addHeading("Show");
    FigureLook& look = m_settings.look;
    m_parameters =
        addSwitch("parameters", "The paramete&rs under the title",
                  "If you leave them out, say in your own text what differs between the devices.",
                  look.showsParameters);
    m_variation = addSwitch("variation", "The v&ariation panel",
                            "The small plot of how much the samples of each point vary.",
                            look.showsVariation);
    m_method = addSwitch("method", "The &method",
                         "The lines that say how it was measured. Warnings, and the labels of "
                         "recorded, edited or unverified data, are always shown.",
                         look.showsMethod);
    m_buildUp =
        addSwitch("build-up", "Build up: one more curve or bar per pa&ge",
                  "For slides that build up. A PDF file gets several pages. With PNG or SVG, "
                  "the earlier pages are saved beside the file, as NAME-step-01 and so on.",
                  m_settings.buildsUp);
    m_last = m_buildUp;
    showLook();
}

QLineEdit* FigureForm::makeTitleField(const QString& name, std::string& title) {
    auto* field = named(new QLineEdit(qt(title)), name);
    field->setMaxLength(300);
    field->setToolTip("Type 2^20 to get 2²⁰.");
    onEdit(field, &QLineEdit::textEdited,
           [&title](const QString& text) { title = text.toStdString(); });
    return field;
}

void FigureForm::addHeading(const QString& text) {
    auto* heading = new QLabel("<b>" + text + "</b>");
    heading->setContentsMargins(0, 6, 0, 0);
    m_rows->addRow(heading);
}

void FigureForm::addFormat() {
    FigureLook& look = m_settings.look;
    auto* presets = named(new QComboBox, "figure-preset");
    for (const FigurePreset& preset : figurePresets) {
        presets->addItem(preset.title, preset.word);
    }
    presets->setCurrentIndex(presets->findData(look.preset->word));
    onEdit(presets, &QComboBox::activated, [this, &look](int index) {
        look.usePreset(figurePresets.at(index));
        showLook();
    });
    m_rows->addRow("&Preset", presets);

    auto* theme = named(new QComboBox, "figure-theme");
    theme->addItems({"Light", "Dark"});
    theme->setCurrentIndex(look.dark ? 1 : 0);
    onEdit(theme, &QComboBox::activated, [&look](int index) { look.dark = index == 1; });
    m_rows->addRow("Col&ours", theme);

    const auto setUpSide = [&](QSpinBox* box, const QString& name, std::int64_t& pixels) {
        named(box, "figure-" + name.toLower(), name + " in pixels");
        box->setRange(limits::fewestFigurePixels, limits::mostFigurePixels);
        box->setSingleStep(50);
        box->setSuffix(" px");
        box->setKeyboardTracking(false);
        onEdit(box, &QSpinBox::valueChanged, [this, &pixels](int value) {
            pixels = value;
            showLook();
        });
    };
    setUpSide(m_width, "Width", look.width);
    setUpSide(m_height, "Height", look.height);
    m_rows->addRow(labelFor(m_width, "Si&ze"),
                   inRow({{m_width, 1}, new QLabel("×"), {m_height, 1}}));
    m_rows->addRow("", m_paper);

    m_type->setDecimals(1);
    m_type->setSingleStep(1);
    m_type->setRange(limits::smallestTypePoints, limits::largestTypePoints);
    m_type->setSuffix(" pt");
    m_type->setKeyboardTracking(false);
    m_type->setToolTip("At the preset's own size, the text shrinks a little when the curves need "
                       "the room. Any other size is kept exactly.");
    onEdit(m_type, &QDoubleSpinBox::valueChanged, [&look](double points) {
        look.typePoints = points == look.preset->typePoints ? std::nullopt : std::optional(points);
    });
    m_rows->addRow("Text s&ize", m_type);
}

void FigureForm::addAxes() {
    addHeading("Axes");
    onEdit(m_values, &QComboBox::activated, [this] {
        m_settings.plot.normalise = static_cast<Normalise>(m_values->currentData().toInt());
        m_y->clearRange();
        m_settings.viewport.y = {};
    });
    m_rows->addRow("&Values", m_values);
    m_rows->addRow("&X axis", m_x);
    m_rows->addRow("X title", m_xTitle);
    m_rows->addRow("&Y axis", m_y);
    m_rows->addRow("Y title", m_yTitle);
    for (const AxisFields* axis : {m_x, m_y}) {
        onEdit(axis, &AxisFields::changed, [this] {
            m_settings.viewport = {m_x->range(), m_y->range()};
            m_settings.plot.logarithmicX = m_x->logarithmic();
            m_settings.plot.logarithmic = m_y->logarithmic();
        });
    }
}

QCheckBox* FigureForm::addSwitch(const QString& name, const QString& text, const QString& tip,
                                 bool& setting) {
    QCheckBox* box = checkBox("figure-" + name, text, escaped(tip.toStdString()));
    box->setChecked(setting);
    onEdit(box, &QCheckBox::clicked, [&setting](bool on) { setting = on; });
    m_rows->addRow(box);
    return box;
}

void FigureForm::showLook() {
    const FigureLook& look = m_settings.look;
    const std::array quiet{QSignalBlocker(m_width), QSignalBlocker(m_height),
                           QSignalBlocker(m_type)};
    m_width->setValue(static_cast<int>(look.width));
    m_height->setValue(static_cast<int>(look.height));
    m_type->setValue(look.typePoints.value_or(look.preset->typePoints));
    m_parameters->setChecked(look.showsParameters);
    m_variation->setChecked(look.showsVariation);
    m_method->setChecked(look.showsMethod);
    const double centimetres = 2.54 / look.dpi();
    m_paper->setText(QString("%1 × %2 cm at %3 dpi")
                         .arg(static_cast<double>(look.width) * centimetres, 0, 'f', 1)
                         .arg(static_cast<double>(look.height) * centimetres, 0, 'f', 1)
                         .arg(qRound(look.dpi())));
}

void FigureForm::offerCurves(const PlotSpec& spec, const std::vector<NormaliseChoice>& values) {
    m_title->setPlaceholderText(qt(spec.title));
    m_notes->offerPoints(spec);
    for (const auto& [text, value] : values) {
        m_values->addItem(text, static_cast<int>(value));
    }
    m_values->setCurrentIndex(
        std::max(m_values->findData(static_cast<int>(m_settings.plot.normalise)), 0));
    m_values->setEnabled(values.size() > 1);
    const bool heatMap = spec.form == PlotSpec::Form::HeatMap;
    m_variation->setEnabled(!heatMap);
    m_buildUp->setEnabled(!heatMap &&
                          (spec.curves.size() > 1 || spec.form == PlotSpec::Form::Bars));
    if (heatMap) {
        return;
    }
    addHeading("Legend");
    std::set<int> listed;
    for (const Curve& curve : spec.curves) {
        if (listed.size() < mostCurveRows && listed.insert(curve.key()).second) {
            addCurve(curve, canHide(spec, curve));
        }
    }
}

void FigureForm::addCurve(const Curve& curve, bool mayHide) {
    const int key = curve.key();
    const QString usual = curve.name.empty() ? "(no name)" : qt(curve.name);
    auto* shown = named(new QCheckBox, QString("figure-show-%1").arg(key), "Show " + usual);
    shown->setToolTip("Show this curve.");
    const auto showMarker =
        [this, shown,
         look = Curve{.style = curve.style, .muted = curve.muted, .shared = curve.shared}] {
            shown->setIcon(markerIcon(look, ChartStyle(m_settings.look.dark)));
        };
    showMarker();
    connect(this, &FigureForm::changed, shown, showMarker);
    shown->setChecked(!mayHide || !m_settings.plot.hidden.contains(key));
    shown->setEnabled(mayHide);
    onEdit(shown, &QCheckBox::clicked, [this, key](bool on) {
        if (on) {
            m_settings.plot.hidden.erase(key);
        } else {
            m_settings.plot.hidden.insert(key);
        }
    });
    auto* name = new QLineEdit(m_settings.names.contains(key) ? qt(m_settings.names.at(key)) : "");
    named(name, QString("figure-name-%1").arg(key), "Name for " + usual);
    name->setPlaceholderText(usual);
    name->setMaxLength(200);
    onEdit(name, &QLineEdit::textEdited,
           [this, key](const QString& text) { m_settings.names[key] = text.toStdString(); });
    m_rows->addRow(shown, name);
    // Made later than the dialog's buttons, they would otherwise be reached after them.
    setTabOrder(m_last, shown);
    setTabOrder(shown, name);
    m_last = name;
}

void FigureForm::showAxes(const PlotSpec& spec, bool scalesAreFree) {
    m_x->showAxis(spec.x, scalesAreFree && spec.x.canBeLogarithmic);
    m_y->showAxis(spec.y, scalesAreFree);
    m_xTitle->setPlaceholderText(qt(spec.x.title));
    m_yTitle->setPlaceholderText(qt(spec.y.title));
}

QString FigureForm::problem() const {
    return m_x->problem().isEmpty() ? m_y->problem() : m_x->problem();
}

} // namespace stridescope
