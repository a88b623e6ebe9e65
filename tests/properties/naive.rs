//! Code as a simple frontend makes it: every variable is in memory, flags are set and then tested, loops test at their
//! top, and small functions call each other.

use tinsel::Ty;

use crate::arithmetic::INTEGER_TESTS;
use crate::body::{Body, POINTER, Value};

/// The bytes of each object, and of what a pointer parameter leads to.
const SIZE: u32 = 16;
const DEPTH: u8 = 3;

struct Writer<'a> {
    body: &'a mut Body,
    /// Variables of one word. The first gathers the result.
    words: Vec<Value>,
    /// Stack objects, a global and what the pointer parameter leads to.
    objects: Vec<Value>,
    /// How many functions there are to call.
    callees: usize,
}

pub fn programs(body: &mut Body) {
    let table = String::from_iter((0..SIZE).map(|_| format!("\\{:02X}", body.rng.u8(..))));
    body.prelude = format!(
        ";! trials: 6\ndata @state dso_local align 8 = [zeros {SIZE}]\ndata @table internal constant align 8 = [\"{table}\"]\n"
    );
    let callees = body.rng.usize(..3);
    for index in 0..callees {
        let mut callee = Body::new(body.rng.u64(..));
        callee.index = body.index;
        callee.attributes = body.pick(&["", "", "alwaysinline", "alwaysinline", "noinline"]);
        function(&mut callee, index, body.rng.u8(..2));
        body.prelude += &format!("declare @h{index} internal\n");
        body.prelude += &callee.finish().replace("function @f(", &format!("function @h{index}("));
    }
    function(body, callees, DEPTH);
}

fn function(body: &mut Body, callees: usize, depth: u8) {
    let (pointer, a, b) = (body.param_with(POINTER, "align 8"), body.param(Ty::S32), body.param(Ty::S32));
    let mut writer = Writer { words: Vec::new(), objects: vec![pointer], callees, body };
    let zero = writer.body.constant(Ty::S32, 0);
    writer.words = [a, b, zero, a].map(|start| writer.variable(start)).into();
    let global = writer.body.define(POINTER, "G_GLOBAL_VALUE @state");
    writer.objects.push(global);
    for _ in 0..writer.body.rng.u8(1..3) {
        let object = writer.body.local(SIZE).0;
        writer.block_operation(object, SIZE);
        writer.objects.push(object);
    }
    writer.statements(depth);
    let result = writer.body.load("", Ty::S32, writer.words[0]);
    writer.body.give(result);
}

impl Writer<'_> {
    fn variable(&mut self, start: Value) -> Value {
        let variable = self.body.local(4).0;
        self.body.store("", start, variable);
        variable
    }

    /// An aligned place of some bytes in an object. Most are at the start, so that accesses meet.
    fn place(&mut self, bytes: u32) -> Value {
        let (object, last) = (self.body.pick(&self.objects), SIZE / bytes - 1);
        if self.body.one_in(12) {
            let index = self.word();
            let offset = self.body.binary("AND", index, last * bytes);
            let offset = self.body.resize("ZEXT", offset, self.body.index);
            return self.body.define(POINTER, format!("inbounds G_PTR_ADD {object}, {offset}"));
        }
        let index = self.body.rng.u32(..=last).min(self.body.rng.u32(..=last));
        self.body.offset(object, index * bytes)
    }

    fn word(&mut self) -> Value {
        let variable = self.body.pick(&self.words);
        self.body.load("", Ty::S32, variable)
    }

    fn small_number(&mut self) -> Value {
        let number = self.body.pick(&[0, 0, 1, 1, 2, 7, -1]);
        self.body.constant(Ty::S32, number)
    }

    fn expression(&mut self) -> Value {
        match self.body.rng.u8(..8) {
            0 | 1 => self.small_number(),
            2 | 3 => self.word(),
            4 => {
                let (a, b, opcode) = (self.word(), self.expression(), self.body.word("ADD SUB XOR AND MUL"));
                self.body.binary(opcode, a, b)
            }
            5 => {
                let holds = self.condition();
                self.body.resize("ZEXT", holds, Ty::S32)
            }
            _ => {
                let (ty, volatility) = (self.field_type(), if self.body.one_in(16) { "volatile" } else { "" });
                let mut address = self.place(ty.bytes());
                if self.body.one_in(8) {
                    let (table, index) = (self.body.define(POINTER, "G_GLOBAL_VALUE @table"), self.body.rng.u32(..2));
                    address = self.body.offset(table, index * ty.bytes());
                }
                let mut value = self.body.load(volatility, ty, address);
                if ty.is_float() {
                    value = self.body.define(ty.to_integer(), format!("G_BITCAST {value}"));
                }
                if ty.bits() == 64 && self.body.rng.bool() {
                    value = self.body.binary("LSHR", value, 24);
                }
                let extension = self.body.word("ZEXT SEXT");
                self.body.resize(extension, value, Ty::S32)
            }
        }
    }

    fn field_type(&mut self) -> Ty {
        self.body.pick(&[Ty::S8, Ty::S16, Ty::S32, Ty::S32, Ty::S32, Ty::S64, Ty::F32])
    }

    fn condition(&mut self) -> Value {
        let (a, b) = (self.word(), if self.body.one_in(4) { self.word() } else { self.small_number() });
        let predicate = if self.body.rng.bool() { "ne" } else { self.body.word(INTEGER_TESTS) };
        self.body.compare(predicate, a, b)
    }

    /// Sets some bytes by a fill or a copy.
    fn block_operation(&mut self, to: Value, bytes: u32) {
        let (length, store) =
            (self.body.constant(self.body.index, bytes.into()), format!("(store (s{}), align 4)", 8 * bytes));
        if self.body.one_in(3) {
            let byte = self.body.pick(&[0, 0, -1, 0x5a]);
            return self.body.line(format!("G_MEMSET {to}, s8 {byte}, {length} :: {store}"));
        }
        let from = self.place(bytes);
        self.body.line(format!("G_MEMMOVE {to}, {from}, {length} :: {store}, (load (s{}), align 4)", 8 * bytes));
    }

    fn statements(&mut self, depth: u8) {
        for _ in 0..self.body.rng.u8(1..=2 + depth) {
            match self.body.rng.u8(..if depth == 0 { 9 } else { 15 }) {
                0..=2 => self.assignment(),
                3 | 4 => {
                    let (value, sum) = (self.expression(), self.body.load("", Ty::S32, self.words[0]));
                    let sum = self.body.binary("MUL", sum, 3);
                    let sum = self.body.binary("ADD", sum, value);
                    self.body.store("", sum, self.words[0]);
                }
                5 | 6 => {
                    let (ty, value) = (self.field_type(), self.expression());
                    let (mut value, address) =
                        (self.body.resize("SEXT", value, ty.to_integer()), self.place(ty.bytes()));
                    if ty.is_float() {
                        value = self.body.define(ty, format!("G_BITCAST {value}"));
                    }
                    self.body.store("", value, address);
                }
                7 => {
                    let bytes = self.body.pick(&[4, 8, SIZE]);
                    let to = self.place(bytes);
                    self.block_operation(to, bytes);
                }
                8 | 9 => self.call(),
                10..=12 => self.choice(depth - 1),
                13 => self.switch(depth - 1),
                _ => self.repeat(depth - 1),
            }
        }
    }

    fn assignment(&mut self) {
        let (value, variable) = (self.expression(), self.body.pick(&self.words[1..]));
        self.body.store("", value, variable);
    }

    fn call(&mut self) {
        let [a, b] = [(); 2].map(|()| self.expression());
        let (object, callee) = (self.body.pick(&self.objects), self.body.rng.usize(..=2 * self.callees));
        let result = match callee.checked_sub(1) {
            Some(callee) => self.body.define(Ty::S32, format!("G_CALL @h{}, {object}, {a}, {b}", callee / 2)),
            None => self.body.define(Ty::S32, format!("G_CALL @g, {a}")),
        };
        let variable = self.body.pick(&self.words);
        self.body.store("", result, variable);
    }

    fn choice(&mut self, depth: u8) {
        let (holds, [then, otherwise, join]) = (self.condition(), [(); 3].map(|()| self.body.new_block()));
        self.body.branch(holds, then, otherwise);
        for arm in [then, otherwise] {
            self.body.start(arm);
            match self.body.rng.u8(..4) {
                0 => {}
                1 => self.assignment(),
                _ => self.statements(depth),
            }
            self.body.jump(join);
        }
        self.body.start(join);
    }

    /// Some of its cases fall through.
    fn switch(&mut self, depth: u8) {
        let (value, [a, b, c, end]) = (self.word(), [(); 4].map(|()| self.body.new_block()));
        let default = self.body.pick(&[c, end]);
        self.body.line(format!("G_SWITCH {value}, {default}, 0, {a}, 1, {b}, 7, {c}"));
        for [case, next] in [[a, b], [b, c], [c, end]] {
            self.body.start(case);
            self.statements(depth.min(1));
            let to = self.body.pick(&[next, end, end]);
            self.body.jump(to);
        }
        self.body.start(end);
    }

    fn repeat(&mut self, depth: u8) {
        let zero = self.body.constant(Ty::S32, 0);
        let (counter, [top, inside, end]) = (self.variable(zero), [(); 3].map(|()| self.body.new_block()));
        let bound = if self.body.rng.bool() { self.word() } else { self.small_number() };
        let bound = self.body.binary("AND", bound, 3);
        self.body.jump(top);
        self.body.start(top);
        let count = self.body.load("", Ty::S32, counter);
        let goes_on = self.body.compare("slt", count, bound);
        self.body.branch(goes_on, inside, end);
        self.body.start(inside);
        if self.body.one_in(3) {
            let (leaves, rest) = (self.condition(), self.body.new_block());
            self.body.branch(leaves, end, rest);
            self.body.start(rest);
        }
        let (next, variable) = (self.body.binary("ADD", count, 1), self.body.pick(&self.words[1..]));
        self.body.store("", count, variable);
        self.statements(depth);
        self.body.store("", next, counter);
        self.body.jump(top);
        self.body.start(end);
    }
}
