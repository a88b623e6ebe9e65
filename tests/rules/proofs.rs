//! What the prover promises beyond its messages: the cache, goldens that reproduce, and tests of the unproved rules.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::Trial;
use tinsel::dsl::prove::Prover;
use tinsel::golden::check_behaviour;
use tinsel::{Compiler, Language, RuleFiles};

use crate::{Needs, tinsel, trial};

pub fn trials() -> Vec<Trial> {
    vec![
        trial("proofs::the_cache_follows_edits", Needs::Solver, the_cache_follows_edits),
        #[cfg(unix)]
        trial("proofs::the_cache_follows_the_solver", Needs::Solver, the_cache_follows_the_solver),
        trial("proofs::the_search_passes_the_shipped_rules", Needs::Nothing, the_search_passes_the_shipped_rules),
        trial("proofs::a_counterexample_reproduces", Needs::Solver, a_counterexample_reproduces),
        trial("proofs::unproved_rules_run_on_the_simulator", Needs::Solver, unproved_rules_run_on_the_simulator),
    ]
}

/// Each edit is to something that the rule only refers to.
fn the_cache_follows_edits() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let text = include_str!("machine.pat").to_owned()
        + "fn same(k) = k;
           legalize G_LSHR { legal s32; narrow; }
           select add_byte: G_ADD:s32(a, const k) => ADDI(a, same(k));
           select shift: G_LSHR(a, n) => SHR(a, n);
           routine \"quotient\" = G_UDIV s32;
           legalize G_UDIV { libcall \"quotient\" s32; }
           inst FAR(s: Status, to: nearby) { asm \"far {to}\"  bits (13):24 to:8  does if s { jump(to) }  relax JUMPIF }";
    let prove = |text: &str| {
        fs::write(folder.path().join("rules.pat"), text)?;
        let status = tinsel(folder.path(), ["rules", "prove", "rules.pat", "--cache", "cache"])?.1;
        let files = folder.path().join("cache").read_dir()?.map(|entry| fs::read_to_string(entry?.path()));
        anyhow::Ok((status, files.collect::<Result<String, _>>()?.lines().count()))
    };
    let first = prove(&text)?;
    ensure!(first.0 == 0 && first.1 > 0, "nothing was kept");
    ensure!(prove(&format!("// Moved.\n{text}"))? == first, "a proof was repeated");
    for (old, new) in [
        ("= k;", "= k + 1;"),
        ("d = a + k", "d = a - k"),
        ("legal s32;", "legal s32 | s8;"),
        ("= G_UDIV", "= G_SDIV"),
        ("(12):24 to:8  does if s", "(12):24 to:8  does if !s"),
        ("(13):24 to:8", "(13):25 to:7"),
    ] {
        ensure!(prove(&text.replace(old, new))?.0 == 1, "a stale proof was used after `{old}` became `{new}`");
    }
    // The second of these never applies, which says nothing of the first.
    let twice = text + "legalize G_UREM { libcall \"__modsi3\" s32; libcall \"__modsi3\" s32; }";
    ensure!([prove(&twice)?.0, prove(&twice)?.0] == [1, 1], "one clause's proof was used for another");
    Ok(())
}

/// A solver that calls everything impossible, once it has passed the probe, proves a wrong rule.
#[cfg(unix)]
fn the_cache_follows_the_solver() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let rule = "combine rare: G_ICMP(eq, G_MUL:s32(G_XOR(x, G_LSHR(x, 7)), 0x9e3779b1), 0x12345677) => 0;";
    fs::write(folder.path().join("rules.pat"), include_str!("machine.pat").to_owned() + rule)?;
    let prove = |script: &str| {
        fs::write(folder.path().join("solver.sh"), script)?;
        let arguments = ["rules", "prove", "rules.pat", "--cache", "cache", "--solver", "sh solver.sh"];
        tinsel(folder.path(), arguments)
    };
    let answering =
        |cases: &str| format!("while read -r line; do case $line in {cases} *check-sat*) echo unsat;; esac; done");
    let (output, _) = prove(&answering(""))?;
    ensure!(output.contains("the SMT solver `sh solver.sh` failed"), "{output}");
    let (output, status) = prove(&answering("'(assert true)'*) echo sat;;"))?;
    ensure!(status == 0, "{output}");
    let (output, _) = prove("exec z3 -in")?;
    ensure!(output.contains("`rare` is wrong"), "{output}");
    Ok(())
}

/// What is right must never stop a compile.
fn the_search_passes_the_shipped_rules() -> Result<()> {
    for files in RuleFiles::every_built_in() {
        let compiled = files.compile()?;
        let found = tinsel_prover::search(compiled, |_, _| true);
        let said: Vec<_> =
            found.iter().filter_map(|finding| Some(finding.diagnostic()?.render(&compiled.sources))).collect();
        ensure!(said.is_empty(), "{}", said.join("\n"));
    }
    Ok(())
}

fn a_counterexample_reproduces() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let rules = "
        select swapped: G_SUB:s32(a, b) => SUBrr(b, a);
        select upper_bits: G_ZEXT:s32(x:s8) => x;
        select zeros: G_SEXTLOAD:s32(p) mem(size == 1) => LDRBi(p, 0);
        select wrong_store: G_STORE:s32(x, p) mem(size == 4, align >= 4) => STRi(MVNr(x), p, 0);";
    fs::write(folder.path().join("wrong.pat"), rules)?;
    let (output, status) = tinsel(folder.path(), ["rules", "prove", "wrong.pat", "--goldens", "."])?;
    ensure!(status == 1, "{output}");
    for name in ["swapped", "upper_bits", "zeros", "wrong_store"] {
        let golden = fs::read_to_string(Path::join(folder.path(), format!("{name}.mir")))?;
        let failure = check_behaviour(&Compiler::new(), Language::Mir, &golden).err().unwrap_or_default();
        ensure!(failure.contains("`select` changes what"), "{golden}\ngives: {failure}");
    }
    Ok(())
}

fn unproved_rules_run_on_the_simulator() -> Result<()> {
    let compiled = RuleFiles::built_in(None)?.compile()?;
    let unproved: Vec<_> =
        compiled.details.iter().filter(|details| details.unproved.is_some()).map(|details| details.span).collect();
    let samples = Prover::default().samples(compiled, |_, span| unproved.contains(&span), 6)?;
    ensure!(!samples.is_empty());
    let compiler = Compiler::new().target("thumbv7em-none-eabihf").cpu("cortex-m7");
    samples.iter().try_for_each(|golden| {
        check_behaviour(&compiler, Language::Mir, golden).map_err(|error| anyhow!("{golden}\n{error}"))
    })
}
