//! Random functions of the kind that a frontend makes, in a form that both builders can follow.

use fastrand::Rng;

/// Each function takes a pointer and two numbers, and has this many 64-bit variables.
pub const VARIABLES: usize = 10;
/// How deeply statements nest.
const DEPTH: u32 = 3;

#[derive(Clone, Copy)]
pub struct Variable(pub usize);

#[derive(Clone, Copy)]
pub enum Input {
    Variable(Variable),
    Constant(i64),
}

#[derive(Clone, Copy)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    And,
    Xor,
    ShiftLeft,
}

pub enum Statement {
    Compute {
        to: Variable,
        operation: Operation,
        a: Variable,
        b: Input,
    },
    Load {
        to: Variable,
        offset: i32,
    },
    Store {
        from: Variable,
        offset: i32,
    },
    Call {
        to: Variable,
        arguments: [Variable; 2],
    },
    /// Runs `then` if `a < b`.
    If {
        a: Variable,
        b: Input,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// Runs `body` and counts down, until the counter is zero.
    Repeat {
        counter: Variable,
        body: Vec<Statement>,
    },
}

/// The body of a function, which ends by returning the sum of its variables.
pub fn function(rng: &mut Rng) -> Vec<Statement> {
    let length = 4 << rng.u32(0..5);
    statements(rng, length, DEPTH)
}

/// How many instructions a function has, without its constants, offsets and phis.
pub fn instructions(function: &[Statement]) -> usize {
    fn count(body: &[Statement]) -> usize {
        let of = |statement: &Statement| match statement {
            Statement::If { then, otherwise, .. } => 4 + count(then) + count(otherwise),
            Statement::Repeat { body, .. } => 4 + count(body),
            _ => 1,
        };
        body.iter().map(of).sum()
    }
    count(function) + VARIABLES
}

/// Makes each loop run one to four times, on a counter that nothing else sets, so that the function can be called.
pub fn bounded(body: Vec<Statement>, depth: usize) -> Vec<Statement> {
    let mut out = Vec::new();
    for mut statement in body {
        match &mut statement {
            Statement::Compute { to, .. } | Statement::Load { to, .. } | Statement::Call { to, .. } => {
                to.0 = to.0.max(DEPTH as usize);
            }
            Statement::Store { .. } => {}
            Statement::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|arm| *arm = bounded(std::mem::take(arm), depth));
            }
            Statement::Repeat { counter, body } => {
                let (to, from) = (Variable(depth), *counter);
                out.push(Statement::Compute { to, operation: Operation::And, a: from, b: Input::Constant(3) });
                out.push(Statement::Compute { to, operation: Operation::Add, a: to, b: Input::Constant(1) });
                (*counter, *body) = (to, bounded(std::mem::take(body), depth + 1));
            }
        }
        out.push(statement);
    }
    out
}

fn statements(rng: &mut Rng, most: usize, depth: u32) -> Vec<Statement> {
    (0..rng.usize(1..=most)).map(|_| statement(rng, depth)).collect()
}

fn statement(rng: &mut Rng, depth: u32) -> Statement {
    use Operation::{Add, And, Multiply, ShiftLeft, Subtract, Xor};
    let [to, a, other] = [(); 3].map(|()| Variable(rng.usize(..VARIABLES)));
    let (constant, offset) = (Input::Constant(rng.i64(1..64)), 8 * rng.i32(0..32));
    let b = if rng.bool() { Input::Variable(other) } else { constant };
    match rng.u32(0..if depth == 0 { 17 } else { 20 }) {
        0..=8 => Statement::Compute { to, operation: [Add, Add, Subtract, Multiply, And, Xor][rng.usize(..6)], a, b },
        9 => Statement::Compute { to, operation: ShiftLeft, a, b: constant },
        10..=13 => Statement::Load { to, offset },
        14..=15 => Statement::Store { from: a, offset },
        16 => Statement::Call { to, arguments: [a, other] },
        17..=18 => {
            Statement::If { a, b, then: statements(rng, 6, depth - 1), otherwise: statements(rng, 3, depth - 1) }
        }
        _ => Statement::Repeat { counter: a, body: statements(rng, 8, depth - 1) },
    }
}
