#include "core/store/drafts.h"

#include "core/system/files.h"
#include "core/system/system.h"

namespace stridescope {

namespace {

std::filesystem::path pathOf(const std::string& name) {
    return system::stateFolder() / "kernels" / (name + ".cl");
}

} // namespace

std::string loadDraft(const std::string& experiment) {
    try {
        return readFile(pathOf(experiment));
    } catch (const InputError&) {
        return {};
    }
}

void saveDraft(const std::string& experiment, const std::string& source) {
    makeFolder(pathOf(experiment).parent_path());
    writeFile(pathOf(experiment), source);
}

std::string setDraftAside(const std::string& experiment) {
    const std::string draft = loadDraft(experiment);
    if (draft.empty()) {
        return {};
    }
    for (int serial = 1;; ++serial) {
        const std::string name = experiment + "-" + std::to_string(serial);
        if (const std::string kept = loadDraft(name); kept.empty() || kept == draft) {
            saveDraft(name, draft);
            return pathOf(name).string();
        }
    }
}

} // namespace stridescope
