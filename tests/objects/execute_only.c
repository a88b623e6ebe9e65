// The section of execute-only code says so, and holds no table.
//! on: m4
//! flags: -mexecute-only
//! has: \.text +PROGBITS .* AXy
//! lacks: \stb[bh]\s
//! on: m4
//! flags: -mexecute-only
//! options: --function-sections
//! has: \.text\.dispatch +PROGBITS .* AXy
//! lacks: PROGBITS .* AX +\d
//! on: aarch64
//! flags: -mexecute-only
//! has: \.text +PROGBITS .* AXy
//! lacks: \sbr\s
//! on: m4
//! has: \stb[bh]\s
//! lacks: AXy
void a(void), b(void), c(void), d(void), e(void), f(void);
int dispatch(int n) {
    switch (n) {
    case 0: a(); break;
    case 1: b(); break;
    case 2: c(); break;
    case 3: d(); break;
    case 4: e(); break;
    case 5: f(); break;
    }
    return n;
}
