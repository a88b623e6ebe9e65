//! A target of a dozen instructions, and a quick way to write its functions.

use std::sync::LazyLock;

use object::elf;
use tinsel_ir::mir::{
    Block, Definition, Entity, Function, InlineAsm, Module, Operand, Origin, Position, Signature, Symbol, SymbolKind,
    Ty,
};
use tinsel_ir::tables::platform::{Key, Setting};
use tinsel_ir::tables::{self, *};
use tinsel_ir::{GENERIC, Machine, Result, op};
use tinsel_mc::{CompiledFunction, Emitter, Output};

pub const FLAGS: Operand = Operand::Reg(PhysReg(13));

pub fn r(number: u8) -> Operand {
    Operand::Reg(PhysReg(number))
}

pub fn block(index: usize) -> Operand {
    Operand::Block(Block::new(index))
}

pub fn machine() -> Machine {
    static RULES: LazyLock<RuleSet> = LazyLock::new(rules);
    Machine::new(&RULES, Features::EMPTY)
}

const GENERIC_COUNT: u16 = op::INLINEASM.0 + 1;

const BLANK: InstInfo = InstInfo {
    orders: None,
    reaches: None,
    name: "generic",
    operands: &[],
    results: 0,
    props: Props::GENERIC,
    type_variables: &[],
    requires: None,
    commutes: None,
    accesses: 0,
    align: 1,
    needs: Features::EMPTY,
    cost: 1,
    latency: 1,
    timing: None,
    does: &[],
    asm: &[],
    lines: 1,
    encoding: Encoding::EMPTY,
    relaxed: None,
    pooled: None,
    lanes: None,
    shorter: &[],
};

fn rules() -> RuleSet {
    use AsmPiece::{Operand as Op, TableStart, Text};
    let names = ["r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11", "r12", "flags"];
    let registers = (0..).zip(names).map(|(number, name)| RegInfo {
        name,
        bits: 32,
        number,
        units: UnitSet::only(number.into()),
        is_zero: false,
    });
    let classes = [0x1fff, 0xff, 0x2000].map(|members| ClassInfo {
        name: "class",
        order: &[],
        members: RegSet([members, 0, 0, 0]),
        ty: Ty::S32,
        takes_slots: false,
        parts: &[],
        is_zeroing: false,
    });
    let [any, low, flags] = [0, 1, 2].map(|class| OperandKind::Register(ClassId(class)));

    let mut exprs = Vec::new();
    let mut expr = |node| {
        exprs.push(node);
        ExprId(exprs.len() as u16 - 1)
    };
    let (argument, four) = (expr(Expr::Local(0)), expr(Expr::Literal { value: 4, width: 0 }));
    let from_pc = Some(expr(Expr::Apply(tables::Function::Sub, [argument, four, argument])));

    let mut kinds = Vec::new();
    let mut kind = |form, min, max, step, encode| {
        kinds.push(ImmKind { name: "kind", form, width: 32, min, max, step, test: None, encode });
        OperandKind::Immediate(ImmKindId(kinds.len() as u8 - 1))
    };
    let id = |index: u16| Opcode(GENERIC_COUNT + index);
    let byte = kind(ImmForm::Number, 0, 255, 1, None);
    let list = kind(ImmForm::RegisterList(ClassId(1)), 1, 255, 1, None);
    let condition = kind(ImmForm::Enum(&["eq", "ne"]), 0, 1, 1, None);
    let near = kind(ImmForm::Label, -2044, 2050, 2, from_pc);
    let nearer = kind(ImmForm::Label, -252, 258, 2, from_pc);
    let far = kind(ImmForm::Label, -(1 << 22) + 4, (1 << 22) + 2, 2, from_pc);
    let call = ImmForm::Symbol { relocation: elf::R_ARM_THM_PC22, at: 0, relative: true, is_displacement: false };
    let callee = kind(call, -(1 << 22) + 4, (1 << 22) + 2, 1, from_pc);
    let low_half =
        ImmForm::Symbol { relocation: elf::R_ARM_THM_MOVW_ABS_NC, at: 0, relative: false, is_displacement: false };
    let address = kind(low_half, 0, 255, 1, None);
    let [byte_entry, half_entry] = [510, 131_070].map(|max| kind(ImmForm::Label, 0, max, 2, None));
    let [bytes, halves] = [0, 1].map(|entry| kind(ImmForm::Table { entry: Some(id(entry)) }, 0, 0, 1, None));

    // A field is an operand, its first bit, a width and a position.
    let inst = |name, kinds: &[OperandKind], asm: &[AsmPiece], bytes: &[u8], fields: &[(u8, u8, u8, u16)]| {
        let operand = |&kind| OperandInfo { name: "operand", kind, tied_to: None, early: false };
        let field = |&(index, from, width, at)| Field { source: FieldSource::Operand(index), from, width, at };
        InstInfo {
            name,
            operands: Vec::from_iter(kinds.iter().map(operand)).leak(),
            results: 0,
            props: Props::NONE,
            asm: asm.to_vec().leak(),
            encoding: Encoding {
                bytes: bytes.to_vec().leak(),
                fields: Vec::from_iter(fields.iter().map(field)).leak(),
                branches: &[],
            },
            ..BLANK
        }
    };
    let data = |info| InstInfo { props: Props::DATA, ..info };
    let jump = |info, relaxed| InstInfo { props: Props::TERMINATOR | Props::NO_FALLTHROUGH, relaxed, ..info };
    let entry = |directive| [Text(directive), Op(0), Text("-"), TableStart, Text(")/2")];
    let long_offset = [(0, 1, 11, 16), (0, 12, 11, 0)];
    let movs = Shortening {
        to: id(9),
        operands: &[ShortOperand::Same(0), ShortOperand::Clobber(PhysReg(13)), ShortOperand::Same(1)],
        guard: None,
        file: 0,
        line: 0,
    };
    let mov = inst(
        "MOV",
        &[any, byte],
        &[Text("mov.w "), Op(0), Text(", #"), Op(1)],
        &[0x4f, 0xf0, 0, 0],
        &[(0, 0, 4, 24), (1, 0, 8, 16)],
    );
    let own = [
        data(inst("BYTE", &[byte_entry], &entry(".byte ("), &[0], &[(0, 1, 8, 0)])),
        data(inst("HALF", &[half_entry], &entry(".2byte ("), &[0, 0], &[(0, 1, 16, 0)])),
        jump(inst("TBB", &[bytes], &[Text("tbb [pc, r0]")], &[0xdf, 0xe8, 0, 0xf0], &[]), Some(id(3))),
        jump(inst("TBH", &[halves], &[Text("tbh [pc, r0, lsl #1]")], &[0xdf, 0xe8, 0x10, 0xf0], &[]), None),
        jump(inst("B", &[near], &[Text("b.n "), Op(0)], &[0, 0xe0], &[(0, 1, 11, 0)]), Some(id(5))),
        jump(inst("BW", &[far], &[Text("b.w "), Op(0)], &[0, 0xf0, 0, 0xb8], &long_offset), None),
        InstInfo {
            props: Props::TERMINATOR,
            ..inst(
                "BCC",
                &[nearer, condition, flags],
                &[Text("b"), Op(1), Text(".n "), Op(0)],
                &[0, 0xd0],
                &[(0, 1, 8, 0), (1, 0, 4, 8)],
            )
        },
        jump(inst("RET", &[], &[Text("bx lr")], &[0x70, 0x47], &[]), None),
        InstInfo { results: 1, shorter: vec![movs].leak(), ..mov },
        InstInfo {
            results: 2,
            ..inst(
                "MOVS",
                &[low, flags, byte],
                &[Text("movs "), Op(0), Text(", #"), Op(2)],
                &[0, 0x20],
                &[(0, 0, 3, 8), (2, 0, 8, 0)],
            )
        },
        InstInfo { results: 1, ..inst("CMP", &[flags], &[Text("cmp r0, #0")], &[0, 0x28], &[]) },
        inst("BL", &[callee], &[Text("bl "), Op(0)], &[0, 0xf0, 0, 0xf8], &long_offset),
        inst("MOVW", &[address], &[Text("movw r0, #:lower16:"), Op(0)], &[0x40, 0xf2, 0, 0], &[(0, 0, 8, 16)]),
        inst("PUSH", &[list], &[Text("push "), Op(0)], &[0, 0xb4], &[(0, 0, 8, 0)]),
        inst("NOP", &[], &[Text("nop")], &[0, 0xbf], &[]),
    ];
    let registers = Vec::from_iter(registers).leak();
    RuleSet {
        units: Box::leak(Box::new(RuleSet::units_of(registers))),
        registers,
        classes: classes.to_vec().leak(),
        imm_kinds: kinds.leak(),
        exprs: exprs.leak(),
        settings: settings(),
        insts: [&[BLANK; GENERIC_COUNT as usize][..], &own].concat().leak(),
        ..*GENERIC
    }
}

fn settings() -> &'static [Setting] {
    let all: [(_, &[u32], &[&str]); 14] = [
        (Key::Machine, &[elf::EM_ARM as u32], &[]),
        (Key::Flags, &[elf::EF_ARM_EABI_VER5], &[]),
        (Key::Address, &[4], &[]),
        (Key::ImplicitAddends, &[], &[]),
        (Key::Absolute, &[4, elf::R_ARM_ABS32], &[]),
        (Key::Relative, &[4, elf::R_ARM_REL32], &[]),
        (Key::Structor, &[elf::R_ARM_TARGET1], &["(target1)"]),
        (Key::Nop, &[0, 0xbf], &[]),
        (Key::FunctionTag, &[1], &[]),
        (Key::Mapping, &[], &["$t", "$d"]),
        (Key::Cpu, &[], &[".syntax unified", ".thumb"]),
        (Key::FunctionAlias, &[], &[".thumb_set"]),
        (Key::TypePrefix, &[], &["%"]),
        (Key::LongestInstruction, &[4], &[]),
    ];
    all.map(|(key, numbers, texts)| Setting { key, when: &[], is_else: false, numbers, texts }).to_vec().leak()
}

/// A function being written, block after block.
#[derive(Clone)]
pub struct Code(pub Function);

impl Code {
    pub fn new(module: &mut Module, name: &str) -> Code {
        let symbol = module.declare(name);
        (module[symbol].kind, module[symbol].definition) = (SymbolKind::Function, Definition::Code);
        Code(Function::new(symbol, Signature::default())).block()
    }

    pub fn symbol(&self) -> Symbol {
        self.0.symbol
    }

    pub fn block(mut self) -> Code {
        let block = self.0.new_block();
        self.0.append_block(block);
        self
    }

    pub fn inst(self, name: &str, operands: &[Operand]) -> Code {
        let opcode = machine().rules.opcode_named(name).unwrap();
        self.add(opcode, machine().rules.inst(opcode).results.into(), operands)
    }

    pub fn nops(self, count: usize) -> Code {
        let nop = machine().rules.opcode_named("NOP").unwrap();
        (0..count).fold(self, |code, _| code.add(nop, 0, &[]))
    }

    pub fn table(mut self, targets: &[usize]) -> Code {
        let table = self.0.jump_tables.push(targets.iter().copied().map(Block::new).collect());
        self.inst("TBB", &[table.into()])
    }

    pub fn assembly(mut self, asm: InlineAsm, results: &[Operand], inputs: &[Operand]) -> Code {
        let asm = Operand::Asm(self.0.asms.push(asm));
        self.add(op::INLINEASM, results.len(), &[results, &[asm], inputs].concat())
    }

    fn add(mut self, opcode: Opcode, results: usize, operands: &[Operand]) -> Code {
        let end = Position::End(Block::new(self.0.block_count() - 1));
        self.0.insert(end, opcode, results, operands, Origin::UNKNOWN);
        self
    }

    pub fn emit(&self, module: &Module, output: Output) -> Result<CompiledFunction> {
        Emitter::default().function(&mut self.0.clone(), module, &machine(), output)
    }

    pub fn text(&self, module: &Module) -> String {
        String::from_utf8(self.emit(module, Output::Assembly).unwrap().bytes().to_vec()).unwrap()
    }
}
