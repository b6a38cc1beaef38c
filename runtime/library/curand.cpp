// cuRAND's host API. Its manual gives the order of the numbers: they come from many sequences in
// turn.

#include "runtime/library/cuda_calls.h"
#include "runtime/library/device_matrix.h"
#include "runtime/library/handles.h"
#include "runtime/library/launches.h"

#include <cstring>
#include <curand_kernel.h>

using namespace stridescope;
using namespace stridescope::runtime;

namespace {

struct Generator {
    bool isPhilox = false;
    bool isForHost = false;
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
    }

    /// `make` takes a state, and gives `each` numbers.
    template <class State, class Value, class Make>
    void generate(std::vector<State>& states, std::span<Value> into, std::size_t each,
                  const Make& make) {
        const std::size_t sequences = isPhilox ? 65536 : 4096;
        // One turn of Philox has four words.
        const std::size_t inTurn =
            isPhilox ? std::max<std::size_t>(16 / sizeof(Value) / each, 1) : 1;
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
        resultAt(handle) = Handles<Generator>::add<curandGenerator_t>(std::make_shared<Generator>(
            Generator{type == CURAND_RNG_PSEUDO_PHILOX4_32_10, isForHost}));
    });
}

template <class Value, class Make>
curandStatus_t generate(const char* function, curandGenerator_t handle, Value* into,
                        std::size_t count, std::size_t each, const Make& make) {
    return randomCall(function, [=] {
        const std::shared_ptr<Generator> generator = generatorOf(handle);
        require(count % each == 0, "Normal numbers come in pairs, so their count must be even.",
                cudaErrorNotPermitted);
        const auto fill = [=](std::span<Value> values) {
            generator->isPhilox ? generator->generate(generator->philoxes, values, each, make)
                                : generator->generate(generator->xorwows, values, each, make);
        };
        if (generator->isForHost) {
            fill({into, count});
            return;
        }
        const DeviceMatrix target{"for the result", into, sizeof(Value), 1,
                                  static_cast<std::int64_t>(count)};
        checkedAllocation(addressOf(into), target.bytes());
        gpu().enqueue(streamOf(generator->stream), [=](Stream& stream) {
            std::vector<Value> values(count);
            fill(values);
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
