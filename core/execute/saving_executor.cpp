#include "core/execute/saving_executor.h"

#include "core/store/history.h"

namespace stridescope {

SavingExecutor::SavingExecutor(Executor& inner, std::stop_token replaced)
    : m_inner(inner), m_replaced(std::move(replaced)) {}

void SavingExecutor::run(const Request& request, const EventSink& sink, std::stop_token stop) {
    {
        const std::scoped_lock lock(m_guard);
        m_record = {};
        m_journal = {};
        m_result.reset();
    }
    const auto keep = [&](const Event& event) {
        {
            const std::scoped_lock lock(m_guard);
            m_record.apply(event);
            if (!m_record.start.recording && !std::holds_alternative<Searching>(event)) {
                m_journal.append(event);
            }
        }
        sink(event);
    };
    m_inner.run(request, keep, std::move(stop));
    save();
}

SaveResult SavingExecutor::save() {
    const std::scoped_lock lock(m_guard);
    if (!m_result) {
        try {
            const bool wanted = !m_record.start.recording &&
                                (m_record.end.complete || !m_replaced.stop_requested());
            m_result = {wanted ? addToHistory(m_record) : std::filesystem::path()};
            m_journal.discard();
        } catch (const OutputError& error) {
            m_result = {m_journal.isWhole() ? m_journal.path() : std::filesystem::path(),
                        error.what()};
        }
    }
    return *m_result;
}

std::string problemText(const SaveResult& result) {
    return "This run is not in the history. " + result.problem +
           (result.path.empty() ? " Save it if you need it."
                                : " Its points are kept in " + result.path.string() + ".");
}

} // namespace stridescope
