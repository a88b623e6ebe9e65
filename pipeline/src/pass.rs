//! What a running pass can reach.

use std::any::Any;
use std::sync::Arc;

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Function, Origin};
use tinsel_ir::tables::Shortening;
use tinsel_ir::verify::Phase;
use tinsel_ir::{Context, Error};
use tinsel_selector::Matcher;

use crate::{Remark, Target};

/// One value of each type that a pass has asked for.
pub(crate) type Storage = Vec<Box<dyn Any + Send>>;

/// A function, while one pass works on it.
pub struct Pass<'a> {
    /// The function.
    pub function: &'a mut Function,
    /// Its module, machine and level.
    pub context: Context<'a>,
    /// Its back end.
    pub target: &'a dyn Target,
    /// This thread's interpreter of rules.
    pub matcher: &'a mut Matcher,
    /// Its control flow, which passes share.
    pub flow: &'a mut Flow,
    /// The pass should run any checks of its own.
    pub verify: bool,
    pub(crate) name: &'static str,
    /// The phase in which the pass leaves it.
    pub(crate) phase: Phase,
    pub(crate) keeps_flow_true: bool,
    /// How many instructions there were when the combiner last ran.
    pub(crate) combined: &'a mut usize,
    pub(crate) is_untidy: &'a mut bool,
    pub(crate) surroundings: Option<&'a (dyn Any + Sync)>,
    pub(crate) inlined: Option<&'a mut Vec<Arc<Function>>>,
    pub(crate) storage: &'a mut Storage,
    pub(crate) remarks: Option<&'a mut Vec<Remark>>,
    /// Where to note the `shorten` rules that fire, if anyone asks.
    #[doc(hidden)]
    pub shortenings: Option<&'a mut Vec<&'static Shortening>>,
    pub(crate) warnings: &'a mut Vec<Error>,
}

impl<'a> Pass<'a> {
    /// Promises that every block goes to the same blocks as when the pass began. That spares checking the graph.
    pub fn keep_graph(&mut self) {
        self.keeps_flow_true = true;
    }

    /// The function, its surroundings and its flow, for a pass that promises to tell the flow of what it changes.
    #[inline]
    pub fn parts(&mut self) -> (&mut Function, &Context<'a>, &mut Flow) {
        self.flow.settle(self.function, self.context.rules());
        self.keep_graph();
        (self.function, &self.context, self.flow)
    }

    /// Lends this thread's one `S` as its last user left it, who may have had another function.
    #[inline]
    pub fn with_storage<S: Default + Send + 'static, T>(&mut self, run: impl FnOnce(&mut S, &mut Pass<'a>) -> T) -> T {
        // The last to be put back is most often the next to be wanted.
        let held = self.storage.iter().rposition(|held| held.is::<S>());
        let mut storage = held.map_or_else(|| Box::<S>::default() as _, |index| self.storage.swap_remove(index));
        let outcome = run(storage.downcast_mut().expect("it was found by its type"), self);
        self.storage.push(storage);
        outcome
    }

    /// Notes that the function is worth simplifying again.
    #[doc(hidden)]
    pub fn mark_untidy(&mut self) {
        *self.is_untidy = true;
    }

    /// Whether it is new, or has been marked since this was last asked.
    #[doc(hidden)]
    pub fn take_untidy(&mut self) -> bool {
        std::mem::take(self.is_untidy)
    }

    /// What is known of the module's other functions, if they are compiled together.
    #[doc(hidden)]
    pub fn surroundings<S: Any>(&self) -> Option<&'a S> {
        (self.surroundings? as &dyn Any).downcast_ref()
    }

    /// Keeps an inlined body with the snapshots.
    #[doc(hidden)]
    pub fn note_inlined(&mut self, body: &Arc<Function>) {
        self.inlined.iter_mut().for_each(|inlined| inlined.push(body.clone()));
    }

    /// Whether anyone reads [remarks](Pass::remark).
    pub fn wants_remarks(&self) -> bool {
        self.remarks.is_some()
    }

    /// Warns of something that the input has asked to be warned of.
    pub fn warn(&mut self, warning: Error) {
        self.warnings.push(warning);
    }

    /// Tells `--explain` what the pass did or could not do. The text is made only if someone asks.
    pub fn remark(&mut self, origin: Origin, text: impl FnOnce() -> String) {
        if let Some(remarks) = &mut self.remarks {
            remarks.push(Remark { pass: self.name, origin, text: text() });
        }
    }
}
