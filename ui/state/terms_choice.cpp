#include "ui/state/terms_choice.h"

namespace stridescope {

TermsChoice& TermsChoice::instance() {
    static TermsChoice choice;
    return choice;
}

void TermsChoice::set(Terms terms) {
    if (m_terms.exchange(terms) != terms) {
        Q_EMIT changed();
    }
}

} // namespace stridescope
