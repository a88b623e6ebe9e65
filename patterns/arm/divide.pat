// Division.

for (I, name, is_unsigned, quotient) in [(SDIV, "sdiv", 0, a / b), (UDIV, "udiv", 1, a /u b)] {
    inst I(out d: GPR, a: GPR, b: GPR) {
        asm  "{name}{?} {d}, {a}, {b}"
        bits 1111 1011 10 is_unsigned:1 1 a:4  1111 d:4 1111 b:4
        does d = if b == 0 { b } else { quotient }  needs hwdiv  latency divide
    }
}

select signed_divide: G_SDIV:s32(a, b) => SDIV(a, b);
select unsigned_divide: G_UDIV:s32(a, b) => UDIV(a, b);
