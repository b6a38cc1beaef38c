#pragma once

#include "core/model/keyed.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stridescope {

enum class Language { Cuda, OpenCl };

/// By the ending of a file's name. Nothing for a file that holds no code.
std::optional<Language> languageOf(std::string_view fileName);
const char* languageName(Language language);
/// ".cu" or ".cl"
const char* endingOf(Language language);

/// A user's code: a kernel file, or what replaces the kernels of a built-in experiment.
class Source {
public:
    struct File {
        std::string name;
        std::string text;

        bool operator==(const File&) const = default;
    };

    Source() = default;
    /// `experiment` is the name of a kernel file, or the id of a built-in experiment.
    Source(const std::string& experiment, std::string text);

    bool empty() const { return text().empty(); }
    /// The first is the one that is compiled, and gives the name and the text.
    const std::vector<File>& files() const { return m_files; }
    const std::string& name() const { return m_files.front().name; }
    const std::string& text() const { return m_files.front().text; }
    Language language() const { return languageOf(name()).value_or(Language::OpenCl); }
    /// The built-in experiment that it is checked by and drawn over. It is empty for code that
    /// declares its own.
    const std::string& original() const { return m_original; }
    /// The id that it runs under.
    const std::string& experiment() const { return m_original.empty() ? name() : m_original; }
    /// "edited kernel" or "kernel file"
    const char* noun() const { return m_original.empty() ? "kernel file" : "edited kernel"; }
    Source withText(std::string text) const;
    /// The first is the one that is compiled. Each other must have the name of a file.
    Source withFiles(std::vector<File> files) const;
    /// What a compiler has made of it elsewhere. Each key holds a checksum of the code, so that an
    /// edit cannot meet an old build.
    const Keyed<std::string>& builds() const { return *m_builds; }
    Source withBuilds(Keyed<std::string> builds) const;
    /// Whether this is a path that stays inside its folder.
    static bool isNameOfFile(std::string_view name);

    /// Code can do anything that a program can. So what came in a run, a lesson or a file that was
    /// only opened is not trusted, and runs only in the simulator, until the user asks.
    bool isTrusted() const { return m_isTrusted || empty(); }
    void setTrusted(bool trusted) { m_isTrusted = trusted; }
    /// Throws InputError for code that is past the limit.
    void checkSize() const;

    bool operator==(const Source& other) const {
        return m_files == other.m_files && m_original == other.m_original;
    }

private:
    std::vector<File> m_files{1};
    std::string m_original;
    std::shared_ptr<const Keyed<std::string>> m_builds = std::make_shared<Keyed<std::string>>();
    bool m_isTrusted = true;
};

} // namespace stridescope
