// Shuffles, votes, matches, reductions and __syncwarp.

#include "core/simulate/families.h"
#include "core/simulate/meeting.h"

namespace stridescope::sim {
namespace {

enum class Direction { Up, Down, Butterfly, Index };

void shuffle(Meeting& meeting) {
    const auto direction = static_cast<Direction>(meeting.op().mode);
    const Row values = meeting.source(0);
    const Row given = meeting.source(1);
    const Row limits = meeting.source(2);
    const Row members = meeting.members();
    Row isInRange{};
    const Row from = rowOf([&](int lane) {
        const auto by = static_cast<int>(given[lane] & 31);
        const auto segment = static_cast<int>(limits[lane] >> 8 & 31);
        const int last = (lane & segment) | (static_cast<int>(limits[lane] & 31) & ~segment);
        const int other = direction == Direction::Up          ? lane - by
                          : direction == Direction::Down      ? lane + by
                          : direction == Direction::Butterfly ? lane ^ by
                                                              : (lane & segment) | (by & ~segment);
        isInRange[lane] = predicateOf(direction == Direction::Up ? other >= last : other <= last);
        return isInRange[lane] != 0 ? other : lane;
    });
    Row origins{};
    if (meeting.warp.hasUnset) {
        const Row ofValues = meeting.origins(0);
        const Row ofLanes = meeting.origins(1);
        origins = rowOf([&](int lane) { return std::max(ofValues[from[lane]], ofLanes[lane]); });
    }
    // What comes from a lane that takes no part is undefined, which matters only if it is used.
    const Mask strays = meeting.lanes & lanesWhere([&](int lane) {
                            return (members[lane] >> from[lane] & 1) == 0;
                        });
    forEachLane(strays, [&](int lane) {
        origins[lane] = meeting.warp.block->originOf(
            {Diagnostic::Cause::InactiveLane, &meeting.op().source->place,
             meeting.warp.threadOf(lane), nullptr, from[lane]});
    });
    meeting.setResult(0, 0, rowOf([&](int lane) { return values[from[lane]]; }), origins);
    meeting.setResult(1, 0, isInRange);
}

enum class Question { All, Any, Uniform, Ballot };

void vote(Meeting& meeting) {
    const Mask votes = meeting.votes(0);
    const Row members = meeting.members();
    const auto question = static_cast<Question>(meeting.op().mode);
    meeting.setResult(0, 0, rowOf([&](int lane) {
                          const Mask ayes = votes & members[lane];
                          return question == Question::Ballot ? ayes
                                 : question == Question::Any
                                     ? predicateOf(ayes != 0)
                                     : predicateOf(ayes == members[lane] ||
                                                   (question == Question::Uniform && ayes == 0));
                      }),
                      meeting.originsOfMembers(0));
}

/// `mode` is 1 where all must match.
void match(Meeting& meeting) {
    const Row low = meeting.source(0);
    const Row high = meeting.op().in[0].rows == 2 ? meeting.source(0, 1) : Row{};
    const Row members = meeting.members();
    const Row same = rowOf([&](int lane) {
        const Mask alike = members[lane] & lanesWhere([&](int other) {
                               return low[other] == low[lane] && high[other] == high[lane];
                           });
        return meeting.op().mode == 1 && alike != members[lane] ? 0 : alike;
    });
    const Row origins = meeting.originsOfMembers(0);
    meeting.setResult(0, 0, same, origins);
    meeting.setResult(1, 0, rowOf([&](int lane) { return predicateOf(same[lane] != 0); }), origins);
}

void reduce(Meeting& meeting) {
    const Op& op = meeting.op();
    const Row values = meeting.source(0);
    const Row members = meeting.members();
    const Word sign = op.type.isSigned() ? 1U << 31 : 0;
    meeting.setResult(0, 0, rowOf([&](int lane) {
                          Word total = values[lane];
                          forEachLane(members[lane] & ~laneBits[lane], [&](int other) {
                              const Word next = values[other];
                              const bool isBelow = (next ^ sign) < (total ^ sign);
                              total = std::array{total + next,           isBelow ? next : total,
                                                 isBelow ? total : next, total & next,
                                                 total | next,           total ^ next}
                                          .at(op.mode);
                          });
                          return total;
                      }),
                      meeting.originsOfMembers(0));
}

void synchronise(Meeting& meeting) {
    const Row members = meeting.members();
    Warp& warp = meeting.warp;
    for (Mask left = meeting.lanes; left != 0;) {
        const Mask together = members[firstOf(left)] | laneBits[firstOf(left)];
        warp.block->observer->synchronised(warp.number, together, together == warp.alive);
        left &= ~together;
    }
}

} // namespace

bool decodeWarpFunction(Decoder& in) {
    Op& op = in.op();
    if (in.is({"activemask"})) {
        in.operands(in.type(), {});
        op.run = [](Warp& warp, const Op& own) {
            warp.write(own.out[0], 0, rowFilledWith(warp.active));
        };
        return true;
    }
    if (!in.is({"shfl", "vote", "match", "redux", "bar"})) {
        return false;
    }
    in.require(in.take("sync"));
    if (in.take("warp")) {
        meetAt(in, synchronise, &in.operand(0));
        return true;
    }
    op.type = in.type();
    for (const ptx::Operand& result : in.itemsOf(0)) {
        in.result(result, wordType);
    }
    in.is({"vote"}) ? in.predicate(in.operand(1)) : in.source(in.operand(1), op.type);
    if (in.is({"shfl"})) {
        op.mode = static_cast<int>(in.choose({"up", "down", "bfly", "idx"}));
        in.source(in.operand(2), wordType);
        in.source(in.operand(3), wordType);
    } else {
        op.mode = static_cast<int>(in.is({"vote"}) ? in.choose({"all", "any", "uni", "ballot"})
                                   : in.is({"match"})
                                       ? in.choose({"any", "all"})
                                       : in.choose({"add", "min", "max", "and", "or", "xor"}));
    }
    in.require(op.type.isInteger() || op.type.isPredicate());
    meetAt(in,
           in.is({"shfl"})    ? fastest<shuffle>(in.program().launch.usesVectors)
           : in.is({"vote"})  ? vote
           : in.is({"match"}) ? match
                              : reduce,
           &in.operand(op.ins + 1));
    return true;
}

} // namespace stridescope::sim
