//! What a running pass can reach.

use tinsel_ir::analysis::Flow;
use tinsel_ir::mir::{Function, Origin};
use tinsel_ir::{Context, Error};
use tinsel_selector::{Matcher, Tracing};

use super::{Job, Options, Remark};

/// A function, while one pass works on it.
pub struct Pass<'a> {
    /// The function.
    pub function: &'a mut Function,
    /// Its module, machine and level.
    pub context: Context<'a>,
    /// This thread's interpreter of rules.
    pub matcher: &'a mut Matcher,
    /// Its control flow, which passes share.
    pub flow: &'a mut Flow,
    /// The pass should run any checks of its own.
    pub verify: bool,
    pub(super) keeps_flow_true: bool,
    pub(super) combined: &'a mut usize,
    name: &'static str,
    remarks: Option<&'a mut Vec<Remark>>,
    pub(super) warnings: &'a mut Vec<Error>,
}

impl<'a> Pass<'a> {
    pub(super) fn new(
        name: &'static str,
        job: &'a mut Job,
        context: Context<'a>,
        matcher: &'a mut Matcher,
        options: &Options,
    ) -> Pass<'a> {
        let Job { function, flow, report, combined } = job;
        let (verify, remarks) = (options.verify, (options.tracing == Tracing::Explain).then_some(&mut report.remarks));
        Pass {
            function,
            context,
            matcher,
            flow,
            verify,
            keeps_flow_true: false,
            combined,
            name,
            remarks,
            warnings: &mut report.warnings,
        }
    }

    /// Promises that every block goes to the same blocks as when the pass began. That spares checking the graph.
    pub fn keep_graph(&mut self) {
        self.keeps_flow_true = true;
    }

    /// Warns of a frame of this size, if the function has asked for that.
    pub fn report_frame(&mut self, bytes: u32) {
        if let Some(limit) = self.function.attributes.frame_limit.filter(|&limit| bytes > limit) {
            let message = format!("the frame has {bytes} bytes, which is over the limit of {limit}");
            self.warnings.push(Error::new(message).at(self.function.origin));
        }
    }

    /// Tells `--explain` what the pass did or could not do. The text is made only if someone asks.
    pub fn remark(&mut self, origin: Origin, text: impl FnOnce() -> String) {
        if let Some(remarks) = &mut self.remarks {
            remarks.push(Remark { pass: self.name, origin, text: text() });
        }
    }
}
