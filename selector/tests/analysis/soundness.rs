//! Known bits and sign bits hold of every result that an opcode's `does` can give.
//!
//! At the smallest widths this tries every partly known input with every value that it stands for, and at the usual
//! widths a seeded sample.

use std::collections::HashMap;

use fastrand::Rng;
use tinsel_ir::mir::{Cursor, Function, Module, Opcode, Operand, Position, Signature, Ty, Value};
use tinsel_ir::tables::{Bits, Effect, Evaluator, ImmForm, InstInfo, Leaf, OperandKind, Props};
use tinsel_ir::text::Printer;
use tinsel_ir::verify::check_types;
use tinsel_ir::{GENERIC, op};
use tinsel_selector::KnownBits;

/// The most combinations of inputs that are tried one and all.
const MAX_EXHAUSTIVE: usize = 10_000;
const SAMPLES: usize = 100;
const VALUES_PER_SAMPLE: usize = 6;

/// A partly known number: any bits, sign-extended from `significant`, with `zero` cleared and `one` set.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Partial {
    ty: Ty,
    significant: u32,
    zero: u128,
    one: u128,
}

impl Partial {
    fn all(ty: Ty) -> Vec<Partial> {
        let mut all = Vec::new();
        for significant in 1..=ty.bits() {
            // Knowing the sign would make this one of the numbers that are not extended.
            let masks = 0..1u128 << (significant - u32::from(significant < ty.bits()));
            for zero in masks.clone() {
                all.extend(masks.clone().filter(|one| one & zero == 0).map(|one| Partial {
                    ty,
                    significant,
                    zero,
                    one,
                }));
            }
        }
        all
    }

    fn random(ty: Ty, rng: &mut Rng) -> Partial {
        let mask = |rng: &mut Rng| match rng.u8(..5) {
            0 => 0,
            1 => u128::MAX,
            2 => u128::MAX << rng.u32(..ty.bits()),
            3 => u128::MAX << rng.u32(..7),
            _ => rng.u128(..),
        };
        let (known, bits) = (mask(rng), mask(rng) ^ u128::from(rng.u8(..) >> rng.u8(..8)));
        let significant = if rng.bool() { ty.bits() } else { rng.u32(1..=ty.bits()) };
        // Constants are sign-extended from 64 bits.
        let held = |bits: u128| bits as i64 as u128;
        Partial { ty, significant, zero: held(known & !bits), one: held(known & bits) }
    }

    fn given(self, bits: u128) -> u128 {
        (Bits::new(bits, self.significant).signed() as u128 & !self.zero | self.one) & Bits::mask(self.ty.bits())
    }

    fn members(self) -> Vec<u128> {
        let mut members: Vec<_> = (0..1 << self.significant).map(|bits| self.given(bits)).collect();
        members.sort_unstable();
        members.dedup();
        members
    }

    fn build(self, cursor: &mut Cursor) -> Value {
        let mut value = cursor.undefined(self.ty.to_integer());
        if self.significant < self.ty.bits() {
            let from = Operand::Imm(self.significant.into());
            value = cursor.compute(op::G_SEXT_INREG, self.ty.to_integer(), &[value.into(), from]);
        }
        value = cursor.binary_imm(op::G_AND, value, !self.zero as i64);
        value = cursor.binary_imm(op::G_OR, value, self.one as i64);
        cursor.reinterpret(self.ty, value)
    }
}

/// Every way to take one item from each list.
fn product<T: Clone>(lists: &[Vec<T>]) -> Vec<Vec<T>> {
    lists.iter().fold(vec![Vec::new()], |heads, list| {
        heads.iter().flat_map(|head| list.iter().map(|item| [&head[..], std::slice::from_ref(item)].concat())).collect()
    })
}

/// An operand with all but its run-time value decided.
#[derive(Clone, Copy)]
enum Slot {
    Typed(Ty),
    Number(i64),
}

fn forms(info: &InstInfo) -> Vec<Vec<Slot>> {
    let integers = [1, 2, 3, 4, 8, 16, 32, 64, 128].map(Ty::scalar);
    let types = [&integers[..], &[Ty::F16, Ty::F64, Ty::pointer(0, 16), Ty::pointer(0, 32)]].concat();
    let allowed = info.type_variables.iter().map(|set| types.iter().copied().filter(|&ty| set.contains(ty)).collect());
    let choices = |types: Vec<Ty>| {
        let choices = info.operands.iter().map(|operand| match operand.kind {
            OperandKind::Typed(variable) => vec![Slot::Typed(types[usize::from(variable)])],
            OperandKind::Immediate(kind) => match GENERIC.imm_kind(kind).form {
                ImmForm::Enum(members) => (0..members.len() as i64).map(Slot::Number).collect(),
                ImmForm::Number => [0, 1, 2, 3, 8, 31].map(Slot::Number).into(),
                _ => Vec::new(),
            },
            OperandKind::Register(_) => Vec::new(),
        });
        product(&choices.collect::<Vec<_>>())
    };
    product(&allowed.collect::<Vec<_>>()).into_iter().flat_map(choices).collect()
}

/// Runs a `does`. `None` means poison, undefined behaviour, or a meaning that needs more than 128 bits.
fn run(
    effects: &[Effect],
    operands: &[Bits],
    results: &mut [Bits],
    evaluator: &mut Evaluator,
    rng: &mut Rng,
) -> Option<()> {
    for &effect in effects {
        let mut env = |leaf| match leaf {
            Leaf::Operand(place) => Some(operands[usize::from(place.operand)]),
            Leaf::Width(place) => Some(Bits::number(operands[usize::from(place.operand)].width().into())),
            Leaf::HasFlags(..) => Some(Bits::number(0)),
            Leaf::Undefined(width) => Some(Bits::new(rng.u128(..), width.into())),
            _ => panic!("a pure opcode does not read {leaf:?}"),
        };
        match effect {
            Effect::Let(local, value) => {
                evaluator.eval(value, &mut env).map(|value| evaluator.set_local(local, value))?
            }
            Effect::Set(index, value) => {
                let index = usize::from(index);
                results[index] = evaluator.eval(value, &mut env)?.resize(operands[index].width());
            }
            Effect::If(condition, then) if evaluator.eval(condition, &mut env)?.is_true() => {
                run(then, operands, results, evaluator, rng)?
            }
            Effect::If(..) => {}
            _ => return None,
        }
    }
    Some(())
}

/// One form of an opcode, in a function of its own.
struct Trial {
    opcode: Opcode,
    form: Vec<Slot>,
    module: Module,
    function: Function,
    known: KnownBits,
    built: HashMap<Partial, Value>,
    meanings: HashMap<Vec<u128>, Option<Vec<Bits>>>,
    rng: Rng,
}

impl Trial {
    fn new(opcode: Opcode, form: Vec<Slot>) -> Trial {
        let mut module = Module::default();
        let mut function = Function::new(module.declare("trial"), Signature::default());
        let block = function.new_block();
        function.append_block(block);
        let (known, built, meanings) = Default::default();
        Trial { opcode, form, module, function, known, built, meanings, rng: Rng::with_seed(opcode.0.into()) }
    }

    fn meaning(&mut self, inputs: &[u128]) -> Option<&[Bits]> {
        if !self.meanings.contains_key(inputs) {
            let info = GENERIC.inst(self.opcode);
            let mut values = std::iter::repeat_n(&0, info.results.into()).chain(inputs);
            let operand = |slot: &Slot| match *slot {
                Slot::Typed(ty) => Bits::new(*values.next().unwrap(), ty.bits()),
                Slot::Number(number) => Bits::new(number as u128, 64),
            };
            let operands: Vec<_> = self.form.iter().map(operand).collect();
            let mut results = operands[..info.results.into()].to_vec();
            let ran = run(info.does, &operands, &mut results, &mut GENERIC.evaluator(), &mut self.rng);
            self.meanings.insert(inputs.to_vec(), ran.map(|()| results));
        }
        self.meanings[inputs].as_deref()
    }

    /// Checks what is claimed for these inputs on each of their `values`, and says whether anything was claimed.
    /// `None` for a form that is not well typed.
    fn check(&mut self, inputs: &[Partial], values: impl FnOnce() -> Vec<Vec<u128>>) -> Option<bool> {
        let result_count = usize::from(GENERIC.inst(self.opcode).results);
        let end = Position::End(self.function.entry().unwrap());
        let (mut cursor, mut inputs) = (Cursor::new(&mut self.function, end), inputs.iter());
        let operand = |(index, slot): (usize, &Slot)| match *slot {
            Slot::Typed(ty) if index < result_count => cursor.function.new_value(ty).into(),
            Slot::Typed(_) => Operand::Value(
                *self.built.entry(*inputs.next().unwrap()).or_insert_with_key(|it| it.build(&mut cursor)),
            ),
            Slot::Number(number) => Operand::Imm(number),
        };
        let operands: Vec<_> = self.form.iter().enumerate().map(operand).collect();
        let inst = cursor.emit(self.opcode, result_count, &operands);
        check_types(&self.function, inst, &GENERIC).ok()?;

        let claim = |index: usize| {
            let (function, value) = (&self.function, self.function.results(inst)[index].value().unwrap());
            (self.known.bits(function, &self.module, value), self.known.sign_bits(function, &self.module, value))
        };
        let claims: Vec<_> = (0..result_count).map(claim).collect();
        let says_something = claims.iter().any(|(known, sign_bits)| known.zero | known.one != 0 || *sign_bits > 1);
        for inputs in if says_something { values() } else { Vec::new() } {
            let Some(results) = self.meaning(&inputs) else { continue };
            let holds = results.iter().zip(&claims).all(|(result, (known, sign_bits))| {
                let signs = result.signed() >> (result.width() - sign_bits);
                result.unsigned() & known.zero == 0 && !result.unsigned() & known.one == 0 && matches!(signs, -1 | 0)
            });
            if !holds {
                let results = results.to_vec();
                let shown = Printer::new(&self.module, &GENERIC).inst(&self.function, inst);
                panic!("{shown} gives {results:x?} on {inputs:x?}, against {claims:x?}");
            }
        }
        Some(says_something)
    }

    fn check_all(&mut self) -> Option<bool> {
        let inputs = &self.form[GENERIC.inst(self.opcode).results.into()..];
        let types: Vec<_> =
            inputs.iter().filter_map(|slot| if let Slot::Typed(ty) = *slot { Some(ty) } else { None }).collect();
        let mut says_something = false;
        if types.iter().all(|ty| ty.bits() <= 4) {
            let partials: Vec<_> = types.iter().map(|&ty| Partial::all(ty)).collect();
            // Each predicate has a form of its own.
            let share = if inputs.len() > types.len() { 10 } else { 1 };
            if partials.iter().map(Vec::len).product::<usize>() * share <= MAX_EXHAUSTIVE {
                for inputs in product(&partials) {
                    let values = || product(&inputs.iter().map(|input| input.members()).collect::<Vec<_>>());
                    says_something |= self.check(&inputs, values)?;
                }
                return Some(says_something);
            }
        }
        for _ in 0..SAMPLES {
            let mut rng = self.rng.fork();
            let inputs: Vec<_> = types.iter().map(|&ty| Partial::random(ty, &mut rng)).collect();
            let mut member = |input: &Partial| {
                let sign = 1 << (input.significant - 1);
                input.given([0, u128::MAX, sign, !sign, rng.u128(..), rng.u128(..)][rng.usize(..6)])
            };
            let values = || (0..VALUES_PER_SAMPLE).map(|_| inputs.iter().map(&mut member).collect()).collect();
            says_something |= self.check(&inputs, values)?;
        }
        Some(says_something)
    }
}

#[test]
fn what_is_known_holds_for_every_opcode() {
    let (mut silent, mut untried) = (Vec::new(), Vec::new());
    for (info, opcode) in GENERIC.insts.iter().zip((0..).map(Opcode)) {
        if info.results == 0 || info.props.intersects(Props::MEMORY) || info.does == [Effect::Builtin] {
            continue;
        }
        let outcomes: Vec<_> =
            forms(info).into_iter().filter_map(|form| Trial::new(opcode, form).check_all()).collect();
        let is_on_floats = info.type_variables.iter().any(|types| !types.contains(Ty::S32) && types.contains(Ty::F32));
        if outcomes.is_empty() {
            untried.push(info.name);
        } else if !outcomes.contains(&true) && !is_on_floats {
            silent.push(info.name);
        }
    }
    assert_eq!(untried, ["G_FRAME_INDEX", "G_GLOBAL_VALUE"], "these name what the trials have none of");
    assert_eq!(silent, ["G_IMPLICIT_DEF", "G_FREEZE", "G_ADDRSPACE_CAST"], "nothing is ever known of these");
}
