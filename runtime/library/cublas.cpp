// The calls of cuBLAS are computed by the host's processor, so they have no marks.

#include "runtime/library/cuda_calls.h"
#include "runtime/library/device_matrix.h"
#include "runtime/library/handles.h"
#include "runtime/library/launches.h"

#include <cmath>
#include <cublas_v2.h>
#include <numeric>

using namespace stridescope;
using namespace stridescope::runtime;

namespace {

struct Blas {
    cudaStream_t stream = nullptr;
    bool hasDeviceScalars = false;
};

cublasStatus_t blasCall(const char* function, const std::function<void()>& work) {
    const cudaError_t error = cudaCall(function, work);
    return error == cudaSuccess                      ? CUBLAS_STATUS_SUCCESS
           : error == cudaErrorInvalidResourceHandle ? CUBLAS_STATUS_NOT_INITIALIZED
           : error == cudaErrorInvalidValue          ? CUBLAS_STATUS_INVALID_VALUE
                                                     : CUBLAS_STATUS_EXECUTION_FAILED;
}

Blas& blasOf(cublasHandle_t handle) {
    Blas* blas = Handles<Blas>::find(handle).get();
    require(blas != nullptr, "Its handle must come from cublasCreate.",
            cudaErrorInvalidResourceHandle);
    return *blas;
}

/// An argument of type `Stored`, which is computed with as `Real`.
template <class Stored, class Real = Stored>
class Operand {
public:
    Operand(const char* name, const void* start, int count, int step)
        : m_matrix{name, start, sizeof(Stored), 1, std::max(count, 0), step} {}
    /// The rows and columns are those after `operation`.
    Operand(const char* name, const void* start, cublasOperation_t operation, int rows, int columns,
            int lead)
        : m_matrix{name,
                   start,
                   sizeof(Stored),
                   operation == CUBLAS_OP_N ? rows : columns,
                   operation == CUBLAS_OP_N ? columns : rows,
                   lead},
          m_isTransposed(operation != CUBLAS_OP_N) {
        require(rows >= 0 && columns >= 0, "A size is negative.");
        require(lead >= std::max<std::int64_t>(m_matrix.rows, 1),
                (std::string("The leading dimension of ") + name +
                 " is smaller than the number of its rows. "
                 "cuBLAS stores a matrix column by column.")
                    .c_str());
    }

    /// With a factor of 0 it is not read.
    std::vector<Real> read(const Stream& stream, Real factor = 1) const {
        std::vector<Stored> stored(m_matrix.rows * m_matrix.columns);
        factor == 0 ? void() : m_matrix.read(stream, stored.data());
        std::vector<Real> values(stored.size());
        for (std::int64_t column = 0, at = 0; column < m_matrix.columns; ++column) {
            for (std::int64_t row = 0; row < m_matrix.rows; ++row, ++at) {
                values[m_isTransposed ? row * m_matrix.columns + column : at] =
                    factor * static_cast<Real>(stored[at]);
            }
        }
        return values;
    }
    void write(const Stream& stream, const std::vector<Real>& values) const {
        m_matrix.write(stream, std::vector<Stored>(values.begin(), values.end()).data());
    }
    double bytes() const { return static_cast<double>(m_matrix.bytes()); }

private:
    DeviceMatrix m_matrix;
    bool m_isTransposed = false;
};

/// alpha or beta. One on the host is read at the call, and one on the device when the work runs.
template <class Stored, class Real = Stored>
std::function<Real(const Stream&)> factorAt(cublasHandle_t handle, const void* pointer) {
    if (blasOf(handle).hasDeviceScalars) {
        return [pointer](const Stream& stream) {
            return Operand<Stored, Real>("alpha or beta", pointer, 1, 1).read(stream).front();
        };
    }
    return [value = static_cast<Real>(*static_cast<const Stored*>(pointer))](const Stream&) {
        return value;
    };
}

void start(cublasHandle_t handle, double operations, double bytes,
           const std::function<void(Stream&)>& work) {
    gpu().enqueue(streamOf(blasOf(handle).stream), [=](Stream& stream) {
        countLibraryCall(stream, operations, bytes);
        work(stream);
    });
}

/// `compute` gives one number for the vector.
template <class Result, class Real, class Compute>
void reduce(cublasHandle_t handle, const Operand<Real>& x, Result* result, const Compute& compute) {
    const bool isOnDevice = blasOf(handle).hasDeviceScalars;
    start(handle, 0, x.bytes(), [=](Stream& stream) {
        const auto value = static_cast<Result>(compute(x.read(stream), stream));
        if (isOnDevice) {
            Operand<Result>("result", result, 1, 1).write(stream, {value});
        } else {
            gpu().waitFor(stream);
            *result = value;
        }
    });
}

template <class Real>
double dotOf(const std::vector<Real>& x, const std::vector<Real>& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0, std::plus(),
                              std::multiplies<double>());
}

template <class Real>
void extreme(cublasHandle_t handle, const Operand<Real>& x, int* result, Real sign) {
    reduce(handle, x, result, [sign](const std::vector<Real>& all, const Stream&) {
        const auto found =
            std::ranges::max_element(all, {}, [&](Real each) { return sign * std::abs(each); });
        return all.empty() ? 0 : found - all.begin() + 1;
    });
}

/// to = alpha a + beta b
template <class Real>
void addUp(cublasHandle_t handle, const Operand<Real>& to, const Real* alpha,
           const Operand<Real>& a, const Real* beta, const Operand<Real>& b) {
    const auto one = [](const Stream&) { return Real(1); };
    start(handle, 0, to.bytes() + a.bytes() + b.bytes(),
          [=, first = alpha ? factorAt<Real>(handle, alpha) : one,
           second = beta ? factorAt<Real>(handle, beta) : one](Stream& stream) {
              std::vector<Real> sum = a.read(stream, first(stream));
              const std::vector<Real> other = b.read(stream, second(stream));
              std::transform(other.begin(), other.end(), sum.begin(), sum.begin(), std::plus());
              to.write(stream, sum);
          });
}

struct Sizes {
    std::int64_t m, n, k;
};

template <class Real>
void addProduct(const Sizes& sizes, const Real* a, const Real* b, Real* __restrict c) {
    // A piece of a stays in the cache for all the columns of c.
    constexpr std::int64_t piece = 128;
    const auto [m, n, k] = sizes;
    for (std::int64_t first = 0; first < k; first += piece) {
        for (std::int64_t column = 0; column < n; ++column) {
            for (std::int64_t inner = first; inner < std::min(first + piece, k); ++inner) {
                for (std::int64_t row = 0; row < m; ++row) {
                    c[column * m + row] += a[inner * m + row] * b[column * k + inner];
                }
            }
        }
    }
}

/// c = alpha a b + beta c, with a beta of 1 if none is given.
template <class Factor, class In, class Out, class Real>
void multiply(cublasHandle_t handle, const Sizes& sizes, const void* alpha,
              const Operand<In, Real>& a, const Operand<In, Real>& b, const void* beta,
              const Operand<Out, Real>& c) {
    start(handle, 2.0 * static_cast<double>(sizes.m * sizes.n) * static_cast<double>(sizes.k),
          a.bytes() + b.bytes() + c.bytes(),
          [=, first = factorAt<Factor, Real>(handle, alpha),
           second = beta ? factorAt<Factor, Real>(handle, beta)
                         : [](const Stream&) { return Real(1); }](Stream& stream) {
              std::vector<Real> sum = c.read(stream, second(stream));
              addProduct(sizes, a.read(stream).data(), b.read(stream, first(stream)).data(),
                         sum.data());
              c.write(stream, sum);
          });
}

struct Product {
    cublasHandle_t handle;
    cublasOperation_t ofA, ofB;
    int m, n, k, lda, ldb, ldc;
    const void *alpha, *beta;

    template <class In, class Out = In, class Factor = Out>
    void run(const void* a, const void* b, const void* c) const {
        using Real = std::conditional_t<std::is_same_v<In, double>, double, float>;
        multiply<Factor>(handle, {m, n, k}, alpha, Operand<In, Real>("A", a, ofA, m, k, lda),
                         Operand<In, Real>("B", b, ofB, k, n, ldb), beta,
                         Operand<Out, Real>("C", c, CUBLAS_OP_N, m, n, ldc));
    }

    template <class Real>
    void runEach(const void* a, const void* b, const void* c, int count) const {
        std::array<std::vector<const void*>, 3> all;
        Stream& stream = streamOf(blasOf(handle).stream);
        gpu().streams.advance(stream, Streams::Engine::Kernels, 0);
        for (std::size_t i = 0; i < all.size(); ++i) {
            all.at(i).resize(std::max(count, 0));
            DeviceMatrix{"that lists the matrices", std::array{a, b, c}.at(i), sizeof a, 1, count}
                .read(stream, all.at(i).data());
        }
        for (int i = 0; i < count; ++i) {
            run<Real>(all[0][i], all[1][i], all[2][i]);
        }
    }
};

cublasStatus_t moveMatrix(const char* function, int rows, int columns, int size, const void* from,
                          int fromLead, void* to, int toLead, cudaMemcpyKind kind,
                          std::optional<cudaStream_t> stream) {
    return blasCall(function, [=] {
        require(rows >= 0 && columns >= 0 && size > 0, "A size is negative.");
        const std::int64_t bytes = size;
        copy(fromLead == rows && toLead == rows
                 ? Transfer{{addressOf(to)}, {addressOf(from)}, {bytes * rows * columns, 1, 1}}
                 : Transfer{{addressOf(to), bytes * toLead},
                            {addressOf(from), bytes * fromLead},
                            {bytes * rows, columns, 1}},
             kind, stream);
    });
}

} // namespace

const char* cublasGetStatusName(cublasStatus_t status) {
#define STATE_NAME(name, number, words)                                                            \
    case number:                                                                                   \
        return "CUBLAS_STATUS_" #name;
    switch (status) { __SS_BLAS_STATES(STATE_NAME) }
    return "";
}

const char* cublasGetStatusString(cublasStatus_t status) {
#define STATE_WORDS(name, number, words)                                                           \
    case number:                                                                                   \
        return words;
    switch (status) { __SS_BLAS_STATES(STATE_WORDS) }
    return "";
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    return blasCall(__func__, [=] {
        resultAt(handle) = Handles<Blas>::add<cublasHandle_t>(std::make_shared<Blas>());
    });
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return blasCall(__func__, [=] {
        Handles<Blas>::hold(&blasOf(handle), -1);
        gpu().waitForAll();
    });
}

cublasStatus_t cublasGetVersion(cublasHandle_t /*handle*/, int* version) {
    return blasCall(__func__, [=] { resultAt(version) = 10 * CUDART_VERSION; });
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return blasCall(__func__, [=] { blasOf(handle).stream = stream; });
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
    return blasCall(__func__, [=] { resultAt(stream) = blasOf(handle).stream; });
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return blasCall(__func__,
                    [=] { blasOf(handle).hasDeviceScalars = mode == CUBLAS_POINTER_MODE_DEVICE; });
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t /*mode*/) {
    return blasCall(__func__, [=] { blasOf(handle); });
}

cublasStatus_t cublasSetVector(int n, int size, const void* from, int fromStep, void* to,
                               int toStep) {
    return moveMatrix(__func__, 1, n, size, from, fromStep, to, toStep, cudaMemcpyHostToDevice, {});
}

cublasStatus_t cublasGetVector(int n, int size, const void* from, int fromStep, void* to,
                               int toStep) {
    return moveMatrix(__func__, 1, n, size, from, fromStep, to, toStep, cudaMemcpyDeviceToHost, {});
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int fromLead,
                               void* to, int toLead) {
    return moveMatrix(__func__, rows, columns, size, from, fromLead, to, toLead,
                      cudaMemcpyHostToDevice, {});
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int fromLead,
                               void* to, int toLead) {
    return moveMatrix(__func__, rows, columns, size, from, fromLead, to, toLead,
                      cudaMemcpyDeviceToHost, {});
}

cublasStatus_t cublasSetMatrixAsync(int rows, int columns, int size, const void* from, int fromLead,
                                    void* to, int toLead, cudaStream_t stream) {
    return moveMatrix(__func__, rows, columns, size, from, fromLead, to, toLead,
                      cudaMemcpyHostToDevice, stream);
}

cublasStatus_t cublasGetMatrixAsync(int rows, int columns, int size, const void* from, int fromLead,
                                    void* to, int toLead, cudaStream_t stream) {
    return moveMatrix(__func__, rows, columns, size, from, fromLead, to, toLead,
                      cudaMemcpyDeviceToHost, stream);
}

cublasStatus_t cublasHgemm(cublasHandle_t handle, cublasOperation_t ofA, cublasOperation_t ofB,
                           int m, int n, int k, const __half* alpha, const __half* a, int lda,
                           const __half* b, int ldb, const __half* beta, __half* c, int ldc) {
    return blasCall(__func__, [=] {
        Product{handle, ofA, ofB, m, n, k, lda, ldb, ldc, alpha, beta}.run<__half>(a, b, c);
    });
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t ofA, cublasOperation_t ofB,
                            int m, int n, int k, const void* alpha, const void* a,
                            cudaDataType typeOfA, int lda, const void* b, cudaDataType typeOfB,
                            int ldb, const void* beta, void* c, cudaDataType typeOfC, int ldc,
                            int computeType, cublasGemmAlgo_t /*algorithm*/) {
    return blasCall(__func__, [=] {
        const Product product{handle, ofA, ofB, m, n, k, lda, ldb, ldc, alpha, beta};
        const bool isSame = typeOfC == typeOfA;
        require(typeOfA == typeOfB && (isSame || (typeOfC == CUDA_R_32F && typeOfA != CUDA_R_64F)),
                "cuBLAS has no product for these types.");
        if (computeType == CUBLAS_COMPUTE_16F || computeType == CUDA_R_16F) {
            product.run<__half>(a, b, c);
        } else if (typeOfA == CUDA_R_16F) {
            isSame ? product.run<__half, __half, float>(a, b, c)
                   : product.run<__half, float>(a, b, c);
        } else if (typeOfA == CUDA_R_16BF) {
            isSame ? product.run<__nv_bfloat16, __nv_bfloat16, float>(a, b, c)
                   : product.run<__nv_bfloat16, float>(a, b, c);
        } else {
            typeOfA == CUDA_R_64F ? product.run<double>(a, b, c) : product.run<float>(a, b, c);
        }
    });
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BLAS_CALL(name, parameters, ...)                                                           \
    cublasStatus_t name parameters {                                                               \
        return blasCall(__func__, [=] { __VA_ARGS__; });                                           \
    }
#define VECTOR(Real, name) Operand<Real>(#name, name, n, inc##name)
#define PRODUCT                                                                                    \
    Product {                                                                                      \
        handle, ofA, ofB, m, n, k, lda, ldb, ldc, alpha, beta                                      \
    }
#define BLAS_CALLS(X, small, Real)                                                                 \
    BLAS_CALL(                                                                                     \
        cublas##X##axpy,                                                                           \
        (cublasHandle_t handle, int n, const Real* alpha, const Real* x, int incx, Real* y,        \
         int incy),                                                                                \
        addUp<Real>(handle, VECTOR(Real, y), alpha, VECTOR(Real, x), nullptr, VECTOR(Real, y)))    \
    BLAS_CALL(                                                                                     \
        cublas##X##scal, (cublasHandle_t handle, int n, const Real* alpha, Real* x, int incx),     \
        addUp<Real>(handle, VECTOR(Real, x), alpha, VECTOR(Real, x), nullptr, {"", x, 0, 1}))      \
    BLAS_CALL(                                                                                     \
        cublas##X##copy,                                                                           \
        (cublasHandle_t handle, int n, const Real* x, int incx, Real* y, int incy),                \
        addUp<Real>(handle, VECTOR(Real, y), nullptr, VECTOR(Real, x), nullptr, {"", x, 0, 1}))    \
    BLAS_CALL(cublas##X##swap,                                                                     \
              (cublasHandle_t handle, int n, Real* x, int incx, Real* y, int incy),                \
              start(handle, 0, 4 * VECTOR(Real, x).bytes(), [=](Stream& stream) {                  \
                  const std::vector<Real> kept = VECTOR(Real, x).read(stream);                     \
                  VECTOR(Real, x).write(stream, VECTOR(Real, y).read(stream));                     \
                  VECTOR(Real, y).write(stream, kept);                                             \
              }))                                                                                  \
    BLAS_CALL(cublas##X##dot,                                                                      \
              (cublasHandle_t handle, int n, const Real* x, int incx, const Real* y, int incy,     \
               Real* result),                                                                      \
              reduce(handle, VECTOR(Real, x), result,                                              \
                     [=](const std::vector<Real>& all, const Stream& stream) {                     \
                         return dotOf(all, VECTOR(Real, y).read(stream));                          \
                     }))                                                                           \
    BLAS_CALL(                                                                                     \
        cublas##X##nrm2, (cublasHandle_t handle, int n, const Real* x, int incx, Real* result),    \
        reduce(handle, VECTOR(Real, x), result, [](const std::vector<Real>& all, const Stream&) {  \
            return std::sqrt(dotOf(all, all));                                                     \
        }))                                                                                        \
    BLAS_CALL(                                                                                     \
        cublas##X##asum, (cublasHandle_t handle, int n, const Real* x, int incx, Real* result),    \
        reduce(handle, VECTOR(Real, x), result, [](const std::vector<Real>& all, const Stream&) {  \
            return std::accumulate(all.begin(), all.end(), 0.0,                                    \
                                   [](double sum, Real each) { return sum + std::abs(each); });    \
        }))                                                                                        \
    BLAS_CALL(cublasI##small##amax,                                                                \
              (cublasHandle_t handle, int n, const Real* x, int incx, int* result),                \
              extreme<Real>(handle, VECTOR(Real, x), result, 1))                                   \
    BLAS_CALL(cublasI##small##amin,                                                                \
              (cublasHandle_t handle, int n, const Real* x, int incx, int* result),                \
              extreme<Real>(handle, VECTOR(Real, x), result, -1))                                  \
    BLAS_CALL(                                                                                     \
        cublas##X##gemv,                                                                           \
        (cublasHandle_t handle, cublasOperation_t ofA, int m, int n, const Real* alpha,            \
         const Real* a, int lda, const Real* x, int incx, const Real* beta, Real* y, int incy),    \
        const int rows = ofA == CUBLAS_OP_N ? m : n;                                               \
        const int columns = m + n - rows; multiply<Real>(                                          \
            handle, {rows, 1, columns}, alpha, Operand<Real>("A", a, ofA, rows, columns, lda),     \
            Operand<Real>("x", x, columns, incx), beta, Operand<Real>("y", y, rows, incy)))        \
    BLAS_CALL(cublas##X##ger,                                                                      \
              (cublasHandle_t handle, int m, int n, const Real* alpha, const Real* x, int incx,    \
               const Real* y, int incy, Real* a, int lda),                                         \
              multiply<Real>(handle, {m, n, 1}, alpha, Operand<Real>("x", x, m, incx),             \
                             VECTOR(Real, y), nullptr,                                             \
                             Operand<Real>("A", a, CUBLAS_OP_N, m, n, lda)))                       \
    BLAS_CALL(cublas##X##geam,                                                                     \
              (cublasHandle_t handle, cublasOperation_t ofA, cublasOperation_t ofB, int m, int n,  \
               const Real* alpha, const Real* a, int lda, const Real* beta, const Real* b,         \
               int ldb, Real* c, int ldc),                                                         \
              addUp<Real>(handle, {"C", c, CUBLAS_OP_N, m, n, ldc}, alpha,                         \
                          {"A", a, ofA, m, n, lda}, beta, {"B", b, ofB, m, n, ldb}))               \
    BLAS_CALL(cublas##X##gemm,                                                                     \
              (cublasHandle_t handle, cublasOperation_t ofA, cublasOperation_t ofB, int m, int n,  \
               int k, const Real* alpha, const Real* a, int lda, const Real* b, int ldb,           \
               const Real* beta, Real* c, int ldc),                                                \
              PRODUCT.run<Real>(a, b, c))                                                          \
    BLAS_CALL(cublas##X##gemmStridedBatched,                                                       \
              (cublasHandle_t handle, cublasOperation_t ofA, cublasOperation_t ofB, int m, int n,  \
               int k, const Real* alpha, const Real* a, int lda, long long strideA, const Real* b, \
               int ldb, long long strideB, const Real* beta, Real* c, int ldc, long long strideC,  \
               int count),                                                                         \
              for (int i = 0; i < count; ++i)                                                      \
                  PRODUCT.run<Real>(a + i * strideA, b + i * strideB, c + i * strideC))            \
    BLAS_CALL(cublas##X##gemmBatched,                                                              \
              (cublasHandle_t handle, cublasOperation_t ofA, cublasOperation_t ofB, int m, int n,  \
               int k, const Real* alpha, const Real* const* a, int lda, const Real* const* b,      \
               int ldb, const Real* beta, Real* const* c, int ldc, int count),                     \
              PRODUCT.runEach<Real>(a, b, c, count))
// NOLINTEND(bugprone-macro-parentheses)

BLAS_CALLS(S, s, float)
BLAS_CALLS(D, d, double)
