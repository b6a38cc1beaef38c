#include "core/model/source.h"

#include "core/model/errors.h"
#include "core/model/limits.h"
#include "core/model/strings.h"
#include "core/model/units.h"
#include "kernels/embedded.h"

#include <fmt/format.h>

#include <algorithm>

namespace stridescope {

namespace {

const char* nameOfEdit(const std::string& experiment) {
    return kernelFile("labs/" + experiment + ".cu").empty() ? "edited.cl" : "edited.cu";
}

} // namespace

std::optional<Language> languageOf(std::string_view fileName) {
    std::string name = lowerCase(fileName);
    // Notepad and some mail programs add this.
    name.resize(name.size() - (name.ends_with(".txt") ? 4 : 0));
    return name.ends_with(".cl")                             ? std::optional(Language::OpenCl)
           : name.ends_with(".cu") || name.ends_with(".cuh") ? std::optional(Language::Cuda)
                                                             : std::nullopt;
}

const char* languageName(Language language) {
    return language == Language::Cuda ? "CUDA" : "OpenCL";
}

const char* endingOf(Language language) {
    return language == Language::Cuda ? ".cu" : ".cl";
}

Source::Source(const std::string& experiment, std::string text)
    : m_files{{languageOf(experiment) ? experiment : nameOfEdit(experiment), std::move(text)}},
      m_original(languageOf(experiment) ? "" : experiment) {}

Source Source::withText(std::string text) const {
    Source changed = *this;
    changed.m_files.front().text = std::move(text);
    return changed;
}

Source Source::withFiles(std::vector<File> files) const {
    Source changed = *this;
    changed.m_files = std::move(files);
    return changed;
}

Source Source::withBuilds(Keyed<std::string> builds) const {
    Source changed = *this;
    changed.m_builds = std::make_shared<Keyed<std::string>>(std::move(builds));
    return changed;
}

bool Source::isNameOfFile(std::string_view name) {
    return name.find_first_of("\\:") == std::string_view::npos &&
           std::ranges::none_of(split(name, '/'), [](std::string_view part) {
               return part.empty() || part[0] == '.';
           });
}

void Source::checkSize() const {
    if (std::ssize(text()) > limits::sourceBytes) {
        throw InputError("The kernel's source is longer than the limit of " +
                         formatBytes(limits::sourceBytes) + ".");
    }
}

} // namespace stridescope
