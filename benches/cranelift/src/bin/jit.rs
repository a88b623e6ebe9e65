//! Times building, compiling, calling and freeing functions of 100 instructions, with Tinsel's JIT and Cranelift's.

use anyhow::{Result, ensure};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Linkage, Module as _, default_libcall_names};
use tinsel::{Compiler, Jit, Level, Module, Signature, Ty};
use tinsel_cranelift_bench::current::ours;
use tinsel_cranelift_bench::plan::{self, Statement};
use tinsel_cranelift_bench::{Job, RUNS, compare, peer};

const INSTRUCTIONS: usize = 100;
const FUNCTIONS: usize = 200;

/// A function's name and body.
type Named = (String, Vec<Statement>);
type Compiled = extern "C" fn(*mut u64, u64, u64) -> u64;

extern "C" fn callee(a: u64, b: u64) -> u64 {
    a.rotate_left(7) ^ b
}

/// Calls a function, and adds what it returns and stores to a checksum.
fn call(function: Compiled, checksum: u32) -> u32 {
    let mut words: [u64; 32] = std::array::from_fn(|index| 1000 + index as u64);
    let result = function(words.as_mut_ptr(), 12345, 678);
    let all = words.into_iter().fold(result, |all, word| all.rotate_left(5).wrapping_add(word));
    checksum.wrapping_mul(31) ^ (all ^ all >> 32) as u32
}

fn main() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let plans = std::iter::repeat_with(|| plan::bounded(plan::function(&mut rng), 0));
    let plans = plans.filter(|plan| plan::instructions(plan) == INSTRUCTIONS);
    let plans = Vec::from_iter((0..FUNCTIONS).map(|index| format!("f{index}")).zip(plans));

    println!(
        "The time for each of {FUNCTIONS} functions: the median of {RUNS} alternating runs, and of the ratios within each."
    );
    let ours = "Tinsel".to_owned();
    for (title, batch) in [("All in one JIT", FUNCTIONS), ("Each in a JIT of its own", 1)] {
        let quickest = [("opt_level", "none"), ("regalloc_algorithm", "single_pass"), ("enable_verifier", "false")];
        let usual = [("opt_level", "none"), ("enable_verifier", "false")];
        let optimizing = [("opt_level", "speed"), ("enable_verifier", "false")];
        let rounds: [(_, _, &[(&str, &[_])]); 2] = [
            (Level::None, "-O0", &[("`none`, `single_pass`", &quickest), ("`none`", &usual)]),
            (
                Level::Speed,
                "-O2",
                &[("`speed`", &optimizing), ("`speed`, with its verifier", &optimizing[..1]), ("as it comes", &[])],
            ),
        ];
        for (level, flag, peers) in rounds {
            let names = Vec::from_iter(peers.iter().map(|peer| format!("Cranelift {}", peer.0)));
            let mut jobs = vec![(&ours, with_tinsel(&plans, batch, Compiler::host()?.level(level)))];
            for (name, (_, flags)) in names.iter().zip(peers) {
                jobs.push((name, with_cranelift(&plans, batch, host(flags)?)));
            }
            let checksums = jobs.iter_mut().map(|job| job.1()).collect::<Result<Vec<_>>>()?;
            ensure!(checksums.iter().all(|&own| own == checksums[0]), "the results differ: {checksums:?}");
            compare(&format!("{title}, at `{flag}`"), "Checksum", (1, FUNCTIONS), jobs)?;
        }
    }
    Ok(())
}

/// Building on demand reuses storage, as Cranelift's contexts do.
fn with_tinsel(plans: &[Named], batch: usize, compiler: Compiler) -> Job<'_> {
    let signature = Signature::new([Ty::pointer(0, 64), Ty::S64, Ty::S64], [Ty::S64]);
    Box::new(move || {
        let mut checksum = 0;
        for plans in plans.chunks(batch) {
            let mut jit = Jit::new();
            jit.bind("callee", callee as *const ())?;
            for (name, plan) in plans {
                let mut module = Module::default();
                let callee = module.declare_function("callee");
                let function = module.define_function(name, signature.clone())?;
                jit.add(
                    compiler.program_on_demand(module, vec![function], |_, builder| {
                        ours::function(builder, callee, plan)
                    })?,
                )?;
                // SAFETY: that is its signature, and it accesses only the words that it is given.
                checksum = call(unsafe { jit.function(name)? }, checksum);
            }
        }
        Ok(checksum as usize)
    })
}

/// With the flags that `JITBuilder` sets, and these.
fn host(own: &[(&str, &str)]) -> Result<OwnedTargetIsa> {
    let mut flags = settings::builder();
    for (name, value) in [("use_colocated_libcalls", "false"), ("is_pic", "false")].iter().chain(own) {
        flags.set(name, value)?;
    }
    Ok(cranelift_native::builder().map_err(anyhow::Error::msg)?.finish(settings::Flags::new(flags))?)
}

/// The target and the contexts are made only once, as Cranelift's documentation advises.
fn with_cranelift(plans: &[Named], batch: usize, isa: OwnedTargetIsa) -> Job<'_> {
    let (mut context, mut scratch) = (cranelift_codegen::Context::new(), FunctionBuilderContext::new());
    Box::new(move || {
        let mut checksum = 0;
        for plans in plans.chunks(batch) {
            let mut options = JITBuilder::with_isa(isa.clone(), default_libcall_names());
            options.symbol("callee", callee as *const u8);
            let mut jit = JITModule::new(options);
            let callee = jit.declare_function("callee", Linkage::Import, &peer::signature(2))?;
            for (name, plan) in plans {
                context.clear();
                context.func.signature = peer::signature(3);
                let id = jit.declare_function(name, Linkage::Export, &context.func.signature)?;
                let callee = jit.declare_func_in_func(callee, &mut context.func);
                let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
                peer::function(&mut builder, callee, plan);
                builder.finalize(isa.frontend_config());
                jit.define_function(id, &mut context)?;
                jit.finalize_definitions()?;
                // SAFETY: that is its signature, and it accesses only the words that it is given.
                let function = unsafe { std::mem::transmute::<*const u8, Compiled>(jit.get_finalized_function(id)) };
                checksum = call(function, checksum);
            }
            // SAFETY: none of its functions is called again.
            unsafe { jit.free_memory() };
        }
        Ok(checksum as usize)
    })
}
