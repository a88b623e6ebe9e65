inst OwnJump(to: within_2k) { asm "b.n {to}"  bits 11100 to[11:1]  does jump(to)  relax B_wide }
select own_jump: G_BR(to) => OwnJump(to);
