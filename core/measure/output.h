#pragma once

#include "core/measure/secret.h"
#include "core/model/pattern.h"
#include "core/model/point.h"
#include "core/opencl/session.h"

#include <functional>
#include <memory>
#include <span>

namespace stridescope {

/// An array of 4-byte words that a workload must produce, and that knows what is right.
class Output {
public:
    virtual ~Output() = default;

    virtual std::int64_t words() const = 0;
    // An output whose elements are not words counts its positions in those.
    virtual std::int64_t elements() const { return words(); }
    virtual std::int64_t bytes() const { return words() * wordBytes; }
    virtual std::string name() const { return "the output"; }
    virtual void fill(std::int64_t first, std::int64_t count, std::uint32_t value) = 0;
    virtual void read(std::int64_t first, std::span<std::uint32_t> into) const = 0;
    /// Puts the poison into the first `count` words.
    virtual void poison(std::int64_t count) = 0;
    /// Compares every word. Nothing means that all are right.
    virtual std::optional<Mismatch> check() const = 0;
    /// Compares a secret sample of the words, quickly enough to follow every launch.
    virtual bool passesSpotCheck() const = 0;

    /// "is 17, and should be 4", for a wrong word. It is empty where that is not known.
    virtual std::string faultAt(std::int64_t /*position*/) const { return {}; }

    /// Whether it is still as it was before the launch.
    virtual bool looksUntouched() const;

    /// What a word holds before a launch. It differs from word to word, and from point to point.
    std::uint32_t poisonAt(std::int64_t position) const { return pattern(position, m_poisonKey); }
    std::uint32_t poisonKey() const { return m_poisonKey; }

private:
    std::uint32_t m_poisonKey = secretWord();
};

/// A read-only kernel stores its sum only where `(sum & mask) == key`.
struct StoreGate {
    cl_uint mask = 0;
    cl_uint key = 0;
    std::int64_t witness = 0; ///< A work-item that a spot check must not leave out.
};
constexpr StoreGate storeAlways{0, 0};
constexpr StoreGate storeNever{0, 1};

/// The right content of an output.
struct Reference {
    /// The host's own answer for one word.
    std::function<std::uint32_t(std::int64_t)> word;
    /// About how many inputs `word` reads, which sets how many words the host can afford.
    std::int64_t cost = 1;
    Data data = Data::Words;
    /// A program that defines expected(), and the arguments for it. The device then compares
    /// every word and the host a sample. Without one the host compares every word.
    cl::Program program;
    std::uint32_t key = 0;
    std::array<std::int64_t, 4> shape{};
    /// The bits of a word's poison that the answer is added to, as KEPT in kernels/check.cl.
    std::function<std::uint32_t(std::int64_t)> kept;
    std::int64_t times = 1; ///< How often a launch adds the answer to its word.
    /// That of the latest launch, where the kernel has one. Words that fail it keep their poison.
    std::shared_ptr<const StoreGate> gate;
};

/// An array on a device. How to check it is left open.
class ArrayOutput : public Output {
public:
    ArrayOutput(Session& session, Array array) : m_session(session), m_array(std::move(array)) {}

    std::int64_t words() const override { return m_array.words; }
    void fill(std::int64_t first, std::int64_t count, std::uint32_t value) override;
    void read(std::int64_t first, std::span<std::uint32_t> into) const override;
    void poison(std::int64_t count) override;

protected:
    Session& session() const { return m_session; }
    const Array& array() const { return m_array; }

private:
    Session& m_session;
    Array m_array;
    bool m_poisoned = false;
};

std::shared_ptr<Output> deviceOutput(Session& session, Array array, Reference reference);

/// An array in the host's memory, which `memory` keeps alive.
std::shared_ptr<Output> hostOutput(std::shared_ptr<std::uint32_t> memory, std::int64_t words,
                                   Reference reference);

/// Uninitialised words that start on a page boundary.
std::shared_ptr<std::uint32_t> hostWords(std::int64_t words);

/// Adds up differences, in any order, into a Mismatch.
class MismatchTally {
public:
    void add(std::int64_t position, double difference, std::int64_t count = 1);
    std::optional<Mismatch> result(std::optional<WrongMap> map = {}) const;

private:
    std::int64_t m_count = 0;
    std::int64_t m_first = 0;
    double m_difference = 0;
};

} // namespace stridescope
