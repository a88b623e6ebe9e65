//! Writes the two halves of a program: one in C, and one through the builder.
//!
//! Each value that is passed comes from a variable `source_N`, and its receiver stores it in `seen_N`.

use super::types::{Named, Types};
use anyhow::Result;
use fastrand::Rng;
use std::fmt::Write;
use tinsel::builder::{FunctionBuilder, Memory};
use tinsel::c::{self, Field};
use tinsel::mir::Value;
use tinsel::{Function, Module, Signature, Ty, op};

const FUNCTIONS: usize = 30;

pub struct Halves {
    abi: c::Abi,
    pub c: String,
    pub module: Module,
    pub functions: Vec<Function>,
    /// How many checks the program makes.
    pub checks: usize,
    main: String,
    values: usize,
}

struct Passed {
    number: usize,
    name: String,
    ty: c::Type,
}

impl Passed {
    /// Such an integer is cut from a wider one and widened again, so that its upper bits are put to the test.
    fn is_narrow(&self) -> bool {
        self.ty.scalar().is_some_and(|ty| ty.is_scalar() && ty.bits() < 64)
    }

    fn sent(&self) -> String {
        let mask = if self.ty.scalar() == Some(Ty::S1) { " & 1" } else { "" };
        if self.is_narrow() {
            format!("({})(source_{}{mask})", self.name, self.number)
        } else {
            format!("source_{}", self.number)
        }
    }

    fn promoted(&self) -> &str {
        match self.ty.scalar() {
            Some(Ty::F32) => "double",
            Some(Ty::S1 | Ty::S8 | Ty::S16) => "int",
            _ => &self.name,
        }
    }
}

impl Halves {
    pub fn new(abi: c::Abi, seed: u64) -> Result<Halves> {
        let rng = &mut Rng::with_seed(seed);
        let types = Types::new(&abi, rng)?;
        let (c, module) = (format!("#include \"support.h\"\n{}", types.text), Module::default());
        let mut halves = Halves { abi, c, module, functions: Vec::new(), checks: 0, main: String::new(), values: 0 };
        for record in &types.records {
            let index = rng.usize(..record.ty.fields().len());
            let fields = record.ty.fields().iter().enumerate();
            for (index, field) in fields.filter(|(own, field)| *own == index || field.bits.is_some()) {
                halves.add_access(record, index, field)?;
            }
        }
        (0..FUNCTIONS).try_for_each(|number| halves.add_calls(number, &types, rng))?;
        writeln!(
            halves.c,
            "int main(void) {{\n{}    printf(\"%d checks\\n\", checks);\n    return 0;\n}}",
            halves.main
        )?;
        Ok(halves)
    }

    /// Our function copies a member from one record to another, and returns it if it is an integer.
    fn add_access(&mut self, Named { name, .. }: &Named, index: usize, field: &Field) -> Result<()> {
        let (ours, member, pointer) = (format!("copy_{name}_{index}"), format!("m{index}"), self.abi.pointer_type());
        let integer = field.ty.scalar().filter(|ty| ty.is_scalar());
        let function = self.module.define_function(&ours, Signature::new([pointer; 2], [Ty::S64]))?;
        self.functions.push(function.build(|builder| {
            let value = field.load(builder, builder.param(1)?)?;
            field.store(builder, value, builder.param(0)?)?;
            let result =
                if integer.is_some() { widened(builder, value, &field.ty)? } else { builder.constant(Ty::S64, 0)? };
            builder.ret(&[result])
        })?);
        let valid = if integer == Some(Ty::S1) { format!("from.{member} = {};", index % 2) } else { String::new() };
        let copy = match field.bits {
            Some(_) => format!("theirs.{member} = from.{member};"),
            // A float may have padding, which another member of a union uses.
            None if let Some(ty) = field.ty.scalar() => {
                format!("memcpy(&theirs.{member}, &from.{member}, {});", ty.bytes())
            }
            None => format!("memcpy(&theirs.{member}, &from.{member}, sizeof from.{member});"),
        };
        let value = if integer.is_some() { format!("(long long)from.{member}") } else { "0".into() };
        writeln!(
            self.c,
            "long long {ours}({name} *, const {name} *);
OPAQUE static void check_{ours}(void) {{
    {name} from, ours, theirs;
    fill(&from, sizeof from, {seed}); fill(&ours, sizeof ours, 1); fill(&theirs, sizeof theirs, 1); {valid}
    {copy}
    check(\"the value of {name}.{member}\", {ours}(&ours, &from) == {value});
    SAME(\"a copy of {name}.{member}\", ours, theirs);
}}",
            seed = self.checks + 2
        )?;
        self.checks += 2;
        Ok(writeln!(self.main, "    check_{ours}();")?)
    }

    fn add_value(&mut self, types: &Types, scalars_in_8: u8, rng: &mut Rng) -> Result<Passed> {
        let can_be_passed = |record: &&Named| self.abi.prototype([&record.ty], None).is_ok();
        let most = if rng.u8(..4) == 0 { u64::MAX } else { 32 };
        let records = types.records.iter().filter(can_be_passed).filter(|record| record.ty.size() <= most);
        let record = rng.choice(Vec::from_iter(records)).filter(|_| rng.u8(..8) >= scalars_in_8);
        let Named { name, ty } = record.unwrap_or_else(|| types.scalar(rng)).clone();
        self.values += 1;
        let value = Passed { number: self.values, name, ty };
        let (number, held) = (value.number, if value.is_narrow() { "long long" } else { &value.name });
        writeln!(self.c, "__typeof__({held}) source_{number}, seen_{number};")?;
        Ok(value)
    }

    /// A function of each compiler's with one random signature, and a call of each by the other.
    fn add_calls(&mut self, number: usize, types: &Types, rng: &mut Rng) -> Result<()> {
        let scalars_in_8 = rng.u8(1..7);
        let params =
            (0..rng.usize(1..14)).map(|_| self.add_value(types, scalars_in_8, rng)).collect::<Result<Vec<_>>>()?;
        let result = (rng.u8(..8) > 0).then(|| self.add_value(types, 2, rng)).transpose()?;
        let named = (rng.u8(..4) == 0).then(|| rng.usize(1..=params.len()));
        self.write_calls(number, &params, named, result.as_ref())?;
        Ok(self.build_calls(number, &params, named, result.as_ref())?)
    }

    fn write_calls(
        &mut self,
        number: usize,
        params: &[Passed],
        named: Option<usize>,
        result: Option<&Passed>,
    ) -> Result<()> {
        let (declared, unnamed) = params.split_at(named.unwrap_or(params.len()));
        let list = declared.iter().map(|param| format!("{} p{}", param.name, param.number));
        let list = Vec::from_iter(list.chain(named.map(|_| "...".to_owned()))).join(", ");
        let (returned, out) = (result.map_or("void", |result| &result.name), &mut self.c);
        writeln!(out, "{returned} tinsel_f{number}({list});\nvoid tinsel_call{number}(void);")?;
        writeln!(out, "OPAQUE {returned} gcc_f{number}({list}) {{")?;
        if named.is_some() {
            writeln!(out, "    va_list list; va_start(list, p{});", declared[declared.len() - 1].number)?;
            for param in unnamed {
                writeln!(out, "    seen_{} = va_arg(list, {});", param.number, param.promoted())?;
            }
        }
        for Passed { number, ty, .. } in declared {
            let spoil =
                if ty.scalar().is_none() { format!(" fill(&p{number}, sizeof p{number}, 0);") } else { String::new() };
            writeln!(out, "    seen_{number} = p{number};{spoil}")?;
        }
        writeln!(out, "    return {};\n}}", result.map(Passed::sent).unwrap_or_default())?;

        let arguments = Vec::from_iter(params.iter().map(Passed::sent)).join(", ");
        let keep = result.map(|result| format!("seen_{} = ", result.number)).unwrap_or_default();
        let ways = [
            ("callee", format!("{keep}tinsel_f{number}({arguments})"), declared),
            ("caller", format!("tinsel_call{number}()"), params),
        ];
        for (role, call, received) in ways {
            writeln!(out, "OPAQUE static void check_{role}{number}(void) {{")?;
            for Passed { number, ty, .. } in params.iter().chain(result) {
                match ty.scalar().is_some_and(|ty| ty.is_float()) {
                    true => write!(out, "    source_{number} = {number} / 7.0L;")?,
                    false => write!(out, "    fill(&source_{number}, sizeof source_{number}, {number});")?,
                }
                writeln!(out, " fill(&seen_{number}, sizeof seen_{number}, 0);")?;
            }
            writeln!(out, "    {call};")?;
            for value in received.iter().chain(result) {
                let (what, own) = (format!("\"value {} of {role} {number}\"", value.number), value.number);
                match value.ty.scalar() {
                    Some(_) => writeln!(out, "    check({what}, seen_{own} == {});", value.sent())?,
                    None => writeln!(out, "    SAME({what}, seen_{own}, source_{own});")?,
                }
                self.checks += 1;
            }
            writeln!(out, "}}")?;
            writeln!(self.main, "    check_{role}{number}();")?;
        }
        Ok(())
    }

    fn build_calls(
        &mut self,
        number: usize,
        params: &[Passed],
        named: Option<usize>,
        result: Option<&Passed>,
    ) -> tinsel::Result<()> {
        let (declared, unnamed) = params.split_at(named.unwrap_or(params.len()));
        let (types, returned) = (declared.iter().map(|param| &param.ty), result.map(|result| &result.ty));
        let prototype = match named {
            Some(_) => self.abi.variadic_prototype(types, returned)?,
            None => self.abi.prototype(types, returned)?,
        };
        let callee =
            self.module.define_function(format!("tinsel_f{number}"), prototype.signature())?.build(|builder| {
                for (value, param) in prototype.params(builder)?.into_iter().zip(declared) {
                    self.receive(builder, value, param)?;
                }
                let value = result.map(|result| self.send(builder, result)).transpose()?;
                prototype.ret(builder, value)
            })?;
        let caller =
            self.module.define_function(format!("tinsel_call{number}"), Signature::default())?.build(|builder| {
                let values =
                    params.iter().map(|param| self.send(builder, param)).collect::<tinsel::Result<Vec<_>>>()?;
                let (first, rest) = values.split_at(declared.len());
                let rest = Vec::from_iter(rest.iter().zip(unnamed).map(|(&value, param)| (value, &param.ty)));
                let theirs = self.module.declare_function(format!("gcc_f{number}"));
                if let Some((value, result)) = prototype.call_variadic(builder, theirs, first, &rest)?.zip(result) {
                    self.receive(builder, value, result)?;
                }
                builder.ret(&[])
            })?;
        self.functions.extend([callee, caller]);
        Ok(())
    }

    fn variable(&mut self, builder: &mut FunctionBuilder, name: &str, value: &Passed) -> tinsel::Result<Value> {
        builder.symbol_address(self.abi.pointer_type(), self.module.declare(format!("{name}_{}", value.number)))
    }

    fn send(&mut self, builder: &mut FunctionBuilder, passed: &Passed) -> tinsel::Result<Value> {
        let (source, memory) = (self.variable(builder, "source", passed)?, Memory::aligned(passed.ty.align()));
        match passed.ty.scalar() {
            Some(ty) if passed.is_narrow() => {
                let wide = builder.load(Ty::S64, source, Memory::natural(Ty::S64).volatile(true))?;
                builder.convert(op::G_TRUNC, ty, wide)
            }
            Some(ty) => builder.load(ty, source, memory),
            None => Ok(source),
        }
    }

    /// A record is then spoilt, which must not reach what it was copied from.
    fn receive(&mut self, builder: &mut FunctionBuilder, value: Value, passed: &Passed) -> tinsel::Result<()> {
        let (seen, ty) = (self.variable(builder, "seen", passed)?, &passed.ty);
        let memory = Memory::aligned(ty.align());
        if ty.scalar().is_some() {
            let value = if passed.is_narrow() { widened(builder, value, ty)? } else { value };
            return builder.store(value, seen, memory);
        }
        let (size, byte) = (builder.constant(Ty::S32, ty.size() as i64)?, builder.constant(Ty::S8, 0x55)?);
        builder.copy_memory(op::G_MEMCPY, (seen, memory), (value, memory), size)?;
        builder.fill_memory(value, memory, byte, size)?;
        let (check, align) =
            (self.module.declare_function("check_alignment"), builder.constant(Ty::S32, ty.align().bytes().into())?);
        builder.call(check, Signature::new([self.abi.pointer_type(), Ty::S32], []), &[value, align]).map(drop)
    }
}

fn widened(builder: &mut FunctionBuilder, value: Value, ty: &c::Type) -> tinsel::Result<Value> {
    builder.resize(if ty.is_signed() { op::G_SEXT } else { op::G_ZEXT }, Ty::S64, value)
}
