// The low-overhead loops of ARMv8.1-M. A counted loop is first ordinary code whose counter lives in the link register,
// and that goes on while the counter, before its step, is above the step. That is just what LE and LETP test.

class Link: s32 = lr;

/// Takes the counter after its step.
op G_ARM_GOES_ON<B: s1, T: s32>(out d: B, stepped: T, step: number) {
    requires step in 0..1 << 31
    does d = step <u zext(stepped + step, 32)
}
legalize G_ARM_GOES_ON { legal; }

/// It only remains where the step itself cannot set the flags.
inst LoopTest(out flags: Flags, stepped: GPR, step: uimm8) {
    asm  "add.w {stepped}, {stepped}, #{step}" "subs.w {stepped}, {stepped}, #{step}"
    bits (0xf10):12 stepped:4  0000 stepped:4 step:8  (0xf1b):12 stepped:4  0000 stepped:4 step:8
    does flags = sub_flags(stepped + step, step)
}
select loop_branch: G_BRCOND(G_ARM_GOES_ON(stepped, step), to) => Bcc(hi, LoopTest(stepped, step), to);
select loop_truth: G_ARM_GOES_ON(stepped, step) => { let flags = LoopTest(stepped, step); MOVcci(MOVi(0), 1, hi, flags) };

label loop_start(v) range -4090..1 step 2 encode 4 - v;
label loop_end(v) range 6..4099 step 2 encode v - 4;
label after_compare(v) range 8 - (1 << 20)..(1 << 20) + 7 step 2 encode v - 8;

inst DLS(out count: Link, n: GPR) { asm "dls lr, {n}"  bits (0xf04):12 n:4  (0xe001):16  does count = n  needs v8_1m, lob }

// Out of range, these become what they stand for, which is why they give up the flags.
inst LE(out next: Link, out flags: Flags, count: next, to: loop_start) {
    asm  "le lr, {to}"
    bits (0xf00f):16  1100 to[1] to[11:2] 1
    does { flags = undefined(4); next = if 1 <u count { count - 1 } else { undefined(32) }; if 1 <u count { jump(to) } }
    needs v8_1m, lob  relax LE_far
}
inst LE_far(out next: Link, out flags: Flags, count: next, to: after_compare) {
    asm  "subs.w lr, lr, #1" "bhi.w {to}"
    bits (0xf1be0e01):32  11110 to[20] 1000 to[17:12]  10 to[18] 0 to[19] to[11:1]
    does { flags = undefined(4); next = count - 1; if 1 <u count { jump(to) } }
}
inst WLS(out count: Link, out flags: Flags, old: count, n: GPR, to: loop_end) {
    asm  "wls lr, {n}, {to}"
    bits (0xf04):12 n:4  1100 to[1] to[11:2] 1
    does { flags = undefined(4); count = if n == 0 { old } else { n }; if n == 0 { jump(to) } }
    needs v8_1m, lob  relax WLS_far
}
inst WLS_far(out count: Link, out flags: Flags, old: count, n: GPR, to: after_compare) {
    asm  "cmp.w {n}, #0" "beq.w {to}" "mov lr, {n}"
    bits (0xf1b):12 n:4  (0x0f00):16  11110 to[20] 0000 to[17:12]  10 to[18] 0 to[19] to[11:1]  0100 0110 1 n:4 110
    does { flags = undefined(4); count = if n == 0 { old } else { n }; if n == 0 { jump(to) } }
}
