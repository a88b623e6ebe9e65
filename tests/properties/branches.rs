//! Nested branches, loops and computed jumps over a few variables, with shared tests and shared endings.

use tinsel::Ty;

use crate::arithmetic::INTEGER_TESTS;
use crate::body::{Block, Body, POINTER, Value, list};

/// What code at one point can use.
#[derive(Clone)]
struct Scope {
    /// Words, and last a byte.
    variables: Vec<Value>,
    pointer: Value,
    /// The operands of the comparisons so far.
    compared: Vec<(Value, Value)>,
}

impl Scope {
    fn word(&self, body: &mut Body) -> Value {
        body.pick(&self.variables[..self.variables.len() - 1])
    }

    fn word_or_number(&self, body: &mut Body) -> Value {
        let number = body.pick(&[0, 0, 0, 1, 2, -1, 100, 0x12345]);
        if body.one_in(3) { self.word(body) } else { body.constant(Ty::S32, number) }
    }

    fn assign(&mut self, body: &mut Body, value: Value) {
        let words = self.variables.len() - 1;
        self.variables[if value.ty == Ty::S32 { body.rng.usize(..words) } else { words }] = value;
    }

    fn address(&self, body: &mut Body) -> Value {
        let offset = 4 * body.rng.u32(..3);
        body.offset(self.pointer, offset)
    }

    fn comparison(&mut self, body: &mut Body) -> Value {
        let (a, b) = match self.compared.last() {
            Some(&last) if body.one_in(3) => last,
            // A comparison of floats may take two branches.
            _ if body.one_in(8) => {
                let [a, b] = [(); 2].map(|()| self.word(body));
                let [a, b] = [a, b].map(|word| body.define(Ty::F32, format!("G_BITCAST {word}")));
                let predicate = body.word("oeq one ueq olt uge uno");
                return body.define(Ty::S1, format!("G_FCMP floatpred({predicate}), {a}, {b}"));
            }
            _ if body.one_in(5) => (self.variables[self.variables.len() - 1], body.constant(Ty::S8, 2)),
            _ => (self.word(body), self.word_or_number(body)),
        };
        self.compared.push((a, b));
        let predicate = if body.rng.bool() { body.word("eq ne") } else { body.word(INTEGER_TESTS) };
        body.compare(predicate, a, b)
    }

    fn condition(&mut self, body: &mut Body) -> Value {
        let first = self.comparison(body);
        let instruction = match body.rng.u8(..12) {
            0 => format!("G_AND {first}, {}", self.condition(body)),
            1 => format!("G_OR {first}, {}", self.condition(body)),
            2 => format!("G_SELECT {first}, {}, s1 0", self.condition(body)),
            3 => format!("G_XOR {}, 1", self.condition(body)),
            4 => format!("G_FREEZE {}", self.condition(body)),
            _ => return first,
        };
        body.define(Ty::S1, instruction)
    }

    fn simple_statement(&mut self, body: &mut Body) {
        let (a, volatility) = (self.word(body), body.volatility());
        let value = match body.rng.u8(..12) {
            0 => self.word_or_number(body),
            1 | 2 => {
                let (ty, address) = (body.pick(&[Ty::S32, Ty::S8]), self.address(body));
                body.load(volatility, ty, address)
            }
            3 | 4 => {
                let address = self.address(body);
                return body.store(volatility, a, address);
            }
            5 => body.define(Ty::S32, format!("G_CALL @g, {a}")),
            6 | 7 => {
                let (condition, b) = (self.comparison(body), self.word_or_number(body));
                body.define(Ty::S32, format!("G_SELECT {condition}, {a}, {b}"))
            }
            8 if body.one_in(3) => return body.line(r#"INLINEASM asm("", clobber "cc")"#),
            _ => {
                let (opcode, b) = (body.word("ADD SUB SUB AND XOR MUL"), self.word_or_number(body));
                let result = body.binary(opcode, a, b);
                // Arithmetic may set the flags for a test of its operands, or of its result.
                let zero = body.constant(Ty::S32, 0);
                self.compared.push(body.pick(&[(a, b), (result, zero)]));
                result
            }
        };
        self.assign(body, value);
    }

    fn statements(&mut self, body: &mut Body, depth: u8) {
        for _ in 0..body.rng.u8(depth / 2..3) + depth / 2 {
            match body.rng.u8(..12) {
                0..4 if depth > 0 => self.fork(body, depth - 1),
                4 if depth > 0 => self.leave_early(body),
                5 if depth > 0 => self.repeat(body, depth - 1),
                6 if depth > 0 && body.one_in(2) => self.computed_jump(body),
                _ => self.simple_statement(body),
            }
        }
    }

    /// Starts a block in which each variable is what one of the ways there left in it.
    fn join(&mut self, body: &mut Body, block: Block, ways: &[(Scope, Block)]) {
        body.start(block);
        for (index, variable) in self.variables.iter_mut().enumerate() {
            let inputs: Vec<_> = ways.iter().map(|(scope, from)| (scope.variables[index], *from)).collect();
            *variable = if inputs.iter().all(|input| input.0 == inputs[0].0) { inputs[0].0 } else { body.phi(&inputs) };
        }
    }

    fn fork(&mut self, body: &mut Body, depth: u8) {
        let condition = self.condition(body);
        let ([then, otherwise, join], has_else) = ([(); 3].map(|()| body.new_block()), body.rng.bool());
        let mut ways = Vec::new();
        if !has_else {
            // A variable that was just found equal to a number is given that number.
            let mut scope = self.clone();
            if let Some(&(_, number)) = self.compared.last().filter(|_| body.rng.bool()) {
                scope.assign(body, number);
            }
            ways.push((scope, body.block));
        }
        body.branch(condition, then, if has_else { otherwise } else { join });
        let ending = (has_else && body.rng.bool()).then(|| body.rng.fork());
        for side in [then, otherwise].into_iter().take(1 + usize::from(has_else)) {
            let mut scope = self.clone();
            body.start(side);
            scope.statements(body, depth);
            // The same choices make the same code.
            if let Some(ending) = &ending {
                let own = std::mem::replace(&mut body.rng, ending.clone());
                (0..2).for_each(|_| scope.simple_statement(body));
                body.rng = own;
            }
            body.jump(join);
            ways.push((scope, body.block));
        }
        self.join(body, join, &ways);
    }

    fn leave_early(&mut self, body: &mut Body) {
        let (condition, [exit, onward]) = (self.condition(body), [(); 2].map(|()| body.new_block()));
        body.branch(condition, exit, onward);
        body.start(exit);
        let result = self.word_or_number(body);
        body.line(format!("G_RETURN {result}"));
        body.start(onward);
    }

    fn repeat(&mut self, body: &mut Body, depth: u8) {
        let word = self.word(body);
        let count = body.binary("AND", word, 3);
        let (the, mut phis) = body.open_loop(&[&self.variables[..], &[count]].concat());
        let left = phis.pop().expect("the count is carried");
        self.variables = phis;
        self.statements(body, depth);
        let (next, goes_on) = (body.binary("ADD", left, -1), body.compare("ne", left, 0));
        body.close_loop(the, &[&self.variables[..], &[next]].concat(), goes_on, true);
    }

    /// The first target goes on to the second, which so has a phi and an edge that cannot be split.
    fn computed_jump(&mut self, body: &mut Body) {
        let (condition, targets) = (self.comparison(body), [(); 2].map(|()| body.new_block()));
        let addresses = targets.map(|target| body.define(POINTER, format!("G_GLOBAL_VALUE {}", target.label())));
        let address = body.define(POINTER, format!("G_SELECT {condition}, {}", list(addresses)));
        let (table, skipping) = (body.jump_table(&targets), (self.clone(), body.block));
        body.line(format!("G_BRINDIRECT {address}, {table}"));
        body.start(targets[0]);
        let mut scope = self.clone();
        scope.statements(body, 0);
        body.jump(targets[1]);
        self.join(body, targets[1], &[skipping, (scope, body.block)]);
    }
}

pub fn branches(body: &mut Body) {
    // Now and then there are more than the registers hold.
    let count = body.pick(&[2, 2, 3, 3, 4, 4, 14]);
    let mut variables: Vec<_> = (0..count).map(|_| body.param(Ty::S32)).collect();
    let pointer = body.param_with(POINTER, "align 4");
    variables.push(body.param_with(Ty::S8, "zeroext"));
    let mut scope = Scope { variables, pointer, compared: Vec::new() };
    scope.statements(body, 2);
    scope.fork(body, 0);
    let byte = body.resize("ZEXT", scope.variables[scope.variables.len() - 1], Ty::S32);
    let words = &scope.variables[..body.rng.usize(1..scope.variables.len())];
    let mut result = words.iter().fold(byte, |sum, word| body.binary("XOR", sum, word));
    if body.one_in(3) {
        let (condition, head, [call, end]) = (scope.comparison(body), body.block, [(); 2].map(|()| body.new_block()));
        body.branch(condition, call, end);
        body.start(call);
        let called = body.define(Ty::S32, format!("G_CALL (s32) -> s32 tail, @g, {result}"));
        body.jump(end);
        body.start(end);
        result = body.phi(&[(result, head), (called, call)]);
    }
    body.give(result);
    body.prelude += ";! trials: 8\n";
}
