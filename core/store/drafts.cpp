#include "core/store/drafts.h"

#include "core/model/request.h"
#include "core/system/files.h"
#include "core/system/system.h"

namespace stridescope {

std::filesystem::path draftPath(const std::string& name) {
    return system::stateFolder() / "kernels" / (namesKernelFile(name) ? name : name + ".cl");
}

std::string unusedDraftName(const std::string& fileName) {
    const std::filesystem::path file = std::filesystem::path(fileName).filename();
    std::error_code ignored;
    for (int serial = 1;; ++serial) {
        std::string name =
            file.stem().string() + "-unsaved-" + std::to_string(serial) + file.extension().string();
        if (!std::filesystem::exists(draftPath(name), ignored)) {
            return name;
        }
    }
}

std::string loadDraft(const std::string& experiment) {
    try {
        return readFile(draftPath(experiment));
    } catch (const InputError&) {
        return {};
    }
}

void saveDraft(const std::string& experiment, const std::string& source) {
    makeFolder(draftPath(experiment).parent_path());
    writeFile(draftPath(experiment), source);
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
            return draftPath(name).string();
        }
    }
}

} // namespace stridescope
