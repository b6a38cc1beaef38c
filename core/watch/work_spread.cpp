#include "core/watch/work_spread.h"

#include <numeric>
#include <utility>

namespace stridescope::watch {

void WorkSpread::Amounts::takeMost(std::int64_t amount, std::int64_t block) {
    if (amount > most || (amount == most && block < first)) {
        most = amount;
        first = block;
    }
}

std::int64_t WorkSpread::Amounts::countFrom(std::int64_t amount) const {
    return std::reduce(blocks.begin() + floorLog2(amount), blocks.end());
}

void WorkSpread::end() {
    for (const auto& [all, amount] : {std::pair(&m_byBytes, std::exchange(m_bytes, 0)),
                                      std::pair(&m_byInstructions, m_block->instructions)}) {
        all->takeMost(amount, m_block->number);
        all->blocks.at(floorLog2(amount)) += amount > 0 ? 1 : 0;
    }
}

void WorkSpread::add(const WorkSpread& other) {
    for (const auto member : {&WorkSpread::m_byBytes, &WorkSpread::m_byInstructions}) {
        Amounts& own = this->*member;
        own.takeMost((other.*member).most, (other.*member).first);
        std::ranges::transform(own.blocks, (other.*member).blocks, own.blocks.begin(), std::plus());
    }
}

} // namespace stridescope::watch
