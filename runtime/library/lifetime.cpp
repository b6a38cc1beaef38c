// What happens before `main`, after it, and at a fault of the host's code.

#include "runtime/library/gpu.h"
#include "runtime/library/reporter.h"

#include <csignal>
#include <fcntl.h>
#include <semaphore.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>

namespace stridescope::runtime {
namespace {

struct Fault {
    int signal = 0;
    std::uint64_t address = 0;
    bool writes = false;
    std::uint64_t stackTop = 0;
    /// The processor does not tell an address that no memory can have, but one of these holds it.
    std::array<std::uint64_t, 16> registers{};
    Stack stack{};
};

// The thread that crashes may hold the heap's lock, so another one writes its report.
Fault crash;
std::atomic<bool> hasCrashed = false;
sem_t crashed;
sem_t reported;
pid_t ownProcess = 0;

bool waitFor(sem_t& signal, long milliseconds) {
    timespec until{};
    clock_gettime(CLOCK_REALTIME, &until);
    const long nanoseconds = until.tv_nsec + milliseconds * 1'000'000;
    until = {until.tv_sec + nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
    return sem_timedwait(&signal, &until) == 0;
}

Fault faultFrom(int signal, const siginfo_t& info, const ucontext_t& context) {
    Fault fault{signal, addressOf(info.si_addr)};
#ifdef __x86_64__
    const auto& registers = context.uc_mcontext.gregs;
    fault.writes = (registers[REG_ERR] & 2) != 0;
    fault.stackTop = registers[REG_RSP];
    if (info.si_code == SI_KERNEL) {
        fault.address = sim::Memory::highAddresses - 1;
        std::copy_n(registers, fault.registers.size(), fault.registers.begin());
    }
#else
    fault.stackTop = context.uc_mcontext.sp;
#endif
    return fault;
}

Diagnostic diagnosticOf(const Fault& fault) {
    Diagnostic own{.cause = Diagnostic::Cause::Crash};
    if (fault.signal == SIGABRT) {
        own.message =
            "It stops itself, because an assertion fails, nothing catches an exception, or "
            "the heap is damaged. Its output says which.";
    } else if (fault.signal == SIGILL || fault.signal == SIGTRAP) {
        own.message =
            "It reaches code that should never run. Look for a function that ends without "
            "a return.";
    } else if (fault.signal == SIGFPE) {
        own.figures = {{"divides", 1}};
    } else {
        Gpu* device = gpuIfUsed();
        const Allocation* array = device ? device->allocations.near(fault.address) : nullptr;
        if (array || std::ranges::any_of(fault.registers, [&](std::uint64_t value) {
                return device && value >= sim::Memory::highAddresses &&
                       device->allocations.near(value);
            })) {
            own = {.cause = Diagnostic::Cause::DevicePointer,
                   .subject = array ? array->name : "",
                   .related = array ? array->history() : std::vector<Related>()};
            fault.writes ? own.figures.set("writes", 1) : void();
            return own;
        }
        const bool isAtStack = fault.address + 64 * KiB - fault.stackTop < 4 * GiB;
        own.figures = {{fault.address < MiB ? "null" : isAtStack ? "stack" : "memory", 1}};
    }
    return own;
}

/// Gives whether the access can be made again.
bool mend(const Fault& fault) {
    if (Gpu* device = gpuIfUsed();
        device && device->streams.open(fault.address, fault.writes, Call::isUnderWay())) {
        return true;
    }
    const std::optional<HostBlock> block = blockNear(fault.address);
    if (!block) {
        return false;
    }
    const auto byte = static_cast<std::int64_t>(fault.address - block->address);
    if (!block->freed && byte >= 0 && byte < block->bytes) {
        // Another thread has just opened the page.
        protect(fault.address, fault.address + 1, Protection::None);
        static std::atomic<int> times = 0;
        return ++times < 100'000;
    }
    const Allocation* array = block->isOfMalloc ? nullptr : gpu().allocations.near(fault.address);
    Diagnostic own{.cause = block->freed ? Diagnostic::Cause::HostAfterFree
                                         : Diagnostic::Cause::HostPastTheEnd,
                   .subject = array ? array->name : nameOf(*block),
                   .figures = {{"byte", byte}, {"bytes", block->bytes}},
                   .related = {{siteOf(block->made).at, Related::Role::Allocation}}};
    fault.writes ? own.figures.set("writes", 1) : void();
    if (block->freed) {
        own.related.push_back({siteOf(*block->freed).at, Related::Role::Free});
    }
    reporter().add(own, siteOf(stackHere()));
    fillPageAt(fault.address);
    return true;
}

void onSignal(int signal, siginfo_t* info, void* context) {
    const int error = errno;
    const Fault fault = faultFrom(signal, *info, *static_cast<ucontext_t*>(context));
    if (signal == SIGSEGV && mend(fault)) {
        errno = error;
        return;
    }
    if (getpid() == ownProcess) {
        if (!hasCrashed.exchange(true)) {
            crash = fault;
            crash.stack = stackHere();
            sem_post(&crashed);
        }
        waitFor(reported, 5000);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void keepReport() {
    do {
        reporter().publish();
    } while (!waitFor(crashed, 200));
    fflush_unlocked(stdout);
    reporter().add(diagnosticOf(crash), siteOf(crash.stack));
    reporter().finish(std::nullopt);
    sem_post(&reported);
}

void onExit(int code, void* /*data*/) {
    if (getpid() != ownProcess) {
        return;
    }
    if (gpuIfUsed()) {
        const Call call("exit");
        gpu().waitForAll();
        gpu().allocations.reportRest();
    }
    std::fflush(nullptr);
    if (const int own = reporter().finish(code & 255); own != (code & 255)) {
        std::_Exit(own);
    }
}

[[gnu::constructor]] void begin() {
    if (const char* mark = std::getenv(buildingVariable)) {
        close(creat(mark, 0600));
        std::_Exit(0);
    }
    if (std::getenv(watchedVariable)) {
        std::setvbuf(stdout, nullptr, _IONBF, 0);
    }
    ownProcess = getpid();
    reporter();
    // The first walk loads what the next need.
    stackHere();
    sem_init(&crashed, 0, 0);
    sem_init(&reported, 0, 0);
    static std::array<char, 512 * KiB> spareStack;
    const stack_t spare{spareStack.data(), 0, spareStack.size()};
    sigaltstack(&spare, nullptr);
    struct sigaction action {};
    action.sa_sigaction = onSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
        sigaction(signal, &action, nullptr);
    }
    on_exit(onExit, nullptr);
    guardHeap();
    std::thread(keepReport).detach();
}

} // namespace
} // namespace stridescope::runtime

// The linker leads this library's own calls here. None of its objects is ever destroyed, because
// the program's destructors may still use the GPU, and the report comes after those.
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/,
                                   void* /*library*/) {
    return 0;
}
