//! Hashes the code that a verdict depends on, which keys the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        return std::fs::read(path).map(|bytes| bytes.hash(hasher));
    }
    let mut entries: Vec<_> = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash_tree(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    // A release has only its own source at hand, but it works with one version of the tables.
    env!("CARGO_PKG_VERSION").hash(&mut hasher);
    for path in ["src", "../tables/src", "../Cargo.lock"].map(Path::new).into_iter().filter(|path| path.exists()) {
        hash_tree(path, &mut hasher)?;
        println!("cargo::rerun-if-changed={}", path.display());
    }
    println!("cargo::rustc-env=TINSEL_PROVER_HASH={:016x}", hasher.finish());
    Ok(())
}
