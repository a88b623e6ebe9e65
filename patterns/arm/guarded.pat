// IT blocks over whole basic blocks. To every pass they are still branches round those blocks, which follow at once.

/// Each member's index is the mask for an even condition: a set bit for each `e`, and one to end it.
enum Guarded { none, itttt, ittt, ittte, itt, ittet, itte, ittee, it, itett, itet, itete, ite, iteet, itee, iteee }
label skipped;

/// The instructions up to `otherwise` run only if the condition holds. A 16-bit one among them sets no flags.
inst IT(cc: Cond, flags: Flags, shape: Guarded, otherwise: skipped) {
    asm  "{shape} {cc} @ else {otherwise}"
    bits 1011 1111 cc:4 (if cc[0] { -shape } else { shape })[3:0]
    does if !holds(cc, flags) { jump(otherwise) }  requires shape != Guarded.none
    guards cc else opposite(cc)
}
/// Ends the first block under an IT that has two.
inst SkipElse(to: skipped) { asm ""  does jump(to) }
