//! The text of a file without its comments, or the items that can be adopted from its tables.

use super::parse::{Node, Rule};

/// Each item that is left stays on its line.
pub fn of(nodes: &[Node<'_>], text: &str) -> String {
    let mut outline = Outline { text, kept: String::new(), read: 0 };
    outline.add(nodes);
    outline.kept
}

fn is_needed(node: &Node<'_>) -> bool {
    match node.rule {
        Rule::inst | Rule::intrinsic | Rule::rewrite | Rule::legalize | Rule::shorten | Rule::axis => false,
        Rule::form | Rule::guard => false,
        Rule::entry => node.children[0].text != "syntax",
        Rule::family | Rule::conditional => node.children.iter().any(is_needed),
        _ => true,
    }
}

struct Outline<'a> {
    text: &'a str,
    kept: String,
    /// How much of the text has been kept or passed over.
    read: usize,
}

impl Outline<'_> {
    fn add(&mut self, nodes: &[Node<'_>]) {
        for node in nodes.iter().filter(|node| is_needed(node)) {
            self.kept.extend(self.text[self.read..node.span.start].matches('\n'));
            let is_head =
                |part: &&Node<'_>| matches!((node.rule, part.rule), (_, Rule::axis) | (Rule::conditional, Rule::guard));
            let head = node.children.iter().rfind(is_head);
            self.read = head.unwrap_or(node).span.end;
            self.kept += &self.text[node.span.start..self.read];
            if head.is_some() {
                self.kept.push('{');
                self.add(&node.children);
                self.kept.push('}');
            }
        }
    }
}
