#include "core/simulate/line_marks.h"

#include <algorithm>
#include <utility>

namespace stridescope::sim {
namespace {

bool isNamed(const ptx::Function& function, std::int64_t offset) {
    return std::ranges::any_of(function.scopes, [&](const ptx::SourceScope& scope) {
        return std::ranges::any_of(scope.variables, [&](const ptx::SourceVariable& each) {
            return each.offset && offset >= *each.offset &&
                   offset < *each.offset + each.type->bytes;
        });
    });
}

LineMark markOf(const Program& program, const Op& op, const ptx::Function& function) {
    const ptx::Instruction& source = *op.source;
    const bool isUsers =
        !source.place.isGuessed && program.module.files.contains(source.place.file);
    const bool isInFrame =
        op.site && op.site->space == ptx::Space::Local && op.spread == Spread::Own;
    const bool stores = op.site && op.site->motion != Motion::Read;
    return {.line = isUsers ? std::int64_t{source.place.file} << 32 | source.place.line : 0,
            .isJump = source.opcode == "bra" && op.ins == 0,
            .reads = op.site && !isInFrame && !stores,
            .writes = stores ? !isInFrame || isNamed(function, op.offset)
                             : source.opcode.starts_with("bar")};
}

/// The body of a loop begins a step, and so does its last part, which is the third of a `for`.
void markLoop(const std::vector<Op>& ops, std::size_t head, std::size_t end,
              std::vector<LineMark>& marks) {
    if (std::ranges::none_of(std::span(marks).subspan(head, end - head),
                             [](const LineMark& each) { return each.reads || each.writes; })) {
        return;
    }
    std::size_t last = head;
    bool hasExit = false;
    for (std::size_t at = head; at < end; ++at) {
        if (!hasExit && ops[at].source->opcode == "bra" && std::cmp_greater(ops[at].target, end)) {
            hasExit = marks[at].endsLoop = marks[at + 1].beginsStep = true;
            marks[at].guards = false;
        }
        // The instruction that began the block may have needed no Op.
        if (at > head &&
            std::any_of(ops[at - 1].source + 1, ops[at].source + 1,
                        [](const ptx::Instruction& each) { return each.beginsBlock; })) {
            last = at;
        }
    }
    marks[last].beginsStep |= marks[last].line != 0 && marks[last].line == marks[head].line;
}

} // namespace

std::vector<LineMark> lineMarksOf(const Program& program) {
    const std::vector<Op>& ops = program.ops;
    std::vector<LineMark> marks;
    for (auto routine = program.routines.begin(); marks.size() < ops.size();) {
        if (routine + 1 != program.routines.end() && routine[1].start <= std::ssize(marks)) {
            ++routine;
        } else {
            marks.push_back(markOf(program, ops[marks.size()], routine->function));
        }
    }
    for (std::size_t at = ops.size(); at-- > 0;) {
        LineMark& mark = marks[at];
        const auto target = static_cast<std::size_t>(ops[at].target);
        const bool isLast = at + 1 == ops.size() || ops[at].source->opcode == "ret";
        mark.comingLine = mark.line != 0 || isLast ? mark.line : marks[at + 1].comingLine;
        if (mark.isJump) {
            mark.line = marks[target].line;
            mark.comingLine = std::max(mark.line, marks[target].comingLine);
        } else if (ops[at].source->opcode == "bra") {
            for (std::size_t next = at + 1;
                 next < target && marks[next].line == mark.line && !mark.guards; ++next) {
                mark.guards = marks[next].writes;
            }
        }
    }
    for (std::size_t at = 0; at < ops.size(); ++at) {
        if (marks[at].isJump && std::cmp_less(ops[at].target, at)) {
            markLoop(ops, ops[at].target, at, marks);
        }
    }
    return marks;
}

} // namespace stridescope::sim
