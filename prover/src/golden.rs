//! Writes a matched input as a golden test: the pattern as a function in MIR text, and a call of it.

use tinsel_tables::{Bits, Flags, ImmForm, Leaf, MemField, Place, Props, Query, Stage, Ty};

use super::case::Case;
use super::logic::{Model, Term, WORD, mask};
use super::matched::Matched;
use super::pattern::Node;
use super::types::takes;

/// The bytes that a pattern touches must fit in one buffer of this size.
const MAX_MEMORY: i128 = 8192;
const MEMORY_ALIGN: i128 = 16;
const ORDERINGS: [&str; 7] = ["", "unordered ", "monotonic ", "acquire ", "release ", "acq_rel ", "seq_cst "];

struct Writer<'w, 'c, 'd> {
    case: &'w Case<'c, 'd>,
    matched: &'w Matched<'w>,
    model: &'w Model,
    /// The name, type and value of each parameter.
    parameters: Vec<(String, Ty, u128)>,
    defined: Vec<Place>,
    body: Vec<String>,
    blocks: usize,
}

/// `None` if the pattern needs something that a call cannot give, such as a symbol or a jump table.
pub fn golden(case: &Case, matched: &Matched, model: &Model) -> Option<String> {
    if matched.typing.has_wide_vector()
        || matched.upper_bits.iter().any(|upper| case.terms.width(upper.1) >= WORD)
        || matched.pattern.nodes.iter().any(|node| !is_as_declared(matched, node))
    {
        return None;
    }
    let (parameters, defined, body) = Default::default();
    let mut writer = Writer { case, matched, model, parameters, defined, body, blocks: 0 };
    for &number in &matched.order {
        writer.instruction(matched.pattern.node(number))?;
    }
    writer.finish()
}

/// Whether an instruction can be written with the types that it is proved at, unlike a constant vector.
fn is_as_declared(matched: &Matched, node: &Node) -> bool {
    let suits = |place: Place, ty: Ty| ty.bits() <= Bits::MAX_WIDTH && takes(node.info, place.operand.into(), ty);
    node.places().all(|place| matched.typing.of(place).is_none_or(|ty| suits(place, ty)))
}

fn spelled(ty: Ty) -> String {
    if ty.is_pointer() && ty.bits() != 32 { format!("{ty}_{}", ty.bits()) } else { ty.to_string() }
}

fn literal(ty: Ty, bits: u128) -> String {
    let lane = |lane: u32| format!("{:#x}", bits >> (lane * ty.element_bits()) & mask(ty.element_bits()));
    if ty.is_vector() { format!("<{}>", (0..ty.lanes()).map(lane).collect::<Vec<_>>().join(", ")) } else { lane(0) }
}

fn listed(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

impl Writer<'_, '_, '_> {
    fn eval(&self, term: Term) -> Bits {
        Bits::new(self.case.terms.eval(term, self.model), self.case.terms.width(term))
    }

    fn answer(&self, leaf: Leaf) -> Option<Bits> {
        self.matched.answer(leaf).map(|term| self.eval(term))
    }

    fn first(&self, place: Place) -> Place {
        self.matched.pattern.same.of(place)[0]
    }

    fn name(&self, place: Place) -> String {
        format!("%{}", self.matched.name(place).replace("G_", "").replace(['.', '\''], "_").to_lowercase())
    }

    /// Makes an input a parameter, by way of instructions that let analyses find what the guards ask of it.
    fn input(&mut self, place: Place) -> Option<String> {
        let (place, name) = (self.first(place), self.name(place));
        if self.defined.contains(&place) {
            return Some(name);
        }
        self.defined.push(place);
        let (ty, value) = (self.matched.typing.of(place)?, self.matched.values.get(&place)?);
        let nearby = self.matched.answers.iter().find_map(|&(leaf, distance)| match leaf {
            Leaf::Distance(from, to) if self.first(to) == place && self.defined.contains(&self.first(from)) => {
                Some((from, self.eval(distance).signed()))
            }
            Leaf::Distance(from, to) if self.first(from) == place && self.defined.contains(&self.first(to)) => {
                Some((to, -self.eval(distance).signed()))
            }
            _ => None,
        });
        if let Some((other, distance)) = nearby.filter(|nearby| self.first(nearby.0) != place) {
            self.body.push(format!("{name} = G_PTR_ADD {}, s{} {distance}", self.name(other), ty.bits()));
            return Some(name);
        }

        let (mut given, mut bits, mut steps) = (ty, self.eval(value.bits).unsigned(), Vec::new());
        if let Some(&(_, above)) =
            self.matched.upper_bits.iter().find(|upper| self.first(upper.0) == place && ty.is_scalar())
        {
            (given, bits) =
                (Ty::scalar(ty.bits() + self.case.terms.width(above)), bits | self.eval(above).unsigned() << ty.bits());
            steps.push(("G_TRUNC", String::new()));
        }
        let known = |query| self.answer(Leaf::Query(query, place)).filter(|_| ty.is_scalar() && ty.bits() <= 64);
        if let Some(count) = known(Query::SignBits).filter(|count| count.unsigned() > 1) {
            steps.push(("G_SEXT_INREG", format!(", {}", i128::from(ty.bits()) + 1 - count.signed())));
        }
        steps.extend(
            known(Query::KnownZero)
                .filter(|zeros| zeros.is_true())
                .map(|zeros| ("G_AND", format!(", {}", !zeros.signed()))),
        );
        steps.extend(
            known(Query::KnownOne).filter(|ones| ones.is_true()).map(|ones| ("G_OR", format!(", {}", ones.signed()))),
        );
        let stage = |left: usize| if left == 0 { name.clone() } else { format!("{name}_{left}") };
        self.parameters.push((stage(steps.len()), given, bits));
        for ((opcode, rest), left) in steps.iter().zip((0..steps.len()).rev()) {
            self.body.push(format!("{}:{ty} = {opcode} {}{rest}", stage(left), stage(left + 1)));
        }
        Some(name)
    }

    fn instruction(&mut self, node: &Node) -> Option<()> {
        let mut operands = Vec::new();
        for place in node.inputs() {
            let Some(kind) = self.matched.kind(self.case, place) else {
                operands.push(self.input(place)?);
                continue;
            };
            let value = self.eval(*self.matched.immediates.get(&place)?);
            operands.push(match kind.form {
                ImmForm::Number if node.info.name == "G_FCONSTANT" => {
                    literal(self.matched.typing.of(node.place(0))?, value.unsigned())
                }
                ImmForm::Number => value.signed().to_string(),
                ImmForm::Enum(names) => (*names.get(value.unsigned() as usize)?).to_owned(),
                ImmForm::Label => {
                    self.blocks += 1;
                    "%bb.taken".to_owned()
                }
                _ => return None,
            });
        }
        let results: Vec<_> = node.places().take(node.info.results.into()).collect();
        self.defined.extend(results.iter().map(|&place| self.first(place)).collect::<Vec<_>>());
        let results = results
            .into_iter()
            .map(|place| Some(format!("{}:{}", self.name(place), spelled(self.matched.typing.of(place)?))));
        let mut words = vec![listed(results.collect::<Option<Vec<_>>>()?)];
        words.extend((node.info.results > 0).then(|| "=".to_owned()));
        words.extend(Flags::NAMED.iter().filter(|flag| node.flags.contains(flag.0)).map(|flag| flag.1.to_owned()));
        words.extend([node.info.name.to_owned(), listed(operands)]);
        words.extend(self.matched.sizes.get(&node.number).map(|&size| self.access(node, size)));
        self.body.push(words.join(" ").trim().to_owned());
        Some(())
    }

    fn access(&self, node: &Node, size: u32) -> String {
        let field = |field| self.answer(Leaf::Mem { inst: node.number, index: 0, field }).map(Bits::unsigned);
        let direction = [(Props::LOADS, "load "), (Props::STORES, "store ")];
        let direction: String =
            direction.iter().filter(|way| node.info.props.contains(way.0)).map(|way| way.1).collect();
        let is_modifying = node.info.props.contains(Props::LOADS | Props::STORES);
        let ordering = ORDERINGS[field(MemField::Ordering).unwrap_or(if is_modifying { 2 } else { 0 }) as usize];
        let volatile = if field(MemField::Volatile) == Some(1) { "volatile " } else { "" };
        let align = field(MemField::Align).unwrap_or(1).min(MEMORY_ALIGN as u128);
        format!(":: ({volatile}{direction}{ordering}(s{}), align {align})", 8 * size)
    }

    /// A value, unless the pattern leaves some of it open.
    fn expected(&self, place: Place, ty: Ty) -> Option<String> {
        let value = self.matched.values.get(&self.first(place))?;
        let is_open =
            self.case.terms.variables(value.bits).iter().any(|variable| self.matched.run.choices.contains(variable));
        let is_poison = value.poison.iter().any(|&poison| self.eval(poison).is_true());
        (!is_open && !is_poison && !ty.is_pointer() && !ty.element().is_float())
            .then(|| literal(ty, self.eval(value.bits).unsigned()))
    }

    fn finish(mut self) -> Option<String> {
        let (pattern, root) = (self.matched.pattern, self.matched.pattern.root());
        let is_used =
            |place: &Place| self.answer(Leaf::Query(Query::Unused, *place)).is_none_or(|unused| !unused.is_true());
        let results: Vec<_> = root.places().take(root.info.results.into()).filter(is_used).collect();
        let mut types: Vec<_> = results.iter().map(|&place| self.matched.typing.of(place)).collect::<Option<_>>()?;
        let mut expected: Option<Vec<_>> =
            results.iter().zip(&types).map(|(&place, &ty)| self.expected(place, ty)).collect();
        if self.blocks > 0 {
            if !root.info.props.contains(Props::NO_FALLTHROUGH) {
                self.body.extend(["G_BR %bb.skipped", "bb.skipped:", "G_RETURN 0"].map(String::from));
            }
            self.body.extend(["bb.taken:", "G_RETURN 1"].map(String::from));
            types = vec![Ty::S32];
            expected = Some(vec![u8::from(!self.eval(self.matched.run.continues).is_true()).to_string()]);
        } else if root.info.props.contains(Props::TERMINATOR) || !self.matched.run.exits.is_empty() {
            return None;
        } else {
            self.body.push(format!("G_RETURN {}", listed(results.iter().map(|&place| self.name(place)))));
        }

        let name = pattern.rule.name;
        let mut lines = vec![format!("; Runs the pattern of `{name}`.")];
        lines.push(format!(";! options: {}", if pattern.rule.stage == Stage::Combine { "-O2" } else { "-O0" }));
        for &(leaf, has) in &self.matched.answers {
            if let Leaf::Feature(index) = leaf {
                let verb = if self.eval(has).is_true() { "have" } else { "lack" };
                lines.push(format!("; The CPU must {verb} `{}`.", self.case.rules.features[usize::from(index)]));
            }
        }
        lines.dedup();
        let heading = listed(self.parameters.iter().map(|(name, ty, _)| format!("{name}: {}", spelled(*ty))));
        let mut functions = function(name, &heading, &types, &self.body);
        let call = if self.case.memory.is_empty() {
            format!("{name}({})", listed(self.parameters.iter().map(|&(_, ty, bits)| literal(ty, bits))))
        } else {
            functions.extend(self.with_memory(name, &types)?);
            lines.push(format!(";! skip: {name}"));
            expected = expected.filter(|_| self.matched.run.writes.is_empty());
            let others = self.parameters.iter().filter(|parameter| !parameter.1.is_pointer());
            format!("with_memory({})", listed(others.map(|&(_, ty, bits)| literal(ty, bits))))
        };
        let expected = expected.filter(|values| !values.is_empty()).map(|values| format!(" = {}", listed(values)));
        lines.push(format!(";! call: {call}{}", expected.unwrap_or_default()));
        lines.extend(functions);
        Some(lines.join("\n") + "\n")
    }

    /// A buffer that holds what the model's memory does, and a function that calls the pattern with pointers into it.
    fn with_memory(&self, callee: &str, types: &[Ty]) -> Option<Vec<String>> {
        let pointer = self.parameters.iter().map(|parameter| parameter.1).find(|ty| ty.is_pointer())?;
        // Counting from one of the addresses keeps them together, wherever in the address space they lie.
        let origin = self.eval(self.case.memory.first()?.0).unsigned() & -MEMORY_ALIGN as u128;
        let wrapped = |offset: u128| Bits::new(offset, pointer.bits()).signed();
        let signed = |address: u128| wrapped(address.wrapping_sub(origin));
        let bytes =
            self.case.memory.iter().map(|&(at, byte)| (signed(self.eval(at).unsigned()), self.eval(byte).unsigned()));
        let bytes: Vec<_> = bytes.collect();
        let start = bytes.iter().map(|byte| byte.0).min()? & -MEMORY_ALIGN;
        let size = Some(bytes.iter().map(|byte| byte.0).max()? + 1 - start).filter(|&size| size <= MAX_MEMORY)?;
        let mut contents = vec![0; size as usize];
        bytes.into_iter().for_each(|(at, byte)| contents[(at - start) as usize] = byte);
        let contents = contents.chunk_by(|a, b| (a, b) == (&0, &0)).map(|run| match run {
            [byte] if *byte != 0 => format!("s8 {byte}"),
            _ => format!("zeros {}", run.len()),
        });

        let mut body = vec![format!("%memory:{} = G_GLOBAL_VALUE @memory", spelled(pointer))];
        for (name, _, bits) in self.parameters.iter().filter(|parameter| parameter.1.is_pointer()) {
            body.push(format!(
                "{name} = G_PTR_ADD %memory, s{} {}",
                pointer.bits(),
                wrapped((signed(*bits) - start) as u128)
            ));
        }
        let results: Vec<_> = (0..types.len()).map(|index| format!("%result{index}")).collect();
        let defined = listed(results.iter().zip(types).map(|(name, &ty)| format!("{name}:{}", spelled(ty))));
        let arguments = listed(self.parameters.iter().map(|parameter| parameter.0.clone()));
        body.push(format!("{defined}{}G_CALL @{callee}, {arguments}", if results.is_empty() { "" } else { " = " }));
        body.push(format!("G_RETURN {}", listed(results)));
        let others = self.parameters.iter().filter(|parameter| !parameter.1.is_pointer());
        let heading = listed(others.map(|(name, ty, _)| format!("{name}: {}", spelled(*ty))));
        let data = format!("\ndata @memory align {MEMORY_ALIGN} = [{}]", listed(contents));
        Some([vec![data], function("with_memory", &heading, types, &body)].concat())
    }
}

fn function(name: &str, heading: &str, results: &[Ty], body: &[String]) -> Vec<String> {
    let results = match results {
        [] => String::new(),
        [only] => format!(" -> {}", spelled(*only)),
        _ => format!(" -> ({})", listed(results.iter().map(|&ty| spelled(ty)))),
    };
    let indented =
        body.iter().map(|line| if line.ends_with(':') { line.clone() } else { format!("  {}", line.trim_end()) });
    [format!("\nfunction @{name}({heading}){results} {{")].into_iter().chain(indented).chain(["}".to_owned()]).collect()
}
