// The three address spaces. Each has instructions and limits of its own.
//
//     space        pointer  accesses
//     0  global    64 bits  up to 8 bytes, aligned; the stack is here
//     3  local     16 bits  up to 4 bytes, aligned
//     4  constant  32 bits  loads of up to 8 bytes, at any address

disjoint 0, 3, 4;

// An access that is not legal falls through to the generic clauses, which split it until it is.
legalize G_STORE { widen s1 to s64; }
legalize G_LOAD, G_ZEXTLOAD, G_STORE {
    legal core, ptr64 mem(space == 0, size in [1, 2, 4, 8], align >= size);
    legal core, ptr16 mem(space == 3, size in [1, 2, 4], align >= size);
}
legalize G_LOAD, G_ZEXTLOAD { legal core, ptr32 mem(space == 4, size in [1, 2, 4, 8]); }

// No load extends the sign.
legalize G_SEXTLOAD { lower s64; }
for bytes in [1, 2, 4] {
    lower load_then_extend: G_SEXTLOAD:s64(p) mem(size == bytes) => G_SEXT_INREG(G_ZEXTLOAD(p), 8 * bytes);
}

/// A register, and a constant that is added to it.
pattern based(base, offset) {
    base with offset = 0;
    G_PTR_ADD(base, const offset);
}

/// Every load extends with zeros, which suits a value whose upper bits may be anything too.
pattern loaded(address, number, bytes, needed) {
    G_LOAD(address) mem(space == number, size == bytes, align >= needed);
    G_ZEXTLOAD(address) mem(space == number, size == bytes, align >= needed);
}

// The letter and number of the space, the top bit of its addresses, the size, and the alignment that it needs.
list writable = [
    (G, 0, 63, 1, 1), (G, 0, 63, 2, 2), (G, 0, 63, 4, 4), (G, 0, 63, 8, 8),
    (L, 3, 15, 1, 1), (L, 3, 15, 2, 2), (L, 3, 15, 4, 4),
];
list read_only = [(C, 4, 31, 1, 1), (C, 4, 31, 2, 1), (C, 4, 31, 4, 1), (C, 4, 31, 8, 1)];

for accesses in [writable, read_only], (S, number, top, bytes, needed) in accesses {
    inst LD#S#bytes(out d: Any, base: Base, offset: simm16) {
        asm  "ld{S}.{bytes} {d}, [{base} + {offset}]"
        bits 010 number:3 (ctz(bytes)):2 d:4 base:4 offset:16
        does d = zext(load((base + offset)[top:0], bytes), 64)  aligned needed  reaches number
    }
    select load: loaded(based(base, offset), number, bytes, needed) if width(base) == top + 1 => LD#S#bytes(base, offset);
}

for (S, number, top, bytes, needed) in writable {
    inst ST#S#bytes(x: Any, base: Base, offset: simm16) {
        asm  "st{S}.{bytes} {x}, [{base} + {offset}]"
        bits 011 number:3 (ctz(bytes)):2 x:4 base:4 offset:16
        does store((base + offset)[top:0], zext(x, 8 * bytes))  aligned needed  reaches number
    }
    select store: G_STORE(x, based(base, offset)) mem(space == number, size == bytes, align >= needed)
        if width(base) == top + 1 && width(x) >= 8 * bytes
        => ST#S#bytes(x, base, offset);
}

role spill: STG8;
role reload: LDG8;
addressing core { offsets -32768..32768; }
