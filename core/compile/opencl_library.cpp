#include "core/compile/opencl_library.h"

#include "core/model/strings.h"
#include "runtime/embedded.h"

#include <fmt/format.h>

#include <regex>

namespace stridescope {

std::string openClLibrary(const std::set<std::string>& names) {
    std::string text;
    for (const std::string_view line : split(embeddedHeader("include/opencl_c"), '\n')) {
        const std::string_view rest = line.substr(line.find('(') + 1);
        if (!line.starts_with("DEFINE_") ||
            names.contains(std::string(rest.substr(0, rest.find_first_of(",)"))))) {
            text.append(line).append("\n");
        }
    }
    for (auto name = names.lower_bound("convert_");
         name != names.end() && name->starts_with("convert_"); ++name) {
        static const std::regex parts("convert_(u?char|u?short|u?int|u?long|float|double)(2|3|4|8|"
                                      "16)?(_sat)?(?:_(rt[ezpn]))?");
        if (std::smatch found; name->size() < 32 && std::regex_match(*name, found, parts)) {
            text +=
                fmt::format("CONVERT({}, {}, {}, {:d}, {})\n", *name, found.str(1), found.str(2),
                            found[3].matched, found[4].matched ? found.str(4) : "default_");
        }
    }
    return text;
}

} // namespace stridescope
