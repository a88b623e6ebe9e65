//! What operating systems ask of code on any architecture, where a triple alone says so.

use tinsel_ir::cpu::{Environment, OperatingSystem, Triple};
use tinsel_ir::mir::Module;
use tinsel_ir::{Error, Result};

/// The first version of Android whose loader knows ELF's thread-locals.
const ANDROID_WITH_TLS: u32 = 29;

/// Refuses a thread-local that the system's other code would reach through `__emutls_get_address`.
pub(crate) fn check_thread_locals(module: &Module) -> Result<()> {
    let emulates = |triple: &&str| {
        let triple = Triple::new(triple);
        match triple.environment {
            Environment::Android | Environment::Androideabi => triple.environment_version < ANDROID_WITH_TLS,
            environment => environment == Environment::Ohos || triple.system == OperatingSystem::Openbsd,
        }
    };
    let Some(symbol) = module.symbols().find(|&symbol| module[symbol].tls.is_some()) else { return Ok(()) };
    let Some(triple) = module.target.triple.as_deref().filter(emulates) else { return Ok(()) };
    Err(Error::new(format!("thread-locals are emulated on `{triple}`, which is not supported"))
        .note(format!(
            "Android has its own from version {ANDROID_WITH_TLS}, as in `aarch64-linux-android{ANDROID_WITH_TLS}`"
        ))
        .at(module[symbol].origin))
}
