#pragma once

#include "core/experiments/bandwidth/generators.h"
#include "core/measure/workload.h"

namespace stridescope {

/// An array of random numbers on a device. The host draws every one again and compares the bits.
class RandomOutput : public ArrayOutput {
public:
    RandomOutput(const Bench& bench, Array array, Generator generator,
                 std::vector<GeneratorState> seeds, bool doubles);

    std::optional<Mismatch> check() const override;
    bool passesSpotCheck() const override;
    /// What the last check found.
    Mismatch lastMismatch() const { return m_last; }

private:
    template <class Number>
    std::optional<Mismatch> compare() const;
    template <class Number>
    bool secretDrawIsRight() const;

    Sampler m_sampler;
    Generator m_generator;
    std::vector<GeneratorState> m_seeds;
    bool m_doubles;
    mutable Mismatch m_last;
};

} // namespace stridescope
