// FPCR, which holds the floating-point unit's modes, and FPSR, which holds what has happened to it.

fixed register fpcr: 64;
fixed register fpsr: 64;

enum FloatControl { fpcr = sys(3, 3, 4, 4, 0) }
enum FloatStatus { fpsr = sys(3, 3, 4, 4, 1) }

for (Group, reads, writes) in [(FloatControl, { d = fpcr }, { fpcr = m }), (FloatStatus, { d = fpsr }, { fpsr = m })] {
    inst MRS_#Group(out d: GPR, r: Group) { asm "mrs {d}, {r}"  bits 1101 0101 001 r:16 d:5  does reads  is side_effects }
    inst MSR_#Group(r: Group, m: GPR) { asm "msr {r}, {m}"  bits 1101 0101 000 r:16 m:5  does writes }
    op G_READ_REGISTER_#Group<T: s64>(out d: T, r: Group) { does reads  is side_effects }
    op G_WRITE_REGISTER_#Group<T: s64>(r: Group, m: T) { does writes  is changes_float_mode }
    legalize G_READ_REGISTER_#Group, G_WRITE_REGISTER_#Group { legal; }
    select read_float_register: G_READ_REGISTER_#Group(r) => MRS_#Group(r);
    select write_float_register: G_WRITE_REGISTER_#Group(r, m) => MSR_#Group(r, m);
}

// The bits of FPCR that are no mode.
fn reserved_bits = ~0x07ff_bf07;

op G_GET_ROUNDING<T: s32>(out d: T) { does d = rounding_in(fpcr)  is side_effects }
op G_SET_ROUNDING<T: s32>(mode: T) { does fpcr = with_rounding(fpcr, mode)  is changes_float_mode }
op G_GET_FPMODE<T: s32>(out d: T) { does d = fpcr  is side_effects }
op G_SET_FPMODE<T: s32>(m: T) { does fpcr = zext(m, 64)  is changes_float_mode }
op G_RESET_FPMODE() { does fpcr = fpcr & reserved_bits  is changes_float_mode }
/// As the C library lays out an `fenv_t`.
op G_GET_FPENV<T: s64>(out d: T) { does d = fpsr[31:0] ++ fpcr[31:0]  is side_effects }
op G_SET_FPENV<T: s64>(m: T) { does { fpcr = zext(m[31:0], 64); fpsr = m >> 32 }  is changes_float_mode }
op G_RESET_FPENV() { does { fpcr = fpcr & reserved_bits; fpsr = 0 }  is changes_float_mode }
legalize G_GET_ROUNDING, G_SET_ROUNDING, G_GET_FPMODE, G_SET_FPMODE, G_RESET_FPMODE, G_GET_FPENV, G_SET_FPENV, G_RESET_FPENV {
    lower;
}

for (control, status) in [(G_READ_REGISTER_FloatControl(fpcr), G_READ_REGISTER_FloatStatus(fpsr))],
    (SetControl, SetStatus) in [(G_WRITE_REGISTER_FloatControl, G_WRITE_REGISTER_FloatStatus)]
{
    lower get_rounding: G_GET_ROUNDING() => G_AND(G_LSHR(G_ADD(G_GET_FPMODE(), 1 << 22), 22), 3);
    lower set_rounding: G_SET_ROUNDING(mode)
        => SetControl(fpcr, G_OR(G_AND(control, ~0xc0_0000), G_ZEXT(G_SHL(G_AND(G_SUB(mode, 1), 3), 22))));
    lower get_float_modes: G_GET_FPMODE() => G_TRUNC(control);
    lower set_float_modes: G_SET_FPMODE(m) => SetControl(fpcr, G_ZEXT(m));
    lower reset_float_modes: G_RESET_FPMODE() => SetControl(fpcr, G_AND(control, reserved_bits));
    lower get_float_environment: G_GET_FPENV() => G_OR(G_AND(control, 0xffff_ffff), G_SHL(status, 32));
    lower set_float_environment: G_SET_FPENV(m) => { SetControl(fpcr, G_AND(m, 0xffff_ffff)); SetStatus(fpsr, G_LSHR(m, 32)) };
    lower reset_float_environment: G_RESET_FPENV() => { G_RESET_FPMODE(); SetStatus(fpsr, 0) };
}
