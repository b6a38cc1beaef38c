#include "tests/simulator/cases.h"

#include "core/model/strings.h"
#include "tests/simulator/case_kernel.h"
#include "tests/simulator/dice.h"
#include "tests/simulator/random_kernel.h"

#include <fmt/core.h>
#include <map>
#include <utility>

namespace stridescope::simtest {
namespace {

using Lists = std::map<std::string, std::string>;

void expand(const std::string& text, const Lists& lists, std::vector<std::string>& variants) {
    const std::size_t open = text.find('<');
    if (open == std::string::npos) {
        variants.push_back(text);
        return;
    }
    const std::string choice = text.substr(open, text.find('>', open) + 1 - open);
    const std::string inside = choice.substr(1, choice.size() - 2);
    const bool isNamed = inside.find('|') == std::string::npos;
    for (const std::string_view each : split(isNamed ? lists.at(inside) : inside, '|')) {
        expand(isNamed ? replaced(text, choice, each)
                       : std::string(text).replace(open, choice.size(), each),
               lists, variants);
    }
}

} // namespace

Job Case::job(std::size_t variant) const {
    return isRandom ? randomKernel(variant) : caseKernel(variants.at(variant), declarations);
}

std::vector<Case> readCases(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    std::vector<Case> cases;
    Lists lists;
    std::string declarations;
    std::string written;
    for (std::size_t at = 0; at < lines.size();) {
        const auto number = static_cast<int>(at + 1);
        std::string entry(lines[at++]);
        while (at < lines.size() && lines[at].starts_with(' ')) {
            entry.append("\n").append(lines[at++]);
        }
        if (entry.starts_with("= ") && !cases.empty()) {
            for (const std::string_view hash : split(std::string_view(entry).substr(2), ' ')) {
                cases.back().hashes.emplace_back(hash);
            }
            continue;
        }
        written += entry + "\n";
        if (entry.starts_with("let ")) {
            const std::size_t sign = entry.find(" = ");
            lists[entry.substr(4, sign - 4)] = entry.substr(sign + 3);
        } else if (entry.starts_with("module")) {
            declarations = entry.substr(6);
        } else if (!entry.empty() && !entry.starts_with('#')) {
            Case& added = cases.emplace_back(Case{number, std::exchange(written, {}), declarations,
                                                  entry.starts_with("random ")});
            if (added.isRandom) {
                for (int seed = 0; seed < std::stoi(entry.substr(7)); ++seed) {
                    added.variants.push_back(fmt::format("seed {}", seed));
                }
            } else {
                expand(entry, lists, added.variants);
            }
        }
    }
    return cases;
}

std::string textOf(const std::vector<Case>& cases) {
    constexpr std::size_t inLine = 10;
    std::string text;
    for (const Case& each : cases) {
        text += each.written;
        for (std::size_t i = 0; i < each.hashes.size(); ++i) {
            const bool endsLine = (i + 1) % inLine == 0 || i + 1 == each.hashes.size();
            text += (i % inLine == 0 ? "= " : " ") + each.hashes[i] + (endsLine ? "\n" : "");
        }
    }
    return text;
}

std::string hashOf(const Words& output) {
    std::uint64_t hash = output.size();
    for (const std::uint64_t word : output) {
        hash = mixed(hash + word + 1);
    }
    return fmt::format("{:08x}", hash >> 32);
}

} // namespace stridescope::simtest
