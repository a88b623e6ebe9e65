//! An exception handler of ARMv7-A leaves every register as it was. Only a system emulator can take the exception.

use crate::case::{Case, trial};
use anyhow::Result;
use libtest_mimic::Trial;
use std::fs;
use tinsel_bench::{Level, Tool};

pub fn cases() -> Vec<Trial> {
    let cases_of = |(kind, call, mode): (&str, &'static str, &'static str)| {
        [Level::O0, Level::O2].map(|level| {
            let tools = vec![Tool::BOARD_GCC, Tool::QEMU_SYSTEM];
            trial(format!("handlers::{kind}::{level}"), tools, move |case| check(case, call, mode, level))
        })
    };
    [("leaf", "", "thumb"), ("calling", "call void @spoil()", "thumb"), ("arm_mode", "call void @spoil()", "arm")]
        .into_iter()
        .flat_map(cases_of)
        .collect()
}

fn check(case: &Case, call: &str, mode: &str, level: Level) -> Result<()> {
    let (ir, driver) = (case.file("handler.ll"), case.file("driver.s"));
    let text = format!(
        r#"target triple = "{mode}v7a-none-eabihf"
@level = global float 0.0
declare void @spoil()
define void @handler() "interrupt"="SWI" "target-cpu"="cortex-a7" {{
  {call}
  %old = load float, ptr @level
  %is_low = fcmp olt float %old, 1.0
  %new = select i1 %is_low, float 3.0, float %old
  store float %new, ptr @level
  ret void
}}
"#
    );
    fs::write(&ir, text)?;
    fs::write(&driver, include_str!("handlers.s"))?;
    let gcc = Tool::BOARD_GCC.command().flags("-mcpu=cortex-a7 -mfloat-abi=hard -nostdlib -Wl,-Ttext=0x40100000");
    let image = case.make("image", gcc.inputs(&[driver, case.object(&ir, level)?]))?;
    let qemu = Tool::QEMU_SYSTEM.command().flags("-M virt -cpu cortex-a7 -display none -monitor none -serial none");
    qemu.flags("-nic none -semihosting -kernel").input(&image).time_limit(std::time::Duration::from_secs(60)).run()?;
    Ok(())
}
