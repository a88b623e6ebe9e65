//! The toy language's samples beside the same programs in C.

use crate::report::geometric_mean;
use anyhow::{Result, bail, ensure};
use tinsel_bench::{Cache, Flavor, Level, Tinsel, Unit, files_in, repository, stem, workloads};

/// A Markdown table of what each sample executes.
pub fn table(cache: &Cache, tinsel: &Tinsel, flavor: Flavor) -> Result<String> {
    let target = match flavor {
        Flavor::Thumb(_) => "--target thumbv7-linux-gnueabihf --cpu cortex-a7",
        Flavor::AArch64(_) => "--target aarch64-linux-gnu",
        Flavor::X86_64(_) => "--target x86_64-linux-gnu",
        _ => bail!("the samples are measured on Linux"),
    };
    let (platform, scratch, mut ratios) = (flavor.platform(), tempfile::tempdir()?, Vec::new());
    let cache = &cache.within("toy").within(platform.name);
    let (object, image) = (scratch.path().join("sample.o"), scratch.path().join("sample"));
    let count = |object| {
        platform.linker(&[object]).output(&image).run()?;
        platform.count(cache, &image, Unit::Instructions)
    };
    let mut text = "| Executed instructions | Tinsel | clang and llc | Ratio |\n|---|--:|--:|--:|\n".to_owned();
    for sample in files_in(&repository().join("examples"), "toy")? {
        let name = stem(&sample);
        let ir = cache
            .build(&format!("{name}.ll"), platform.clang(&workloads().join(format!("toy/{name}.c")), Level::O2))?;
        tinsel.compile(&sample, Level::O2).flags(target).output(&object).run()?;
        let ((printed, ours), (expected, peer)) =
            (count(object.clone())?, count(platform.llc_object(cache, &ir, Level::O2)?)?);
        ensure!(printed == expected, "{name}.toy prints\n{printed}but {name}.c prints\n{expected}");
        ratios.push(ours as f64 / peer as f64);
        text += &format!("| {name} | {ours} | {peer} | {:.3} |\n", ours as f64 / peer as f64);
    }
    Ok(text + &format!("| Geometric mean | | | **{:.3}** |\n", geometric_mean(&ratios)))
}
