#include "ui/block/slides_dialog.h"

#include "ui/widgets/controls.h"

#include <QDialog>
#include <QLabel>
#include <QRadioButton>
#include <QSpinBox>

namespace stridescope {

void askForSlides(const BlockModel& model, QWidget* parent,
                  const std::function<void(std::int64_t, int)>& chosen) {
    constexpr int usualSlides = 30;
    constexpr int mostSlides = 200;
    auto* dialog = named(new QDialog(parent), "slides-dialog");
    dialog->setWindowTitle("Export slides");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* fromStart = new QRadioButton("From the &beginning");
    auto* fromHere = named(new QRadioButton("From the &moment that is shown"), "slides-from-here");
    auto* count = named(new QSpinBox, "slide-count");
    QLabel* reach = plainLabel("slides-reach");
    const auto first = [fromHere, shown = model.moment().position] {
        return fromHere->isChecked() ? shown : 0;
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
    dialog->setLayout(
        inColumn({fromStart, fromHere, inRow({labelFor(count, "&Slides"), count, spring}), reach,
                  dialogButtons(dialog, QDialogButtonBox::Ok | QDialogButtonBox::Cancel)}));
    fromStart->setChecked(true);
    QObject::connect(fromHere, &QRadioButton::toggled, dialog, recount);
    QObject::connect(dialog, &QDialog::accepted, parent, [=] { chosen(first(), count->value()); });
    // Another block would change what it has counted.
    QObject::connect(&model, &BlockModel::loaded, dialog, &QDialog::reject);
    recount();
    dialog->open();
}

} // namespace stridescope
