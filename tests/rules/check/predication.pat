include "../machine.pat";
enum When { yes, no }
label ahead;
inst Unmarked() { asm "nop"  bits (0):16  does barrier  is predicable }
inst HalfMarked() { asm "nop{?}" "nop"  bits (0):32  does barrier }
inst Stays(cc: When) { asm "it {cc}"  bits (0):15 cc:1  does barrier  guards cc else cc }
inst Numbered(cc: When, to: ahead) { asm "it {cc}"  bits (0):15 cc:1  does if cc { jump(to) }  guards cc else 1 }
