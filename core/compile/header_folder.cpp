#include "core/compile/header_folder.h"

#include "core/language/outline.h"
#include "core/model/strings.h"
#include "core/system/files.h"
#include "core/system/system.h"
#include "runtime/embedded.h"

#include <fmt/format.h>

namespace stridescope {

void addHeadersOf(std::string_view text, Headers& headers, const std::filesystem::path& from) {
    for (const std::string_view line : split(text, '\n')) {
        if (line.find("include") == std::string_view::npos) {
            continue;
        }
        const FileOutline outline{std::string(line)};
        const std::string named =
            outline.directives().empty() ? "" : outline.directives().front().includedName();
        for (const std::filesystem::path& path : {std::filesystem::path(named), from / named}) {
            const std::string name = path.lexically_normal().generic_string();
            const std::string_view header =
                name.ends_with(".h") ? embeddedHeader("include/" + name.substr(0, name.size() - 2))
                                     : "";
            if (!header.empty() && headers.emplace(name, header).second) {
                addHeadersOf(header, headers, std::filesystem::path(name).parent_path());
            }
        }
    }
}

std::filesystem::path keptFolderWith(const Headers& headers, const std::string& key) {
    try {
        const std::filesystem::path folder =
            system::stateFolder() / "compiler" / fmt::format("{:x}", std::hash<std::string>()(key));
        for (const auto& [name, text] : headers) {
            if (!std::filesystem::exists(folder / name) || readFile(folder / name) != text) {
                makeFolder((folder / name).parent_path());
                writeFile(folder / name, text);
            }
        }
        return std::filesystem::canonical(folder);
    } catch (const std::runtime_error&) {
        return {};
    }
}

} // namespace stridescope
