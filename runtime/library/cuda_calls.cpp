#include "runtime/library/cuda_calls.h"

#include "runtime/library/reporter.h"

#include <utility>

namespace stridescope::runtime {
namespace {

thread_local cudaError_t lastError = cudaSuccess;

cudaError_t errorOf(Diagnostic::Cause cause) {
    using enum Diagnostic::Cause;
    switch (cause) {
    case NotASymbol:
        return cudaErrorInvalidSymbol;
    case NotResident:
        return cudaErrorCooperativeLaunchTooLarge;
    case NoArray:
        return cudaErrorIllegalAddress;
    case Misaligned:
        return cudaErrorMisalignedAddress;
    case Assertion:
        return cudaErrorAssert;
    case Trap:
    case NotCooperative:
        return cudaErrorLaunchFailure;
    default:
        return kindOf(cause) == ProblemKind::Error ? cudaErrorLaunchFailure : cudaErrorInvalidValue;
    }
}

cudaError_t failureIfKnown() {
    return gpu().isFailureKnown ? errorOf(*gpu().failure) : cudaSuccess;
}

const char* errorName(cudaError_t error) {
#define NAME(name, number, words)                                                                  \
    case name:                                                                                     \
        return #name;
    switch (error) { __SS_ERRORS(NAME) }
    return "unrecognized error code";
}

cudaError_t noticed(cudaError_t error) {
    reporter().notice(error);
    return error;
}

} // namespace

cudaError_t cudaCall(const char* function, const std::function<void()>& work,
                     const CallSite* site) {
    const Call call(function, Language::Cuda, site);
    cudaError_t error = cudaSuccess;
    try {
        gpu().isFailureKnown ? void() : work();
        error = failureIfKnown();
    } catch (const Declined& answer) {
        error = answer.error;
    } catch (Mistake& mistake) {
        Keyed<std::int64_t>& figures = mistake.fault.figures;
        error = figures.contains("error") ? static_cast<cudaError_t>(figures.at("error"))
                                          : errorOf(mistake.fault.cause);
        figures.set("error", error);
        gpu().report(mistake.fault);
        // The program may expect this very error.
        gpu().site().mentions(errorName(error)) ? reporter().notice(error) : void();
    } catch (const std::exception& failure) {
        error = cudaErrorUnknown;
        gpu().report(failedCall(error, dynamic_cast<const std::bad_alloc*>(&failure)
                                           ? "This computer has too little memory to simulate it."
                                           : failure.what())
                         .fault);
    }
    lastError = error == cudaSuccess ? lastError : error;
    return error;
}

void require(bool holds, const char* why, int error) {
    if (!holds) {
        throw failedCall(error, why);
    }
}

Stream& streamOf(cudaStream_t handle) {
    // The two other names of the default stream are the numbers 1 and 2.
    Stream* stream = addressOf(handle) <= 2 ? &gpu().streams.first() : gpu().streams.find(handle);
    require(stream != nullptr, "The stream has not been created, or has been destroyed.",
            cudaErrorInvalidResourceHandle);
    return *stream;
}

} // namespace stridescope::runtime

using namespace stridescope::runtime;

cudaError_t cudaPeekAtLastError() {
    const Call call(__func__);
    return noticed(gpu().isFailureKnown ? failureIfKnown() : lastError);
}

cudaError_t cudaGetLastError() {
    const cudaError_t error = cudaPeekAtLastError();
    lastError = cudaSuccess;
    return error;
}

const char* cudaGetErrorName(cudaError_t error) {
    return errorName(noticed(error));
}

const char* cudaGetErrorString(cudaError_t error) {
#define WORDS(name, number, words)                                                                 \
    case name:                                                                                     \
        return words;
    switch (error) { __SS_ERRORS(WORDS) }
    return "unrecognized error code";
}
