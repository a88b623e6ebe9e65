//! A calculator that compiles each line to machine code, and calls it.
//!
//! ```text
//! > length(a, b) = sqrt(a * a + b * b)
//! > x = length(3, 4)
//! > pow(2, x) - 1
//! ```

use std::collections::HashMap;
use std::io::{IsTerminal, stdin};

use tinsel::builder::FunctionBuilder;
use tinsel::mir::{Opcode, Value};
use tinsel::{Compiler, Error, Jit, Module, Result, Signature, Ty, op};

/// From the loosest to the tightest.
const OPERATORS: [[(&str, Opcode); 2]; 2] =
    [[("+", op::G_FADD), ("-", op::G_FSUB)], [("*", op::G_FMUL), ("/", op::G_FDIV)]];

enum Meaning {
    Number(f64),
    /// Its symbol, and how many parameters it has.
    Function(String, usize),
}

pub(crate) struct Calculator {
    compiler: Compiler,
    jit: Jit,
    names: HashMap<String, Meaning>,
    lines: usize,
}

extern "C" fn degrees(radians: f64) -> f64 {
    radians.to_degrees()
}

impl Calculator {
    pub(crate) fn new() -> Result<Calculator> {
        // The JIT finds the C library's functions by name. Ours must be bound.
        let mut jit = Jit::new();
        jit.bind("degrees", degrees as *const ())?;
        let known = [("sqrt", 1), ("sin", 1), ("cos", 1), ("exp", 1), ("log", 1), ("pow", 2), ("degrees", 1)];
        let names = known.map(|(name, count)| (name.into(), Meaning::Function(name.into(), count))).into();
        Ok(Calculator { compiler: Compiler::host()?, jit, names, lines: 0 })
    }

    /// Takes `expression`, `name = expression` or `name(parameters) = expression`. The last has no value.
    pub(crate) fn evaluate(&mut self, line: &str) -> Result<Option<f64>> {
        let spaced = "+-*/(),".chars().fold(line.to_owned(), |line, mark| line.replace(mark, &format!(" {mark} ")));
        let (head, body) = spaced.split_once('=').unwrap_or(("", &spaced));
        let [head, body] = [head, body].map(|text| Vec::from_iter(text.split_whitespace()));
        let params: Vec<_> = match head[..] {
            _ if body.len() > 500 => return Err(Error::new("the line is too long")),
            [] | [_] => Vec::new(),
            [_, "(", ref params @ .., ")"] if !params.is_empty() => {
                params.iter().copied().filter(|&token| token != ",").collect()
            }
            _ => return Err(Error::new("expected `name` or `name(parameters)` before `=`")),
        };

        // A symbol is defined only once, so each line has its own.
        self.lines += 1;
        let (symbol, mut module) = (format!("line{}", self.lines), Module::default());
        let function = module.define_function(&symbol, signature(params.len()))?.build(|builder| {
            let mut parser = Parser { rest: &body, params: &params, names: &self.names, module: &mut module, builder };
            let value = parser.expression_before("")?;
            builder.ret(&[value])
        })?;
        self.jit.add(self.compiler.program(module, vec![function])?)?;
        if let [name, _, ..] = head[..] {
            self.names.insert(name.into(), Meaning::Function(symbol, params.len()));
            return Ok(None);
        }

        #[expect(unsafe_code)]
        // SAFETY: the function was built with this signature, and the JIT is alive.
        let number = unsafe { self.jit.function::<extern "C" fn() -> f64>(&symbol)?() };
        self.names.extend(head.first().map(|&name| (name.into(), Meaning::Number(number))));
        Ok(Some(number))
    }
}

fn signature(params: usize) -> Signature {
    Signature::new(vec![Ty::F64; params], [Ty::F64])
}

/// Builds instructions as it reads tokens. The end of the line is an empty one.
struct Parser<'a, 'b> {
    rest: &'a [&'a str],
    params: &'a [&'a str],
    names: &'a HashMap<String, Meaning>,
    module: &'a mut Module,
    builder: &'a mut FunctionBuilder<'b>,
}

impl Parser<'_, '_> {
    fn expect(&mut self, wanted: &str) -> Result<()> {
        let shown = |token: &str| if token.is_empty() { "the end".into() } else { format!("`{token}`") };
        match self.rest.split_off_first().copied().unwrap_or_default() {
            found if found == wanted => Ok(()),
            found => Err(Error::new(format!("expected {}, found {}", shown(wanted), shown(found)))),
        }
    }

    fn expression_before(&mut self, token: &str) -> Result<Value> {
        self.expression(0).and_then(|value| self.expect(token).map(|()| value))
    }

    fn expression(&mut self, level: usize) -> Result<Value> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut a = self.expression(level + 1)?;
        while let Some(&(token, opcode)) = operators.iter().find(|operator| self.rest.starts_with(&[operator.0])) {
            self.expect(token)?;
            let b = self.expression(level + 1)?;
            a = self.builder.binary(opcode, a, b)?;
        }
        Ok(a)
    }

    fn operand(&mut self) -> Result<Value> {
        let &token = self.rest.split_off_first().ok_or_else(|| Error::new("the line ends too early"))?;
        match (token, self.names.get(token)) {
            ("-", _) => self.operand().and_then(|x| self.builder.unary(op::G_FNEG, x)),
            ("(", _) => self.expression_before(")"),
            _ if let Some(index) = self.params.iter().position(|&param| param == token) => self.builder.param(index),
            (_, Some(&Meaning::Number(number))) => self.builder.f64(number),
            (_, Some(&Meaning::Function(ref symbol, count))) => {
                self.expect("(")?;
                let argument = |number| self.expression_before(if number < count { "," } else { ")" });
                let arguments = (1..=count).map(argument).collect::<Result<Vec<_>>>()?;
                Ok(self.builder.call(self.module.declare_function(symbol), signature(count), &arguments)?[0])
            }
            _ => self.builder.f64(token.parse().map_err(|_| Error::new(format!("`{token}` is not defined")))?),
        }
    }
}

fn main() -> Result<()> {
    let (mut calculator, prompt) = (Calculator::new()?, if stdin().is_terminal() { "> " } else { "" });
    eprint!("{prompt}");
    for line in stdin().lines().map_while(std::io::Result::ok) {
        match calculator.evaluate(&line) {
            Ok(number) => number.into_iter().for_each(|number| println!("{number}")),
            Err(_) if line.trim().is_empty() => {}
            Err(error) => eprintln!("error: {error}"),
        }
        eprint!("{prompt}");
    }
    Ok(())
}
