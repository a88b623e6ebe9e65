//! Which instructions belong to each block and inlined call.

use std::ops::Range;

use rustc_hash::FxHashMap;
use tinsel_ir::debug::{DebugInfo, Entry, FunctionDebug, InlinedCall};

use super::{Scope, Shown};
use crate::spot::Spot;

/// Deeper scopes count as the one at this depth.
pub(super) const MAX_DEPTH: usize = 200;

/// One copy of a function or of a block.
pub(super) type Key = (Entry, Option<InlinedCall>);

pub(super) struct Node {
    pub scope: Scope,
    /// By their numbers.
    pub insts: Vec<Range<usize>>,
    depth: usize,
}

pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The index of each scope that has code.
    pub indices: FxHashMap<Key, usize>,
}

impl Tree {
    pub fn of(code: &[Shown], debug: &FunctionDebug, info: &DebugInfo) -> Tree {
        let mut tree = Tree { nodes: Vec::new(), indices: FxHashMap::default() };
        tree.add((debug.start.scope, None), None, debug, info);
        let key = |shown: &Shown| (shown.location.scope, shown.location.inlined_at);
        let mut start = 0;
        for run in code.chunk_by(|a, b| key(a) == key(b)) {
            let (mut next, end) = (Some(tree.find(key(&run[0]), debug, info)), start + run.len());
            while let Some(node) = next.map(|index| &mut tree.nodes[index]) {
                let first = node.insts.pop_if(|last| last.end == start).map_or(start, |last| last.start);
                node.insts.push(first..end);
                next = node.scope.parent;
            }
            start = end;
        }
        tree
    }

    fn find(&mut self, key: Key, debug: &FunctionDebug, info: &DebugInfo) -> usize {
        let outer = |&(entry, inlined_at): &Key| match info.entries[entry].tag {
            gimli::DW_TAG_lexical_block => Some((info.entries[entry].parent?, inlined_at)),
            _ => inlined_at.map(|call| (debug.calls[call].scope, debug.calls[call].inlined_at)),
        };
        let (mut missing, mut index) = (Vec::new(), 0);
        for key in std::iter::successors(Some(key), outer).take(16 * MAX_DEPTH) {
            match self.indices.get(&key) {
                Some(&known) => {
                    index = known;
                    break;
                }
                None => missing.push(key),
            }
        }
        // Another function's scope can only be here by a call.
        let is_stray =
            missing.last().is_some_and(|last| outer(last).is_none_or(|next| !self.indices.contains_key(&next)));
        for key in missing.into_iter().rev() {
            if is_stray || self.nodes[index].depth == MAX_DEPTH {
                self.indices.insert(key, index);
            } else {
                index = self.add(key, Some(index), debug, info);
            }
        }
        index
    }

    fn add(
        &mut self,
        key @ (entry, inlined_at): Key,
        parent: Option<usize>,
        debug: &FunctionDebug,
        info: &DebugInfo,
    ) -> usize {
        let call =
            inlined_at.filter(|_| info.entries[entry].tag != gimli::DW_TAG_lexical_block).map(|call| debug.calls[call]);
        let scope =
            Scope { entry, parent, call, is_inlined: inlined_at.is_some(), code: Vec::new(), variables: Vec::new() };
        self.nodes.push(Node {
            scope,
            insts: Vec::new(),
            depth: parent.map_or(0, |parent| self.nodes[parent].depth + 1),
        });
        self.indices.insert(key, self.nodes.len() - 1);
        self.nodes.len() - 1
    }

    pub fn finish(self) -> Vec<Scope> {
        let finish = |node: Node| Scope { code: node.insts.into_iter().map(spots).collect(), ..node.scope };
        self.nodes.into_iter().map(finish).collect()
    }
}

pub(super) fn spots(insts: Range<usize>) -> Range<Spot> {
    (if insts.start == 0 { Spot::START } else { Spot::before(insts.start) })..Spot::before(insts.end)
}
