#pragma once

#include "core/model/terms.h"

#include <QObject>
#include <atomic>

namespace stridescope {

/// Whether the program speaks in OpenCL's terms or in CUDA's. Like the theme, this belongs to the
/// whole program. Any thread may read it.
class TermsChoice : public QObject {
    Q_OBJECT

public:
    static TermsChoice& instance();

    Terms get() const { return m_terms; }
    void set(Terms terms);

Q_SIGNALS:
    void changed();

private:
    std::atomic<Terms> m_terms = Terms::OpenCl;
};

inline Terms chosenTerms() {
    return TermsChoice::instance().get();
}

template <class Receiver, class Slot>
void whenTermsChange(const Receiver* receiver, Slot slot) {
    QObject::connect(&TermsChoice::instance(), &TermsChoice::changed, receiver, std::move(slot));
}

} // namespace stridescope
