"""Prints every variable of every frame at each call of `probe`."""

import gdb


def variables(frame: gdb.Frame) -> list[gdb.Symbol]:
    found, block = [], frame.block()
    while True:
        found += [symbol for symbol in block if symbol.is_variable or symbol.is_argument]
        if block.function:
            return found
        block = block.superblock


def main() -> None:
    gdb.execute("set suppress-cli-notifications on\nbreak *probe\nbreak *finish\ncontinue")
    stop = 0
    while gdb.newest_frame().name() == "probe":
        frame = gdb.newest_frame().older()
        while frame.name() != "main":
            place = f"seen at stop {stop}, {frame.name()}:{frame.find_sal().line}"
            print(place)
            for symbol in variables(frame):
                value = symbol.value(frame)
                # Addresses differ between builds.
                if value.type.code == gdb.TYPE_CODE_PTR and not value.is_optimized_out:
                    value = value.dereference()
                parts = [(f.name, value[f]) for f in value.type.fields()] if value.type.code == gdb.TYPE_CODE_STRUCT else [("", value)]
                for name, part in parts:
                    print(f"{place}: {symbol.name} {name} = {part}")
            frame = frame.older()
        stop += 1
        gdb.execute("continue")
    print("finished")


main()
