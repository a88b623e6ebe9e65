//! The validator on faults that passes once had, each put back into that pass's output.

use tinsel::codegen::Snapshot;
use tinsel::codegen::emit::Output;
use tinsel::mir::{Function, Inst, Operand, Position};
use tinsel::selector::text::Printer;
use tinsel::{Compiler, Language, Level, Program};
use tinsel_prover::validate::{Objection, Validator, Verdict, Version};

fn m4() -> Compiler {
    Compiler::new().target("thumbv7em-none-eabihf").cpu("cortex-m4")
}

/// One function on its way through the passes.
struct Run {
    program: Program<'static>,
    machine: tinsel::selector::Machine,
    snapshots: Vec<Snapshot>,
}

impl Run {
    fn up_to(pass: &str, compiler: Compiler, text: &'static str) -> Run {
        let program = compiler.snapshots(true).stop_after(pass).read(Language::LlvmIr, text.as_bytes()).unwrap();
        let compiled = program.outcomes(Output::Assembly).unwrap().remove(0).compiled;
        Run { program, machine: compiled.machine, snapshots: compiled.report.snapshots }
    }

    fn output(&mut self) -> &mut Function {
        &mut self.snapshots.last_mut().unwrap().function
    }

    /// The first instruction of the output whose text has this in it.
    fn find(&self, text: &str) -> Inst {
        let (function, printer) =
            (&self.snapshots.last().unwrap().function, Printer::new(self.program.module(), self.program.rules()));
        let mut insts = function.blocks().flat_map(|block| function.insts(block));
        let found = insts.find(|&inst| printer.of(function).inst(inst).to_string().contains(text));
        found.unwrap_or_else(|| panic!("there is no `{text}` in\n{}", printer.function(function)))
    }

    fn move_before(&mut self, moved: &str, other: &str) {
        let (moved, other) = (self.find(moved), self.find(other));
        self.output().move_inst(moved, Position::Before(other));
    }

    fn set_number(&mut self, text: &str, number: i64) {
        let inst = self.find(text);
        let index = self.output().operands(inst).iter().position(|operand| operand.imm().is_some()).unwrap();
        self.output().set_operand(inst, index, Operand::Imm(number));
    }

    fn verdict(&self) -> Verdict {
        let version = |snapshot| {
            let &Snapshot { pass, phase, ref function, .. } = snapshot;
            Version { pass, phase, function }
        };
        let versions: Vec<_> = self.snapshots.iter().map(version).collect();
        Validator::default().validate(self.program.module(), &self.machine, &versions)
    }

    /// The run must be validated as it is, and with the fault be refuted at its last pass.
    fn refutes(mut self, cause: &str, fault: impl FnOnce(&mut Run)) -> Objection {
        assert_eq!(self.verdict(), Verdict::Validated);
        fault(&mut self);
        let Verdict::Refuted(objection) = self.verdict() else { panic!("{:?}", self.verdict()) };
        assert_eq!(objection.pass, self.snapshots.last().unwrap().pass);
        assert!(objection.cause.contains(cause), "{objection:?}");
        objection
    }
}

#[test]
fn a_switch_that_takes_a_hole_for_the_range_after_it() {
    let text = r#"declare void @odd()
        declare void @range()
        define void @f(i32 %code) #0 {
          switch i32 %code, label %done [ i32 1, label %odd  i32 3, label %odd  i32 5, label %odd
            i32 6, label %range  i32 7, label %range  i32 8, label %range ]
        odd:
          call void @odd()
          br label %done
        range:
          call void @range()
          br label %done
        done:
          ret void
        }
        attributes #0 = { "no-jump-tables"="true" }"#;
    Run::up_to("legalize", m4(), text).refutes("has become", |run| run.set_number("G_CONSTANT i32 -6", -4));
}

#[test]
fn a_load_that_passes_a_store_to_the_same_place() {
    let text = "define i8 @f(ptr %sum, ptr %previous, i8 %value) {
          store i8 %value, ptr %sum
          %hash = load i8, ptr %previous
          ret i8 %hash
        }";
    Run::up_to("parallel-dsp", m4(), text).refutes("differs", |run| run.move_before("G_LOAD", "G_STORE"));
}

#[test]
fn a_reader_of_the_flags_that_sinks_below_another_compare() {
    let text = "declare void @note(i32)
        define i32 @f(i32 %sign, i32 %above, i32 %below, i32 %stop) {
          %positive = icmp sgt i32 %sign, 0
          %chosen = select i1 %positive, i32 %above, i32 %below
          %sum = add i32 %chosen, %stop
          %early = icmp eq i32 %stop, 77
          br i1 %early, label %done, label %work
        work:
          call void @note(i32 %chosen)
          br label %done
        done:
          ret i32 %chosen
        }";
    let objection = Run::up_to("shrink-wrap", m4(), text).refutes("differs", |run| run.move_before("MOVcc", "Bcc"));
    let details = objection.details.join("\n");
    assert!(details.contains("on entry is 0x") && details.contains("the input has 0x"), "{details}");
    assert!(details.contains("before `shrink-wrap`:") && details.contains("after `shrink-wrap`:"), "{details}");
}

#[test]
fn a_frame_that_is_released_before_a_load_through_a_pointer_to_a_local() {
    let text = "declare ptr @choose(ptr)
        define i32 @f() {
          %own = alloca [64 x i32]
          %from = call ptr @choose(ptr %own)
          %value = load i32, ptr %from
          ret i32 %value
        }";
    Run::up_to("frame", m4(), text).refutes("released", |run| run.move_before("ADDsp", "LDR"));
}

#[test]
fn a_truth_value_that_is_returned_as_minus_one() {
    let compiler = Compiler::new().target("aarch64-linux-gnu").level(Level::None);
    Run::up_to("legalize", compiler, "define i1 @f(i32 %x) {\n %y = icmp eq i32 %x, 5\n ret i1 %y\n}").refutes(
        "differs",
        |run| {
            let extension = run.find("G_ZEXT");
            let operands = run.output().operands(extension).to_vec();
            run.output().rewrite(extension, tinsel::op::G_SEXT, 1, &operands);
        },
    );
}

const TAIL_CALL: &str =
    "declare void @hook(i32)\ndefine void @f(i32 %x) {\n tail call void @hook(i32 %x)\n ret void\n}";

#[test]
fn a_jump_to_a_weak_function() {
    let weak = TAIL_CALL.replace("declare", "declare extern_weak").leak();
    Run::up_to("legalize", m4(), TAIL_CALL)
        .refutes("linker", |run| run.program = Run::up_to("input", m4(), weak).program);
}

#[test]
fn a_jump_from_a_variadic_function() {
    Run::up_to("legalize", m4(), TAIL_CALL).refutes("frame", |run| {
        run.snapshots.iter_mut().for_each(|snapshot| snapshot.function.signature.variadic = Some(1));
    });
}

#[test]
fn the_library_gives_a_verdict_on_each_function_in_order() {
    let text = "define i32 @plain(i32 %x) {\n ret i32 %x\n}
        define <4 x i32> @lanes(<4 x i32> %x) {\n ret <4 x i32> %x\n}";
    let program = m4().validate(true).read(Language::LlvmIr, text.as_bytes()).unwrap();
    assert_eq!(program.object().unwrap(), m4().read(Language::LlvmIr, text.as_bytes()).unwrap().object().unwrap());
    let validation = program.validation().unwrap();
    assert_eq!(validation.validated, [program.module().find("plain").unwrap()]);
    assert_eq!(
        validation.unknown[0].message(),
        "`lanes` is not validated at `input`: the validator has no model of vectors"
    );
    assert_eq!(validation.to_string(), "1 validated, 0 refuted, 1 unknown");
    assert!(m4().read(Language::LlvmIr, text.as_bytes()).unwrap().validation().is_none());
}

#[test]
fn an_assertion_about_a_phi_is_not_taken_on_trust() {
    let text = "define i32 @f(i8 zeroext %x, i32 %n) {
entry:
  br label %loop
loop:
  %byte = phi i8 [ %x, %entry ], [ %byte, %loop ]
  %left = phi i32 [ %n, %entry ], [ %rest, %loop ]
  %rest = add i32 %left, -1
  %done = icmp eq i32 %rest, 0
  br i1 %done, label %exit, label %loop
exit:
  %word = zext i8 %byte to i32
  ret i32 %word
}";
    let mut run = Run::up_to("legalize", m4().disable("combine"), text);
    assert_eq!(run.verdict(), Verdict::Validated);
    let extension = run.find("G_ZEXT ");
    run.output()[extension].opcode = tinsel::selector::op::G_ANYEXT;
    assert_ne!(run.verdict(), Verdict::Validated);
}
