#include "core/trace/step_text.h"

#include "core/formats/json.h"
#include "core/model/lists.h"
#include "core/model/strings.h"
#include "core/model/terms.h"
#include "core/text/diagnostic_text.h"

#include <fmt/format.h>

namespace stridescope {
namespace {

/// "⟦SIMD group⟧s 0 to 3 and 7"
std::string warpsText(const std::vector<int>& warps) {
    std::vector<std::string> runs;
    for (auto first = warps.begin(); first != warps.end();) {
        auto last = std::adjacent_find(first, warps.end(), [](int a, int b) { return a + 1 != b; });
        last = last == warps.end() ? last - 1 : last;
        last = last - first < 2 ? first : last;
        runs.push_back(first == last ? std::to_string(*first)
                                     : fmt::format("{} to {}", *first, *last));
        first = last + 1;
    }
    if (warps.size() == 1 || runs.size() > 4) {
        return warps.size() == 1 ? "⟦SIMD group⟧ " + runs.front()
                                 : fmt::format("{} ⟦SIMD group⟧s", warps.size());
    }
    const std::string last = runs.back();
    runs.pop_back();
    return "⟦SIMD group⟧s " + (runs.empty() ? last : joined(runs, ", ") + " and " + last);
}

Json jsonOf(const Datum& datum) {
    using enum Datum::Kind;
    Json json = datum.kind == List ? Json::array() : datum.kind == Struct ? Json::object() : Json();
    for (const Datum& part : datum.parts) {
        (datum.kind == List ? json.emplace_back() : json[part.name]) = jsonOf(part);
    }
    if (datum.kind == Unset || datum.kind == List || datum.kind == Struct) {
        return json;
    }
    // JSON has no number for infinity or NaN.
    return datum.kind != Pointer && Json::accept(datum.text) ? Json::parse(datum.text)
                                                             : Json(datum.text);
}

Json jsonOf(const ThreadStep& step) {
    Json json{{"file", step.at.file},
              {"line", step.at.line},
              {"active_lanes", std::popcount(step.lanes)},
              {"lane_mask", step.lanes},
              {"variables", jsonOf(Datum{.kind = Datum::Kind::Struct, .parts = step.variables})},
              {"reads", Json::array()},
              {"writes", Json::array()}};
    for (const Touch& touch : step.touches) {
        Json& own = json[touch.writes ? "writes" : "reads"].emplace_back(
            Json{{"array", touch.array}, {"index", touch.index}, {"value", jsonOf(touch.value)}});
        if (!touch.member.empty()) {
            own["member"] = touch.member.substr(1);
        }
    }
    return json;
}

} // namespace

std::string datumText(const Datum& datum, std::size_t longest) {
    using enum Datum::Kind;
    if (datum.kind != List && datum.kind != Struct) {
        return datum.kind == Unset ? "unset" : datum.text;
    }
    std::string text;
    for (const Datum& part : datum.parts) {
        if (text.size() > longest) {
            return "{" + text + ", ...}";
        }
        text += (text.empty() ? "" : ", ") + (part.name.empty() ? "" : part.name + " = ") +
                datumText(part, longest);
    }
    return "{" + text + (datum.text.empty() ? "}" : ", ...}");
}

std::string touchText(const Touch& touch) {
    return fmt::format("{} {}{}", touch.writes ? "writes" : "reads", touch.name,
                       touch.value.kind != Datum::Kind::Unset ? " = " + touch.value.text
                       : touch.writes                         ? " with garbage"
                                                              : ", which is unset");
}

std::string threadText(const SteppedBlock& block, int thread) {
    return itemText(block.deedOf(thread), false);
}

std::string blockTitle(const SteppedBlock& block) {
    return fmt::format("The kernel {}, {}", ptx::sourceName(block.launch().kernel),
                       groupText(block.deedOf(0)));
}

std::string momentText(const SteppedBlock& block, const Moment& moment) {
    const watch::BlockHistory& history = block.history();
    if (moment.position == 0) {
        return "No ⟦work-item⟧ has begun yet.";
    }
    std::vector<int> ran;
    int present = 0;
    int active = 0;
    int waiting = 0;
    int live = 0;
    for (const WarpState& warp : moment.warps) {
        if (warp.hasJustRun) {
            ran.push_back(static_cast<int>(&warp - moment.warps.data()));
            present += std::popcount(warp.lanes);
        }
        active += std::popcount(warp.active);
        waiting += std::popcount(warp.waiting);
        live += std::popcount(warp.lanes & ~warp.ended);
    }
    if (live == 0) {
        return "Every ⟦work-item⟧ has ended.";
    }
    const Location at = history.locationOf(history[moment.position - 1].op);
    if (waiting == live) {
        return fmt::format("{} ⟦work-item⟧{} at {}, so it opens next.",
                           live == block.threads() && live > 1
                               ? fmt::format("All {}", live)
                               : fmt::format("{} of {}", live, block.threads()),
                           block.threads() == 1 ? " waits" : "s wait",
                           std::ranges::all_of(moment.warps,
                                               [&](const WarpState& each) {
                                                   return each.waiting == 0 || each.at == at;
                                               })
                               ? fmt::format("the barrier on line {}", at.line)
                               : "a barrier");
    }
    const bool isOneLine = history.before(moment.position, Pace::Line, 0) <= moment.first;
    std::string text =
        fmt::format("{} ran {}line {}.", warpsText(ran), isOneLine ? "" : "up to ", at.line);
    bool endsLoop = isOneLine;
    for (std::int64_t step = moment.first; endsLoop && step < moment.position; ++step) {
        endsLoop = history[step].endsLoop;
    }
    if (endsLoop) {
        text += " The loop ends here.";
    } else if (isOneLine) {
        text += active == 0        ? " The condition was false in every lane."
                : active < present ? fmt::format(" {} of {} {} ⟦work-item⟧s took part.", active,
                                                 ran.size() == 1 ? "its" : "their", present)
                                   : "";
    }
    return text + (waiting == 0 ? ""
                                : fmt::format(" {} ⟦work-item⟧{} at a barrier.", waiting,
                                              waiting == 1 ? " waits" : "s wait"));
}

std::string orderText(const SteppedBlock& block) {
    return fmt::format("This is one order that a GPU might choose: {}{}.",
                       block.threads() <= sim::warpSize
                           ? "the lanes take the first side of a branch first"
                       : block.order() == WarpOrder::SideBySide
                           ? "the ⟦SIMD group⟧s run side by side"
                           : "each ⟦SIMD group⟧ runs to a barrier before the next begins",
                       volumeOf(block.launch().groups) == 1 ? ""
                       : block.followsEarlierBlocks() ? ", and the earlier ⟦work-group⟧s have ended"
                                                      : ", and no other ⟦work-group⟧ has begun");
}

std::string problemText(const PlacedProblem& placed) {
    std::string text = whatText(placed.problem);
    if (!placed.values || !placed.spots[0] || !placed.spots[1]) {
        return text;
    }
    const auto words = [](const Datum& each) {
        return each.kind == Datum::Kind::Unset ? "garbage" : each.text;
    };
    const auto& [read, other] = *placed.values;
    return text + "\n" +
           (placed.spots[0]->position < placed.spots[1]->position
                ? fmt::format("Here the write comes first, so the read gets {}. Before the write "
                              "it would get {}.",
                              words(read), words(other))
                : fmt::format(
                      "Here the read comes first, and gets {}. After the write it would get {}.",
                      words(read), words(other)));
}

std::string endingText(const SteppedBlock& block) {
    const std::optional<Diagnostic>& halt = block.history().halt();
    if (halt && halt->cause == Diagnostic::Cause::TooLong) {
        return fmt::format("This ⟦work-group⟧ runs too long to step through to its end. It was "
                           "stopped on line {} after {} steps. "
                           "Choose a smaller size, or look for a loop that never ends.",
                           halt->at.line, formatCount(block.history().size()));
    }
    return halt ? "The steps end early. " + diagnosticText(*halt)
           : block.history().waitsForOthers() ? "The steps end early, because this ⟦work-group⟧ "
                                                "waits for a later one, or for ever."
                                              : "";
}

void writeStepsText(SteppedBlock& block, int thread,
                    const std::function<void(const std::string&)>& write) {
    constexpr std::size_t longestValue = 100;
    write(inTerms(fmt::format("{}, {}.\n{}\n", blockTitle(block), threadText(block, thread),
                              orderText(block)),
                  termsOf(block.launch().language)));
    std::map<std::string, std::vector<std::string>> lines;
    for (const Source::File& file : block.files()) {
        const std::string text = withLineFeeds(file.text);
        lines[file.name] = listOf(split(text, '\n'),
                                  [](std::string_view line) { return std::string(trimmed(line)); });
    }
    std::vector<Datum> before;
    block.forEachStepOf(thread, [&](const ThreadStep& step) {
        const std::vector<std::string>& code = lines[step.at.file];
        std::vector<std::string> events = listOf(step.touches, touchText);
        for (const Datum& variable : step.variables) {
            if (!isAmong(variable, before)) {
                events.push_back(variable.name + " = " + datumText(variable, longestValue));
            }
        }
        before = step.variables;
        const int lanes = std::popcount(step.lanes);
        write(printable(fmt::format(
                  "{}:{}: [{} lane{}] {}", step.at.file, step.at.line, lanes, lanes == 1 ? "" : "s",
                  step.at.line > 0 && step.at.line <= std::ssize(code) ? code[step.at.line - 1]
                                                                       : "")) +
              (events.empty() ? "\n" : "\n    " + printable(joined(events, "; ")) + "\n"));
    });
}

void writeStepsJson(SteppedBlock& block, int thread,
                    const std::function<void(const std::string&)>& write) {
    const Deed who = block.deedOf(thread);
    const auto text = [&](const Json& json) {
        return inTerms(json.dump(-1, ' ', false, Json::error_handler_t::replace),
                       termsOf(who.language));
    };
    const std::string head =
        text({{"kernel", ptx::sourceName(block.launch().kernel)},
              {"launch", who.launch + 1},
              {"block", who.groupId},
              {"thread", who.itemId},
              {"order", orderWords.at(static_cast<std::size_t>(block.order()))},
              {"problems", toJson(listOf(block.problems(), &PlacedProblem::problem))}});
    write(head.substr(0, head.size() - 1) + ",\"steps\":[");
    const char* separator = "\n";
    block.forEachStepOf(thread, [&](const ThreadStep& step) {
        write(std::exchange(separator, ",\n") + text(jsonOf(step)));
    });
    write("\n]}\n");
}

} // namespace stridescope
