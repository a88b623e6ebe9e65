//! Where a new access may be: in the address space of its memory operand, and as aligned as the CPU needs.

use tinsel_tables::{MemField, Props};

use super::case::{Case, Going, Style};
use super::claim::Claims;
use super::execute::feature;
use super::logic::FALSE;
use super::matched::Matched;
use super::ordering::Emitted;
use super::run::Access;

/// In a target that declares this feature, a CPU without it faults on an access that is not aligned to its size.
const ANY_ADDRESS: &str = "unaligned_access";

pub fn claims(case: &mut Case, matched: &mut Matched, emitted: &[Emitted]) -> Going<Claims> {
    let mut claims = Claims::default();
    let any_address = case.rules.features.iter().position(|&name| name == ANY_ADDRESS);
    for (new, source) in emitted.iter().filter_map(|new| Some((new, new.source?))) {
        let name = new.info.name;
        if let Some(reached) = new.info.reaches {
            let space = matched.mem_field(case, source, MemField::Space)?;
            matched.mention(case, "address space".to_owned(), space, Style::Bits);
            claims
                .add(case.terms.is(space, reached.into()), || format!("`{name}` reaches only address space {reached}"));
        }
        // An `aligned` clause says all that its instruction needs.
        if let Some(index) = any_address.filter(|_| new.info.align == 1 && !new.info.props.contains(Props::GENERIC)) {
            let is_lenient = feature(case, index as u8).holds(&mut case.terms);
            for access in new.accesses.iter().filter(|access| access.bytes.is_power_of_two()) {
                let bytes = new.info.lanes.map_or(access.bytes, |lanes| access.bytes.min(u32::from(lanes.bits) / 8));
                let is_aligned = Access { bytes, ..*access }.is_aligned(&mut case.terms);
                let is_taken = case.terms.or(is_aligned, is_lenient);
                claims.add(case.terms.implies(access.when, is_taken), || {
                    format!("without `{ANY_ADDRESS}`, `{name}` needs an address that is a multiple of {bytes}")
                });
            }
        }
    }
    // Equal numbers in two address spaces need not be the same byte.
    let nodes = matched.pattern.nodes.iter().filter(|node| node.info.accesses > 0);
    let pointers = nodes.filter_map(|node| matched.typing.of(node.address()?));
    let mut spaces = pointers.chain(emitted.iter().filter_map(|new| new.pointer)).map(|ty| ty.address_space());
    if spaces.next().is_some_and(|first| spaces.any(|other| other != first)) {
        claims.add(FALSE, || "the accesses may be in different address spaces".to_owned());
    }
    Ok(claims)
}
