// cuRAND's host API. Its manual gives the order of the numbers: they come from many sequences in
// turn.

#include "runtime/library/cuda_calls.h"
#include "runtime/library/device_matrix.h"
#include "runtime/library/handles.h"
#include "runtime/library/launches.h"

#include <fmt/format.h>

#include <boost/random/sobol.hpp>
#include <cstring>
#include <curand_kernel.h>

using namespace stridescope;
using namespace stridescope::runtime;

namespace {

constexpr unsigned mostDimensions = boost::random::default_sobol_table::max_dimension;

/// Those of Joe and Kuo, one dimension after another.
template <class Word>
Word* sobolDirections() {
    constexpr std::size_t bits = 8 * sizeof(Word);
    static std::vector<Word> all = [] {
        std::vector<Word> own(mostDimensions * bits);
        boost::random::sobol_engine<Word, bits> engine(mostDimensions);
        for (std::size_t bit = 0; bit < bits; ++bit) {
            // The Gray code of the next place has only this bit.
            engine.seed((Word{2} << bit) - 2);
            for (std::size_t dimension = 0; dimension < mostDimensions; ++dimension) {
                own[dimension * bits + bit] = engine();
            }
        }
        return own;
    }();
    return all.data();
}

struct Generator {
    curandRngType_t type = CURAND_RNG_PSEUDO_DEFAULT;
    bool isForHost = false;
    unsigned dimensions = 1;
    cudaStream_t stream = nullptr;
    unsigned long long seed = 0;
    unsigned long long offset = 0;
    // These are made when they are first needed.
    std::vector<curandState> xorwows;
    std::vector<curandStatePhilox4_32_10> philoxes;
    std::size_t place = 0; ///< Of the next number.

    void startAgain() {
        xorwows.clear();
        philoxes.clear();
        place = 0;
    }

    bool isPhilox() const { return type == CURAND_RNG_PSEUDO_PHILOX4_32_10; }
    bool isQuasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }

    template <class Value, class Make>
    void fill(std::span<Value> into, std::size_t each, const Make& make) {
        if (type == CURAND_RNG_QUASI_SOBOL64) {
            generateSobol<unsigned long long>(into);
        } else if (isQuasi()) {
            generateSobol<unsigned>(into);
        } else if (isPhilox()) {
            generate(philoxes, into, each, make);
        } else {
            generate(xorwows, into, each, make);
        }
    }

    template <class Word, class Value>
    void generateSobol(std::span<Value> into) {
        const std::size_t each = into.size() / dimensions;
        for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
            __Sobol<Word> state{};
            curand_init(sobolDirections<Word>() + dimension * 8 * sizeof(Word), offset + place,
                        &state);
            for (Value& value : into.subspan(dimension * each, each)) {
                if constexpr (std::is_same_v<Value, float>) {
                    value = curand_uniform(&state);
                } else if constexpr (std::is_same_v<Value, double>) {
                    value = curand_uniform_double(&state);
                } else {
                    value = static_cast<Value>(curand(&state));
                }
            }
        }
        place += each;
    }

    /// `make` takes a state, and gives `each` numbers.
    template <class State, class Value, class Make>
    void generate(std::vector<State>& states, std::span<Value> into, std::size_t each,
                  const Make& make) {
        const std::size_t sequences = isPhilox() ? 65536 : 4096;
        // One turn of Philox has four words.
        const std::size_t inTurn =
            isPhilox() ? std::max<std::size_t>(16 / sizeof(Value) / each, 1) : 1;
        if (states.empty()) {
            states.resize(sequences);
            place = offset % (sequences * inTurn);
            for (std::size_t i = 0; i < sequences; ++i) {
                curand_init(seed, i,
                            offset / (sequences * inTurn) * inTurn +
                                std::min(place - std::min(place, i * inTurn), inTurn),
                            &states[i]);
            }
        }
        for (std::size_t i = 0; i < into.size(); i += each) {
            make(&states[place++ / inTurn % sequences], &into[i]);
        }
    }
};

curandStatus_t randomCall(const char* function, const std::function<void()>& work) {
    const cudaError_t error = cudaCall(function, work);
    return error == cudaSuccess                      ? CURAND_STATUS_SUCCESS
           : error == cudaErrorInvalidResourceHandle ? CURAND_STATUS_NOT_INITIALIZED
           : error == cudaErrorNotPermitted          ? CURAND_STATUS_LENGTH_NOT_MULTIPLE
                                                     : CURAND_STATUS_LAUNCH_FAILURE;
}

std::shared_ptr<Generator> generatorOf(curandGenerator_t handle) {
    std::shared_ptr<Generator> generator = Handles<Generator>::find(handle);
    require(generator != nullptr, "Its generator must come from curandCreateGenerator.",
            cudaErrorInvalidResourceHandle);
    return generator;
}

curandStatus_t create(const char* function, curandGenerator_t* handle, curandRngType_t type,
                      bool isForHost) {
    return randomCall(function, [=] {
        resultAt(handle) = Handles<Generator>::add<curandGenerator_t>(
            std::make_shared<Generator>(Generator{type, isForHost}));
    });
}

template <class Value, class Make>
curandStatus_t generate(const char* function, curandGenerator_t handle, Value* into,
                        std::size_t count, std::size_t each, const Make& make) {
    return randomCall(function, [=] {
        const std::shared_ptr<Generator> generator = generatorOf(handle);
        require(!generator->isQuasi() || each == 1,
                "The simulator gives only uniform numbers from Sobol's sequences.");
        require(generator->type != CURAND_RNG_QUASI_SOBOL64 || !std::is_integral_v<Value>,
                "This generator gives numbers of 64 bits.");
        require(count % each == 0, "Normal numbers come in pairs, so their count must be even.",
                cudaErrorNotPermitted);
        require(count % generator->dimensions == 0,
                "The count must be a multiple of the number of dimensions.", cudaErrorNotPermitted);
        if (generator->isForHost) {
            generator->fill(std::span(into, count), each, make);
            return;
        }
        const DeviceMatrix target{"for the result", into, sizeof(Value), 1,
                                  static_cast<std::int64_t>(count)};
        checkedAllocation(addressOf(into), target.bytes());
        gpu().enqueue(streamOf(generator->stream), [=](Stream& stream) {
            std::vector<Value> values(count);
            generator->fill(std::span(values), each, make);
            countLibraryCall(stream, 0, static_cast<double>(target.bytes()));
            target.write(stream, values.data());
        });
    });
}

} // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
    return create(__func__, generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
    return create(__func__, generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    return randomCall(__func__, [=] {
        Handles<Generator>::hold(generatorOf(generator).get(), -1);
        gpu().waitForAll();
    });
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    return randomCall(__func__, [=] { generatorOf(generator)->stream = stream; });
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
    return randomCall(__func__, [=] {
        generatorOf(generator)->seed = seed;
        generatorOf(generator)->startAgain();
    });
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    return randomCall(__func__, [=] {
        generatorOf(generator)->offset = offset;
        generatorOf(generator)->startAgain();
    });
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t /*order*/) {
    return randomCall(__func__, [=] { generatorOf(generator); });
}

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned dimensions) {
    return randomCall(__func__, [=] {
        require(generatorOf(generator)->isQuasi(), "Only a quasirandom generator has dimensions.");
        require(dimensions >= 1 && dimensions <= mostDimensions,
                fmt::format("The simulator has from 1 to {} dimensions.", mostDimensions).c_str());
        generatorOf(generator)->dimensions = dimensions;
        generatorOf(generator)->startAgain();
    });
}

curandStatus_t curandGetDirectionVectors32(curandDirectionVectors32_t** vectors,
                                           curandDirectionVectorSet_t /*set*/) {
    return randomCall(__func__, [=] {
        resultAt(vectors) =
            reinterpret_cast<curandDirectionVectors32_t*>(sobolDirections<unsigned>());
    });
}

curandStatus_t curandGetDirectionVectors64(curandDirectionVectors64_t** vectors,
                                           curandDirectionVectorSet_t /*set*/) {
    return randomCall(__func__, [=] {
        resultAt(vectors) =
            reinterpret_cast<curandDirectionVectors64_t*>(sobolDirections<unsigned long long>());
    });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* into, size_t count) {
    return generate(__func__, generator, into, count, 1,
                    [](auto* state, unsigned* at) { *at = curand(state); });
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* into, size_t count) {
    return generate(__func__, generator, into, count, 1,
                    [](auto* state, float* at) { *at = curand_uniform(state); });
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* into,
                                           size_t count) {
    return generate(__func__, generator, into, count, 1, [](auto* state, double* at) {
        const unsigned low = curand(state);
        *at = __stridescope::uniform(low, curand(state));
    });
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* into, size_t count,
                                    float mean, float deviation) {
    return generate(__func__, generator, into, count, 2, [=](auto* state, float* at) {
        const float2 pair = curand_normal2(state);
        at[0] = mean + deviation * pair.x;
        at[1] = mean + deviation * pair.y;
    });
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* into, size_t count,
                                          double mean, double deviation) {
    return generate(__func__, generator, into, count, 2, [=](auto* state, double* at) {
        const double2 pair = curand_normal2_double(state);
        at[0] = mean + deviation * pair.x;
        at[1] = mean + deviation * pair.y;
    });
}
