#include "core/trace/stepped_block.h"

#include "core/model/lists.h"
#include "core/model/work.h"
#include "core/simulate/access.h"
#include "core/simulate/grid.h"
#include "core/text/diagnostic_text.h"
#include "core/trace/source_clues.h"
#include "core/watch/races.h"

#include <fmt/format.h>

namespace stridescope {

std::vector<std::size_t> PlacedProblem::deedsInOrder() const {
    std::vector<std::size_t> all;
    for (std::size_t deed = 0; deed < spots.size(); ++deed) {
        if (!problem.deeds[deed].itemId.empty()) {
            all.push_back(deed);
        }
    }
    std::ranges::stable_sort(all, {}, [this](std::size_t deed) {
        return std::pair(problem.deeds[deed].group, spots[deed].value_or(Spot{}).position);
    });
    return all;
}

bool canWatch(const Diagnostic& problem) {
    return std::ranges::any_of(problem.deeds,
                               [](const Deed& each) { return !each.itemId.empty(); });
}

bool isSameProblem(const Diagnostic& a, const Diagnostic& b) {
    const auto isAt = [](const Location& at, const Diagnostic& other) {
        return sharesLine(at, other.at) || sharesLine(at, other.calledAt) ||
               (kindOf(other.cause) == ProblemKind::Race &&
                std::ranges::any_of(other.deeds,
                                    [&](const Deed& deed) { return sharesLine(at, deed.at); }));
    };
    return kindOf(a.cause) == kindOf(b.cause) &&
           (a.subject == b.subject || a.subject.empty() || b.subject.empty()) &&
           (a.cause == Diagnostic::Cause::RaceOfGroups) ==
               (b.cause == Diagnostic::Cause::RaceOfGroups) &&
           isAt(a.at, b) && (kindOf(a.cause) != ProblemKind::Race || isAt(b.at, a));
}

SteppedBlock::SteppedBlock(ReadyLaunch ready, const Options& options, const Attendance& attendance)
    : m_ready(std::move(ready)), m_program(*m_ready.module, m_ready.launch, *m_ready.memory),
      m_order(options.order.value_or(WarpOrder::SideBySide)) {
    // They take about a quarter of a second.
    constexpr std::int64_t usualInstructions = 16'000'000;
    if (const std::int64_t count = volumeOf(launch().groups); block() >= count) {
        throw InputError(fmt::format("The launch has only {} ⟦work-group⟧s.", formatCount(count)));
    }
    const watch::Rules rules = rulesFor({.patience = Patience::Whole}, attendance);
    m_followsEarlier = runEarlierBlocks(usualInstructions, rules);
    record(rules);
    const bool needsEarlier =
        m_history->waitsForOthers() ||
        (options.followsCheck && std::ranges::any_of(m_arrays, [&](const watch::ArrayShape& each) {
             return each.isRead && !each.array.isShared() && m_program.useOf(each.array).isWritten;
         }));
    if (needsEarlier && !m_followsEarlier && block() > 0) {
        m_followsEarlier = runEarlierBlocks(limits::launchInstructions, rules);
        record(rules);
    }
    if (!options.order &&
        std::ranges::count(m_history->faults(), Diagnostic::Cause::Race, &Diagnostic::cause) > 0) {
        m_order = WarpOrder::OneAfterAnother;
        record(rules);
    }
    placeProblems(options.known);
}

bool SteppedBlock::runEarlierBlocks(std::int64_t mostInstructions, const watch::Rules& rules) {
    if (block() == 0) {
        return false;
    }
    try {
        sim::Grid grid(m_program, *m_ready.memory,
                       {1, true, mostInstructions / block() * 2, mostInstructions,
                        [&](std::int64_t ended) { rules.check(amount(ended) / amount(block())); },
                        [] { return std::make_unique<watch::RaceObserver>(); }});
        grid.run(0, 1);
        if (grid.outcome().instructions <= mostInstructions / block()) {
            grid.run(1, block() - 1);
            return true;
        }
    } catch (const sim::Halt&) {
        // A GPU may as well begin with this block.
    }
    m_ready.memory->undoChanges();
    return false;
}

void SteppedBlock::record(const watch::Rules& rules) {
    constexpr std::int64_t stepsBetweenChecks = 4096;
    watch::ArraySurvey survey;
    m_history.emplace(m_program, *m_ready.memory, block(), m_order,
                      watch::BlockHistory::Listener{
                          [&](std::int64_t, const sim::Request& request) { survey.add(request); },
                          [&](std::int64_t step) {
                              if (step % stepsBetweenChecks == 0) {
                                  rules.check(0);
                              }
                          }});
    m_arrays = survey.shapes(m_program, *m_ready.memory, m_ready.arrays, files());
    m_history->replay(m_history->size(), m_history->size());
    for (watch::ArrayShape& shape : m_arrays) {
        for (std::size_t i = 0; i < shape.usedBytes.size();
             i += (shape.usedBytes.size() / 128) | 1) {
            const std::int64_t number =
                std::min(shape.numberAt(shape.usedBytes[i]), shape.cellCount() - 1);
            shape.widestText = std::max(shape.widestText,
                                        watch::shortText(values().valueOf(shape, number)).size());
        }
    }
    m_history->replay(0, 0);
}

void SteppedBlock::placeProblems(const std::vector<Diagnostic>& known) {
    constexpr std::size_t mostProblems = 20;
    std::vector<Diagnostic> all = watch::usersFaultsAmong(m_history->faults());
    watch::sortOutRaces(all);
    applySourceClues(all, files());
    // Without an optimiser even `x > 0 ? x : 0` is a branch, so only the full check can judge unset
    // values.
    std::erase_if(all, [&](const Diagnostic& own) {
        return isFinding(own) || (kindOf(own.cause) == ProblemKind::Uninitialised &&
                                  std::ranges::none_of(known, std::bind_front(isSameProblem, own)));
    });
    std::ranges::copy_if(known, std::back_inserter(all), canWatch);
    for (const Diagnostic& problem : all) {
        if (m_problems.size() < mostProblems &&
            std::ranges::none_of(m_problems, std::bind_front(isSameProblem, problem),
                                 &PlacedProblem::problem)) {
            m_problems.push_back({problem, listOf(problem.deeds, [&](const Deed& deed) {
                                      return spotOf(problem, deed);
                                  })});
        }
    }
    for (auto& [problem, spots, read] : m_problems) {
        if (kindOf(problem.cause) == ProblemKind::Race && spots.size() == 2 &&
            problem.deeds[1].motion == Motion::Read && spots[0] && spots[1] && spots[0]->cell &&
            spots[1]->cell && watch::shapeOf(m_arrays, *spots[0]->cell)) {
            read = valuesOfRace(*spots[0], *spots[1], *spots[0]->cell);
        }
    }
}

std::pair<Datum, Datum> SteppedBlock::valuesOfRace(const Spot& write, const Spot& read,
                                                   const Cell& cell) {
    const watch::ArrayShape& shape = *watch::shapeOf(m_arrays, cell);
    const auto valueAt = [&](std::int64_t position) {
        m_history->replay(position, position);
        return values().valueOf(shape, shape.numberAt(cell.byte));
    };
    return {valueAt(read.position - 1),
            valueAt(write.position - (write.position < read.position ? 1 : 0))};
}

std::optional<Spot> SteppedBlock::spotOf(const Diagnostic& problem, const Deed& deed) {
    if (deed.itemId.empty() || deed.group != block() || deed.launch != launch().number ||
        deed.item >= threads()) {
        return std::nullopt;
    }
    const auto thread = static_cast<int>(deed.item);
    const std::int64_t* shown = problem.figures.find("step");
    const std::int64_t end = shown ? *shown + 1 : m_history->size();
    const std::int64_t* index = problem.figures.find("index");
    const bool isUnset = kindOf(problem.cause) == ProblemKind::Uninitialised;
    const auto usesElement = [&](const sim::Request& request) -> std::optional<Spot> {
        const sim::Array& array = *request.array;
        const std::int64_t byte =
            *index * (array.elementBytes > 0 ? array.elementBytes : request.site->elementBytes);
        const bool isMeant =
            request.warp == thread / sim::warpSize && request.site->motion == deed.motion &&
            request.site->source->place.line == deed.at.line && array.name == problem.subject &&
            sim::holds(request.lanesAt(byte), thread % sim::warpSize) &&
            (!isUnset || request.values->hasUnset);
        return isMeant ? std::optional(Spot{0, thread, Cell{array.isShared(), array.number, byte}})
                       : std::nullopt;
    };
    if (const std::optional<Spot> spot = index && kindOf(problem.cause) != ProblemKind::OutOfBounds
                                             ? lastAccess(end, usesElement)
                                             : std::nullopt) {
        return spot;
    }
    for (std::int64_t count = 0; count < end; ++count) {
        // An unset value shows only where it is used, which may be many rounds of a loop later.
        const std::int64_t step = shown && !isUnset ? end - 1 - count : count;
        if ((*m_history)[step].includes(thread) &&
            sharesLine(m_history->locationOf((*m_history)[step].op), deed.at)) {
            return Spot{step + 1, thread};
        }
    }
    return shown ? std::optional(Spot{end, thread}) : std::nullopt;
}

std::optional<Spot> SteppedBlock::lastAccess(std::int64_t position, const Match& match) {
    std::optional<Spot> last;
    for (std::int64_t end = position; end > 0 && !last; end = m_history->copyBefore(end - 1)) {
        m_history->replay(m_history->copyBefore(end - 1), end,
                          {[&](std::int64_t step, const sim::Request& request) {
                              if (const std::optional<Spot> spot = match(request)) {
                                  last = {step + 1, spot->thread, spot->cell};
                              }
                          }});
    }
    return last;
}

std::optional<Spot> SteppedBlock::writerOf(const Cell& cell, std::int64_t position) {
    const watch::ArrayShape* shape = watch::shapeOf(m_arrays, cell);
    return lastAccess(
        shape && shape->isWritten ? position : 0,
        [&](const sim::Request& request) -> std::optional<Spot> {
            const sim::Mask lanes =
                request.site->motion != Motion::Read && shape->holds(watch::startOf(*request.array))
                    ? request.lanesAt(cell.byte)
                    : 0;
            // Of several lanes, the highest writes last.
            return lanes == 0 ? std::nullopt
                              : std::optional(Spot{0,
                                                   request.warp * sim::warpSize +
                                                       static_cast<int>(std::bit_width(lanes)) - 1,
                                                   cell});
        });
}

Moment SteppedBlock::goTo(std::int64_t position, Pace pace, int thread) {
    constexpr std::int64_t mostSteps = 8192;
    constexpr std::int64_t stepsOfWarp = 500;
    const std::int64_t first =
        pace == Pace::Thread ? position - 1 : m_history->before(position, pace, thread);
    Moment moment{std::max({first, position - mostSteps, std::int64_t{0}}), position,
                  std::vector<WarpState>(m_program.threadIds.size())};
    const auto accessed = [&](std::int64_t step, const sim::Request& request) {
        addTouches(thread, step, request, moment.touches);
        if (step < moment.first) {
            return;
        }
        moment.accesses.push_back({watch::startOf(*request.array), request.site->motion,
                                   request.warp, request.site->bytes, request.first,
                                   request.shape->lanes, request.shape->distances});
    };
    const auto stepped = [&](std::int64_t number) {
        if (number < moment.first) {
            return;
        }
        const sim::Step& step = (*m_history)[number];
        WarpState& warp = moment.warps[step.warp];
        warp.hasJustRun = true;
        warp.active =
            (step.beginsLine || (*m_history)[number - 1].warp != step.warp ? 0 : warp.active) |
            (step.onlyTests && pace != Pace::Thread ? 0 : step.lanes);
    };
    m_history->replay(std::clamp(position - stepsOfWarp * std::ssize(moment.warps), std::int64_t{0},
                                 moment.first),
                      position, {accessed, stepped});
    moment.variables = values().variablesOf(thread);
    for (int number = 0; number < std::ssize(moment.warps); ++number) {
        const sim::Warp& live = m_history->state().warp(number);
        const sim::Stepper::Trail& trail = m_history->state().trail(number);
        WarpState& warp = moment.warps[number];
        warp.at = trail.begun == 0 ? Location() : m_history->locationOf(trail.latest);
        warp.lanes = sim::allLanes >> std::max(live.threadOf(sim::warpSize) - threads(), 0);
        warp.ended = warp.lanes & ~live.alive;
        for (const sim::Path& path : live.paths) {
            warp.waiting |= path.state == sim::Path::State::AtBarrier ? path.lanes : 0;
        }
    }
    return moment;
}

void SteppedBlock::addTouches(int thread, std::int64_t step, const sim::Request& request,
                              std::vector<Touch>& touches) const {
    if (request.warp != thread / sim::warpSize) {
        return;
    }
    for (Touch& touch : values().touchesOf(request, thread % sim::warpSize)) {
        touch.step = step;
        touch.at = m_history->locationOf((*m_history)[step].op);
        touches.push_back(std::move(touch));
    }
}

void SteppedBlock::forEachStepOf(int thread, const std::function<void(const ThreadStep&)>& visit) {
    std::vector<Touch> touches;
    const auto accessed = [&](std::int64_t step, const sim::Request& request) {
        addTouches(thread, step, request, touches);
    };
    const auto stepped = [&](std::int64_t number) {
        if (const sim::Step& step = (*m_history)[number]; step.includes(thread)) {
            visit({m_history->locationOf(step.op), step.lanes, values().variablesOf(thread),
                   std::exchange(touches, {})});
        }
    };
    m_history->replay(0, m_history->size(), {accessed, stepped});
}

std::unique_ptr<SteppedBlock> openBlock(const LaunchSource& source, const Whereabouts& where,
                                        const SteppedBlock::Options& options,
                                        const Attendance& attendance) {
    std::unique_ptr<SteppedBlock> block;
    const Trace outcome = traceOrFailure({}, [&] {
        try {
            if (std::optional<ReadyLaunch> ready = source(where, attendance)) {
                block = std::make_unique<SteppedBlock>(std::move(*ready), options, attendance);
            }
            return Trace();
        } catch (const sim::Halt& halt) {
            return Trace{.failure = diagnosticText(halt.reason)};
        }
    });
    return outcome.failure.empty() ? std::move(block) : throw InputError(outcome.failure);
}

} // namespace stridescope
