#include "ui/lessons/reading_view.h"

#include "ui/state/lesson_model.h"
#include "ui/state/strings.h"

namespace stridescope {

MarkdownView* makeReadingView(const LessonModel& lesson) {
    auto* view = new MarkdownView("Reading");
    const auto refresh = [view, &lesson] {
        if (!lesson.isOpen()) {
            return;
        }
        const LessonStep& step = lesson.step();
        const QString ownCode =
            step.holdsCode()
                ? "\n\nThis step runs the following kernel file." +
                      codeBlock(QString::fromStdString(step.request.source.text()).trimmed())
                : "";
        view->showText(step.hasReading()
                           ? qt(withPlaceholders(step.text)) +
                                 codeBlock(QString::fromStdString(step.listing)) + ownCode
                           : "This step asks for an answer in your own words, which goes into your "
                             "report.\n\nTo see an earlier chart again, click **Back**. What you "
                             "have written is kept.");
    };
    QObject::connect(&lesson, &LessonModel::moved, view, refresh);
    whenTermsChange(view, refresh);
    refresh();
    return view;
}

} // namespace stridescope
