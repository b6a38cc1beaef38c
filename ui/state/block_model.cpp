#include "ui/state/block_model.h"

#include "core/text/diagnostic_text.h"
#include "core/trace/file_launches.h"
#include "core/trace/step_text.h"

#include <fmt/format.h>

namespace stridescope {

namespace {

constexpr const char* fromHost = "No ⟦work-item⟧ wrote this value, so it comes from the host.";
constexpr const char* neverWritten = "No ⟦work-item⟧ of this launch writes this cell.";

} // namespace

BlockSubject subjectOf(const KernelFile& file, const TraceRequest& request, const Trace& trace) {
    const Evidence none;
    const Evidence& evidence = trace.evidence ? *trace.evidence : none;
    const FileLaunches launches(file, request, evidence.inputs);
    Params values = request.params;
    values.erase(variantKeyName);
    const Value* variant = request.params.find(variantKeyName);
    return {variant ? plainText(*variant) : "",
            differingValues(values, {}),
            launches,
            launches.count(),
            trace.problems.empty() ? evidence.problems : trace.problems,
            evidence.wrong.empty() ? nullptr : trace.evidence};
}

BlockModel::BlockModel(Simulations& simulations) : m_simulations(simulations) {
    m_playing.setInterval(600);
    connect(&m_playing, &QTimer::timeout, this, &BlockModel::forward);
}

void BlockModel::open(std::vector<BlockSubject> subjects, std::size_t chosen) {
    m_stop.request_stop();
    m_playing.stop();
    m_subjects = std::move(subjects);
    m_chosen = chosen;
    m_block.reset();
    m_moment = {};
    m_view = {};
    m_pace = Pace::Line;
    m_order.reset();
    m_trail.clear();
    m_quest.clear();
    m_notice.clear();
    m_isLoading = false;
    Q_EMIT loaded();
    Q_EMIT toggled();
    Q_EMIT changed();
}

void BlockModel::close() {
    if (isOpen()) {
        open({});
    }
}

void BlockModel::chooseSubject(std::size_t place) {
    open(m_subjects, place);
    begin({});
}

void BlockModel::load(const LaunchSource& source, const Whereabouts& where,
                      std::optional<WarpOrder> order, const std::function<std::int64_t()>& arrive,
                      const std::string& otherwise) {
    const auto end = [this](const std::string& notice) {
        m_isLoading = false;
        m_notice = notice;
    };
    const auto take = [=, this](const std::shared_ptr<SteppedBlock>& block) {
        end(block ? "" : otherwise);
        std::int64_t position = m_moment.position;
        if (block) {
            if (where.writerOf) {
                remember();
            }
            m_block = block;
            m_view = {std::min(m_view.thread, block->threads() - 1)};
            position = arrive();
        }
        show(position);
        Q_EMIT loaded();
    };
    const SteppedBlock::Options options{order, subject().problems,
                                        subject().hasFault() || where.writerOf};
    m_stop.request_stop();
    m_playing.stop();
    m_stop = m_simulations.start(
        [=](const Catalogue&, const Attendance& attendance) {
            return std::bind_front(take,
                                   std::shared_ptr(openBlock(source, where, options, attendance)));
        },
        [this, end](const std::string& reason) {
            end(reason);
            Q_EMIT changed();
            Q_EMIT loaded();
        },
        [this](const TraceProgress& progress) {
            m_notice = "What comes before this ⟦work-group⟧ is running. " + progressText(progress);
            Q_EMIT changed();
        });
    m_isLoading = true;
    m_notice = where.writerOf ? "Looking for the ⟦work-item⟧ that wrote it…"
                              : "Running up to this ⟦work-group⟧…";
    Q_EMIT changed();
}

void BlockModel::begin(const Start& start) {
    m_pace = start.pace.value_or(m_pace);
    m_order = start.order;
    const auto thread = std::make_shared<int>();
    load(atCoordinates(subject().source, start.block, start.thread, thread), {start.launch},
         m_order, [this, thread] {
             m_view.thread = *thread;
             m_notice = m_block->problems().empty() && !subject().evidence
                            ? ""
                            : "This kernel has a problem. Press N to go to it.";
             return 0;
         });
}

void BlockModel::remember() {
    m_playing.stop();
    if (m_block) {
        m_trail.push_back({whereabouts(), m_block->order(), m_moment.position, m_view});
    }
}

void BlockModel::retrace() {
    if (m_trail.empty()) {
        return;
    }
    const Visit visit = m_trail.back();
    m_trail.pop_back();
    const auto arrive = [this, visit] {
        m_view = visit.view;
        return visit.position;
    };
    if (visit.where == whereabouts() && visit.order == m_block->order()) {
        step(arrive());
    } else {
        load(subject().source, visit.where, visit.order, arrive);
    }
}

const PlacedProblem* BlockModel::problem() const {
    if (!m_view.problem || !m_block) {
        return nullptr;
    }
    const auto found =
        std::ranges::find_if(m_block->problems(), std::bind_front(isSameProblem, *m_view.problem),
                             &PlacedProblem::problem);
    return found == m_block->problems().end() ? nullptr : &*found;
}

std::optional<std::size_t> BlockModel::shownDeed() const {
    const PlacedProblem* placed = problem();
    for (std::size_t deed = 0; placed && deed < placed->spots.size(); ++deed) {
        if (const std::optional<Spot>& spot = placed->spots[deed];
            spot && spot->position == m_moment.position && spot->thread == m_view.thread) {
            return deed;
        }
    }
    return std::nullopt;
}

void BlockModel::showProblem(const Diagnostic& problem, std::optional<std::size_t> deed) {
    const auto arrive = [this, problem, deed] {
        m_view.problem = problem;
        Spot latest{0, m_view.thread};
        const PlacedProblem* placed = this->problem();
        for (const std::size_t i : placed ? placed->deedsInOrder() : std::vector<std::size_t>()) {
            // The harm of a race shows at its read.
            const bool isWanted =
                deed ? i == *deed
                     : !placed->values || placed->problem.deeds[i].motion == Motion::Read;
            latest = isWanted ? placed->spots[i].value_or(latest) : latest;
        }
        m_view = {latest.thread, latest.cell, problem};
        m_pace = Pace::Line;
        return latest.position;
    };
    const Deed& own = deed ? problem.deeds.at(*deed)
                           : *std::ranges::max_element(problem.deeds, {}, [](const Deed& each) {
                                 return each.itemId.empty() ? -1 : each.group;
                             });
    remember();
    if (const Whereabouts where{own.launch, own.group}; m_block && where == whereabouts()) {
        step(arrive());
    } else {
        load(subject().source, where, m_order, arrive);
    }
}

void BlockModel::showFirstFault() {
    if (const auto first = std::ranges::find_if(subject().problems, canWatch);
        first != subject().problems.end()) {
        showProblem(*first);
    } else if (subject().evidence) {
        showWrongElement(subject().evidence->wrong.front());
    } else {
        begin({});
    }
}

std::int64_t BlockModel::arriveAtWriter(const Spot& spot) {
    m_view = {spot.thread, spot.cell};
    m_pace = Pace::Line;
    return spot.position;
}

void BlockModel::findWriter(const Whereabouts& before, const std::string& otherwise) {
    const Cell cell = before.writerOf.value_or(Cell());
    const watch::ArrayShape* shape = m_block ? watch::shapeOf(m_block->arrays(), cell) : nullptr;
    const std::string name = shape ? shape->nameOf(shape->numberAt(cell.byte)) : "";
    const std::int64_t launch = m_block ? m_block->launch().number : before.launch;
    const auto arrive = [=, this] {
        const std::int64_t position =
            arriveAtWriter(m_block->writerOf(cell, m_block->history().size()).value_or(Spot{}));
        if (!name.empty() && launch != m_block->launch().number) {
            m_view.remark = fmt::format("This is launch {}. Launch {} calls that cell {}.",
                                        m_block->launch().number + 1, launch + 1, name);
        }
        const watch::ArrayShape* own = watch::shapeOf(m_block->arrays(), cell);
        if (own && before.launch == subject().launches) {
            m_quest = fmt::format(
                "You came from {}, which should be {}.", own->nameOf(own->numberAt(cell.byte)),
                rightValueOf(*own, own->numberAt(cell.byte)).value_or(Datum()).text);
        }
        return position;
    };
    load(subject().source, before, m_order, arrive, otherwise);
}

void BlockModel::showWrongElement(std::int64_t index) {
    const Evidence& evidence = *subject().evidence;
    findWriter({subject().launches, 0, Cell{false, evidence.buffer, index * evidence.elementBytes}},
               neverWritten);
}

std::string BlockModel::remark() const {
    const watch::ArrayShape* shape =
        m_view.cursor ? watch::shapeOf(m_block->arrays(), *m_view.cursor) : nullptr;
    const bool isAtWrongCell = shape && rightValueOf(*shape, shape->numberAt(m_view.cursor->byte));
    return !m_view.remark.empty() ? m_view.remark : isAtWrongCell ? "" : m_quest;
}

void BlockModel::showWriter(const Cell& cell, std::int64_t position) {
    if (const std::optional<Spot> spot = m_block->writerOf(cell, position)) {
        remember();
        step(arriveAtWriter(*spot));
        return;
    }
    const std::optional<Spot> later = m_block->writerOf(cell, m_block->history().size());
    const watch::ArrayShape& shape = *watch::shapeOf(m_block->arrays(), cell);
    m_block->goTo(0, m_pace, m_view.thread);
    const bool isSet =
        m_block->values().valueOf(shape, shape.numberAt(cell.byte)).kind != Datum::Kind::Unset;
    const std::int64_t launch = m_block->launch().number;
    const std::int64_t earlier = m_block->followsEarlierBlocks() ? m_block->block() : 0;
    m_view.cursor = cell;
    step(m_moment.position);
    if (isSet ? earlier > 0 || launch > 0 : !later && !cell.isShared) {
        findWriter({launch, isSet ? earlier : INT64_MAX, cell}, isSet ? fromHost : neverWritten);
        return;
    }
    m_notice =
        isSet ? fromHost
        : !later
            ? neverWritten
            : fmt::format(
                  "No ⟦work-item⟧ had written this cell yet. The one with {} writes it later, on "
                  "line {}.",
                  threadText(*m_block, later->thread),
                  m_block->history().locationOf(m_block->history()[later->position - 1].op).line);
    Q_EMIT changed();
}

void BlockModel::followCell(const Cell& cell) {
    const watch::ArrayShape* shape = watch::shapeOf(m_block->arrays(), cell);
    if (shape && rightValueOf(*shape, shape->numberAt(cell.byte))) {
        showWrongElement(cell.byte / subject().evidence->elementBytes);
    } else {
        showWriter(cell, m_moment.position);
    }
}

std::optional<Datum> BlockModel::rightValueOf(const watch::ArrayShape& shape,
                                              std::int64_t number) const {
    const Evidence* evidence = subject().evidence.get();
    if (!evidence || !shape.holds({false, evidence->buffer})) {
        return std::nullopt;
    }
    const std::int64_t size = evidence->elementBytes;
    const std::int64_t byte = shape.cellOf(number).byte;
    const auto found = std::ranges::lower_bound(evidence->wrong, byte / size);
    if (found == evidence->wrong.end() || *found != byte / size) {
        return std::nullopt;
    }
    return m_block->values().valueOf(shape, number,
                                     std::span(evidence->right)
                                         .subspan((found - evidence->wrong.begin()) * size, size)
                                         .subspan(byte % size));
}

void BlockModel::setLaunch(std::int64_t launch) {
    load(subject().source, {launch}, m_order, [] { return 0; });
}

void BlockModel::setBlock(std::int64_t block) {
    load(subject().source, {m_block->launch().number, block}, m_order, [] { return 0; });
}

void BlockModel::setOrder(WarpOrder order) {
    m_order = order;
    load(subject().source, whereabouts(), order, [this] {
        m_notice = "The run begins again, in the other order.";
        return 0;
    });
}

void BlockModel::setThread(int thread) {
    m_view.thread = std::clamp(thread, 0, m_block->threads() - 1);
    m_view.cursor.reset();
    step(m_moment.position);
}

void BlockModel::setPace(Pace pace) {
    m_pace = pace;
    step(m_moment.position);
}

void BlockModel::setCursor(const Cell& cell) {
    m_view.cursor = cell;
    m_view.remark.clear();
    step(m_moment.position);
}

void BlockModel::goTo(std::int64_t position) {
    m_view.remark.clear();
    m_view.cursor.reset();
    step(position <= 0 ? 0 : m_block->history().after(position - 1, m_pace, m_view.thread));
}

void BlockModel::forward() {
    goTo(m_moment.position + 1);
}

void BlockModel::back() {
    goTo(m_block->history().before(m_moment.position, m_pace, m_view.thread));
}

void BlockModel::lookAhead(std::int64_t first, const std::function<bool()>& visit) {
    const QSignalBlocker unseen(this);
    const std::int64_t shown = m_moment.position;
    const std::int64_t end = m_block->history().size();
    const View view = m_view;
    m_view.cursor = first == shown ? m_view.cursor : std::nullopt;
    step(first);
    while (visit() && m_moment.position < end) {
        forward();
    }
    m_view = view;
    show(shown);
}

void BlockModel::setPlaying(bool plays) {
    if (!plays) {
        m_playing.stop();
        Q_EMIT changed();
        return;
    }
    m_playing.start();
    goTo(m_moment.position == m_block->history().size() ? 0 : m_moment.position + 1);
}

void BlockModel::step(std::int64_t position) {
    if (!m_isLoading) {
        m_notice.clear();
    }
    show(position);
}

void BlockModel::show(std::int64_t position) {
    if (m_block) {
        m_moment = m_block->goTo(position, m_pace, m_view.thread);
        if (position == m_block->history().size()) {
            m_playing.stop();
        }
    }
    Q_EMIT changed();
}

} // namespace stridescope
