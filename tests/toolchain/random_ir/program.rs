//! The functions of a random program, and their control flow.

use super::types::{Plain, Type, pick};
use fastrand::Rng;
use std::fmt::Write;

/// The bytes of the buffer that loads and stores share.
pub const BUFFER: u32 = 192;
const LEAF_FUNCTIONS: usize = 2;
const LOOPING_FUNCTIONS: usize = 3;
/// How many blocks a call runs at most.
const FUEL: u32 = 9;

#[derive(Clone)]
pub struct Callee {
    pub name: String,
    pub params: Vec<Type>,
    pub result: Type,
}

#[derive(Clone)]
pub struct Known {
    pub name: String,
    pub ty: Type,
    pub is_used: bool,
}

pub struct Generator {
    pub rng: Rng,
    /// Few types, so that values meet each other.
    pub palette: Vec<Plain>,
    pub aggregates: Vec<Type>,
    pub callees: Vec<Callee>,
    /// The values that dominate the next instruction.
    pub known: Vec<Known>,
    text: String,
    values: usize,
}

pub fn generate(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut palette: Vec<_> = (0..5).map(|_| Plain::random(&mut rng)).collect();
    palette.push(Plain::integer(32));
    let aggregates = (0..2).map(|_| Type::random_aggregate(&mut rng, &palette, 1)).collect();
    if seed % 4 == 3 {
        palette[..2].fill_with(|| Plain::large(&mut rng));
    }
    let bytes: String = (0..BUFFER).map(|_| format!("\\{:02X}", rng.u8(..))).collect();
    let text = format!(
        "@buffer = internal global [{BUFFER} x i8] c\"{bytes}\", align 16
@format = private constant [7 x i8] c\"%d %x\\0A\\00\"
declare i32 @printf(ptr, ...)
define internal void @show(i32 %number, i32 %hash) #0 {{
  call i32 (ptr, ...) @printf(ptr @format, i32 %number, i32 %hash)
  ret void
}}\n"
    );
    let mut generator = Generator { rng, palette, aggregates, callees: Vec::new(), known: Vec::new(), text, values: 0 };
    generator.callees = (0..LEAF_FUNCTIONS).map(|index| generator.function(format!("leaf{index}"), 0)).collect();
    let looping: Vec<_> =
        (0..LOOPING_FUNCTIONS).map(|index| generator.function(format!("loop{index}"), 2 + index)).collect();
    generator.main(&looping);
    generator.text
}

impl Generator {
    pub fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    /// Adds an instruction, and gives the name of its value.
    pub fn emit(&mut self, instruction: String) -> String {
        self.values += 1;
        self.line(format!("%v{} = {instruction}", self.values));
        format!("%v{}", self.values)
    }

    pub fn remember(&mut self, name: String, ty: Type) {
        self.known.push(Known { name, ty, is_used: false });
    }

    pub fn random_type(&mut self) -> Type {
        if self.rng.u8(..8) == 0 {
            pick(&mut self.rng, &self.aggregates)
        } else {
            Type::Plain(pick(&mut self.rng, &self.palette))
        }
    }

    fn main(&mut self, functions: &[Callee]) {
        self.text += "define i32 @main() #0 {\n";
        for callee in functions.iter().chain(functions) {
            self.known.clear();
            let result = self.call(callee);
            self.show(&result, &callee.result);
        }
        for offset in (0..BUFFER).step_by(4) {
            let word = self.emit(format!("load i32, ptr getelementptr (i8, ptr @buffer, i32 {offset})"));
            self.show(&word, &Type::Plain(Plain::integer(32)));
        }
        self.text += "  ret i32 0\n}\n";
    }

    fn function(&mut self, name: String, blocks: usize) -> Callee {
        let params: Vec<_> = (0..self.rng.u8(1..7)).map(|_| self.random_type()).collect();
        let callee = Callee { name, params, result: self.random_type() };
        self.known.clear();
        let mut list = Vec::new();
        for (index, ty) in callee.params.iter().enumerate() {
            list.push(format!("{ty} %p{index}"));
            self.remember(format!("%p{index}"), ty.clone());
        }
        writeln!(self.text, "define {} @{}({}) #0 {{\nentry:", callee.result, callee.name, list.join(", ")).unwrap();
        self.line("%scratch = alloca [1024 x i8], align 8".into());
        self.operations(0);
        if blocks != 0 {
            self.tangle(blocks);
        }
        let result = self.value(&callee.result);
        writeln!(self.text, "  ret {} {result}\n}}", callee.result).unwrap();
        callee
    }

    /// Some instructions, and then output that depends on every value from index `first` on.
    fn operations(&mut self, first: usize) {
        (0..self.rng.u8(3..12)).for_each(|_| self.operation());
        let made = self.known[first..].to_vec();
        for Known { name, ty, is_used } in made {
            if !is_used {
                self.show(&name, &ty);
            }
        }
    }

    /// Blocks that jump to each other at random until the fuel runs out, each with the same row of phis.
    fn tangle(&mut self, blocks: usize) {
        let state: Vec<_> = (0..self.rng.u8(1..5)).map(|_| self.random_type()).collect();
        let (dominating, mut edges) = (self.known.len(), vec![Vec::new(); blocks + 1]);
        self.leave("entry", FUEL.to_string(), &state, 0, &mut edges[..blocks]);
        for block in 0..=blocks {
            self.known.truncate(dominating);
            writeln!(self.text, "b{block}:\n  ;phis {block}").unwrap();
            state.iter().enumerate().for_each(|(index, ty)| self.remember(format!("%s{block}.{index}"), ty.clone()));
            self.operations(dominating);
            if block < blocks {
                let row: Vec<_> = state.iter().map(|ty| self.value(ty)).chain(["0".into()]).collect();
                edges[blocks].push((format!("b{block}"), row));
                let fuel = self.emit(format!("add i32 %s{block}.{}, -1", state.len()));
                let is_spent = self.emit(format!("icmp eq i32 {fuel}, 0"));
                writeln!(self.text, "  br i1 {is_spent}, label %b{blocks}, label %on{block}\non{block}:").unwrap();
                self.leave(&format!("on{block}"), fuel, &state, (block + 1) % blocks, &mut edges[..blocks]);
            }
        }
        for (block, edges) in edges.iter().enumerate() {
            let phis = state.iter().map(Type::to_string).chain(["i32".into()]).enumerate().map(|(index, ty)| {
                let inputs: Vec<_> = edges.iter().map(|(from, row)| format!("[ {}, %{from} ]", row[index])).collect();
                format!("  %s{block}.{index} = phi {ty} {}\n", inputs.join(", "))
            });
            self.text = self.text.replace(&format!("  ;phis {block}\n"), &phis.collect::<String>());
        }
    }

    /// Ends a block with a branch or a switch, one of whose targets is `sure`.
    fn leave(
        &mut self,
        from: &str,
        fuel: String,
        state: &[Type],
        sure: usize,
        edges: &mut [Vec<(String, Vec<String>)>],
    ) {
        let row: Vec<_> = state.iter().map(|ty| self.value(ty)).chain([fuel]).collect();
        let mut targets = vec![sure];
        if self.rng.bool() {
            targets.push(self.rng.usize(..edges.len()));
            let condition = self.condition(None);
            self.line(format!("br i1 {condition}, label %b{sure}, label %b{}", targets[1]));
        } else {
            let ty = Plain::integer(pick(&mut self.rng, &[5, 8, 17, 32, 40, 64, 100]));
            let x = self.plain(ty);
            let (x, start) = (self.emit(format!("and {ty} {x}, 7")), self.rng.i32(-8..8));
            let x = self.emit(format!("add {ty} {x}, {start}"));
            let mut cases = String::new();
            for case in start - 1..start + 9 {
                if self.rng.u8(..3) != 0 {
                    targets.push(self.rng.usize(..edges.len()));
                    write!(cases, " {ty} {case}, label %b{}", targets[targets.len() - 1]).unwrap();
                }
            }
            self.line(format!("switch {ty} {x}, label %b{sure} [{cases} ]"));
        }
        targets.into_iter().for_each(|target| edges[target].push((from.into(), row.clone())));
    }

    pub fn call(&mut self, callee: &Callee) -> String {
        let arguments: Vec<_> = callee.params.iter().map(|ty| format!("{ty} {}", self.value(ty))).collect();
        self.emit(format!("call {} @{}({})", callee.result, callee.name, arguments.join(", ")))
    }

    /// Prints a hash of every bit of a value.
    fn show(&mut self, value: &str, ty: &Type) {
        let &Type::Plain(plain) = ty else {
            for (index, member) in ty.members().iter().enumerate() {
                let part = self.emit(format!("extractvalue {ty} {value}, {index}"));
                self.show(&part, member);
            }
            return;
        };
        let whole = Plain::integer(plain.bits());
        let (bits, mut hash) = (self.reinterpret(value.into(), plain, whole), "0".to_owned());
        for shift in (0..whole.bits()).step_by(32) {
            let shifted = if shift == 0 { bits.clone() } else { self.emit(format!("lshr {whole} {bits}, {shift}")) };
            let word = self.resize(shifted, whole, Plain::integer(32));
            let scaled = self.emit(format!("mul i32 {hash}, 31"));
            hash = self.emit(format!("add i32 {scaled}, {word}"));
        }
        let number = value.strip_prefix("%v").map_or(self.values.to_string(), str::to_owned);
        self.line(format!("call void @show(i32 {number}, i32 {hash})"));
    }
}
