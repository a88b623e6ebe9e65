// What the machines share. Each declares the classes and instructions that are named here, and `ADJUST`.

types core = s1 | s8 | s16 | s32 | s64 | ptr64;
bank gpr { core => GPR; }

abi small {
    pointer_bits 64;
    stack_align 8;
    any => Argument;
}
role jump: JUMP;
role call: CALL;
role return: RET;
role copy: MOVE64;
role spill: STORE64;
role reload: LOAD64;

legalize G_PARAMS, G_CALL, G_RETURN { custom; }
legalize G_CONSTANT, G_GLOBAL_VALUE, G_PTR_ADD, G_ADD, G_SUB, G_XOR, G_AND, G_OR, G_SHL, G_LSHR, G_ICMP { legal; }
legalize G_TRUNC, G_ANYEXT, G_ZEXT, G_LOAD, G_STORE, G_BITCAST, G_BR, G_BRCOND { legal; }

for cast in [G_TRUNC, G_ANYEXT] {
    select same_register: cast:core(x:core) => x;
}
select jump: G_BR(to) => JUMP(to);
