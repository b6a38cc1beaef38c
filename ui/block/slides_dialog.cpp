#include "ui/block/slides_dialog.h"

#include "ui/widgets/controls.h"

#include <QDialog>
#include <QLabel>
#include <QRadioButton>
#include <QSpinBox>

namespace stridescope {

namespace {

/// Three steps before the shown problem, or the first, begins to happen in this block.
std::optional<std::int64_t> startOfProblem(const BlockModel& model) {
    const std::vector<PlacedProblem>& all = model.block()->problems();
    const PlacedProblem* placed = model.problem() || all.empty() ? model.problem() : &all.front();
    for (const std::size_t deed : placed ? placed->deedsInOrder() : std::vector<std::size_t>()) {
        if (const std::optional<Spot>& spot = placed->spots[deed]) {
            std::int64_t position = spot->position;
            for (int step = 0; step < 3; ++step) {
                position = model.block()->history().before(position, model.pace(), model.thread());
            }
            return position;
        }
    }
    return std::nullopt;
}

} // namespace

void askForSlides(const BlockModel& model, QWidget* parent,
                  const std::function<void(std::int64_t, int)>& chosen) {
    constexpr int usualSlides = 30;
    constexpr int mostSlides = 200;
    auto* dialog = named(new QDialog(parent), "slides-dialog");
    dialog->setWindowTitle("Export slides");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* fromStart = new QRadioButton("From the &beginning");
    auto* fromHere = named(new QRadioButton("From the &moment that is shown"), "slides-from-here");
    auto* fromProblem = new QRadioButton("From just before the &problem");
    const std::optional<std::int64_t> problem = startOfProblem(model);
    auto* count = named(new QSpinBox, "slide-count");
    QLabel* reach = plainLabel("slides-reach");
    const auto first = [=, shown = model.moment().position] {
        return fromHere->isChecked() ? shown : fromProblem->isChecked() ? problem.value_or(0) : 0;
    };
    const auto recount = [=, &model] {
        const watch::BlockHistory& history = model.block()->history();
        int slides = 1;
        for (std::int64_t at = first(); at < history.size() && slides <= mostSlides; ++slides) {
            at = history.after(at, model.pace(), model.thread());
        }
        count->setRange(1, std::min(slides, mostSlides));
        count->setValue(slides <= 2 * usualSlides ? slides : usualSlides);
        reach->setText(
            QString("Each slide is one step, as \"Step by\" is set. It takes %1 to reach the end.")
                .arg(slides > mostSlides ? QString("more than %1").arg(mostSlides)
                                         : QString::number(slides)));
    };
    dialog->setLayout(inColumn(
        {fromStart, fromHere, fromProblem, inRow({labelFor(count, "&Slides"), count, spring}),
         reach, dialogButtons(dialog, QDialogButtonBox::Ok | QDialogButtonBox::Cancel)}));
    fromProblem->setVisible(problem.has_value());
    (problem ? fromProblem : fromStart)->setChecked(true);
    for (const QRadioButton* button : {fromHere, fromProblem}) {
        QObject::connect(button, &QRadioButton::toggled, dialog, recount);
    }
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { chosen(first(), count->value()); });
    // Another block would change what it has counted.
    QObject::connect(&model, &BlockModel::loaded, dialog, &QDialog::reject);
    recount();
    dialog->open();
}

} // namespace stridescope
