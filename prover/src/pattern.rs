//! A form's pattern, read back from the checks in its table. So what is proved is what the selector runs.

use tinsel_tables::bytecode::{Check, Op, Reader, Source};
use tinsel_tables::{Arg, Expr, ExprId, Flags, InstInfo, Leaf, Opcode, OperandKind, Place, Props, Rule, RuleSet, Step};

/// A matched instruction.
#[derive(Clone, Copy)]
pub struct Node {
    pub number: u8,
    pub source: Source,
    pub opcode: Opcode,
    pub info: &'static InstInfo,
    /// The flags that the pattern asks of it.
    pub flags: Flags,
}

impl Node {
    pub fn place(&self, operand: usize) -> Place {
        Place { inst: self.number, operand: operand as u8 }
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let node = *self;
        (0..self.info.operands.len()).map(move |operand| node.place(operand))
    }

    pub fn inputs(&self) -> impl Iterator<Item = Place> + use<> {
        self.places().skip(self.info.results.into())
    }

    /// The pointer through which it accesses memory.
    pub fn address(&self) -> Option<Place> {
        address_operand(self.info).map(|operand| self.place(operand))
    }

    pub fn is_earlier_store(&self) -> bool {
        matches!(self.source, Source::EarlierStore { .. })
    }
}

/// The first input of a generic opcode that can only be a pointer.
pub fn address_operand(info: &InstInfo) -> Option<usize> {
    (info.results.into()..info.operands.len()).find(|&operand| match info.operands[operand].kind {
        OperandKind::Typed(variable) => {
            info.type_variables[usize::from(variable)].shapes().all(|shape| shape.example().is_pointer())
        }
        _ => false,
    })
}

/// Sets of places.
#[derive(Clone, Default)]
pub struct Classes(Vec<Vec<Place>>);

impl Classes {
    pub fn join(&mut self, a: Place, b: Place) {
        let touching = self.0.extract_if(.., |class| class.contains(&a) || class.contains(&b));
        let mut joined: Vec<_> = touching.flatten().chain([a, b]).collect();
        joined.sort_unstable();
        joined.dedup();
        self.0.push(joined);
        self.0.sort_unstable();
    }

    pub fn all(&self) -> &[Vec<Place>] {
        &self.0
    }

    pub fn index(&self, place: Place) -> Option<usize> {
        self.0.iter().position(|class| class.contains(&place))
    }

    /// The place and those that have been joined with it.
    pub fn of(&self, place: Place) -> Vec<Place> {
        self.index(place).map_or_else(|| vec![place], |index| self.0[index].clone())
    }
}

pub struct Pattern {
    pub rule: &'static Rule,
    pub checks: Vec<Check>,
    /// The root comes first, and each instruction before those that define its inputs.
    pub nodes: Vec<Node>,
    /// The places that hold one value.
    pub same: Classes,
}

impl Pattern {
    pub fn new(rules: &RuleSet, rule: &'static Rule) -> Pattern {
        let mut reader = Reader::new(rules.naive_tables[rule.stage as usize], rule.checks as usize);
        let checks = std::iter::from_fn(|| if let Op::Check(check) = reader.read() { Some(check) } else { None });
        let mut pattern = Pattern { rule, checks: checks.collect(), nodes: Vec::new(), same: Classes::default() };
        for &check in &pattern.checks {
            match check {
                Check::Opcode(source, opcode) => {
                    let number = match source {
                        Source::Root => 0,
                        Source::Def { into, .. } | Source::EarlierStore { into } => into,
                    };
                    let node = Node { number, source, opcode, info: rules.inst(opcode), flags: Flags::NONE };
                    if let Source::Def { of, .. } = source {
                        pattern.same.join(of, node.place(0));
                    }
                    pattern.nodes.push(node);
                }
                Check::Same(a, b) => pattern.same.join(a, b),
                Check::Guard(guard) if let Expr::Leaf(Leaf::HasFlags(number, flags)) = rules.expr(guard) => {
                    pattern.nodes.iter_mut().filter(|node| node.number == number).for_each(|node| node.flags |= flags);
                }
                _ => {}
            }
        }
        pattern
    }

    pub fn root(&self) -> &Node {
        &self.nodes[0]
    }

    pub fn node(&self, number: u8) -> &Node {
        self.nodes.iter().find(|node| node.number == number).expect("a rule mentions only what it has matched")
    }

    pub fn guards(&self) -> impl Iterator<Item = ExprId> {
        self.checks.iter().filter_map(|check| if let Check::Guard(guard) = *check { Some(guard) } else { None })
    }

    /// The matched instructions that define the value at a place.
    pub fn definitions(&self, place: Place) -> Vec<Node> {
        let nodes = self.same.of(place).into_iter().map(|place| (place, *self.node(place.inst)));
        nodes.filter(|(place, node)| place.operand < node.info.results).map(|found| found.1).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.nodes.iter().any(|node| node.info.name == name)
    }

    /// Whether the root may have a value though the one at a place is poison, since a select need not choose that.
    pub fn is_in_arm(&self, place: Place) -> bool {
        let node = self.node(place.inst);
        node.info.name == "G_SELECT" && place.operand > 1
            || matches!(node.source, Source::Def { of, .. } if self.is_in_arm(of))
    }

    /// The root, and the accesses that the interpreter moves to it.
    pub fn replaced(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.number == 0 || self.rule.folded.contains(&node.number))
    }

    /// The matched instructions that the result does not use.
    pub fn outlived(&self, rules: &RuleSet) -> impl Iterator<Item = &Node> {
        let survivors = self.survivors(rules);
        self.nodes.iter().filter(move |node| !survivors.contains(&node.number))
    }

    /// The matched instructions that are still run once the rule has been applied.
    pub fn survivors(&self, rules: &RuleSet) -> Vec<u8> {
        let mut used = Vec::new();
        for step in self.rule.steps {
            let args = match *step {
                Step::Emit { opcode, args, .. } => args[rules.inst(opcode).results.into()..].to_vec(),
                Step::Split { of: arg, .. } | Step::Replace { with: arg, .. } => vec![arg],
                Step::Constant { .. } => Vec::new(),
            };
            used.extend(
                args.into_iter().filter_map(|arg| if let Arg::Matched(place) = arg { Some(place) } else { None }),
            );
        }
        let root_stores = self.root().info.props.contains(Props::STORES);
        let mut pending: Vec<_> = used.into_iter().flat_map(|place| self.definitions(place)).collect();
        pending.extend(self.nodes.iter().filter(|node| node.is_earlier_store() && !root_stores));
        let mut survivors = Vec::new();
        while let Some(node) = pending.pop() {
            if node.number != 0 && !survivors.contains(&node.number) {
                survivors.push(node.number);
                pending.extend(node.inputs().flat_map(|place| self.definitions(place)));
            }
        }
        survivors
    }
}
