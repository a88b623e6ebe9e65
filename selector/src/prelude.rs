//! The generic opcodes, by name only.

pub mod op {
    use tinsel_tables::Opcode;
    pub const G_CONSTANT: Opcode = Opcode(0);
    pub const G_IMPLICIT_DEF: Opcode = Opcode(1);
    pub const G_FREEZE: Opcode = Opcode(2);
    pub const COPY: Opcode = Opcode(3);
    pub const G_ADD: Opcode = Opcode(4);
    pub const G_SUB: Opcode = Opcode(5);
    pub const G_MUL: Opcode = Opcode(6);
    pub const G_UMULH: Opcode = Opcode(7);
    pub const G_SMULH: Opcode = Opcode(8);
    pub const G_UDIV: Opcode = Opcode(9);
    pub const G_SDIV: Opcode = Opcode(10);
    pub const G_UREM: Opcode = Opcode(11);
    pub const G_SREM: Opcode = Opcode(12);
    pub const G_UDIVREM: Opcode = Opcode(13);
    pub const G_SDIVREM: Opcode = Opcode(14);
    pub const G_AND: Opcode = Opcode(15);
    pub const G_OR: Opcode = Opcode(16);
    pub const G_XOR: Opcode = Opcode(17);
    pub const G_SHL: Opcode = Opcode(18);
    pub const G_LSHR: Opcode = Opcode(19);
    pub const G_ASHR: Opcode = Opcode(20);
    pub const G_FSHL: Opcode = Opcode(21);
    pub const G_FSHR: Opcode = Opcode(22);
    pub const G_ROTR: Opcode = Opcode(23);
    pub const G_SMIN: Opcode = Opcode(24);
    pub const G_SMAX: Opcode = Opcode(25);
    pub const G_UMIN: Opcode = Opcode(26);
    pub const G_UMAX: Opcode = Opcode(27);
    pub const G_ABS: Opcode = Opcode(28);
    pub const G_CTLZ: Opcode = Opcode(29);
    pub const G_CTTZ: Opcode = Opcode(30);
    pub const G_CTPOP: Opcode = Opcode(31);
    pub const G_BSWAP: Opcode = Opcode(32);
    pub const G_BITREVERSE: Opcode = Opcode(33);
    pub const G_UADDO: Opcode = Opcode(34);
    pub const G_SADDO: Opcode = Opcode(35);
    pub const G_USUBO: Opcode = Opcode(36);
    pub const G_SSUBO: Opcode = Opcode(37);
    pub const G_UMULO: Opcode = Opcode(38);
    pub const G_SMULO: Opcode = Opcode(39);
    pub const G_UADDSAT: Opcode = Opcode(40);
    pub const G_SADDSAT: Opcode = Opcode(41);
    pub const G_USUBSAT: Opcode = Opcode(42);
    pub const G_SSUBSAT: Opcode = Opcode(43);
    pub const G_ICMP: Opcode = Opcode(44);
    pub const G_SELECT: Opcode = Opcode(45);
    pub const G_TRUNC: Opcode = Opcode(46);
    pub const G_ZEXT: Opcode = Opcode(47);
    pub const G_SEXT: Opcode = Opcode(48);
    pub const G_ANYEXT: Opcode = Opcode(49);
    pub const G_ZEXT_INREG: Opcode = Opcode(50);
    pub const G_SEXT_INREG: Opcode = Opcode(51);
    pub const G_ASSERT_ZEXT: Opcode = Opcode(52);
    pub const G_ASSERT_SEXT: Opcode = Opcode(53);
    pub const G_ASSERT_ALIGN: Opcode = Opcode(54);
    pub const G_UBFX: Opcode = Opcode(55);
    pub const G_SBFX: Opcode = Opcode(56);
    pub const G_BITCAST: Opcode = Opcode(57);
    pub const G_PTRTOINT: Opcode = Opcode(58);
    pub const G_INTTOPTR: Opcode = Opcode(59);
    pub const G_ADDRSPACE_CAST: Opcode = Opcode(60);
    pub const G_PTR_ADD: Opcode = Opcode(61);
    pub const G_MERGE_VALUES: Opcode = Opcode(62);
    pub const G_UNMERGE_VALUES: Opcode = Opcode(63);
    pub const G_ADD_PAIR: Opcode = Opcode(64);
    pub const G_SUB_PAIR: Opcode = Opcode(65);
    pub const G_ICMP_PAIR: Opcode = Opcode(66);
    pub const G_UMUL_LOHI: Opcode = Opcode(67);
    pub const G_SMUL_LOHI: Opcode = Opcode(68);
    pub const G_FCONSTANT: Opcode = Opcode(69);
    pub const G_FADD: Opcode = Opcode(70);
    pub const G_FSUB: Opcode = Opcode(71);
    pub const G_FMUL: Opcode = Opcode(72);
    pub const G_FDIV: Opcode = Opcode(73);
    pub const G_FREM: Opcode = Opcode(74);
    pub const G_FMA: Opcode = Opcode(75);
    pub const G_FMULADD: Opcode = Opcode(76);
    pub const G_FNEG: Opcode = Opcode(77);
    pub const G_FABS: Opcode = Opcode(78);
    pub const G_FCOPYSIGN: Opcode = Opcode(79);
    pub const G_FSQRT: Opcode = Opcode(80);
    pub const G_FMINNUM: Opcode = Opcode(81);
    pub const G_FMAXNUM: Opcode = Opcode(82);
    pub const G_FCMP: Opcode = Opcode(83);
    pub const G_FPEXT: Opcode = Opcode(84);
    pub const G_FPTRUNC: Opcode = Opcode(85);
    pub const G_SITOFP: Opcode = Opcode(86);
    pub const G_UITOFP: Opcode = Opcode(87);
    pub const G_FPTOSI: Opcode = Opcode(88);
    pub const G_FPTOUI: Opcode = Opcode(89);
    pub const G_FRAME_INDEX: Opcode = Opcode(90);
    pub const G_GLOBAL_VALUE: Opcode = Opcode(91);
    pub const G_LOAD: Opcode = Opcode(92);
    pub const G_ZEXTLOAD: Opcode = Opcode(93);
    pub const G_SEXTLOAD: Opcode = Opcode(94);
    pub const G_STORE: Opcode = Opcode(95);
    pub const G_ATOMIC_CMPXCHG: Opcode = Opcode(96);
    pub const G_FENCE: Opcode = Opcode(97);
    pub const G_MEMCPY: Opcode = Opcode(98);
    pub const G_MEMMOVE: Opcode = Opcode(99);
    pub const G_MEMSET: Opcode = Opcode(100);
    pub const G_DYN_STACKALLOC: Opcode = Opcode(101);
    pub const G_STACKSAVE: Opcode = Opcode(102);
    pub const G_STACKRESTORE: Opcode = Opcode(103);
    pub const G_VASTART: Opcode = Opcode(104);
    pub const G_VAARG: Opcode = Opcode(105);
    pub const G_VACOPY: Opcode = Opcode(106);
    pub const G_FRAME_ADDRESS: Opcode = Opcode(107);
    pub const G_RETURN_ADDRESS: Opcode = Opcode(108);
    pub const G_THREAD_POINTER: Opcode = Opcode(109);
    pub const G_BUILD_VECTOR: Opcode = Opcode(110);
    pub const G_EXTRACT_VECTOR_ELT: Opcode = Opcode(111);
    pub const G_INSERT_VECTOR_ELT: Opcode = Opcode(112);
    pub const G_SHUFFLE_VECTOR: Opcode = Opcode(113);
    pub const G_MASKED_LOAD: Opcode = Opcode(114);
    pub const G_MASKED_STORE: Opcode = Opcode(115);
    pub const G_GATHER: Opcode = Opcode(116);
    pub const G_SCATTER: Opcode = Opcode(117);
    pub const G_PHI: Opcode = Opcode(118);
    pub const G_BR: Opcode = Opcode(119);
    pub const G_BRCOND: Opcode = Opcode(120);
    pub const G_SWITCH: Opcode = Opcode(121);
    pub const G_BRJT: Opcode = Opcode(122);
    pub const G_BRINDIRECT: Opcode = Opcode(123);
    pub const G_UNREACHABLE: Opcode = Opcode(124);
    pub const G_TRAP: Opcode = Opcode(125);
    pub const G_PARAMS: Opcode = Opcode(126);
    pub const G_CALL: Opcode = Opcode(127);
    pub const G_RETURN: Opcode = Opcode(128);
    pub const INLINEASM: Opcode = Opcode(129);
    pub const G_FRINT: Opcode = Opcode(130);
    pub const G_FCEIL: Opcode = Opcode(131);
    pub const G_FFLOOR: Opcode = Opcode(132);
    pub const G_INTRINSIC_TRUNC: Opcode = Opcode(133);
    pub const G_INTRINSIC_ROUND: Opcode = Opcode(134);
    pub const G_ATOMICRMW_XCHG: Opcode = Opcode(135);
    pub const G_ATOMICRMW_ADD: Opcode = Opcode(136);
    pub const G_ATOMICRMW_SUB: Opcode = Opcode(137);
    pub const G_ATOMICRMW_AND: Opcode = Opcode(138);
    pub const G_ATOMICRMW_NAND: Opcode = Opcode(139);
    pub const G_ATOMICRMW_OR: Opcode = Opcode(140);
    pub const G_ATOMICRMW_XOR: Opcode = Opcode(141);
    pub const G_ATOMICRMW_MAX: Opcode = Opcode(142);
    pub const G_ATOMICRMW_MIN: Opcode = Opcode(143);
    pub const G_ATOMICRMW_UMAX: Opcode = Opcode(144);
    pub const G_ATOMICRMW_UMIN: Opcode = Opcode(145);
    pub const G_ATOMICRMW_FADD: Opcode = Opcode(146);
    pub const G_ATOMICRMW_FSUB: Opcode = Opcode(147);
    pub const G_VECREDUCE_ADD: Opcode = Opcode(148);
    pub const G_VECREDUCE_MUL: Opcode = Opcode(149);
    pub const G_VECREDUCE_AND: Opcode = Opcode(150);
    pub const G_VECREDUCE_OR: Opcode = Opcode(151);
    pub const G_VECREDUCE_XOR: Opcode = Opcode(152);
    pub const G_VECREDUCE_SMAX: Opcode = Opcode(153);
    pub const G_VECREDUCE_SMIN: Opcode = Opcode(154);
    pub const G_VECREDUCE_UMAX: Opcode = Opcode(155);
    pub const G_VECREDUCE_UMIN: Opcode = Opcode(156);
    pub const G_VECREDUCE_FMAX: Opcode = Opcode(157);
    pub const G_VECREDUCE_FMIN: Opcode = Opcode(158);
    pub const G_VECREDUCE_SEQ_FADD: Opcode = Opcode(159);
    pub const G_VECREDUCE_SEQ_FMUL: Opcode = Opcode(160);
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum IntPred {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}
impl IntPred {
    pub const ALL: &[IntPred] = &[
        IntPred::Eq,
        IntPred::Ne,
        IntPred::Ugt,
        IntPred::Uge,
        IntPred::Ult,
        IntPred::Ule,
        IntPred::Sgt,
        IntPred::Sge,
        IntPred::Slt,
        IntPred::Sle,
    ];
    pub fn name(self) -> &'static str {
        ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"][self as usize]
    }
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FloatPred {
    False,
    Oeq,
    Ogt,
    Oge,
    Olt,
    Ole,
    One,
    Ord,
    Uno,
    Ueq,
    Ugt,
    Uge,
    Ult,
    Ule,
    Une,
    True,
}
impl FloatPred {
    pub const ALL: &[FloatPred] = &[
        FloatPred::False,
        FloatPred::Oeq,
        FloatPred::Ogt,
        FloatPred::Oge,
        FloatPred::Olt,
        FloatPred::Ole,
        FloatPred::One,
        FloatPred::Ord,
        FloatPred::Uno,
        FloatPred::Ueq,
        FloatPred::Ugt,
        FloatPred::Uge,
        FloatPred::Ult,
        FloatPred::Ule,
        FloatPred::Une,
        FloatPred::True,
    ];
    pub fn name(self) -> &'static str {
        [
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
            "true",
        ][self as usize]
    }
}
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ordering {
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}
impl Ordering {
    pub const ALL: &[Ordering] = &[
        Ordering::NotAtomic,
        Ordering::Unordered,
        Ordering::Monotonic,
        Ordering::Acquire,
        Ordering::Release,
        Ordering::AcqRel,
        Ordering::SeqCst,
    ];
    pub fn name(self) -> &'static str {
        ["not_atomic", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"][self as usize]
    }
}
pub static RULES: tinsel_tables::RuleSet = tinsel_tables::RuleSet {
    files: &[],
    features: &[],
    registers: &[],
    classes: &[],
    banks: &[],
    disjoint_spaces: &[],
    imm_kinds: &[],
    insts: &[],
    exprs: &[],
    guard_texts: &[],
    rules: &[],
    tables: [&[]; 6],
    naive_tables: [&[]; 6],
    always_legal: &[],
};
