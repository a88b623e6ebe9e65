//! Makes a program fit to lie anywhere in this process, at any distance from the symbols that it lacks.

use tinsel_ir::cpu::{OperatingSystem, Triple};
use tinsel_ir::mir::{Definition, Linkage, Visibility};
use tinsel_ir::{Error, Result};

use super::thread_locals;
use crate::{Program, host};

pub(super) fn prepare(program: &mut Program) -> Result<()> {
    check_target(program.module().target.triple.as_deref())?;
    thread_locals::emulate(program)?;
    let module = program.module_mut();
    module.target.pic = true;
    for symbol in module.symbols() {
        let about = &mut module[symbol];
        let may_lie_elsewhere =
            about.definition == Definition::Undefined || matches!(about.linkage, Linkage::Weak | Linkage::Common);
        (about.dso_local, about.visibility) = (!may_lie_elsewhere, Visibility::Default);
    }
    Ok(())
}

fn check_target(triple: Option<&str>) -> Result<()> {
    let host = host::triple()?;
    let is_alike = |triple: &str| {
        let (own, host) = (Triple::new(triple), Triple::new(host));
        own.architecture == host.architecture && [host.system, OperatingSystem::Unknown].contains(&own.system)
    };
    if triple.is_some_and(|triple| triple == host || is_alike(triple)) {
        return Ok(());
    }
    let own = triple.map_or_else(|| "the default target".to_owned(), |triple| format!("`{triple}`"));
    Err(Error::new(format!("the program is for {own}, and this machine is `{host}`"))
        .note("`Compiler::host` compiles for this machine"))
}
