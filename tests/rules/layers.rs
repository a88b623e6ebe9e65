//! Rules on top of a built-in target give the same tables whether that is compiled again or not.

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;
use tinsel_ir::tables::{Packed, RuleSet};
use tinsel_matcher_dsl::{FileName, Library, Loader, compile, extend};
use tinsel_patterns::{aarch64, arm};

use crate::{Needs, ROOT, trial};

/// Something of each stage, with shipped names taken, used and beaten.
const ANY_TARGET: &str = "
    feature own;
    imm small: 8 range 0..9;
    fn fold_ADD(k) = k == 4;
    combine own_combine: G_SUB(G_ADD(G_XOR(x, y), const k), y) if fold_ADD(k) && small(k) && has(own) => x;
    legalize G_MUL { libcall \"own_multiply\" s32 if has(own); }
    lower own_lower: G_ABS:s32(x) if has(own) => G_SMAX(x, G_SUB(0, x));";
const THUMB: [&str; 3] = ["builtins/own_builtin.pat", "vectors/added_instructions.pat", "vectors/added_intrinsics.pat"];

pub fn trials() -> Vec<Trial> {
    let any_load = &["legalize/any_load.pat"];
    vec![
        trial("layers::arm", Needs::Nothing, || check("arm", &arm::RULES, arm::OUTLINE, &THUMB)),
        trial("layers::aarch64", Needs::Nothing, || check("aarch64", &aarch64::RULES, aarch64::OUTLINE, any_load)),
    ]
}

fn check(target: &str, base: &'static RuleSet, outline: Packed, files: &[&str]) -> Result<()> {
    let (own, mut roots) =
        (FileName::Path("own.pat".into()), vec![FileName::Library(format!("{target}/all.pat").into())]);
    roots.extend(files.iter().map(|&file| FileName::Path(file.into())).chain([own.clone()]));
    let loader = Loader::new(format!("{ROOT}/tests/golden"), Library::Directory(format!("{ROOT}/patterns").into()));

    let right = loader.clone().with_file(own.clone(), ANY_TARGET);
    let whole = format!("{:?}", compile(&right, &roots)?.rules);
    let quick = format!("{:?}", extend(base, outline, &right, &roots).context("the outline does not compile")?.rules);
    if whole != quick {
        let at = whole.bytes().zip(quick.bytes()).take_while(|(a, b)| a == b).count().saturating_sub(300);
        anyhow::bail!("compiled whole:\n{:.500}\non the outline:\n{:.500}", &whole[at..], &quick[at..]);
    }
    for mistake in ["op G_ADD() { does trap }", "combine a: G_SUB(x, _) => x; combine b: G_SUB(_, y) => y;"] {
        let wrong = loader.clone().with_file(own.clone(), mistake);
        ensure!(extend(base, outline, &wrong, &roots).is_none(), "this is accepted: {mistake}");
    }
    Ok(())
}
