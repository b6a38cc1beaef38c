#pragma once

#include <array>

// What random kernels are made of. <a|b> is a choice. $r, $q, $h, $f, $d and $p are any register of
// 32, 64 or 16 bits, any float, any double and any predicate, and a capital marks the result. $n is
// a 32-bit register or a number, and $m is the mask of the lanes that have come the same way. The
// registers u, v, wide and is hold nothing from one statement to the next.

namespace stridescope::simtest {

inline constexpr std::array conditions{
    "setp.<lt|le|gt|ge>.<u32|s32> $P, $r, $n;",
    "setp.<lt|ge>.<and|or|xor>.s32 $P, $r, $r, <|!>$p;",
    "and.b32 u, <sum|i|lane>, <1|3|6|32>; setp.<eq|ne>.u32 $P, u, 0;",
    "setp.<lt|gt>.u32 $P, <t|lane>, <1|7|16|31|40>;",
    "setp.<lt|hs>.u64 $P, $q, $q;",
    "setp.<lt|ge>.<u16|s16> $P, $h, $h;",
    "setp.<lt|le|ne|gtu|geu|num>.f32 $P, $f, $f;",
    "setp.<lt|ge|leu>.f64 $P, $d, $d;",
    "<and|or|xor>.pred $P, $p, $p;",
    "not.pred $P, $p;"};

inline constexpr std::array arithmetic{
    "<add|sub|min|max|mul.lo|mul.hi>.<u32|s32> $R, $r, $n;", "<add|sub>.u32 $R, $r, sum;",
    "mad.<lo|hi>.<u32|s32> $R, $r, $n, $r;", "<and|or|xor>.b32 $R, $r, $n;",
    "<not.b32|neg.s32|abs.s32|popc.b32|clz.b32|brev.b32|mov.b32|bfind.u32> $R, $r;",
    "and.b32 u, $r, <31|63>; <shl.b32|shr.u32|shr.s32> $R, $r, <u|u|1|5|31>;",
    "shf.<l|r>.<wrap|clamp>.b32 $R, $r, $r, $r;", "bfe.<u32|s32> $R, $r, <0|3|16|29>, <1|8|13>;",
    "prmt.b32 $R, $r, $r, <0x3210|0x5140|0x7362|0x0123|0xB9A4>;",
    // The divisor is neither 0 nor -1.
    "shr.s32 u, $r, <0|12|24>; lop3.b32 u, u, 1, 2, 0x54; <div|rem>.<u32|s32> $R, $r, <u|u|7|10>;",
    "selp.b32 $R, $n, $n, $p;", "@<|!>$p <add|sub>.u32 $R, $r, $n;",
    "add.cc.u32 u, $r, $r; addc.u32 $R, $r, u;",
    "<add|sub|min|max|mul.lo|mul.hi>.<u64|s64> $Q, $q, $q;", "<and|or|xor>.b64 $Q, $q, $q;",
    "and.b32 u, $r, 63; <shl.b64|shr.u64|shr.s64> $Q, $q, <u|2|32|45>;",
    "mad.wide.<u32|s32> $Q, $r, $r, $q;", "mul.wide.<u32|s32> $Q, $r, $r;",
    "cvt.u64.u32 wide, $r; or.b64 wide, wide, 1; <div|rem>.<u64|s64> $Q, $q, wide;",
    "mov.b64 $Q, {$r, sum};", "mov.b64 {u, $R}, $q;", "selp.b64 $Q, $q, $q, $p;",
    "<add|sub|min|max|mul.lo>.<u16|s16> $H, $h, $h;", "<shl.b16|shr.u16|shr.s16> $H, $h, <1|3|9>;",
    "mul.wide.<u16|s16> $R, $h, $h;", "cvt.<u16|sat.s16>.s32 $H, $r;",
    "cvt.<u32.u16|s32.s16|s32.s8> $R, $h;", "cvt.<u64.u32|s64.s32> $Q, $r;", "cvt.u32.u64 $R, $q;",
    "<add.rn|sub.rn|mul.rn|div.rn|min|max|add.rz|mul.rm>.f32 $F, $f, $f;",
    "fma.rn.f32 $F, $f, <0f3F000000|0fBFC00000|0f3DCCCCCD>, $f;", "fma.rn.f32 $F, $f, $f, $f;",
    "<neg|abs|rcp.rn|cvt.rni.f32|cvt.rmi.f32|cvt.sat.f32>.f32 $F, $f;",
    "abs.f32 u, $f; sqrt.rn.f32 $F, u;", "shr.s32 u, $r, <0|16|24>; cvt.<rn|rz>.f32.s32 $F, u;",
    "cvt.rn.f32.<u64|s64> $F, $q;", "cvt.<rzi|rni>.<s32|u32>.f32 $R, $f;",
    "selp.f32 $F, $f, $f, $p;", "<add.rn|sub.rn|mul.rn|div.rn|min|max>.f64 $D, $d, $d;",
    "fma.rn.f64 $D, $d, $d, $d;", "abs.f64 wide, $d; sqrt.rn.f64 $D, wide;", "cvt.f64.f32 $D, $f;",
    "cvt.rn.f32.f64 $F, $d;", "cvt.rn.f64.<s32|u32> $D, $r;", "cvt.rzi.s64.f64 $Q, $d;",
    // `own` is the local address of a private array of 32 bytes, and `far` is a generic pointer to
    // another, which in a function is the caller's.
    "and.b32 u, $r, 28; cvt.u64.u32 wide, u; add.u64 wide, own, wide; st.local.u32 [wide], $r;",
    "and.b32 u, $r, 28; cvt.u64.u32 wide, u; add.u64 wide, own, wide; ld.local.u32 $R, [wide];",
    "and.b32 u, $r, 30; cvt.u64.u32 wide, u; add.u64 wide, far, wide; st.<u8|u16> [wide], $h;",
    "and.b32 u, $r, 28; cvt.u64.u32 wide, u; add.u64 wide, far, wide; ld.<u32|s16|u8> $R, [wide];",
    "st.local.u64 [own+<0|8|16|24>], $q;", "ld.local.u64 $Q, [own+<0|8|16|24>];"};

/// Each counter sees only one operation, so that the order does not matter.
inline constexpr std::array kernelStatements{
    "and.b32 u, $r, 7; mad.wide.u32 wide, u, 4, out; <red.global.add.u32|atom.global.add.u32 u,> "
    "[wide], $r;",
    "and.b32 u, $r, 7; mad.wide.u32 wide, u, 4, out; red.global.xor.b32 [wide+32], $r;",
    "and.b32 u, $r, 7; mad.wide.u32 wide, u, 4, out; atom.global.max.s32 u, [wide+64], $r;",
    "and.b32 u, $r, 3; mad.wide.u32 wide, u, 8, out; red.global.add.u64 [wide+96], $q;",
    "and.b32 u, $r, 255; mad.wide.u32 wide, u, 4, in; ld.global<|.nc>.u32 $R, [wide];",
    "st.global.u32 [mine+<0|4>], $r;",
    "ld.global.u32 $R, [mine+<0|4>];"};

/// `live` is the lanes of $m that have not ended. What comes from any other lane is not used.
inline constexpr std::array warpStatements{
    "vote.sync.ballot.b32 $R, <|!>$p, $m;",
    "vote.sync.<all|any|uni>.pred $P, <|!>$p, $m;",
    "redux.sync.<add.u32|min.s32|max.u32|xor.b32> $R, $r, live;",
    "and.b32 u, $r, 3; match.any.sync.b32 $R, u, live;",
    "and.b32 u, $r, 31; shr.u32 v, live, u; and.b32 v, v, 1; setp.ne.u32 is, v, 0; selp.b32 u, u, "
    "lane, is; shfl.sync.idx.b32 $R, $r, u, 31, $m;",
    "and.b32 u, block, 7; add.u32 u, u, <1|8|16>; shfl.sync.bfly.b32 v, $r, u, 31, $m; xor.b32 u, "
    "u, lane; shr.u32 u, live, u; and.b32 u, u, 1; setp.ne.u32 is, u, 0; selp.b32 $R, v, sum, is;",
    "mov.u32 u, <1|2|16>; shfl.sync.down.b32 v, $r, u, 31, $m; add.u32 u, u, lane; shr.u32 u, "
    "live, u; and.b32 u, u, 1; setp.ne.u32 is, u, 0; selp.b32 $R, v, sum, is;",
    "bar.warp.sync $m;"};

} // namespace stridescope::simtest
