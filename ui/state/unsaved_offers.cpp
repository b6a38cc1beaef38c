#include "ui/state/unsaved_offers.h"

#include "ui/state/strings.h"

namespace stridescope {

void UnsavedOffers::offer() {
    const std::vector<Backup::Abandoned> all = Backup::abandoned();
    if (all.empty()) {
        clear();
        return;
    }
    const Document* open = m_code.document();
    const auto own = std::ranges::find(all, open ? open->path() : "", &Backup::Abandoned::original);
    const Backup::Abandoned backup =
        open && !open->path().empty() && own != all.end() ? *own : all.front();
    const auto restore = [this, backup] {
        if (m_program.wouldHold(backup.original)) {
            m_program.restore(backup);
            offer();
        } else if (languageOf(backup.name())) {
            m_code.open({backup.name(), ""}, backup.original,
                        [backup](Document& document) { document.restore(backup); });
        } else {
            Q_EMIT lessonWanted(backup);
        }
    };
    const auto discard = [this, backup] {
        if (Backup taken; taken.claim(backup.path)) {
            taken.discard();
        }
        offer();
    };
    show(
        qt(backup.name() + " has changes that were never saved." +
           (all.size() > 1 ? " Other files also have unsaved changes, and are offered next." : "")),
        {{"Restore it", restore}, {"Delete the changes", discard}});
}

} // namespace stridescope
