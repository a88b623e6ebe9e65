//! Match tables as text and as Graphviz.

use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};
use tinsel_tables::bytecode::{Check, Key, Op, Reader, Source};
use tinsel_tables::{Expr, ExprId, Leaf, Opcode, Place, RuleSet, Shape, Stage};

/// One stage's optimised table, or the part of it for one root opcode.
pub struct Listing<'a> {
    rules: &'a RuleSet,
    stage: Stage,
    root: Option<Opcode>,
}

/// A run of checks and what it leads to.
struct Block {
    checks: Vec<String>,
    /// The last line: a switch or a rule.
    end: String,
    /// The cases of a switch.
    cases: Vec<(String, usize)>,
    /// Where to go on if all of that fails.
    otherwise: Option<usize>,
}

impl<'a> Listing<'a> {
    /// With `root`, only the rules that start with that opcode are shown.
    pub fn new(rules: &'a RuleSet, stage: Stage, root: Option<Opcode>) -> Listing<'a> {
        Listing { rules, stage, root }
    }

    fn table(&self) -> &'static [u8] {
        self.rules.tables[self.stage as usize]
    }

    /// The stage's name, with the size of its whole table.
    fn summary(&self) -> String {
        let forms = self.rules.rules.iter().filter(|rule| rule.stage == self.stage).count();
        let (bytes, naive) = (self.table().len(), self.rules.naive_tables[self.stage as usize].len());
        format!(
            "{}: {} in {bytes} bytes ({naive} one after another)",
            self.stage.keyword(),
            crate::plural(forms, "form")
        )
    }

    /// The table as a tree. Each line starts with an offset; what is indented under a check needs it to pass.
    pub fn text(&self) -> String {
        let mut text = self.summary() + "\n";
        self.write_alternatives(0, 0, &mut IndexSet::new(), &mut text);
        text
    }

    fn write_alternatives(&self, start: usize, depth: usize, shown: &mut IndexSet<usize>, text: &mut String) {
        let mut next = Some(start);
        while let Some(at) = next {
            let mut line = |depth: usize, words: &str| writeln!(text, "{at:6}  {}{words}", "  ".repeat(depth));
            if !shown.insert(at) {
                let _ = line(depth, "as above");
                return;
            }
            let block = self.block(at);
            let checks = block.checks.iter().map(|check| format!("if {check}"));
            for (words, depth) in checks.chain([block.end]).zip(depth..).filter(|each| !each.0.is_empty()) {
                let _ = line(depth, &words);
            }
            let depth = depth + block.checks.len();
            for (label, target) in block.cases {
                if !label.is_empty() {
                    let _ = writeln!(text, "{:6}  {}{label}:", "", "  ".repeat(depth + 1));
                }
                self.write_alternatives(target, depth + if label.is_empty() { 0 } else { 2 }, shown, text);
            }
            next = block.otherwise;
        }
    }

    /// The table as a Graphviz graph. A dashed edge is taken when all that its box leads to has failed.
    pub fn dot(&self) -> String {
        let mut text = format!("digraph {} {{\n  label=\"{}\";\n", self.stage.keyword(), self.summary());
        text += "  rankdir=LR;\n  node [shape=box, fontname=monospace];\n";
        let (mut reached, mut next) = (IndexSet::from([0]), 0);
        while let Some(&at) = reached.get_index(next) {
            let block = self.block(at);
            let lines = block.checks.iter().map(|check| format!("if {check}")).chain([block.end]);
            let label: String = lines.filter(|line| !line.is_empty()).map(|line| quoted(&line) + "\\l").collect();
            let style = if block.cases.is_empty() { ", style=rounded" } else { "" };
            let _ = writeln!(text, "  n{at} [label=\"{label}\"{style}];");
            let cases = block.cases.iter().map(|(label, target)| (format!("label=\"{}\"", quoted(label)), *target));
            for (attributes, target) in cases.chain(block.otherwise.map(|target| ("style=dashed".to_owned(), target))) {
                let _ = writeln!(text, "  n{at} -> n{target} [{attributes}];");
                reached.insert(target);
            }
            next += 1;
        }
        text + "}\n"
    }

    fn block(&self, at: usize) -> Block {
        let mut reader = Reader::new(self.table(), at);
        let mut block = Block { checks: Vec::new(), end: String::new(), cases: Vec::new(), otherwise: None };
        loop {
            let here = reader.at();
            match reader.read() {
                Op::Try(otherwise) if here == at => block.otherwise = Some(otherwise),
                Op::Try(_) => break block.cases.push((String::new(), here)),
                Op::Check(Check::Opcode(Source::Root, opcode)) if self.root.is_some_and(|root| root != opcode) => break,
                Op::Check(check) => block.checks.push(self.check(check)),
                Op::Switch(key, cases) => {
                    let is_hidden = |value| {
                        key == Key::Opcode(Source::Root) && self.root.is_some_and(|root| usize::from(root.0) != value)
                    };
                    let mut labels = IndexMap::<usize, Vec<String>>::new();
                    for (value, target) in cases.iter().filter(|case| !is_hidden(case.0)) {
                        labels.entry(target).or_default().push(self.case(key, value));
                    }
                    block.cases = labels.into_iter().map(|(target, labels)| (labels.join(" | "), target)).collect();
                    block.cases.extend(cases.default().map(|target| ("else".to_owned(), target)));
                    break block.end = format!("switch {}", self.key(key));
                }
                Op::Accept(rule) => break block.end = format!("=> {}", self.rules.describe(rule)),
                Op::Fail => break block.end = "fail".to_owned(),
            }
        }
        block
    }

    fn check(&self, check: Check) -> String {
        match check {
            Check::Opcode(from, opcode) => format!("{} is {}", source(from), self.rules.inst(opcode).name),
            Check::Type(at, types) => format!("{} is {types}", place(at)),
            Check::Same(a, b) => format!("{} is {}", place(a), place(b)),
            Check::SameType(a, b) => format!("{} has the type of {}", place(a), place(b)),
            Check::Guard(guard) => self.rules.guard_text(guard).map_or_else(|| self.expr(guard), str::to_owned),
        }
    }

    fn key(&self, key: Key) -> String {
        match key {
            Key::Opcode(from) => source(from),
            Key::Type(at) => format!("the type of {}", place(at)),
            Key::Value(value) => self.expr(value),
        }
    }

    fn case(&self, key: Key, value: usize) -> String {
        match key {
            Key::Opcode(_) => self.rules.insts[value].name.to_owned(),
            Key::Type(_) => Shape::all().nth(value).map_or("", Shape::name).to_owned(),
            Key::Value(_) => value.to_string(),
        }
    }

    /// What has no text of its own. Only the outline of a large expression is shown.
    fn expr(&self, id: ExprId) -> String {
        match self.rules.expr(id) {
            _ if let Some(text) = self.rules.guard_text(id) => format!("({text})"),
            Expr::Literal { value, .. } => value.to_string(),
            Expr::Leaf(Leaf::Operand(at)) => place(at),
            Expr::Leaf(Leaf::Constant(inst)) => format!("the constant i{inst}"),
            Expr::Leaf(Leaf::Width(at)) => format!("width({})", place(at)),
            Expr::Leaf(Leaf::Query(query, at)) => format!("{query:?}({})", place(at)),
            Expr::Leaf(Leaf::Distance(from, to)) => format!("distance({}, {})", place(from), place(to)),
            Expr::Leaf(Leaf::Mem { inst, index, field }) => format!("i{inst}.mem[{index}].{field:?}").to_lowercase(),
            Expr::Leaf(Leaf::Feature(index)) => format!("has({})", self.rules.features[usize::from(index)]),
            Expr::Apply(function, [a, b, _])
                if !function.name().starts_with(char::is_alphabetic) && function.arity() == 2 =>
            {
                format!("({} {} {})", self.expr(a), function.name(), self.expr(b))
            }
            Expr::Apply(function, args) => {
                let args: Vec<_> = args[..function.arity()].iter().map(|&arg| self.expr(arg)).collect();
                format!("{}({})", function.name(), args.join(", "))
            }
            _ => "..".to_owned(),
        }
    }
}

/// Text for a Graphviz label, where a backslash starts an escape and an ampersand an entity.
fn quoted(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    text.replace(char::is_control, "\u{fffd}")
}

fn place(place: Place) -> String {
    format!("i{}.{}", place.inst, place.operand)
}

fn source(source: Source) -> String {
    match source {
        Source::Root => "i0".to_owned(),
        Source::Def { of, into } => format!("i{into} = def({})", place(of)),
        Source::EarlierStore { into } => format!("i{into} = the earlier store"),
    }
}
