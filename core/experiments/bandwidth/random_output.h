#pragma once

#include "core/experiments/bandwidth/generators.h"
#include "core/measure/workload.h"

#include <cmath>
#include <future>
#include <mutex>
#include <thread>

namespace stridescope {

/// An array of random numbers on a device. The host draws every one again and compares the bits.
template <class Number>
class RandomOutput : public ArrayOutput {
public:
    RandomOutput(const Bench& bench, Array array, Generator generator,
                 std::vector<GeneratorState> seeds)
        : ArrayOutput(bench.session(), std::move(array)), m_sampler(bench.sampler),
          m_generator(generator), m_seeds(std::move(seeds)) {}

    /// Compares one draw of some neighbouring streams, which the host reaches by a jump.
    bool passesSpotCheck() const override {
        const std::int64_t count = bytes() / std::int64_t{sizeof(Number)};
        const std::int64_t streams = std::ssize(m_seeds);
        const std::int64_t first = secretPosition(count);
        std::vector<GeneratorState> states(
            std::min({streams - first % streams, count - first, std::int64_t{256}}));
        std::copy_n(m_seeds.begin() + first % streams, states.size(), states.begin());
        if (first >= streams) {
            std::ranges::transform(states, states.begin(),
                                   Jump(m_generator).repeated(first / streams));
        }
        std::vector<Number> want(states.size());
        std::vector<Number> got(states.size());
        drawNumbers<Number>(m_generator, states, want);
        session().queue().enqueueReadBuffer(array().buffer, CL_TRUE, first * sizeof(Number),
                                            got.size() * sizeof(Number), got.data());
        return got == want;
    }

    /// Each thread takes a range of draws, which it reaches by a jump, and so a range of the array.
    std::optional<Mismatch> check() const override {
        const std::int64_t count = bytes() / std::int64_t{sizeof(Number)};
        const std::int64_t streams = std::ssize(m_seeds);
        const std::int64_t draws = ceilDiv(count, streams);
        // A jump costs about as much as 16 draws, and each thread keeps its own copy of the states.
        const std::int64_t worthwhile =
            std::min({draws / 16, count / pow2(18), pow2(23) / streams});
        const std::int64_t threads = std::clamp<std::int64_t>(
            worthwhile, 1, std::max(1U, std::thread::hardware_concurrency()));
        const std::int64_t piece = std::min(count, roundUp(pow2(17), streams));

        MismatchTally tally;
        std::mutex shared;
        const auto compareDraws = [&](std::int64_t firstDraw, std::int64_t endDraw) {
            std::vector<GeneratorState> states = m_seeds;
            if (firstDraw > 0) {
                std::ranges::transform(states, states.begin(),
                                       Jump(m_generator).repeated(firstDraw));
            }
            std::vector<Number> got(piece);
            std::vector<Number> want;
            const std::int64_t end = std::min(endDraw * streams, count);
            for (std::int64_t first = firstDraw * streams; first < end; first += piece) {
                m_sampler.checkStop();
                want.resize(std::min(piece, end - first));
                drawNumbers<Number>(m_generator, states, want);
                {
                    const std::scoped_lock lock(shared);
                    session().queue().enqueueReadBuffer(array().buffer, CL_TRUE,
                                                        first * sizeof(Number),
                                                        want.size() * sizeof(Number), got.data());
                }
                for (std::size_t i = 0; i < want.size(); ++i) {
                    if (got[i] != want[i]) {
                        const std::scoped_lock lock(shared);
                        tally.add(first + static_cast<std::int64_t>(i),
                                  std::abs(static_cast<double>(got[i]) - want[i]));
                    }
                }
            }
        };

        std::vector<std::future<void>> running;
        for (std::int64_t thread = 0; thread < threads; ++thread) {
            running.push_back(std::async(std::launch::async, compareDraws, draws * thread / threads,
                                         draws * (thread + 1) / threads));
        }
        for (std::future<void>& future : running) {
            future.get();
        }
        m_last = tally.result().value_or(Mismatch{});
        return tally.result();
    }

    /// What the last check found.
    Mismatch lastMismatch() const { return m_last; }

private:
    Sampler m_sampler;
    Generator m_generator;
    std::vector<GeneratorState> m_seeds;
    mutable Mismatch m_last;
};

} // namespace stridescope
