"""Steps through `run`. At each instruction, unwinding must give the registers that the function was entered with."""

import gdb

SAVED: dict[str, list[str]] = {
    "aarch64": [f"x{n}" for n in range(19, 30)] + [f"z{n}" for n in range(8, 16)],
    "arm": [f"r{n}" for n in range(4, 12)] + [f"d{n}" for n in range(8, 16)],
    "i386": ["rbx", "rbp", "r12", "r13", "r14", "r15"],
}


def own_frame() -> gdb.Frame:
    frame = gdb.newest_frame()
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
    return frame


def caller(frame: gdb.Frame, registers: list[str]) -> dict[str, str]:
    older = frame.older()
    values = {name: older.read_register(name) for name in registers}
    # A callee saves only the low half of a vector register.
    return {name: (it["d"]["u"][0] if name[0] == "z" else it).format_string(format="x") for name, it in values.items()}


def main() -> None:
    gdb.execute("break *run\ncontinue\ndelete")
    machine = gdb.newest_frame().architecture()
    known = {register.name for register in machine.registers()}
    saved = next(names for family, names in SAVED.items() if machine.name().startswith(family))
    registers = ["pc", "sp"] + [name for name in saved if name in known]
    entered: list[dict[str, str]] = []
    count = 0
    while True:
        frame = own_frame()
        place = {name: frame.read_register(name).format_string(format="x") for name in ["pc", "sp"]}
        if entered and place.items() <= entered[-1].items():
            entered.pop()
            if not entered:
                break
        function = frame.function()
        if function and function.symtab.filename.endswith("frames.c"):
            found = caller(frame, registers)
            is_entry = frame.pc() == int(function.value().address)
            if is_entry and (not entered or found["sp"] != entered[-1]["sp"] or found["pc"] != entered[-1]["pc"]):
                entered.append(found)
            assert found == entered[-1], f"{function.name} at {frame.pc():#x}: {found}, not {entered[-1]}"
            count += 1
        gdb.execute("stepi", to_string=True)
    print(f"\n{count} instructions unwind")


gdb.execute("set suppress-cli-notifications on")
main()
