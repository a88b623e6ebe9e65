//! An `asm` of several lines, which may write a register before it has read them all. `does` cannot show that.
//!
//! If each line is spelled like a declared instruction, those are run in turn and must do what `does` says. Otherwise
//! the order in which the lines name the operands must show that no result can overwrite an input that is still needed.

mod lines;

use tinsel_tables::{InstInfo, Props};

use self::lines::{Line, Source};
pub use self::lines::{Spelling, spellings};
use super::Claimed;
use crate::allocated::{Allocated, class_of, index_of, kind_of, stands_in};
use crate::case::{Case, Going, Stop};
use crate::claim::Claims;
use crate::expr::holds;
use crate::refute::witness;

pub fn claims(case: &mut Case, info: &'static InstInfo, spellings: &[Spelling]) -> Claimed {
    let inst = Allocated::valid(case, info)?;
    inst.show_all(case);
    let Spelling { conditions, lines, loops } =
        &spellings[case.choose(|_| Ok((0..spellings.len() as u128).collect()))? as usize];
    for &(condition, must_hold) in conditions {
        let holds = holds(case, condition, &mut &inst)?;
        let is_printed = case.terms.is(holds, must_hold.into());
        case.assume(is_printed)?;
    }
    let known: Option<Vec<_>> = lines.iter().map(|line| allocated(case, &inst, line)).collect();
    match known.filter(|known| is_plain(case, &inst, known)) {
        Some(known) => {
            let (mut claims, choices) = stands_in(case, &inst, &known, &[])?;
            // If only shared registers make it wrong, saying so helps more than the values do.
            let all = case.terms.all(claims.0.iter().map(|claim| claim.holds));
            let mut shared = Claims::default();
            for (result, input, _) in hazards(case, &inst, lines, false) {
                let overlap = inst.overlap(case, result, input);
                claims.0.iter_mut().for_each(|claim| claim.holds = case.terms.or(overlap, claim.holds));
                shared.add(case.terms.implies(overlap, all), || overwrites(info, result, input));
            }
            claims.0.extend(shared.0);
            Ok((claims, choices))
        }
        None => Ok((apart(case, &inst, lines, *loops)?, Vec::new())),
    }
}

fn allocated(case: &mut Case, whole: &Allocated, line: &Line) -> Option<Allocated> {
    let (opcode, sources) = line.known.as_ref()?;
    let info = case.rules.inst(*opcode);
    let operand = |(index, source): (usize, &Source)| {
        let width = kind_of(case.rules, info, index).map(|kind| u32::from(kind.width));
        match *source {
            Source::Operand(own) => {
                width.map_or(whole.operands[own], |width| case.terms.sext(whole.operands[own], width))
            }
            Source::Register(reg) => index_of(case, reg),
            Source::Number(number) => case.terms.constant(number as u128, width.unwrap_or(1)),
        }
    };
    Some(Allocated { info, operands: sources.iter().enumerate().map(operand).collect() })
}

/// Whether running the lines tells all: nothing is hidden, and no register lies over another.
fn is_plain(case: &Case, whole: &Allocated, lines: &[Allocated]) -> bool {
    let rules = case.rules;
    let classes =
        |inst: &Allocated| (0..inst.operands.len()).filter_map(|index| class_of(inst.info, index)).collect::<Vec<_>>();
    let classes: Vec<_> = lines.iter().chain([whole]).flat_map(classes).collect();
    let mut registers: Vec<_> = classes.iter().flat_map(|&class| rules.class(class).order).copied().collect();
    registers.sort_unstable();
    registers.dedup();
    let are_apart = (0..registers.len())
        .all(|at| registers[..at].iter().all(|&other| !rules.units(other).overlaps(rules.units(registers[at]))));
    are_apart && !whole.info.props.intersects(Props::SIDE_EFFECTS | Props::TERMINATOR | Props::CALL)
}

/// Each result that may be written before an input is last read, with that input and whether the write is certain.
fn hazards(case: &Case, inst: &Allocated, lines: &[Line], loops: bool) -> Vec<(usize, usize, bool)> {
    let (info, results, mut found) = (inst.info, usize::from(inst.info.results), Vec::new());
    let only =
        |index| class_of(info, index).map(|class| case.rules.class(class).order).filter(|members| members.len() == 1);
    for result in (0..results).filter(|&result| !info.operands[result].early) {
        let tied = info.operands.iter().position(|input| input.tied_to == Some(result as u8));
        let is_it = |index: &usize| *index == result || Some(*index) == tied;
        let writes = |line: &Line| match &line.known {
            Some((opcode, sources)) => {
                sources[..case.rules.inst(*opcode).results.into()].iter().any(|source| match source {
                    Source::Operand(index) => is_it(index),
                    Source::Register(reg) => only(result) == Some(&[*reg]),
                    Source::Number(_) => false,
                })
            }
            None => line.named.iter().any(is_it),
        };
        // What no line names may be written by the first, and read by the last.
        let written = lines.iter().position(writes);
        let is_certain = written.is_some_and(|at| tied.is_none() || lines[at].known.is_some());
        for input in (results..info.operands.len()).filter(|&input| Some(input) != tied) {
            let read = lines.iter().rposition(|line| line.named.contains(&input));
            let is_later = loops || read.unwrap_or(lines.len() - 1) > written.unwrap_or(0);
            // Flags that come in and go out have nowhere else to be.
            let is_forced = only(result).is_some() && only(result) == only(input);
            let may_share = class_of(info, result).zip(class_of(info, input)).is_some_and(|(a, b)| {
                let units = |class| case.rules.class(class).order.iter().map(|&reg| case.rules.units(reg));
                units(a).any(|a| units(b).any(|b| a.overlaps(b)))
            });
            if is_later && may_share && !is_forced {
                found.push((result, input, is_certain && read.is_some()));
            }
        }
    }
    found
}

fn overwrites(info: &InstInfo, result: usize, input: usize) -> String {
    let [result, input] = [result, input].map(|index| info.operands[index].name);
    format!("`{result}` is not `early`, so writing it may overwrite `{input}` before a later line reads that")
}

/// An input or the flags, which a known line sets and no later one can restore.
fn lost_registers(case: &Case, inst: &Allocated, lines: &[Line], claims: &mut Claims) {
    let (rules, info) = (case.rules, inst.info);
    let is_result = |reg| {
        (0..info.results.into())
            .filter_map(|index| class_of(info, index))
            .any(|class| rules.class(class).order == [reg])
    };
    for (at, (opcode, sources)) in lines.iter().enumerate().filter_map(|(at, line)| Some((at, line.known.as_ref()?))) {
        for source in &sources[..rules.inst(*opcode).results.into()] {
            let lost = match *source {
                Source::Operand(index) if index >= info.results.into() => {
                    let may_restore = |line: &Line| match &line.known {
                        Some((opcode, sources)) => sources[..rules.inst(*opcode).results.into()].contains(source),
                        None => line.named.contains(&index),
                    };
                    Some(info.operands[index].name).filter(|_| !lines[at + 1..].iter().any(may_restore))
                }
                Source::Register(reg) if rules.status_units().overlaps(rules.units(reg)) && !is_result(reg) => {
                    Some(rules.register(reg).name).filter(|_| !info.props.intersects(Props::SIDE_EFFECTS | Props::CALL))
                }
                _ => None,
            };
            if let Some(name) = lost {
                claims.require(false, || format!("line {} sets `{name}`, which is no result", at + 1));
            }
        }
    }
}

fn apart(case: &mut Case, inst: &Allocated, lines: &[Line], loops: bool) -> Going<Claims> {
    let (mut claims, mut found) = (Claims::default(), hazards(case, inst, lines, loops));
    lost_registers(case, inst, lines, &mut claims);
    found.sort_by_key(|hazard| !hazard.2);
    for (result, input, is_certain) in found {
        let overlap = inst.overlap(case, result, input);
        if is_certain {
            claims.add(case.terms.not(overlap), || overwrites(inst.info, result, input));
        } else if claims.0.is_empty() {
            case.assumed.push(overlap);
            if witness(case, 0)?.is_some() {
                return Err(Stop::Unknown(overwrites(inst.info, result, input)));
            }
            case.assumed.pop();
        }
    }
    Ok(claims)
}
