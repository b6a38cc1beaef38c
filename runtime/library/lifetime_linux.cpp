#ifdef __linux__

#include "core/model/program.h"
#include "core/model/units.h"
#include "runtime/library/guarded_heap.h"
#include "runtime/library/lifetime.h"
#include "runtime/library/pages.h"

#include <csignal>
#include <iostream>
#include <ucontext.h>
#include <unistd.h>

namespace stridescope::runtime {
namespace {

pid_t ownProcess = 0;

Fault faultFrom(int signal, const siginfo_t& info, const ucontext_t& context) {
    using enum Fault::Kind;
    Fault fault{signal == SIGABRT                       ? Abort
                : signal == SIGFPE                      ? Division
                : signal == SIGILL || signal == SIGTRAP ? Instruction
                                                        : Memory,
                addressOf(info.si_addr)};
#ifdef __x86_64__
    const auto& registers = context.uc_mcontext.gregs;
    fault.writes = (registers[REG_ERR] & 2) != 0;
    const std::uint64_t stackTop = registers[REG_RSP];
    if (info.si_code == SI_KERNEL) {
        fault.address = untoldAddress;
        std::copy_n(registers, fault.registers.size(), fault.registers.begin());
    }
#else
    const std::uint64_t stackTop = context.uc_mcontext.sp;
#endif
    fault.isAtStack = fault.address + 64 * KiB - stackTop < 4 * GiB;
    return fault;
}

void onSignal(int signal, siginfo_t* info, void* context) {
    const int error = errno;
    const Fault fault = faultFrom(signal, *info, *static_cast<ucontext_t*>(context));
    if (signal == SIGSEGV && mend(fault)) {
        errno = error;
        return;
    }
    if (getpid() == ownProcess) {
        reportCrash(fault);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void onExit(int code, void* /*data*/) {
    // The C++ library does this once every user of its streams is destroyed, and ours never are.
    std::cout.flush();
    std::clog.flush();
    std::wcout.flush();
    std::wclog.flush();
    if (const int own = getpid() == ownProcess ? endProgram(code) : code & 255;
        own != (code & 255)) {
        std::fflush(nullptr);
        std::_Exit(own);
    }
}

[[gnu::constructor]] void begin() {
    beginProgram();
    if (std::getenv(watchedVariable)) {
        std::setvbuf(stdout, nullptr, _IONBF, 0);
    }
    ownProcess = getpid();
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
}

} // namespace

void printForProgram(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
}

void flushProgram() {
    // A thread that has crashed may hold the lock.
    fflush_unlocked(stdout);
}

} // namespace stridescope::runtime

#endif
