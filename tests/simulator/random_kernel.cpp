#include "tests/simulator/random_kernel.h"

#include "core/model/strings.h"
#include "tests/simulator/dice.h"
#include "tests/simulator/random_statements.h"

#include <fmt/core.h>
#include <map>
#include <utility>

namespace stridescope::simtest {
namespace {

constexpr int deepest = 3;
constexpr int counterWords = 16;

const std::map<char, int> registerCounts{{'r', 6}, {'q', 2}, {'h', 2},
                                         {'f', 3}, {'d', 2}, {'p', 3}};

/// How each kind of register enters the checksum. The bits of a NaN are not defined.
const std::map<char, std::string> observations{
    {'r', "mov.b32 u, #;"},
    {'q', "mov.b64 {u, v}, #; mad.lo.u32 u, v, 77, u;"},
    {'h', "cvt.u32.u16 u, #;"},
    {'f', "setp.nan.f32 is, #, #; mov.b32 u, #; selp.b32 u, 1, u, is;"},
    {'d',
     "setp.nan.f64 is, #, #; mov.b64 {u, v}, #; mad.lo.u32 u, v, 77, u; selp.b32 u, 1, u, is;"},
    {'p', "selp.b32 u, 5, 9, #;"}};

constexpr const char* declarations = R"(.reg .b32 r<6>, m<5>, n<5>, u, v, sum, live;
.reg .b64 q<2>, wide, own, far, frame;
.reg .b16 h<2>;
.reg .f32 f<3>;
.reg .f64 d<2>;
.reg .pred p<3>, is;
)";

class Writer {
public:
    Writer(std::uint64_t seed, bool hasWarps)
        : m_dice(seed), m_hasWarps(hasWarps), m_cooperates(seed % 3 != 0), m_exits(seed % 3 != 1) {}

    Job job() {
        constexpr std::array sizes{32, 33, 64, 80, 96, 127, 160};
        m_threads = m_dice.among(sizes);
        const int blocks = 1 + m_dice.below(3);
        m_text = moduleStart;
        for (const int count = m_dice.below(4); m_functions < count; ++m_functions) {
            function();
        }
        kernel();
        Words input(512);
        for (std::uint64_t& word : input) {
            word = m_dice.next();
        }
        // With NVIDIA's optimiser, about one of these kernels in 800 gives another output.
        return {.ptx = m_text,
                .blocks = blocks,
                .threads = m_threads,
                .input = std::make_shared<const Words>(std::move(input)),
                .outputWords = static_cast<std::size_t>(counterWords + 2 * blocks * m_threads),
                .isOptimised = false};
    }

private:
    /// Where a statement stands.
    struct Place {
        int depth = 0;
        bool isUniform = true; ///< Every thread of the block that has not ended comes here.
        std::vector<std::string> escapes; ///< The labels that a jump may go to.

        Place inner(bool staysUniform) const {
            return {depth + 1, isUniform && staysUniform, escapes};
        }
    };

    bool cooperates() const { return m_cooperates && m_isInKernel; }
    bool hasMasks() const { return cooperates() && m_hasWarps; }
    std::string newLabel() { return fmt::format("L{}", m_labels++); }
    void line(const std::string& text) { m_text += text + "\n"; }

    std::string anyOperand(char kind) {
        if (kind == 'n' && m_dice.oneIn(3)) {
            const int shift = m_dice.below(32);
            return std::to_string(static_cast<std::int32_t>(m_dice.next()) >> shift);
        }
        kind = kind == 'n' ? 'r' : kind;
        return kind + std::to_string(m_dice.below(registerCounts.at(kind)));
    }

    /// Makes a pattern's choices from left to right, and gives the register of its result.
    std::string write(std::string_view pattern, int depth = 0) {
        std::string result;
        for (std::size_t at = 0; at < pattern.size(); ++at) {
            if (pattern[at] == '<') {
                const std::size_t end = pattern.find('>', at);
                m_text += m_dice.among(split(pattern.substr(at + 1, end - at - 1), '|'));
                at = end;
            } else if (pattern[at] != '$') {
                m_text += pattern[at];
            } else if (const char kind = pattern[++at]; kind == 'm') {
                m_text += fmt::format("m{}", depth);
            } else if (kind >= 'a') {
                m_text += anyOperand(kind);
            } else {
                result = anyOperand(static_cast<char>(kind - 'A' + 'a'));
                m_text += result;
            }
        }
        m_text += '\n';
        return result;
    }

    void observe(const std::string& name) {
        if (!name.empty()) {
            line(replaced(observations.at(name[0]), "#", name) +
                 " shf.l.wrap.b32 sum, sum, sum, 7; mad.lo.u32 sum, sum, 69069, u;");
        }
    }

    /// Gives every register and two private arrays a value that follows from `sum`. The frame is
    /// laid out as LLVM does it.
    void begin() {
        line(fmt::format(
            ".local .align 8 .b8 __local_depot{0}[64];\nmov.u64 frame, __local_depot{0};",
            m_functions));
        line("add.u64 own, frame, 0;");
        if (m_isInKernel) {
            line("cvta.local.u64 wide, frame; add.u64 far, wide, 32;");
        }
        for (const auto& [kind, count] : registerCounts) {
            const char* pattern = kind == 'r'   ? "mov.b32 #, sum;"
                                  : kind == 'q' ? "mul.wide.s32 #, sum, sum;"
                                  : kind == 'h' ? "cvt.u16.u32 #, sum;"
                                  : kind == 'f'
                                      ? "cvt.rn.f32.s32 #, sum; mul.rn.f32 #, #, 0f32000000;"
                                  : kind == 'd' ? "cvt.rn.f64.s32 #, sum; div.rn.f64 #, #, 1e7;"
                                                : "setp.lt.s32 #, sum, 0;";
            for (int number = 0; number < count; ++number) {
                line("mad.lo.u32 sum, sum, 1664525, 1013904223; " +
                     replaced(pattern, "#", kind + std::to_string(number)));
            }
        }
        for (int byte = 0; byte < 32; byte += 8) {
            write(fmt::format("st.local.v2.u32 [own+{}], {{$r, $r}};", byte));
            if (m_isInKernel) {
                write(fmt::format("st.u64 [far+{}], $q;", byte));
            }
        }
    }

    void function() {
        line(fmt::format(
            ".func (.param .b32 result) function{}(.param .b32 seed, .param .b64 pointer) {{\n{}",
            m_functions, declarations));
        line(".reg .b32 i, t, lane;\nmov.u32 t, %tid.x; mov.u32 i, %ctaid.x; mov.u32 lane, "
             "%laneid;");
        line("ld.param.b32 sum, [seed]; ld.param.b64 far, [pointer];");
        begin();
        const std::string end = newLabel();
        statements({1, false, {end}}, 3 + m_dice.below(6));
        line(end + ": st.param.b32 [result], sum; ret;\n}");
    }

    void kernel() {
        m_isInKernel = true;
        line(std::string(kernelStart) + declarations + ".reg .b64 mine;\n.reg .b32 slot;");
        line(".shared .align 16 .b32 slots[160];\n.shared .align 4 .b32 counters[160];");
        line(fmt::format("mad.wide.u32 mine, i, 16, out; add.u64 mine, mine, {};",
                         8 * counterWords));
        line("mad.wide.u32 wide, i, 4, in; ld.global.u32 sum, [wide];");
        begin();
        if (cooperates()) {
            // The last warp may not be full.
            line("sub.u32 u, t, lane; sub.u32 u, threads, u; shl.b32 m0, 1, u; sub.u32 m0, m0, 1;");
            line("mov.u32 u, counters; mad.lo.u32 u, t, 4, u; st.shared.u32 [u], 0;");
            line("mov.u32 slot, slots; mad.lo.u32 slot, t, 4, slot; st.shared.u32 [slot], sum;");
            barrier();
        }
        const std::string end = newLabel();
        statements({0, true, {end}}, 12 + m_dice.below(20));
        line(end + ":");
        for (const auto& [kind, count] : registerCounts) {
            for (int number = 0; number < count; ++number) {
                observe(kind + std::to_string(number));
            }
        }
        line("st.global.u32 [mine+8], sum; ret;\n}");
    }

    /// The aligned form is only for whole warps.
    void barrier() { line(m_exits ? "barrier.sync 0;" : "bar.sync 0;"); }

    void statements(const Place& place, int count) {
        while (count-- > 0) {
            statement(place);
        }
    }

    void body(const Place& place) { statements(place, 1 + m_dice.below(5)); }

    void statement(const Place& place) {
        const int kind = m_dice.below(40);
        if (kind < 4 && place.depth < deepest) {
            branch(place);
        } else if (kind >= 4 && kind < 7 && place.depth < deepest) {
            loop(place);
        } else if (kind == 7 && place.depth < deepest && !cooperates()) {
            table(place);
        } else if (kind == 8 || kind == 9) {
            leave(place);
        } else if (kind == 10 && m_functions > 0) {
            call();
        } else if (kind >= 11 && kind < 14 && m_isInKernel) {
            observe(write(m_dice.among(kernelStatements)));
        } else if (kind >= 14 && kind < 19 && hasMasks()) {
            write("setp.eq.u32 is, t, t; vote.sync.ballot.b32 live, is, $m;", place.depth);
            observe(write(m_dice.among(warpStatements), place.depth));
        } else if (kind >= 19 && kind < 22 && cooperates() && place.isUniform) {
            exchange();
        } else {
            observe(write(kind >= 37 ? m_dice.among(conditions) : m_dice.among(arithmetic)));
        }
    }

    void branch(const Place& place) {
        const std::string other = newLabel();
        const std::string end = newLabel();
        const std::string condition = write(m_dice.among(conditions));
        const int depth = place.depth;
        if (hasMasks()) {
            line(
                fmt::format("vote.sync.ballot.b32 m{0}, {1}, m{2}; @!{1} xor.b32 m{0}, m{0}, m{2};",
                            depth + 1, condition, depth));
        }
        line(fmt::format("@!{} bra {};", condition, other));
        body(place.inner(false));
        line(fmt::format("bra {};\n{}:", end, other));
        statements(place.inner(false), m_dice.below(4));
        line(end + ":");
    }

    void loop(const Place& place) {
        const std::string head = newLabel();
        const std::string end = newLabel();
        const bool isUniform = m_isInKernel && m_dice.oneIn(3);
        const int depth = place.depth + 1;
        write(fmt::format("and.b32 n{}, {}, 3;", depth, isUniform ? "block" : "$r"));
        if (cooperates()) {
            line(fmt::format("mov.b32 m{}, m{};", depth, place.depth));
        }
        line(fmt::format("{0}: setp.ge.s32 is, n{1}, {2}; sub.s32 n{1}, n{1}, 1;", head, depth,
                         m_dice.below(2)));
        if (hasMasks()) {
            line(fmt::format("vote.sync.ballot.b32 m{0}, is, m{0};", depth));
        }
        line(fmt::format("@!is bra {};", end));
        Place inner = place.inner(isUniform);
        inner.escapes.insert(inner.escapes.end(), {head, end});
        body(inner);
        line(fmt::format("bra {};\n{}:", head, end));
    }

    /// A switch, some of whose cases fall through.
    void table(const Place& place) {
        const std::vector<std::string> labels{newLabel(), newLabel(), newLabel(), newLabel()};
        const std::string name = newLabel();
        write(fmt::format("{0}: .branchtargets {1};\nand.b32 u, $r, 3; brx.idx u, {0};", name,
                          joined(labels, ", ")));
        for (std::size_t i = 0; i + 1 < labels.size(); ++i) {
            line(labels[i] + ":");
            statements(place.inner(false), 1 + m_dice.below(2));
            line(m_dice.oneIn(3) ? "" : fmt::format("bra {};", labels.back()));
        }
        line(labels.back() + ":");
    }

    /// A jump would make the masks wrong, but nothing waits for a thread that has ended.
    void leave(const Place& place) {
        write("and.b32 u, sum, <0x300|0x700|0xF00>; setp.eq.u32 is, u, 0;");
        if (m_isInKernel && m_exits && m_dice.oneIn(2)) {
            write("@is st.global.u32 [mine+12], sum; @is <exit|ret>;");
        } else if (!cooperates()) {
            line(fmt::format("@is bra {};", m_dice.among(place.escapes)));
        }
    }

    void call() {
        line("{ .param .b32 given; .param .b64 address; .param .b32 taken;");
        write("cvta.local.u64 wide, own; st.param.b32 [given], $r; st.param.b64 [address], "
              "<far|wide>;");
        line(fmt::format("call (taken), function{}, (given, address);", m_dice.below(m_functions)));
        observe(write("ld.param.b32 $R, [taken]; }"));
    }

    void exchange() {
        const bool counts = m_dice.oneIn(3);
        write(counts ? "and.b32 u, $r, 28; mov.u32 v, counters; add.u32 u, u, v; "
                       "red.shared.add.u32 [u], $r;"
                     : "st.shared.u32 [slot], $r;");
        barrier();
        observe(write(counts ? "ld.shared.u32 $R, [counters+<0|4|12|28>];"
                             : "rem.u32 u, $r, threads; mov.u32 v, slots; mad.lo.u32 u, u, 4, v; "
                               "ld.shared.u32 $R, [u];"));
        barrier();
    }

    Dice m_dice;
    bool m_hasWarps;
    bool m_cooperates; ///< The kernel has barriers, and functions of warps if there are any.
    bool m_exits;
    bool m_isInKernel = false;
    int m_threads = 0;
    int m_functions = 0;
    int m_labels = 0;
    std::string m_text;
};

} // namespace

Job randomKernel(std::uint64_t seed, bool hasWarps) {
    return Writer(seed, hasWarps).job();
}

} // namespace stridescope::simtest
