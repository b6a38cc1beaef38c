// How soon the block view opens and draws a step, in the real window, and what a long block takes.
// With "long" or "lonely" it opens only that block, so that the peak of memory is its own. It
// asserts nothing.

#include "core/measure/sampler.h"
#include "core/trace/step_text.h"
#include "tests/support/widgets.h"

#include <fmt/format.h>

#include <QApplication>
#include <QSpinBox>

#include <random>
#include <sys/resource.h>

using namespace stridescope;
using namespace stridescope::test;

namespace {

struct Case {
    const char* name;
    QByteArray source;
};

/// Each has 2^20 threads.
const std::array<Case, 3> largeLaunches{{{"saxpy.cu", R"(//@ in x: float[1 << 20]
//@ inout y: float[1 << 20]
//@ run plain: saxpy<<<4096, 256>>>(x, y)
__global__ void saxpy(const float* x, float* y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += 2 * x[i];
})"},
                                         {"scan.cu", R"(//@ in in: int[1 << 20]
//@ out out: int[1 << 20]
//@ run plain: scan<<<1024, 1024>>>(in, out)
__global__ void scan(const int* in, int* out) {
    __shared__ int sums[1024];
    int t = threadIdx.x, i = blockIdx.x * 1024 + t;
    sums[t] = in[i];
    for (int d = 1; d < 1024; d *= 2) {
        __syncthreads();
        int left = t >= d ? sums[t - d] : 0;
        __syncthreads();
        sums[t] += left;
    }
    out[i] = sums[t];
})"},
                                         {"matmul.cu", R"(//@ in a: float[1024 * 1024]
//@ in b: float[1024 * 1024]
//@ out c: float[1024 * 1024]
//@ run plain: product<<<(32, 32), (32, 32)>>>(a, b, c, 1024)
__global__ void product(const float* a, const float* b, float* c, int n) {
    __shared__ float tileA[32][32], tileB[32][32];
    int x = threadIdx.x, y = threadIdx.y, col = 32 * blockIdx.x + x, row = 32 * blockIdx.y + y;
    float sum = 0;
    for (int first = 0; first < n; first += 32) {
        tileA[y][x] = a[row * n + first + x];
        tileB[y][x] = b[(first + y) * n + col];
        __syncthreads();
        for (int k = 0; k < 32; ++k) sum += tileA[y][k] * tileB[k][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
})"}}};

/// With optimisation each round is one instruction, and the 32 warps make ten million.
const Case longBlock{"long.cu", R"(//@ inout a: float[1024]
//@ run plain: chain<<<1, 1024>>>(a, 312500)
__global__ void chain(float* a, int rounds) {
    float x = a[threadIdx.x];
    for (int i = 0; i < rounds; ++i) {
        x = x * 0.5f + 1;
    }
    a[threadIdx.x] = x;
})"};

/// One block does all the work, so each copy of its state holds much of an array.
const Case lonelyBlock{"lonely.cu", R"(//@ in x: float[1 << 24]
//@ inout y: float[1 << 24]
//@ run plain: add<<<1, 256>>>(x, y, 1 << 24)
__global__ void add(const float* x, float* y, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        y[i] += x[i];
})"};

double secondsUntilDrawn(Driver& window, const std::function<void()>& act) {
    const double start = steadySeconds();
    act();
    while (window.state().own.block.busy()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
    window.repaint();
    return steadySeconds() - start;
}

void measure(const Case& each) {
    Driver window({.files = {scratchFile(each.name, each.source)}});
    window.resize(1366, 700);
    const BlockModel& model = window.state().own.block;
    window.waitFor([&] { return window.find<QAction>("watch")->isEnabled() && !window.busy(); });
    double opening = secondsUntilDrawn(window, [&] { window.press("watch"); });
    std::mt19937 random(1);
    auto* block = window.find<QSpinBox>("block-x");
    for (int turn = 0; turn < 8 && block->maximum() > 0; ++turn) {
        const int x = turn == 0 ? block->maximum() : static_cast<int>(random() % block->maximum());
        opening = std::max(opening, secondsUntilDrawn(window, [&] { block->setValue(x); }));
    }
    fmt::print("{}: {} steps. It opens within {:.2f} s. {}\n", each.name,
               model.block()->history().size(), opening, endingText(*model.block()));
    auto* slider = window.find<QSlider>("step-position");
    for (const char* pace : paceWords) {
        window.click(QString("pace-") + pace);
        std::array<double, 2> slowest{};
        for (int turn = 0; turn < 20; ++turn) {
            slider->setValue(static_cast<int>(random() % slider->maximum()));
            for (const std::size_t way : {0, 1, 1, 0}) {
                slowest.at(way) =
                    std::max(slowest.at(way), secondsUntilDrawn(window, [&] {
                                 window.click(way == 0 ? "step-forward" : "step-back");
                             }));
            }
        }
        fmt::print("  by {}: forward within {:.0f} ms, back within {:.0f} ms\n", pace,
                   1e3 * slowest[0], 1e3 * slowest[1]);
    }
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (QApplication::arguments().contains("long")) {
        measure(longBlock);
    } else if (QApplication::arguments().contains("lonely")) {
        measure(lonelyBlock);
    } else {
        std::ranges::for_each(largeLaunches, measure);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("The whole window has needed {} MiB.\n", usage.ru_maxrss / 1024);
}
