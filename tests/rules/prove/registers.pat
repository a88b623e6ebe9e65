include "../machine.pat";

fixed register mode: 32;
op G_SET_MODE<T: s32>(m: T) { does mode = m + 1 }
inst SET_MODE(m: GPR) { asm "mode {m}"  bits (0):29 m:3  does mode = m }

select forgets_to_add: G_SET_MODE(m) => SET_MODE(m);
