#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

// All that passes between the program and its plug-in for Oclgrind. The plug-in only reports what
// happens, so that nothing else is tied to one build of Oclgrind and LLVM.

namespace stridescope::probe {

/// An instruction that touches memory, or a barrier.
struct Site {
    std::vector<int> lines; ///< Its own, and then those of the calls that lead to it.
    bool isQuiet = false;   ///< It belongs to an emulation, and a GPU would not run it.
    bool isVolatile = false;
    bool loadsInteger = false;
    bool isCopy =
        false; ///< Of a whole struct or array, which a GPU makes in pieces of its alignment.
    std::int64_t alignment =
        0;                    ///< What its address must be a multiple of, or 0 if nothing is known.
    int chain = 0;            ///< How many loads its address waits for, one after another.
    bool canRunAhead = false; ///< Its loop stores nothing, so a compiler can overlap the rounds.
};

enum class Memory { Private, Global, Constant, Local };

struct Array {
    std::string name;
    Memory memory = Memory::Private;
    std::int64_t bytes = 0;
    int argument = -1; ///< Its place among the kernel's arguments, if it is one.
    int id = 0;        ///< Arguments that are one buffer have one id, in every launch.
};

enum class Motion { Read, Write, Atomic };

struct Access {
    const Site& site;
    const Array& array;
    Motion motion = Motion::Read;
    std::int64_t item = 0;   ///< Within its work-group, with x counting first.
    std::uint64_t round = 0; ///< Equal for work-items in the same round of every loop around it.
    std::int64_t byte = 0;   ///< It may lie outside the array.
    std::int64_t bytes = 0;
    const std::uint8_t* stored = nullptr; ///< What a write is about to store.
    std::uint8_t* content = nullptr;      ///< The array's, before the access.
    double times = 1; ///< How many accesses it stands for, in a loop that is cut short.
};

using Extent = std::array<std::int64_t, 3>;

/// It is called on one thread of the simulator, while the thread that launched waits.
class Listener {
public:
    virtual ~Listener() = default;

    /// Gives the instructions of a work-item after which its long counted loops are cut short.
    virtual std::int64_t launchBegins(std::int64_t groups, std::int64_t groupSize) = 0;
    /// Takes the group's place in the launch that was made. Gives its number in the pretended one.
    virtual std::int64_t groupBegins(std::int64_t place) = 0;
    virtual void access(const Access& access) = 0;
    /// The work-group as a whole has filled these bytes, with an asynchronous copy.
    virtual void copied(const Array& array, std::int64_t byte, std::int64_t bytes) = 0;
    virtual void arrives(const Site& barrier, double times) = 0;
    virtual void barrierOpens() = 0;
    virtual void fence() = 0;
    virtual void loopIsCut() = 0;
    /// `instructions` is about how many a GPU would run for the group's work-items together.
    virtual void groupEnds(double instructions) = 0;
    /// Is asked now and then, with the work-item's line. False ends the launch.
    virtual bool goesOn(std::int64_t stepsOfGroup, std::int64_t stepsOfItem, const Site& where) = 0;
    virtual void fails(const std::string& reason) = 0;
};

class Probe {
public:
    virtual ~Probe() = default;

    /// Takes and gives a program's binary. It removes the accesses that any GPU's compiler would,
    /// and moves none to another line.
    virtual std::string optimised(const std::string& binary) const = 0;
    /// Reports later launches to `listener`, or to nobody. With `pretended` groups, a launch of a
    /// few groups along x stands for some of those.
    virtual void watch(Listener* listener, const Extent& pretended = {}) = 0;
};

/// The plug-in's function that gives its probe, or null before Oclgrind has loaded it.
constexpr const char* entryName = "stridescopeProbe";
using Entry = Probe* (*)();

} // namespace stridescope::probe
