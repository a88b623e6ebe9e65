// The two kinds of memory operand, and the addresses that each takes in.

imm Scale(v): 8 range 1..9 if is_power_of_two(v) encode ctz(v);
/// R_X86_64_PC32. A far offset could leave the 2 GiB that the small code model promises.
symbol near: 64 range -(1 << 24)..1 << 24 relocation 2 relative displacement;

operand Mem(base: Base, disp: imm64, index: R64?, scale: Scale) {
    asm  "(%{base})" if disp == 0 && index == none
    asm  "{disp}(%{base})" if index == none
    asm  "(%{base},%{index},{scale})" if disp == 0
    asm  "{disp}(%{base},%{index},{scale})"
    does base + disp + index * zext(scale, 64)
}
operand Global(name: near) { asm "{name}(%rip)"  does name }

// Memory and a register of the instruction's width, or a digit of its opcode.
bits m_with(N, needs_rex, code, r, at) = indirect(N, needs_rex, code, r, at.base, at.disp, at.index, at.scale);
bits g_with(N, needs_rex, code, r, at) = relative_to_rip(N, needs_rex, code, r, at.name);

pattern scaled(index, scale) {
    index with scale = 1;
    G_SHL:s64(index, const n) if n in 1..4 with scale = 1 << n;
}
pattern m_pointer(whole, at) {
    whole with at = Mem(whole, 0, none, 1);
    whole @ G_PTR_ADD(base, const disp) with at = Mem(base, disp, none, 1);
    whole @ G_PTR_ADD(base, scaled(index, scale)) with at = Mem(base, 0, index, scale);
    whole @ G_PTR_ADD(G_PTR_ADD(base, scaled(index, scale)), const disp) with at = Mem(base, disp, index, scale);
    whole @ G_PTR_ADD(G_PTR_ADD(base, const disp), scaled(index, scale)) with at = Mem(base, disp, index, scale);
}
pattern g_pointer(whole, at) {
    whole @ G_GLOBAL_VALUE(name) with at = Global(name);
    whole @ G_PTR_ADD(G_GLOBAL_VALUE(name), const disp) with at = Global(name + disp);
}

// The letter in names, and the operand.
list places = [(m, Mem), (g, Global)];
for (X, _) in places { pattern X#_address(at) { X#_pointer(_whole, at); } }

addressing core | float { offsets -(1 << 30)..1 << 30; scales 1, 2, 4, 8; }
