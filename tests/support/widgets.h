#pragma once

#include "tests/support/support.h"
#include "ui/chart/chart_view.h"
#include "ui/panels/banner.h"
#include "ui/window/main_window.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>

namespace stridescope::test {

/// The real window, with the means to work it as a user would.
class Driver : public MainWindow {
public:
    explicit Driver(const Options& options = {.runAtOnce = false}) : MainWindow(options) { show(); }

    template <class Control>
    Control* find(const QString& name) const {
        auto* control = dynamic_cast<Control*>(findChild<QObject*>(name));
        if (!control) {
            qFatal("the window has no control named %s", qPrintable(name));
        }
        return control;
    }

    bool waitFor(const std::function<bool()>& condition) const {
        return QTest::qWaitFor(condition, 300'000);
    }
    bool waitForDevices() const {
        return waitFor([this] { return find<QAction>("run")->isEnabled(); });
    }
    bool waitUntilIdle() const {
        return waitFor([this] { return !busy(); });
    }

    void press(const QString& action) const { find<QAction>(action)->trigger(); }
    void choose(const QString& combo, const QString& value) const {
        auto* box = find<QComboBox>(combo);
        box->setCurrentIndex(std::max(box->findData(value), box->findText(value)));
        Q_EMIT box->activated(box->currentIndex());
    }
    void type(const QString& field, const QString& text) const {
        auto* edit = find<QLineEdit>(field);
        edit->selectAll();
        QTest::keyClicks(edit, text);
        QTest::keyClick(edit, Qt::Key_Return);
    }

    const RunRecord& lead() const { return *shelf().lead(); }
    std::int64_t ranWith(const char* key) const {
        return std::get<std::int64_t>(lead().points.at(0).params.at(key));
    }
    const PlotSpec& plot() const { return find<ChartView>("chart")->plot(); }
    QString message() const { return find<Banner>("banner")->text(); }
};

} // namespace stridescope::test
