// The part of the plug-in that reads and changes LLVM's code.

#include "tracer/kernel_map.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Support/KnownBits.h>
#include <memory>

namespace stridescope::probe {
namespace {

constexpr const char* inlining = "always-inline,globaldce,function(sroa)";
/// No pass among these merges two branches, or unrolls a loop whose length is not fixed.
constexpr const char* tidying =
    "function(early-cse<memssa>,instsimplify,loop-simplify,loop-mssa(licm,loop-rotate,licm),"
    "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-upperbound;no-profile-peeling>,gvn,dse,"
    "adce)";
constexpr const char* widening = "function(load-store-vectorizer,adce,loop-simplify)";

bool isPrivate(const llvm::Value* pointer) {
    return pointer->getType()->getPointerAddressSpace() == 0;
}

Step::Kind kindOfCall(const llvm::CallInst& call) {
    using enum Step::Kind;
    const std::string name =
        call.getCalledFunction() ? call.getCalledFunction()->getName().str() : "";
    static const std::unordered_map<std::string, Step::Kind> kinds{
        {"_Z7barrierj", Barrier},
        {"_Z9mem_fencej", Fence},
        {"_Z15write_mem_fencej", Fence},
        {"_Z12get_group_idj", GroupId},
        {"_Z14get_num_groupsj", GroupCount},
        {"_Z13get_global_idj", GlobalId},
        {"_Z15get_global_sizej", GlobalSize}};
    const auto found = kinds.find(name);
    return found == kinds.end() ? Plain : found->second;
}

/// Unrolling and the modes of addressing hide about half of the arithmetic on whole numbers.
float weightOf(const llvm::Instruction& instruction) {
    // On a GPU, a work-item's own vectors and arrays are only names for registers.
    const llvm::Value* pointer = llvm::getPointerOperand(&instruction);
    if (llvm::isa<llvm::PHINode, llvm::InsertElementInst, llvm::ExtractElementInst,
                  llvm::ShuffleVectorInst>(instruction) ||
        instruction.isCast() || instruction.isTerminator() || (pointer && isPrivate(pointer))) {
        return 0;
    }
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
        return 1;
    }
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
    const float lanes = vector ? static_cast<float>(vector->getNumElements()) : 1;
    if (instruction.isIntDivRem() || instruction.getOpcode() == llvm::Instruction::FDiv) {
        return lanes * (llvm::isa<llvm::Constant>(instruction.getOperand(1)) ? 2.0F : 16.0F);
    }
    return lanes * (instruction.getType()->isFPOrFPVectorTy() ? 1.0F : 0.5F);
}

/// An instruction that the optimiser made has no line. It takes that of the nearest use, and a
/// store that of its value.
const llvm::DILocation* placeOf(const llvm::Instruction& instruction, bool followsValue,
                                int reach = 3) {
    const llvm::DILocation* place = instruction.getDebugLoc().get();
    const auto consider = [&](const llvm::Value* value) {
        const auto* near = llvm::dyn_cast<llvm::Instruction>(value);
        if (near && reach > 0 && (!place || place->getLine() == 0)) {
            place = placeOf(*near, followsValue, reach - 1);
        }
    };
    if (followsValue) {
        llvm::for_each(instruction.operand_values(), consider);
    } else {
        llvm::for_each(instruction.users(), consider);
    }
    return place;
}

void addPlace(const llvm::Instruction& instruction, Site& site) {
    for (const llvm::DILocation* place =
             placeOf(instruction, llvm::isa<llvm::StoreInst>(instruction));
         place; place = place->getInlinedAt()) {
        site.lines.push_back(static_cast<int>(place->getLine()));
        const std::string function = place->getScope()->getSubprogram()->getName().str();
        site.isQuiet =
            site.isQuiet || function.starts_with("ss_quiet") || function.starts_with("ss_warp");
    }
}

bool storesNothing(const llvm::Loop& loop) {
    return llvm::none_of(loop.blocks(), [](const llvm::BasicBlock* block) {
        return llvm::any_of(*block, [](const llvm::Instruction& each) {
            const auto* store = llvm::dyn_cast<llvm::StoreInst>(&each);
            const auto* call = llvm::dyn_cast<llvm::CallInst>(&each);
            return (store && !isPrivate(store->getPointerOperand())) ||
                   (call && kindOfCall(*call) == Step::Kind::Barrier);
        });
    });
}

Step stepOf(const llvm::Instruction& instruction, const KernelMap& earlier) {
    Step step{.weight = weightOf(instruction)};
    addPlace(instruction, step.site);
    for (const llvm::Value* operand : instruction.operand_values()) {
        const auto* source = llvm::dyn_cast<llvm::Instruction>(operand);
        if (const auto found = earlier.find(source); found != earlier.end()) {
            const auto* load = llvm::dyn_cast<llvm::LoadInst>(source);
            step.site.chain = std::max(step.site.chain,
                                       found->second.site.chain +
                                           (load && !isPrivate(load->getPointerOperand()) ? 1 : 0));
        }
    }
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        step.site.isVolatile = load->isVolatile();
        step.site.loadsInteger = load->getType()->isIntOrIntVectorTy();
        step.site.alignment = static_cast<std::int64_t>(load->getAlign().value());
    } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        step.site.isVolatile = store->isVolatile();
        step.site.alignment = static_cast<std::int64_t>(store->getAlign().value());
    } else if (const auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
        step.site.alignment = static_cast<std::int64_t>(copy->getDestAlign().valueOrOne().value());
        step.site.isCopy = true;
    } else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        step.kind = kindOfCall(*call);
    }
    return step;
}

void addLoop(const llvm::Loop& loop, KernelMap& map) {
    Step& entry = map.at(loop.getLoopPreheader()->getTerminator());
    entry.kind = Step::Kind::EntersLoop;
    entry.loops = loop.getLoopDepth();
    map.at(loop.getLoopLatch()->getTerminator()).kind = Step::Kind::RepeatsLoop;
    const llvm::BasicBlock* exit = loop.getExitingBlock();
    const auto* branch = exit ? llvm::dyn_cast<llvm::BranchInst>(exit->getTerminator()) : nullptr;
    const auto* test = branch ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition()) : nullptr;
    if (test && test->hasOneUse() && test->getParent() == exit &&
        map.at(test).loops == entry.loops) {
        map.at(test).kind = Step::Kind::TestsLoop;
        map.at(test).leavesIfTrue = !loop.contains(branch->getSuccessor(0));
    }
}

void addFunction(llvm::Function& function, KernelMap& map) {
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    for (const llvm::BasicBlock& block : function) {
        const llvm::Loop* loop = loops.getLoopFor(&block);
        const bool canRunAhead = loop && storesNothing(*loop);
        for (const llvm::Instruction& instruction : block) {
            Step step = stepOf(instruction, map);
            step.loops = loops.getLoopDepth(&block);
            step.site.canRunAhead = canRunAhead;
            map.emplace(&instruction, std::move(step));
        }
    }
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
        if (loop->getLoopPreheader() && loop->getLoopLatch()) {
            addLoop(*loop, map);
        }
    }
}

void runPasses(LLVMModuleRef module, const char* passes) {
    const std::unique_ptr<LLVMOpaquePassBuilderOptions, void (*)(LLVMPassBuilderOptionsRef)>
        options(LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
    LLVMConsumeError(LLVMRunPasses(module, passes, nullptr, options.get()));
}

/// Calls `change` with each load and each store.
template <class Change>
void forEachAccess(llvm::Module& module, const Change& change) {
    for (llvm::Function& function : module) {
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
                change(*load);
            } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
                change(*store);
            }
        }
    }
}

/// A GPU's compiler merges neighbouring accesses where it knows their alignment, as it does that of
/// local memory, which it lays out itself.
void showAlignments(llvm::Module& module) {
    constexpr unsigned localSpace = 3;
    const llvm::Align widest(16);
    for (llvm::GlobalVariable& variable : module.globals()) {
        if (variable.getAddressSpace() == localSpace) {
            variable.setAlignment(widest);
        }
    }
    for (llvm::Function& function : module) {
        for (llvm::Argument& argument : function.args()) {
            if (!function.isDeclaration() && argument.getType()->isPointerTy() &&
                argument.getType()->getPointerAddressSpace() == localSpace) {
                argument.addAttr(llvm::Attribute::getWithAlignment(module.getContext(), widest));
            }
        }
    }
    forEachAccess(module, [&](auto& access) {
        const unsigned zeros =
            llvm::computeKnownBits(access.getPointerOperand(), module.getDataLayout())
                .countMinTrailingZeros();
        access.setAlignment(std::max(access.getAlign(), llvm::Align(1U << std::min(zeros, 4U))));
    });
}

/// LLVM takes the line away from an instruction that it moves out of a loop.
void tidyKeepingLines(LLVMModuleRef module) {
    std::vector<std::pair<llvm::WeakVH, llvm::DebugLoc>> places;
    for (llvm::Function& function : *llvm::unwrap(module)) {
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            places.emplace_back(&instruction, instruction.getDebugLoc());
        }
    }
    runPasses(module, tidying);
    for (const auto& [instruction, place] : places) {
        if (instruction) {
            llvm::cast<llvm::Instruction>(instruction)->setDebugLoc(place);
        }
    }
}

} // namespace

KernelMap mapOf(const llvm::Function& kernel) {
    KernelMap map;
    for (const llvm::Function& function : *kernel.getParent()) {
        if (!function.isDeclaration()) {
            // LLVM's analyses take a function that they could change, and do not.
            addFunction(const_cast<llvm::Function&>(function), map);
        }
    }
    return map;
}

std::string optimisedBinary(const std::string& binary) {
    const std::unique_ptr<LLVMOpaqueContext, void (*)(LLVMContextRef)> context(LLVMContextCreate(),
                                                                               LLVMContextDispose);
    using Buffer = std::unique_ptr<LLVMOpaqueMemoryBuffer, void (*)(LLVMMemoryBufferRef)>;
    const Buffer input(LLVMCreateMemoryBufferWithMemoryRange(binary.data(), binary.size(), "", 0),
                       LLVMDisposeMemoryBuffer);
    LLVMModuleRef module = nullptr;
    if (LLVMParseBitcodeInContext2(context.get(), input.get(), &module) != 0) {
        return binary;
    }
    for (llvm::Function& function : *llvm::unwrap(module)) {
        if (!function.isDeclaration()) {
            function.removeFnAttr(llvm::Attribute::NoInline);
            function.addFnAttr(llvm::Attribute::AlwaysInline);
        }
    }
    runPasses(module, inlining);
    // A work-item's own arrays must stay in memory, where a read of what was never written shows.
    forEachAccess(*llvm::unwrap(module), [](auto& access) {
        access.setVolatile(access.isVolatile() || isPrivate(access.getPointerOperand()));
    });
    tidyKeepingLines(module);
    showAlignments(*llvm::unwrap(module));
    runPasses(module, widening);
    // These are hints to the optimiser, and Oclgrind cannot run all of them.
    for (llvm::Function& function : *llvm::unwrap(module)) {
        for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
            if (auto* hint = llvm::dyn_cast<llvm::IntrinsicInst>(user);
                hint && hint->isAssumeLikeIntrinsic() && hint->use_empty()) {
                hint->eraseFromParent();
            }
        }
    }
    const Buffer output(LLVMWriteBitcodeToMemoryBuffer(module), LLVMDisposeMemoryBuffer);
    return {LLVMGetBufferStart(output.get()), LLVMGetBufferSize(output.get())};
}

} // namespace stridescope::probe
