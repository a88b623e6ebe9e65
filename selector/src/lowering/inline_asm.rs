//! Gives each operand of inline assembly the register class, the registers or the constant that its constraint asks for.

use smallvec::{SmallVec, smallvec};
use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::{AsmOperand, AsmOperandKind, Cursor, Extension, Function, Inst, Operand, Param, Ty, Value};
use tinsel_ir::tables::platform::FlagOutput;
use tinsel_ir::tables::{ClassId, PhysReg, RuleSet, UnitSet};
use tinsel_ir::{Context, Error, Result, op};

use super::constraints::{Constraints, Place, truth_of};
use super::parts::{Values, join, split};

/// Rewrites an `INLINEASM`, unless that was done before.
///
/// # Errors
/// If a constraint or a clobber is unknown or cannot be met.
pub(super) fn lower(function: &mut Function, inst: Inst, context: &Context) -> Result<()> {
    let result_count = function.result_count(inst);
    let asm = match *function.inputs(inst) {
        [.., Operand::Writes(_)] => return Ok(()),
        [Operand::Asm(asm), ..] => asm,
        _ => return Err(Error::new("inline assembly has no template")),
    };
    let (declared, rules) = (function.asms[asm].operands.clone(), context.machine.rules);
    let cpu = Cpu::of_function(rules, &context.module.target, function)?;
    let target = &Constraints { cpu: &cpu, rules };
    let mut writes = target.clobbered_by("cc").unwrap_or_default();
    for name in function.asms[asm].clobbers.iter().filter(|name| !matches!(name.as_str(), "memory" | "sp")) {
        let unknown = || Error::new(format!("inline assembly clobbers `{name}`, which is no register"));
        writes |= target.clobbered_by(name).ok_or_else(unknown)?;
    }
    let (mut outputs, mut inputs) = (0..result_count, result_count + 1..);
    let indices = declared.iter().filter_map(|operand| if is_output(operand) { outputs.next() } else { inputs.next() });
    let given: Vec<Operand> = indices.map(|index| function.operand(inst, index)).collect();
    let homes = choose_homes(function, &declared, &given, writes, target)?;

    // The template is filled in when values have no types any more.
    for (index, value) in given.iter().enumerate().filter_map(|(index, given)| Some((index, given.value()?))) {
        let width = format!("/{}", function.ty(value).bits().max(8));
        if rules.inline_asm.modifiers.iter().any(|modifier| modifier.constraint == width) {
            function.asms[asm].operands[index].constraint += &width;
        }
    }

    let mut cursor = Cursor::before(function, inst);
    let (mut results, mut inputs) = (Vec::new(), vec![Operand::Asm(asm)]);
    let (mut sent, mut received, mut tested, mut reads) = (Vec::new(), Vec::new(), Vec::new(), UnitSet::EMPTY);
    for ((operand, &given), home) in declared.iter().zip(&given).zip(&homes) {
        let parts_of = |cursor: &mut Cursor, ty: Ty, count| {
            let value = match given {
                Operand::Value(value) => value,
                Operand::Imm(number) => cursor.constant(Ty::scalar(ty.bits()), number),
                _ => cursor.compute(op::G_GLOBAL_VALUE, Ty::pointer(0, ty.bits()), &[given]),
            };
            split(cursor, value, Extension::Any, ty, count)
        };
        match (home, is_output(operand)) {
            (&Home::Constant(constant), _) => inputs.push(constant),
            (&Home::Condition(output, condition), _) => {
                results.push(output.flags.into());
                tested.extend(given.value().map(|old| (old, output, condition)));
            }
            (&Home::Class(class, ty), is_output) => {
                let held = cursor.function.new_value(ty);
                cursor.function.set_class(held, class);
                if is_output {
                    results.push(held.into());
                    received.push((given, ty, smallvec![held.into()]));
                } else {
                    let value = parts_of(&mut cursor, ty, 1)[0];
                    cursor.copy(held, value);
                    inputs.push(held.into());
                }
            }
            (Home::Registers(regs, ty), true) => {
                results.push(regs[0].into());
                writes |= units_of(&regs[1..], rules);
                received.push((given, *ty, regs.iter().map(|&reg| reg.into()).collect::<SmallVec<[Operand; 2]>>()));
            }
            (Home::Registers(regs, ty), false) => {
                inputs.push(regs[0].into());
                reads |= units_of(&regs[1..], rules);
                // A variable in the stack pointer is a way to read that, and is often never given a value.
                if !rules.units(regs[0]).is_empty() {
                    sent.extend(regs.iter().copied().zip(parts_of(&mut cursor, *ty, regs.len())));
                }
            }
        }
    }
    sent.into_iter().for_each(|(reg, value)| _ = cursor.copy(reg, value));
    inputs.extend([Operand::reads(reads), Operand::writes(writes)]);
    cursor.emit(op::INLINEASM, result_count, &[results, inputs].concat());
    let mut copy_out = |(old, ty, sources): (Operand, Ty, SmallVec<[Operand; 2]>)| -> Option<(Value, Values)> {
        Some((old.value()?, sources.iter().map(|&source| cursor.compute(op::COPY, ty, &[source])).collect()))
    };
    let copied: Vec<_> = received.into_iter().filter_map(&mut copy_out).collect();
    let truths: Vec<_> =
        tested.into_iter().map(|(old, output, condition)| (old, truth_of(&mut cursor, output, condition))).collect();
    for (old, truth) in truths {
        let new = cursor.resize(op::G_ZEXT, cursor.ty(old), truth);
        cursor.function.replace_value(old, new);
    }
    for (old, parts) in copied {
        let whole = Param::new(cursor.ty(old));
        let new = join(&mut cursor, &parts, &whole, false);
        cursor.function.replace_value(old, new);
    }
    function.remove(inst);
    Ok(())
}

/// Where an operand will be.
#[derive(Clone)]
enum Home {
    Constant(Operand),
    Condition(FlagOutput, i64),
    Class(ClassId, Ty),
    Registers(SmallVec<[PhysReg; 2]>, Ty),
}

fn is_output(operand: &AsmOperand) -> bool {
    matches!(operand.kind, AsmOperandKind::Output { .. })
}

fn units_of(regs: &[PhysReg], rules: &RuleSet) -> UnitSet {
    regs.iter().fold(UnitSet::EMPTY, |units, &reg| units | rules.units(reg))
}

fn register_name(operand: &AsmOperand) -> Option<&str> {
    operand.constraint.strip_prefix('{')?.strip_suffix('}')
}

/// The ways in which a constraint can be met. Each is a letter, or two after `^`, or as many as the digit after `@` says.
fn codes(mut constraint: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (start, length) = match *constraint.as_bytes() {
            [b'^', ..] => (1, 2),
            [b'@', digit @ b'1'..=b'9', ..] => (2, usize::from(digit - b'0')),
            _ => (0, 1),
        };
        let code;
        (code, constraint) = constraint[start..].split_at_checked(length)?;
        Some(code)
    })
}

fn choose_homes(
    function: &Function,
    declared: &[AsmOperand],
    given: &[Operand],
    clobbered: UnitSet,
    target: &Constraints<'_>,
) -> Result<Vec<Home>> {
    let named = declared.iter().filter_map(register_name).filter_map(|name| target.clobbered_by(name));
    let mut taken = named.fold(clobbered, UnitSet::union);
    let mut homes: Vec<Home> = Vec::new();
    for (number, (operand, &given)) in declared.iter().zip(given).enumerate() {
        let ty = given.value().map_or(Ty::S32, |value| function.ty(value));
        let unmet = || {
            let constraint = &operand.constraint;
            Error::new(format!(
                "operand {number} of inline assembly, of type {ty}, cannot meet the constraint `{constraint}`"
            ))
        };
        let place = match (operand.kind, register_name(operand)) {
            (AsmOperandKind::Tied(output), _) => {
                let fits = |home: &&Home| match home {
                    Home::Class(_, part) => ty.bits() <= part.bits(),
                    Home::Registers(regs, part) => ty.bits() <= part.bits() * regs.len() as u32,
                    Home::Constant(_) | Home::Condition(..) => false,
                };
                homes.push(homes.get(output as usize).filter(fits).ok_or_else(unmet)?.clone());
                continue;
            }
            (AsmOperandKind::Memory, name) => {
                // Given an address, assembly that asks for a register would take that for the value.
                let is_register = |code| target.place_for_code(code, Ty::S32).is_some();
                let wants_register =
                    name.is_some() || !operand.constraint.is_empty() && codes(&operand.constraint).all(is_register);
                target.place_for_code("r", ty).filter(|_| !wants_register)
            }
            (_, Some(name)) => target.place_for_name(name, ty),
            (kind, None) => {
                let constant = constant_for(function, given, &operand.constraint, target);
                if let Some(constant) = constant.filter(|_| kind == AsmOperandKind::Input) {
                    homes.push(Home::Constant(constant));
                    continue;
                }
                codes(&operand.constraint).find_map(|code| {
                    target.place_for_code(if matches!(code, "g" | "X" | "p") { "r" } else { code }, ty)
                })
            }
        };
        homes.push(match place.ok_or_else(unmet)? {
            Place::Class(class, ty) => Home::Class(class, ty),
            Place::Register(reg, ty) => Home::Registers(smallvec![reg], ty),
            Place::Condition(output, condition) if is_output(operand) && ty.is_scalar() => {
                Home::Condition(output, condition)
            }
            Place::Condition(..) => return Err(unmet()),
            Place::Pair(firsts, ty) => {
                let is_free = |pair: &[PhysReg; 2]| firsts.len() == 1 || !units_of(pair, target.rules).overlaps(taken);
                let mut pairs = firsts.iter().map(|&first| [first, first.nth(1)]);
                let pair = pairs.find(is_free).ok_or_else(|| unmet().note("no pair of registers is left"))?;
                taken |= units_of(&pair, target.rules);
                Home::Registers(SmallVec::from_buf(pair), ty)
            }
        });
    }
    Ok(homes)
}

/// The number or the symbol that an input is, if the constraint allows it as such.
fn constant_for(function: &Function, input: Operand, constraint: &str, target: &Constraints<'_>) -> Option<Operand> {
    let constant = match input {
        Operand::Value(value) => match function.constant(value) {
            Some(number) => Operand::Imm(if function.ty(value) == Ty::S1 { number & 1 } else { number }),
            None => {
                let (base, added) = function.base_and_offset(value);
                let Operand::Symbol(symbol, offset) = function.operand(function.def_with(base, op::G_GLOBAL_VALUE)?, 1)
                else {
                    return None;
                };
                Operand::Symbol(symbol, offset.wrapping_add(added as i32))
            }
        },
        other => other,
    };
    let plain = if constant.imm().is_some() { "n" } else { "s" };
    let allows = |code| matches!(code, "i" | "g" | "X") || code == plain || target.allows(code, constant);
    codes(constraint).any(allows).then_some(constant)
}
