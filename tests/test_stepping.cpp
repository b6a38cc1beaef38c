// One block, step by step. The right values and masks are worked out on paper.

#include "core/model/lists.h"
#include "core/model/strings.h"
#include "core/model/terms.h"
#include "core/program/toolkit.h"
#include "core/trace/file_launches.h"
#include "core/trace/step_text.h"
#include "tests/support/kernel_files.h"

#include <fmt/format.h>

#include <QRegularExpression>

#include <random>

using namespace stridescope;
using namespace stridescope::test;

namespace {

std::unique_ptr<SteppedBlock> blockOf(const std::string& text, const Whereabouts& where = {},
                                      const SteppedBlock::Options& options = {}) {
    const KernelFile file(
        Source(text.find("__global__") == std::string::npos ? "mine.cl" : "mine.cu", text));
    return openBlock(FileLaunches(file, {}), where, options);
}

/// A row for each step after the kernel's first line: its line, its mask, what it reads and writes,
/// and the variables that have changed.
QString stepsOf(SteppedBlock& block, int thread) {
    QStringList rows;
    std::vector<Datum> before;
    block.forEachStepOf(thread, [&](const ThreadStep& step) {
        std::string row = fmt::format("{} {:08x}", step.at.line, step.lanes);
        for (const Touch& touch : step.touches) {
            row += fmt::format(" {}{}{}", touch.name, touch.writes ? "<" : ">",
                               datumText(touch.value));
        }
        for (const Datum& variable : step.variables) {
            row += isAmong(variable, before) ? "" : " " + variable.name + "=" + datumText(variable);
        }
        before = step.variables;
        rows << QString::fromStdString(row);
    });
    return "\n" + rows.mid(1).join('\n');
}

const std::string reductionFile = R"(//@ in in: int[16] = i
//@ out out: int[2]
//@ run plain: sum<<<2, 8>>>(in, out)
__global__ void sum(const int* in, int* out) {
    __shared__ int s[8];
    int t = threadIdx.x;
    s[t] = in[8 * blockIdx.x + t];
    for (int h = 4; h > 0; h /= 2) {
        __syncthreads();
        if (t < h) s[t] += s[t + h];
    }
    if (t == 0)
        out[blockIdx.x] = s[0];
})";
// The block holds 8 to 15. The first round leaves 20, 22, 24 and 26, and the second 44 and 48.
const char* const reductionSteps = R"(
6 000000ff t=1
7 000000ff in[9]>9 s[1]<9
8 000000ff h=4
9 000000ff
10 000000ff
10 0000000f s[5]>13 s[1]>9 s[1]<22
8 000000ff h=2
9 000000ff
10 000000ff
10 00000003 s[3]>26 s[1]>22 s[1]<48
8 000000ff h=1
9 000000ff
10 000000ff
8 000000ff h=0
12 000000ff
14 000000ff)";

const std::string productFile = R"(//@ in a: float[4 * 4] = i
//@ in b: float[4 * 4] = 2 * i
//@ out c: float[4 * 4]
//@ run plain: product<<<(2, 2), (2, 2)>>>(a, b, c, 4)
kernel void product(global const float* a, global const float* b, global float* c, int n) {
    local float A[2][2], B[2][2];
    int x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < n; first += 2) {
        A[y][x] = a[row * n + first + x];
        B[y][x] = b[(first + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 2; ++k) sum += A[y][k] * B[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
})";
// Row 1 of a is 4, 5, 6, 7, and column 2 of b is 4, 12, 20, 28.
const char* const productSteps = R"(
7 0000000f x=0 y=1 col=2 row=1
8 0000000f sum=0
9 0000000f first=0
10 0000000f a[4]>4 A[1][0]<4
11 0000000f b[6]>12 B[1][0]<12
12 0000000f
13 0000000f k=0
13 0000000f A[1][0]>4 B[0][0]>4 sum=16
13 0000000f k=1
13 0000000f A[1][1]>5 B[1][0]>12 sum=76
13 0000000f k=2
14 0000000f
9 0000000f first=2
10 0000000f a[6]>6 A[1][0]<6
11 0000000f b[14]>28 B[1][0]<28
12 0000000f
13 0000000f k=0
13 0000000f A[1][0]>6 B[0][0]>20 sum=196
13 0000000f k=1
13 0000000f A[1][1]>7 B[1][0]>28 sum=392
13 0000000f k=2
14 0000000f
9 0000000f first=4
16 0000000f c[6]<392
17 0000000f)";

const std::string loopFile = R"(//@ out out: int[36]
//@ run plain: count<<<1, 36>>>(out)
__global__ void count(int* out) {
    int left = threadIdx.x % 4, sum = 0;
    while (left > 0) {
        if (left % 2 == 1)
            sum += 10;
        else
            sum += 1;
        --left;
    }
    out[threadIdx.x] = sum;
})";
// In each four lanes, the first makes no round and the last makes three.
const char* const loopSteps = R"(
4 ffffffff left=3 sum=0
5 ffffffff
6 eeeeeeee
7 aaaaaaaa sum=10
10 eeeeeeee left=2
5 eeeeeeee
6 cccccccc
9 88888888 sum=11
10 cccccccc left=1
5 cccccccc
6 88888888
7 88888888 sum=21
10 88888888 left=0
5 88888888
12 ffffffff out[7]<21
13 ffffffff)";

const std::string shuffleFile = R"(//@ in in: int[32] = i
//@ inout out: int[1] = 1000
//@ run plain: sum<<<1, 32>>>(in, out)
__global__ void sum(const int* in, int* out) {
    int v = in[threadIdx.x];
    if (threadIdx.x < 4) {
        v += __shfl_xor_sync(0xF, v, 1);
        v += __shfl_xor_sync(0xF, v, 2);
        atomicAdd(out, v);
    }
})";
// The lanes 0 and 1 have added 6 each before lane 2 does.
const char* const shuffleSteps = R"(
5 ffffffff in[2]>2 v=2
6 ffffffff
7 0000000f v=5
8 0000000f v=6
9 0000000f out[0]>1012 out[0]<1018
11 ffffffff)";

const std::string namesFile = R"(//@ in in: float[8] = i
//@ out out: float[1]
//@ run plain: f<<<1, 1>>>(in, out)
struct Pair { short a; bool b; };
__device__ void twice(int& n, Pair p) {
    n *= p.a;
}
__device__ __forceinline__ double half(int n) {
    return n / 2.0;
}
__global__ void f(const float4* in, float* out) {
    int n = -3, never;
    twice(n, {2, true});
    float4 v = in[1];
    {
        double n = half(3), list[2] = {n, -1};
    }
    const float* p = &in[1].y;
    *out = *p;
})";
const char* const namesSteps = R"(
12 00000001 n=-3 never=unset
13 00000001
5 00000001 p={a = 2, b = true}
6 00000001 n=-6
7 00000001
13 00000001 in=&in[0] out=&out[0] never=unset
14 00000001 in[1].x>4 in[1].y>5 in[1].z>6 in[1].w>7 v={x = 4, y = 5, z = 6, w = 7}
16 00000001 n=unset list={unset, unset}
8 00000001 n=3
9 00000001
16 00000001 in=&in[0] out=&out[0] never=unset v={x = 4, y = 5, z = 6, w = 7} n=1.5 list={1.5, -1}
18 00000001 n=-6 p=&in[1].y
19 00000001 in[1].y>5 out[0]<5
20 00000001)";

const std::string hiddenFile = R"(//@ out out: int[1]
//@ run plain: f<<<1, 1>>>(out)
#define SWAP(x, y) { int t = x; x = y; y = t; }
__global__ void f(int* out) {
    int t = 20, a = 1, b = 2;
    SWAP(a, b);
    [&] {
        ++t;
    }();
    *out = t;
})";

/// It is long enough for several copies of its state, and changes every kind of memory.
const std::string restlessFile = R"(//@ inout a: unsigned[8192] = i
//@ out b: unsigned[8192]
//@ run plain: f<<<2, 70>>>(a, b)
__device__ unsigned mix(unsigned x, int depth) { return depth == 0 ? x : mix(x * 5 + 1, depth - 1) ^ x >> 7; }
__global__ void f(unsigned* a, unsigned* b) {
    __shared__ unsigned s[70];
    unsigned t = threadIdx.x, x = t, own[4];
    for (int round = 0; round < 2000; ++round) {
        unsigned i = (x % 58 * 70 + t) + 4096 * blockIdx.x;
        x = mix(x + a[i], x % 3);
        own[x % 4] = x;
        s[t] = a[i] = x;
        if (round > 300) b[i] = x;
        __syncthreads();
        x += s[(t + round) % 70];
        __syncthreads();
        if (t == 69 && round == 500) return;
    }
})";

const std::string racyFile = R"(//@ in in: int[256] = i
//@ out out: int[64]
//@ run plain: f<<<1, 64>>>(in, out)
__global__ void f(const int* in, int* out) {
    __shared__ int tile[64];
    int t = threadIdx.x, sum = 0;
    for (int round = 0; round < 4; ++round) {
        tile[t] = in[64 * round + t];
        __syncthreads();
        sum += tile[63 - t];
        if (round != 2) __syncthreads();
    }
    out[t] = sum;
})";

const std::string passesFile = R"(//@ in in: int[128] = i
//@ scratch middle: int[128]
//@ out out: int[128]
//@ run plain: flip<<<4, 32>>>(in, middle); flip<<<2, 64>>>(middle, out)
__global__ void flip(const int* from, int* to) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[127 - i] = from[i] + 1000;
})";

const std::string chainFile = R"(//@ inout flags: int[3] = 0
//@ run plain: f<<<3, 1>>>(flags, 1)
__global__ void f(volatile int* flags, int back) {
    int other = blockIdx.x - back;
    while (other >= 0 && other < 3 && flags[other] == 0) {}
    flags[blockIdx.x] = 1;
})";

const QByteArray steppedProgram = R"(#include <cstdio>
__constant__ int factor;
struct Row { unsigned* cells; };
__global__ void scale(Row row, int* managed) {
    extern __shared__ unsigned spare[];
    spare[threadIdx.x] = row.cells[threadIdx.x] * factor;
    row.cells[threadIdx.x] = spare[threadIdx.x] + *managed;
}
int main(int, char** words) {
    unsigned host[4] = {1, 2, 3, 1000000000};
    int two = 2, *managed;
    Row row;
    cudaMalloc(&row.cells, sizeof host);
    cudaMallocManaged(&managed, 4);
    *managed = words[1][0] - '0';
    cudaMemcpy(row.cells, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(factor, &two, 4);
    puts("This is not JSON.");
    for (int i = 0; i < 2; ++i) scale<<<1, 4, 16>>>(row, managed);
    cudaDeviceSynchronize();
})";

std::string variableAt(SteppedBlock& block, const Spot& spot, const std::string& name) {
    const std::vector<Datum> all = block.goTo(spot.position, Pace::Line, spot.thread).variables;
    const auto found = std::ranges::find(all, name, &Datum::name);
    return found == all.end() ? "missing" : found->text;
}

/// All that the view could show.
std::pair<Moment, std::vector<Datum>> stateAt(SteppedBlock& block, std::int64_t position, Pace pace,
                                              int thread) {
    std::pair state(block.goTo(position, pace, thread), std::vector<Datum>());
    for (const watch::ArrayShape& shape : block.arrays()) {
        for (std::int64_t cell = 0; cell < shape.cellCount(); ++cell) {
            state.second.push_back(block.values().valueOf(shape, cell));
        }
    }
    return state;
}

QString compact(const QJsonValue& list) {
    return QString(QJsonDocument(list.toArray()).toJson(QJsonDocument::Compact)).remove('"');
}

} // namespace

class SteppingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aReduction() { QCOMPARE(stepsOf(*blockOf(reductionFile, {0, 1}), 1), reductionSteps); }
    void aTiledProduct() { QCOMPARE(stepsOf(*blockOf(productFile, {0, 1}), 2), productSteps); }
    void aDivergentLoop() { QCOMPARE(stepsOf(*blockOf(loopFile), 7), loopSteps); }
    void aShuffle() { QCOMPARE(stepsOf(*blockOf(shuffleFile), 2), shuffleSteps); }
    void variablesHaveTheirNamesTypesAndScopes() {
        QCOMPARE(stepsOf(*blockOf(namesFile), 0), namesSteps);
    }

    void aMacroHidesNoVariableAndALambdaShowsWhatItCaptures() {
        const QString steps = stepsOf(*blockOf(hiddenFile), 0);
        VERIFY_CONTAINS(steps, "\n6 00000001 a=2 b=1\n");
        VERIFY_CONTAINS(steps, "\n8 00000001 this={t = 21}\n");
    }

    void theOrderOfTheWarpsChangesNothingInACorrectKernel() {
        QCOMPARE(stepsOf(*blockOf(loopFile, {}, {WarpOrder::OneAfterAnother}), 7), loopSteps);
    }

    void aLineShowsWhichLanesAreOffOrWait() {
        const auto block = blockOf(
            replaced(replaced(replaced(reductionFile, "8", "40"), "16", "80"), "h = 4", "h = 16"));
        const std::int64_t barrier = block->history().after(0, Pace::Barrier, 0);
        const Moment waiting = block->goTo(barrier, Pace::Barrier, 0);
        QCOMPARE(waiting.warps.at(0).waiting, 0xFFFFFFFFU);
        QCOMPARE(waiting.warps.at(1), (WarpState{{"mine.cu", 9}, true, 0xFF, 0xFF, 0xFF, 0}));
        const Moment adding =
            block->goTo(block->history().after(barrier, Pace::Line, 0), Pace::Line, 0);
        QCOMPARE(adding.warps.at(0).active, 0xFFFFU);
        QCOMPARE(adding.warps.at(1), (WarpState{{"mine.cu", 10}, true, 0xFF, 0, 0, 0}));
        QCOMPARE(inTerms(momentText(*block, adding), Terms::Cuda),
                 "Warps 0 and 1 ran line 10. 16 of their 40 threads took part.");
    }

    void theEndOfALoopIsNamedOnlyWhenAllLanesLeaveIt() {
        const auto block = blockOf(loopFile);
        int ends = 0;
        for (std::int64_t at = 0; at < block->history().size();) {
            const Moment moment =
                block->goTo(at = block->history().after(at, Pace::Line, 0), Pace::Line, 0);
            if (momentText(*block, moment).ends_with("The loop ends here.")) {
                QCOMPARE(moment.warps.at(0).active, 0x88888888U);
                ++ends;
            }
        }
        QCOMPARE(ends, 1);
    }

    void lanesThatPartInsideALineStayInOneStepOfTheView() {
        const auto block =
            blockOf(kernelWith("int v = t > 3 ? in[i] : 0;\nout[i] = min(v, t) + (t < 9 && v > 2);")
                        .toStdString());
        std::vector<int> lines;
        for (std::int64_t at = 0; at < block->history().size();) {
            lines.push_back(
                block->goTo(at = block->history().after(at, Pace::Line, 0), Pace::Line, 0)
                    .warps.at(0)
                    .at.line);
        }
        QCOMPARE(lines, (std::vector{5, 6, 7, 8}));
    }

    void goingBackAndForwardAgainGivesTheSameState() {
        std::mt19937 random(32);
        for (const WarpOrder order : {WarpOrder::SideBySide, WarpOrder::OneAfterAnother}) {
            const auto block = blockOf(restlessFile, {0, 1}, {order});
            const watch::BlockHistory& history = block->history();
            QVERIFY(history.copyBefore(history.copyBefore(history.size()) - 1) > 0);
            for (int trial = 0; trial < 30; ++trial) {
                const auto pace = static_cast<Pace>(random() % paceWords.size());
                const auto thread = static_cast<int>(random() % 70);
                // Half of them lie at the edge of a copy.
                const auto any = static_cast<std::int64_t>(random() % history.size());
                const std::int64_t start =
                    history.after(trial % 2 == 0 ? any : history.copyBefore(any), pace, thread);
                const auto before = stateAt(*block, start, pace, thread);
                std::int64_t position = start;
                int steps = 0;
                for (; position > 0 && steps <= trial % 5; ++steps) {
                    block->goTo(position = history.before(position, pace, thread), pace, thread);
                }
                block->goTo(static_cast<std::int64_t>(random() % history.size()), pace, thread);
                for (; steps > 0; --steps) {
                    block->goTo(position = history.after(position, pace, thread), pace, thread);
                }
                QCOMPARE(position, start);
                QVERIFY(stateAt(*block, position, pace, thread) == before);
            }
            // A run from the start, with no copy in between, is the judge.
            const auto jumped = stateAt(*block, history.size(), Pace::Line, 0).second;
            block->forEachStepOf(0, [](const ThreadStep&) {});
            const watch::ArrayShape& last = block->arrays().back();
            for (std::int64_t cell = 0; cell < last.cellCount(); ++cell) {
                QCOMPARE(block->values().valueOf(last, cell),
                         jumped[jumped.size() - last.cellCount() + cell]);
            }
        }
    }

    void anArrayHoldsWhatWasWrittenUpToAnyStep() {
        constexpr std::int64_t count = 1 << 20;
        const auto block = blockOf(R"(//@ inout y: int[1 << 20] = i
//@ run plain: twice<<<1, 32>>>(y)
__global__ void twice(int* y) {
    for (int round = 0; round < 2; ++round)
        for (int i = threadIdx.x; i < 1 << 20; i += 32)
            y[i] += 7;
})");
        const watch::BlockHistory& history = block->history();
        std::vector<std::int64_t> stores;
        for (std::int64_t step = 0; step < history.size(); ++step) {
            if (history.locationOf(history[step].op).line == 6) {
                stores.push_back(step);
            }
        }
        QCOMPARE(std::ssize(stores), 2 * count / 32);
        std::mt19937 random(32);
        std::int64_t position = 0;
        for (int trial = 0; trial < 40; ++trial) {
            const std::int64_t reach = trial % 4 == 0 ? history.size() : 12'000;
            position += static_cast<std::int64_t>(random() % (2 * reach)) - reach;
            position = (position + history.size()) % history.size();
            block->goTo(position, Pace::Line, 0);
            const std::int64_t written =
                32 * (std::ranges::lower_bound(stores, position) - stores.begin());
            for (std::int64_t i = 0; i < count; i += 509) {
                const std::int64_t rounds = written / count + (i < written % count ? 1 : 0);
                QCOMPARE(block->values().valueOf(block->arrays().front(), i).text,
                         std::to_string(i + 7 * rounds));
            }
        }
    }

    void aRaceIsShownInTheRoundInWhichItHappens() {
        const auto block = blockOf(racyFile);
        QCOMPARE(block->order(), WarpOrder::OneAfterAnother);
        const PlacedProblem& race = block->problems().at(0);
        const Spot write = race.spots.at(0).value();
        const Spot read = race.spots.at(1).value();
        QCOMPARE(write.thread + read.thread, 63);
        QVERIFY(write.cell && write.cell == read.cell);
        QCOMPARE(variableAt(*block, write, "round"), "3");
        QCOMPARE(variableAt(*block, read, "round"), "2");
        VERIFY_CONTAINS(problemText(race).c_str(),
                        "the read gets 223. Before the write it would get 159.");
        // The other order hides it, which is why it was not chosen.
        VERIFY_CONTAINS(stepsOf(*block, 0), "out[0]<636");
        VERIFY_CONTAINS(stepsOf(*block, 63), "out[63]<448");
        VERIFY_CONTAINS(stepsOf(*blockOf(racyFile, {}, {WarpOrder::SideBySide}), 63),
                        "out[63]<384");
    }

    void aValueLeadsToItsWriterInAnEarlierLaunch() {
        const auto last = blockOf(passesFile, {2, 0, Cell{false, 2, 5 * wordBytes}});
        const Spot spot = last->writerOf({false, 2, 5 * wordBytes}, last->history().size()).value();
        QCOMPARE(std::tuple(last->launch().number, last->block(), spot.thread),
                 std::tuple(1, 1, 58));
        const Touch read = last->goTo(spot.position, Pace::Line, spot.thread).touches.at(0);
        QCOMPARE(touchText(read), "reads middle[122] = 1005");
        QVERIFY(!last->writerOf(read.cell, read.step));
        const auto first = blockOf(passesFile, {1, 1, read.cell});
        QCOMPARE(first->launch().number, 0);
        QCOMPARE(first->writerOf(read.cell, first->history().size()).value().thread, 5);
        QVERIFY(!blockOf(passesFile, {1, 1, Cell{false, 0, 0}}));
    }

    void aBlockMayWaitForEarlierOnesAndSaysSoOfLaterOnes() {
        QCOMPARE(endingText(*blockOf(chainFile, {0, 2})), "");
        VERIFY_CONTAINS(endingText(*blockOf(replaced(chainFile, "flags, 1", "flags, -1"))).c_str(),
                        "waits for a later one");
    }

    void theCommandKeepsItsContract() {
        scratchFile("product.cl",
                    QByteArray::fromStdString("//@ param block = 1 in 1..4\n" + productFile));
        const Outcome outcome =
            cli("step product.cl --block 1,0 --thread 0,1 --variant plain --param-block 2 --json");
        QCOMPARE(outcome.code, 0);
        const QJsonObject step = jsonOf(outcome)["steps"].toArray().at(4).toObject();
        QCOMPARE(step["file"], "product.cl");
        QCOMPARE(step["line"], 11);
        QCOMPARE(step["active_lanes"], 4);
        QCOMPARE(step["variables"].toObject()["col"], 2);
        QCOMPARE(compact(step["reads"]), "[{array:a,index:4,value:4}]");
        QCOMPARE(compact(step["writes"]), "[{array:A,index:2,value:4}]");
        VERIFY_CONTAINS(
            cli("step scan --length 600 --variant kogge-stone --launch 3 --thread 255").out,
            "writes out[511] = ");
    }

    void aCompiledFileNeedsNoCompilerAndNamesNoFolder() {
        scratchFile("loop.cu", QByteArray::fromStdString(loopFile));
        QCOMPARE(cli("compile loop.cu -o ready.cu").code, 0);
        VERIFY_CONTAINS(cli("step ready.cu --thread 7", withoutClang).out, "sum = 21");
        // The names of a debugger stand there as numbers.
        QString spelled;
        for (const QRegularExpressionMatch& byte :
             QRegularExpression("b8 (\\d+)").globalMatch(contentOf(scratchPath("ready.cu")))) {
            spelled += QChar(byte.captured(1).toInt());
        }
        QVERIFY(spelled.contains("stridescope-main") && !spelled.contains("/source/"));
    }

    void theCommandNamesWhatIsWrong() {
        scratchFile("racy.cu", QByteArray::fromStdString(racyFile));
        scratchFile("endless.cu", kernelWith("for (;;) t += in[0];"));
        const std::vector<std::tuple<QString, int, QString>> cases{
            {"racy.cu", 1, "error: There is a race"},
            {"racy.cu --thread 64", 2, "its x must be from 0 to 63"},
            {"racy.cu --block 0,1", 2, "its y must be from 0 to 0"},
            {"racy.cu --block 1,x", 2, "one to three whole numbers"},
            {"racy.cu --launch 2", 2, "at most 1"},
            {"racy.cu --size 2", 2, "is not an option here"},
            {"stride", 2, "cannot be stepped through"},
            {"endless.cu", 1, "runs too long to step through"}};
        for (const auto& [arguments, code, text] : cases) {
            const Outcome outcome = cli("step " + arguments);
            VERIFY_CONTAINS(outcome.err, text);
            QCOMPARE(outcome.code, code);
        }
    }

    void aLaunchOfAProgramHasTheDataOfThatTime() {
        if (!hasToolkit()) {
            QSKIP("This build runs no whole programs.");
        }
        scratchFile("whole.cu", steppedProgram);
        const QJsonArray steps =
            jsonOf(cli("step whole.cu --launch 2 --thread 3 --json -- 7"))["steps"].toArray();
        QCOMPARE(compact(steps.at(1)["reads"]),
                 "[{array:row.cells,index:3,value:2000000007},{array:factor,index:0,value:2}]");
        QCOMPARE(compact(steps.at(2)["reads"]),
                 "[{array:spare,index:3,value:4000000014},{array:managed,index:0,value:7}]");
        VERIFY_CONTAINS(cli("step whole.cu --launch 3 -- 7").err,
                        "has ended before its launch 3. It made 2.");
    }
};

SUITE(stepping, SteppingTest, QCoreApplication)
#include "test_stepping.moc"
