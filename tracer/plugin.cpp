// The plug-in that Oclgrind loads. It passes each access and barrier on to the program.

#include "tracer/kernel_map.h"

#include <oclgrind/Context.h>
#include <oclgrind/Kernel.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <llvm/IR/Argument.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/Type.h>

namespace stridescope::probe {
namespace {

/// The listener is asked whether to go on after this many instructions of a work-item.
constexpr std::int64_t askingSteps = 256;

std::int64_t amount(std::size_t size) {
    return static_cast<std::int64_t>(size);
}

class Tracer : public oclgrind::Plugin, public Probe {
public:
    using Plugin::memoryLoad;
    using Plugin::memoryStore;
    using Plugin::Plugin;

    std::string optimised(const std::string& binary) const override {
        return optimisedBinary(binary);
    }

    void watch(Listener* listener, const Extent& pretended) override {
        m_listener = listener;
        m_pretended = pretended;
    }

    // The program's own set-up kernels may use every core.
    bool isThreadSafe() const override { return !m_listener; }

    void kernelBegin(const oclgrind::KernelInvocation* launch) override {
        if (!m_listener) {
            return;
        }
        m_kernel = launch->getKernel();
        m_map = mapOf(*m_kernel->getFunction());
        m_arrays.clear();
        m_ending = false;
        m_groupSize = launch->getLocalSize();
        m_groups = launch->getNumGroups();
        const std::int64_t groups = isPretending()
                                        ? m_pretended[0] * m_pretended[1] * m_pretended[2]
                                        : amount(m_groups.x * m_groups.y * m_groups.z);
        m_lastRounds.clear();
        m_stepsBeforeCuts =
            m_listener->launchBegins(groups, amount(m_groupSize.x * m_groupSize.y * m_groupSize.z));
    }

    void workGroupBegin(const oclgrind::WorkGroup* group) override {
        if (!m_listener) {
            return;
        }
        const oclgrind::Size3 id = group->getGroupID();
        m_group = m_listener->groupBegins(amount((id.z * m_groups.y + id.y) * m_groups.x + id.x));
        m_items.assign(m_groupSize.x * m_groupSize.y * m_groupSize.z, {});
        m_lastItem = nullptr;
        m_steps = 0;
        m_instructions = 0;
        if (m_arrays.empty()) {
            nameArrays(*group);
        }
    }

    void workGroupComplete(const oclgrind::WorkGroup* /*group*/) override {
        if (m_listener) {
            m_listener->groupEnds(m_instructions);
        }
    }

    void workGroupBarrier(const oclgrind::WorkGroup* /*group*/, uint32_t /*flags*/) override {
        if (m_listener) {
            m_listener->barrierOpens();
        }
    }

    void log(oclgrind::MessageType /*type*/, const char* message) override {
        if (m_listener && !m_ending && std::string_view(message).starts_with("OCLGRIND FATAL")) {
            m_listener->fails(message);
        }
    }

    void instructionExecuted(const oclgrind::WorkItem* workItem,
                             const llvm::Instruction* instruction,
                             const oclgrind::TypedValue& result) override {
        if (!m_listener) {
            return;
        }
        Item& item = itemOf(*workItem);
        const Step& step = m_map.at(instruction);
        m_instructions += step.site.isQuiet ? 0 : step.weight * item.timesWithin(step.loops);
        ++m_steps;
        if (item.steps++ % askingSteps == 0 &&
            !m_listener->goesOn(m_steps, item.steps, step.site)) {
            // Oclgrind ends a launch at this error, and offers no other way.
            m_ending = true;
            throw oclgrind::FatalError("The trace ends here.", __FILE__, __LINE__);
        }
        switch (step.kind) {
        case Step::Kind::Plain:
            break;
        case Step::Kind::EntersLoop:
            item.loops.resize(step.loops - 1);
            item.loops.push_back({.times = item.timesWithin(step.loops - 1)});
            break;
        case Step::Kind::TestsLoop:
            cutIfLong(step, *workItem, *instruction, result);
            break;
        case Step::Kind::RepeatsLoop:
            item.loops.resize(step.loops);
            ++item.loops.back().round;
            break;
        case Step::Kind::Barrier:
            m_listener->arrives(step.site, item.timesWithin(step.loops));
            break;
        case Step::Kind::Fence:
            m_listener->fence();
            break;
        default:
            pretend(step.kind, *workItem, *instruction, result);
        }
    }

    void memoryLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, size_t address,
                    size_t size) override {
        report(*memory, *item, Motion::Read, address, size);
    }

    void memoryStore(const oclgrind::Memory* memory, const oclgrind::WorkItem* item, size_t address,
                     size_t size, const uint8_t* data) override {
        report(*memory, *item, Motion::Write, address, size, data);
    }

    // Every atomic operation loads, and only some store.
    void memoryAtomicLoad(const oclgrind::Memory* memory, const oclgrind::WorkItem* item,
                          oclgrind::AtomicOp /*op*/, size_t address, size_t size) override {
        report(*memory, *item, Motion::Atomic, address, size);
    }

    void memoryStore(const oclgrind::Memory* memory, const oclgrind::WorkGroup* /*group*/,
                     size_t address, size_t size, const uint8_t* /*data*/) override {
        if (m_listener && memory->isAddressValid(address, size)) {
            m_listener->copied(arrayOf(*memory, memory->extractBuffer(address), nullptr),
                               amount(memory->extractOffset(address)), amount(size));
        }
    }

private:
    struct Loop {
        std::int64_t round = 0;
        std::int64_t gap = 0;     ///< Between the two sides of its test.
        std::int64_t advance = 0; ///< By how much the last round closed that gap.
        double times =
            1; ///< How many rounds this one stands for, with those of the loops around it.
        bool isLast = false;
    };

    struct Item {
        std::int64_t steps = 0;
        std::vector<Loop> loops;

        double timesWithin(std::size_t depth) const {
            return depth == 0 || depth > loops.size() ? 1 : loops[depth - 1].times;
        }
    };

    /// A counter that has advanced evenly tells how many rounds are left. One more round then
    /// stands for all of them.
    void cutIfLong(const Step& step, const oclgrind::WorkItem& workItem,
                   const llvm::Instruction& test, oclgrind::TypedValue result) {
        Item& item = itemOf(workItem);
        item.loops.resize(step.loops);
        Loop& loop = item.loops.back();
        if (loop.isLast) {
            result.setUInt(step.leavesIfTrue ? 1 : 0);
            return;
        }
        const auto side = [&](unsigned which) {
            return std::clamp<std::int64_t>(workItem.getOperand(test.getOperand(which)).getSInt(),
                                            INT64_MIN / 8, INT64_MAX / 8);
        };
        const std::int64_t gap = side(1) - side(0);
        const std::int64_t advance = std::exchange(loop.gap, gap) - gap;
        const bool isEven =
            std::exchange(loop.advance, advance) == advance && advance != 0 && loop.round > 1;
        const std::int64_t left =
            isEven && (result.getUInt() != 0) != step.leavesIfTrue ? gap / advance : 0;
        // All work-items cut at one round, which lies ahead for those that have already passed this
        // one.
        if (item.steps > m_stepsBeforeCuts && left > (step.loops == 1 ? 4 : 64)) {
            m_lastRounds.emplace(&step, loop.round + 1);
        }
        if (const auto last = m_lastRounds.find(&step);
            last != m_lastRounds.end() && loop.round == last->second && left > 1) {
            loop.isLast = true;
            loop.times *= static_cast<double>(left);
            m_listener->loopIsCut();
        }
    }

    bool isPretending() const { return m_pretended[0] > 0; }

    Item& itemOf(const oclgrind::WorkItem& item) {
        if (std::exchange(m_lastItem, &item) != &item) {
            const oclgrind::Size3 id = item.getLocalID();
            m_itemNumber = amount((id.z * m_groupSize.y + id.y) * m_groupSize.x + id.x);
        }
        return m_items[m_itemNumber];
    }

    /// Replaces the answer to a question about the launch.
    void pretend(Step::Kind kind, const oclgrind::WorkItem& item, const llvm::Instruction& call,
                 oclgrind::TypedValue result) const {
        const auto axis = static_cast<unsigned>(item.getOperand(call.getOperand(0)).getUInt());
        if (!isPretending() || axis > 2) {
            return;
        }
        const Extent id{m_group % m_pretended[0], m_group / m_pretended[0] % m_pretended[1],
                        m_group / m_pretended[0] / m_pretended[1]};
        const std::int64_t size = amount(m_groupSize[axis]);
        result.setUInt(kind == Step::Kind::GroupId      ? id.at(axis)
                       : kind == Step::Kind::GroupCount ? m_pretended.at(axis)
                       : kind == Step::Kind::GlobalSize
                           ? m_pretended.at(axis) * size
                           : id.at(axis) * size + amount(item.getLocalID()[axis]));
    }

    static int idOf(const oclgrind::Memory& memory, std::size_t buffer) {
        return static_cast<int>(buffer * 4 + memory.getAddressSpace());
    }

    void nameArrays(const oclgrind::WorkGroup& group) {
        for (auto value = m_kernel->values_begin(); value != m_kernel->values_end(); ++value) {
            const llvm::Type* type = value->first->getType();
            const unsigned space = type->isPointerTy() ? type->getPointerAddressSpace() : 0;
            if (space == oclgrind::AddrSpacePrivate) {
                continue;
            }
            const bool isLocal = space == oclgrind::AddrSpaceLocal;
            const oclgrind::Memory& memory =
                isLocal ? *group.getLocalMemory() : *m_context->getGlobalMemory();
            const std::size_t address =
                isLocal ? group.getLocalMemoryAddress(value->first) : value->second.getPointer();
            const auto* argument = llvm::dyn_cast<llvm::Argument>(value->first);
            // A variable's name follows that of its kernel and a dot.
            const std::string name =
                argument ? m_kernel->getArgumentName(argument->getArgNo()).str()
                         : value->first->getName().split('.').second.split('.').first.str();
            if (const int id = idOf(memory, memory.extractBuffer(address));
                memory.isAddressValid(address)) {
                m_arrays[id] = {name.empty() ? value->first->getName().str() : name,
                                isLocal                                ? Memory::Local
                                : space == oclgrind::AddrSpaceConstant ? Memory::Constant
                                                                       : Memory::Global,
                                amount(memory.getBuffer(address)->size),
                                argument ? static_cast<int>(argument->getArgNo()) : -1, id};
            }
        }
    }

    const Array& arrayOf(const oclgrind::Memory& memory, std::size_t buffer,
                         const oclgrind::Memory::Buffer* found) {
        if (const auto known = m_arrays.find(idOf(memory, buffer)); known != m_arrays.end()) {
            return known->second;
        }
        m_unnamed = {.bytes = found ? amount(found->size) : 0,
                     .id = memory.getAddressSpace() == oclgrind::AddrSpacePrivate
                               ? idOf(memory, buffer)
                               : -1};
        return m_unnamed;
    }

    void report(const oclgrind::Memory& memory, const oclgrind::WorkItem& workItem, Motion motion,
                std::size_t address, std::size_t size, const std::uint8_t* stored = nullptr) {
        if (!m_listener) {
            return;
        }
        // An address holds a buffer's number above its offset, so a negative index borrows from it.
        const std::size_t span = memory.extractOffset(~std::size_t{0}) + 1;
        const std::size_t buffer = memory.extractBuffer(address + span / 2);
        const oclgrind::Memory::Buffer* found =
            memory.isAddressValid(buffer * span) ? memory.getBuffer(buffer * span) : nullptr;
        const Step& step = m_map.at(workItem.getCurrentInstruction());
        const Item& item = itemOf(workItem);
        std::uint64_t round = 0;
        for (std::size_t loop = 0; loop < std::min(step.loops, item.loops.size()); ++loop) {
            round = (round + item.loops[loop].round + 1) * 0x9E3779B97F4A7C15U;
        }
        m_listener->access({step.site, arrayOf(memory, buffer, found), motion, m_itemNumber, round,
                            amount(address - buffer * span), amount(size), stored,
                            found ? found->data : nullptr, item.timesWithin(step.loops)});
    }

    Listener* m_listener = nullptr;
    Extent m_pretended{};
    const oclgrind::Kernel* m_kernel = nullptr;
    KernelMap m_map;
    std::unordered_map<int, Array> m_arrays;
    Array m_unnamed; ///< A work-item's own array, or none at all.
    oclgrind::Size3 m_groups;
    oclgrind::Size3 m_groupSize;
    std::int64_t m_group = 0;
    std::vector<Item> m_items;
    const oclgrind::WorkItem* m_lastItem = nullptr;
    std::int64_t m_itemNumber = 0;
    std::int64_t m_steps = 0;
    std::int64_t m_stepsBeforeCuts = 0;
    std::unordered_map<const Step*, std::int64_t>
        m_lastRounds; ///< Of the loops that are cut short.
    double m_instructions = 0;
    bool m_ending = false;
};

std::unique_ptr<Tracer> tracer;

} // namespace

extern "C" bool initializePlugins(oclgrind::Context* context) {
    tracer = std::make_unique<Tracer>(context);
    context->registerPlugin(tracer.get());
    return true;
}

extern "C" Probe* stridescopeProbe() {
    return tracer.get();
}

} // namespace stridescope::probe
