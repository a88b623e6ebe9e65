//! Calls with their expected results, as in `call: add(1, 2) = 3`.

use tinsel_ir::mir::{Module, Origin, Param};
use tinsel_ir::{Error, Result};
use tinsel_simulator::{Datum, Image, Program, Simulator};

const STEP_LIMIT: u64 = 20_000_000;

pub struct Call<'t> {
    pub function: &'t str,
    arguments: Vec<&'t str>,
    results: Option<Vec<&'t str>>,
    output: Vec<u8>,
    pub origin: Origin,
}

/// The offsets of the characters that are outside quotes and angle brackets.
fn outside(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut closer, mut is_escaped) = (None, false);
    text.char_indices().filter(move |&(_, next)| {
        let was_outside = closer.is_none();
        closer = match (closer, next) {
            (None, '"') => Some('"'),
            (None, '<') => Some('>'),
            (Some(closer), _) if closer == next && !is_escaped => None,
            _ => closer,
        };
        is_escaped = next == '\\' && !is_escaped;
        was_outside
    })
}

fn items(text: &str) -> Vec<&str> {
    let ends = outside(text).filter(|found| found.1 == ',').map(|found| found.0).chain([text.len()]);
    let items = ends.scan(0, |start, end| Some(text[std::mem::replace(start, end + 1)..end].trim()));
    if text.trim().is_empty() { Vec::new() } else { items.collect() }
}

/// The bytes of a quoted string, in which `\n`, `\"`, `\\` and `\` with two hexadecimal digits are escapes.
fn string(text: &str) -> Option<Vec<u8>> {
    let (mut rest, mut bytes) = (text.strip_prefix('"')?.strip_suffix('"')?.as_bytes(), Vec::new());
    while !rest.is_empty() {
        let byte;
        (byte, rest) = match rest {
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', byte @ (b'"' | b'\\'), rest @ ..] => (*byte, rest),
            [b'\\', rest @ ..] => (u8::from_str_radix(str::from_utf8(rest.get(..2)?).ok()?, 16).ok()?, &rest[2..]),
            _ => (rest[0], &rest[1..]),
        };
        bytes.push(byte);
    }
    Some(bytes)
}

fn one_each<'a>(
    params: &'a [Param],
    texts: &'a [&str],
    noun: &str,
) -> Result<impl Iterator<Item = (&'a Param, &'a &'a str)>> {
    if params.len() != texts.len() {
        return Err(Error::new(format!("the number of {noun} is {}, not {}", params.len(), texts.len())));
    }
    Ok(params.iter().zip(texts))
}

impl<'t> Call<'t> {
    pub fn parse(text: &'t str, origin: Origin) -> Result<Call<'t>> {
        let parts = || {
            let (function, rest) = text.split_once('(')?;
            let (arguments, rest) = rest.split_at(outside(rest).find(|found| found.1 == ')')?.0);
            let (results, output) = rest[1..].split_once("prints").unwrap_or((&rest[1..], "\"\""));
            let results = if results.trim().is_empty() { None } else { Some(items(results.trim().strip_prefix('=')?)) };
            let function = function.trim().trim_start_matches('@');
            Some(Call { function, arguments: items(arguments), results, output: string(output.trim())?, origin })
        };
        parts().ok_or_else(|| Error::new("a call is written `name(1, \"text\") = 3 prints \"hello\\n\"`"))
    }

    pub fn check(&self, module: &Module, image: &Image, program: &Program) -> Result<()> {
        let function = module.find(self.function).and_then(|symbol| program.function(symbol));
        let function = function.ok_or_else(|| Error::new(format!("there is no function `{}`", self.function)))?;
        let mut simulator = Simulator::new(image, program).with_step_limit(STEP_LIMIT);
        let mut arguments = Vec::new();
        for (param, text) in one_each(&function.signature.params, &self.arguments, "arguments")? {
            arguments.push(match string(text).filter(|_| param.ty.is_pointer()) {
                Some(bytes) => simulator.buffer(param.ty, &[&bytes[..], &[0]].concat())?,
                None => Datum::parse(param.ty, text)?,
            });
        }
        let found = simulator.call(function.symbol, &arguments)?;
        if let Some(results) = &self.results {
            for ((param, text), found) in one_each(&function.signature.results, results, "results")?.zip(found) {
                if !Datum::parse(param.ty, text)?.allows(&found) {
                    return Err(Error::new(format!("the call gives {found}, not {text}")));
                }
            }
        }
        match simulator.take_output() {
            output if output == self.output => Ok(()),
            output => Err(Error::new(format!("the call prints {:?}", String::from_utf8_lossy(&output)))),
        }
    }
}
