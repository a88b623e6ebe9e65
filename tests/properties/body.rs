//! A quick way to write one function as MIR text.

use std::fmt;

use fastrand::Rng;
use tinsel::Ty;

/// For writing `p0`, which has the machine's width. Where that width matters, use [`Body::pointer`].
pub const POINTER: Ty = Ty::pointer(0, 32);

/// A value of the function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value {
    number: usize,
    pub ty: Ty,
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "%{}", self.number)
    }
}

/// A block of the function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Block(usize);

impl fmt::Display for Block {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0 { out.write_str("%bb.entry") } else { write!(out, "%bb.{}", self.0) }
    }
}

impl Block {
    pub fn label(self) -> String {
        format!("@label{}", self.0)
    }
}

/// A loop whose body is being written.
pub struct Loop {
    header: Block,
    first_line: usize,
}

pub struct Body {
    pub rng: Rng,
    /// What stands before the function.
    pub prelude: String,
    /// What stands after its signature.
    pub attributes: &'static str,
    /// The integer that is as wide as the machine's pointers.
    pub index: Ty,
    /// The block that lines are added to.
    pub block: Block,
    params: Vec<String>,
    results: Vec<Value>,
    /// The lines that declare stack objects and tables.
    parts: String,
    labelled: Vec<Block>,
    lines: Vec<String>,
    count: usize,
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Body {
    pub fn new(seed: u64) -> Body {
        let (prelude, params, results, parts, labelled, lines) = Default::default();
        Body {
            rng: Rng::with_seed(seed),
            prelude,
            attributes: "",
            index: Ty::S32,
            block: Block(0),
            params,
            results,
            parts,
            labelled,
            lines,
            count: 0,
        }
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split_whitespace().collect::<Vec<_>>())
    }

    pub fn one_in(&mut self, count: u8) -> bool {
        self.rng.u8(..count) == 0
    }

    /// An integer type of at most `most` bits, odd half of the time.
    pub fn integer(&mut self, most: u32) -> Ty {
        let odd = self.rng.u32(2..=most);
        let bits = self.pick(&[1, 8, 16, 32, 32, 64, 64, 128, 256, 24, 33, 63, 65, odd, odd, odd, odd]);
        if bits <= most { Ty::scalar(bits) } else { self.integer(most) }
    }

    pub fn float(&mut self) -> Ty {
        self.pick(&[Ty::F16, Ty::F32, Ty::F32, Ty::F64, Ty::F64])
    }

    pub fn pointer(&self) -> Ty {
        Ty::pointer(0, self.index.bits())
    }

    pub fn lane(&mut self) -> Ty {
        let choices = [Ty::S8, Ty::S16, Ty::S32, self.integer(64), self.integer(64), self.float()];
        self.pick(&choices)
    }

    pub fn vector_of(&mut self, lane: Ty) -> Ty {
        Ty::vector(self.pick(&[2, 3, 4, 5, (128 / lane.bits()).clamp(2, 16)]), lane)
    }

    pub fn any_type(&mut self) -> Ty {
        let lane = self.lane();
        let choices = [self.integer(160), self.integer(64), self.float(), self.pointer(), self.vector_of(lane)];
        self.pick(&choices)
    }

    /// A value that a later line defines.
    pub fn fresh(&mut self, ty: Ty) -> Value {
        self.count += 1;
        Value { number: self.count, ty }
    }

    pub fn param(&mut self, ty: Ty) -> Value {
        self.param_with(ty, "")
    }

    pub fn param_with(&mut self, ty: Ty, attributes: &str) -> Value {
        let value = self.fresh(ty);
        self.params.push(format!("{value}: {ty} {attributes}").trim_end().into());
        value
    }

    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn define(&mut self, ty: Ty, instruction: impl fmt::Display) -> Value {
        let value = self.fresh(ty);
        self.line(format!("{value}:_({ty}) = {instruction}"));
        value
    }

    /// An integer that is cut to the type, in each of its lanes.
    pub fn constant(&mut self, ty: Ty, number: i64) -> Value {
        let lane =
            self.define(ty.element(), format!("G_CONSTANT {}", tinsel::mir::sign_extend(number, ty.element_bits())));
        if ty.is_vector() {
            self.define(ty, format!("G_BUILD_VECTOR {}", list(vec![lane; ty.lanes() as usize])))
        } else {
            lane
        }
    }

    /// A number that rules are likely to treat specially.
    pub fn number(&mut self, ty: Ty) -> i64 {
        let bit = 1i64 << self.rng.u32(..ty.element_bits().min(64));
        let choices = [
            0,
            1,
            -1,
            bit,
            bit.wrapping_sub(1),
            bit.wrapping_neg(),
            self.rng.i64(2..20),
            self.rng.i64(-300..300),
            self.rng.i64(..),
        ];
        self.pick(&choices)
    }

    /// A parameter, or now and then a constant.
    pub fn operand(&mut self, ty: Ty) -> Value {
        if !ty.element().is_scalar() || self.rng.u8(..3) != 0 {
            return self.param(ty);
        }
        let number = self.number(ty);
        self.constant(ty, number)
    }

    pub fn offset(&mut self, pointer: Value, bytes: u32) -> Value {
        if bytes == 0 { pointer } else { self.define(POINTER, format!("G_PTR_ADD {pointer}, {}", bytes as i32)) }
    }

    pub fn binary(&mut self, opcode: &str, a: Value, b: impl fmt::Display) -> Value {
        self.define(a.ty, format!("G_{opcode} {a}, {b}"))
    }

    pub fn compare(&mut self, predicate: &str, a: Value, b: impl fmt::Display) -> Value {
        self.define(a.ty.with_element(Ty::S1), format!("G_ICMP intpred({predicate}), {a}, {b}"))
    }

    /// An integer that is extended by `ZEXT` or `SEXT`, or truncated, to a type.
    pub fn resize(&mut self, extension: &str, value: Value, to: Ty) -> Value {
        let opcode = if to.element_bits() < value.ty.element_bits() { "TRUNC" } else { extension };
        if to == value.ty { value } else { self.define(to, format!("G_{opcode} {value}")) }
    }

    /// `flags` is empty or `volatile`.
    pub fn load(&mut self, flags: &str, ty: Ty, address: Value) -> Value {
        self.define(
            ty,
            format!("G_LOAD {address} :: ({flags} load (s{}), align {})", ty.bits(), ty.element().bytes().min(8)),
        )
    }

    pub fn store(&mut self, flags: &str, value: Value, address: Value) {
        let (bits, align) = (value.ty.bits(), value.ty.element().bytes().min(8));
        self.line(format!("G_STORE {value}, {address} :: ({flags} store (s{bits}), align {align})"));
    }

    pub fn volatility(&mut self) -> &'static str {
        if self.one_in(6) { "volatile" } else { "" }
    }

    /// The address of a new stack object, and the object.
    pub fn local(&mut self, size: u32) -> (Value, String) {
        let slot = format!("%stack.{}", self.count);
        self.parts += &format!("  {slot} = size {size} align 8\n");
        (self.define(POINTER, format!("G_FRAME_INDEX {slot}")), slot)
    }

    pub fn new_block(&mut self) -> Block {
        self.count += 1;
        Block(self.count)
    }

    pub fn start(&mut self, block: Block) {
        let label = if self.labelled.contains(&block) { format!(" label {}", block.label()) } else { String::new() };
        self.line(format!("bb.{}{label}:", block.0));
        self.block = block;
    }

    /// A table of blocks whose addresses are taken. They must not have been started.
    pub fn jump_table(&mut self, targets: &[Block]) -> String {
        let table = format!("%jump-table.{}", targets[0].0);
        self.parts += &format!("  {table} = [{}]\n", list(targets));
        self.prelude.extend(targets.iter().map(|target| format!("label {}\n", target.label())));
        self.labelled.extend(targets);
        table
    }

    pub fn jump(&mut self, to: Block) {
        self.line(format!("G_BR {to}"));
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.line(format!("G_BRCOND {condition}, {then}"));
        self.jump(otherwise);
    }

    pub fn phi(&mut self, inputs: &[(Value, Block)]) -> Value {
        self.define(inputs[0].0.ty, format!("G_PHI {}", list(inputs.iter().map(|(it, from)| format!("{it}, {from}")))))
    }

    /// Starts a loop in which each of `starts` is carried round. Gives the phis.
    pub fn open_loop(&mut self, starts: &[Value]) -> (Loop, Vec<Value>) {
        let (entry, header) = (self.block, self.new_block());
        self.jump(header);
        self.start(header);
        let first_line = self.lines.len();
        let phis = starts.iter().map(|&start| self.phi(&[(start, entry)])).collect();
        (Loop { header, first_line }, phis)
    }

    /// Ends a loop that goes round, with these values for its phis, if `condition` is as `stays` says.
    pub fn close_loop(&mut self, the: Loop, nexts: &[Value], condition: Value, stays: bool) {
        for (line, next) in self.lines[the.first_line..].iter_mut().zip(nexts) {
            *line += &format!(", {next}, {}", self.block);
        }
        let exit = self.new_block();
        if stays {
            self.branch(condition, the.header, exit)
        } else {
            self.branch(condition, exit, the.header)
        }
        self.start(exit);
    }

    pub fn give(&mut self, value: Value) {
        self.results.push(value);
    }

    pub fn finish(self) -> String {
        let types = list(self.results.iter().map(|result| result.ty));
        let results = if types.is_empty() { types } else { format!(" -> ({types})") };
        let (params, lines) = (self.params.join(", "), self.lines.join("\n  "));
        let (Body { prelude, attributes, parts, .. }, returned) = (&self, list(&self.results));
        format!(
            "{prelude}function @f({params}){results} {attributes} {{\n{parts}  {lines}\n  G_RETURN {returned}\n}}\n"
        )
    }
}
