//! The outside programs, and whether they are installed.

use crate::command::{Command, locate};
use std::path::Path;

/// An outside program, with the headers and libraries it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    program: &'static str,
    /// A file from a second package, without which the program is of no use here. A relative one is in Rust's toolchain.
    companion: Option<&'static str>,
    packages: &'static str,
}

impl Tool {
    pub const CLANG: Self = Self::new("clang-22", "clang-22");
    pub const LLC: Self = Self::new("llc-22", "llvm-22");
    pub const OPT: Self = Self::new("opt-22", "llvm-22");
    pub const LLVM_MC: Self = Self::new("llvm-mc-22", "llvm-22");
    pub const OBJDUMP: Self = Self::new("llvm-objdump-22", "llvm-22");
    pub const READELF: Self = Self::new("llvm-readelf-22", "llvm-22");
    /// `tar`, for GCC's sources.
    pub const GCC_SOURCES: Self = Self::new("tar", "gcc-12-source xz-utils").with(Self::GCC_ARCHIVE);
    pub const GCC_ARCHIVE: &str = "/usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz";
    pub const HOST_GCC: Self = Self::new("gcc", "gcc");
    pub const LINUX_GCC: Self = Self::new("arm-linux-gnueabihf-gcc", "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross")
        .with("/usr/arm-linux-gnueabihf/lib/libc.a");
    pub const BOARD_GCC: Self = Self::new("arm-none-eabi-gcc", "gcc-arm-none-eabi picolibc-arm-none-eabi")
        .with("/usr/lib/picolibc/arm-none-eabi/include/stdio.h");
    pub const A64_GCC: Self = Self::new("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross")
        .with("/usr/aarch64-linux-gnu/include/stdio.h");
    pub const LINUX_GXX: Self = Self::new("arm-linux-gnueabihf-g++", "g++-arm-linux-gnueabihf");
    pub const A64_GXX: Self = Self::new("aarch64-linux-gnu-g++", "g++-aarch64-linux-gnu");
    pub const X86_GXX: Self = Self::new("x86_64-linux-gnu-g++", "g++");
    pub const GDB: Self = Self::new("gdb-multiarch", "gdb-multiarch");
    pub const DWARFDUMP: Self = Self::new("llvm-dwarfdump-22", "llvm-22");
    pub const RUSTC: Self = Self::new("rustc", "rustc");
    pub const RUSTC_FOR_BOARDS: Self = Self::new("rustc", "thumbv7em-none-eabihf (from `rustup target add`)")
        .with("lib/rustlib/thumbv7em-none-eabihf");
    pub const A64_QEMU: Self = Self::new("qemu-aarch64", "qemu-user");
    pub const X86_GCC: Self = Self::new("x86_64-linux-gnu-gcc", "gcc-x86-64-linux-gnu");
    pub const X86_QEMU: Self = Self::new("qemu-x86_64", "qemu-user");
    pub const QEMU_USER: Self = Self::new("qemu-arm", "qemu-user");
    pub const QEMU_SYSTEM: Self = Self::new("qemu-system-arm", "qemu-system-arm");
    pub const CSMITH: Self = Self::new("csmith", "csmith libcsmith-dev").with("/usr/include/csmith/csmith.h");
    pub const LLD: Self = Self::new("ld.lld-22", "lld-22");
    pub const MAKE: Self = Self::new("make", "make");
    pub const CMAKE: Self = Self::new("cmake", "cmake");
    pub const CCACHE: Self = Self::new("ccache", "ccache");
    pub const DISTCC: Self = Self::new("distcc", "distcc");
    pub const CHROMIUM: Self = Self::new("chromium", "chromium");
    pub const NPM: Self = Self::new("npm", "npm");
    pub const PIP: Self = Self::new("pip3", "python3-pip");
    pub const PRLIMIT: Self = Self::new("prlimit", "util-linux");
    pub const TIME: Self = Self::new("time", "time");
    pub const VALGRIND: Self = Self::new("valgrind", "valgrind");

    const fn new(program: &'static str, packages: &'static str) -> Self {
        Self { program, companion: None, packages }
    }

    const fn with(self, companion: &'static str) -> Self {
        Self { companion: Some(companion), ..self }
    }

    /// A call of the program, with no arguments yet.
    pub fn command(self) -> Command {
        Command::new(self.program)
    }

    /// Says what to install, if any of `tools` is absent.
    pub fn missing(tools: &[Self]) -> Option<String> {
        let absent: Vec<_> = tools.iter().filter(|tool| !tool.is_installed()).map(|tool| tool.packages).collect();
        (!absent.is_empty()).then(|| format!("needs the Debian packages {}", absent.join(" ")))
    }

    fn is_installed(self) -> bool {
        let toolchain = Path::new(env!("CARGO")).ancestors().nth(2).unwrap_or(Path::new("/"));
        locate(Path::new(self.program)).is_some() && self.companion.is_none_or(|file| toolchain.join(file).exists())
    }
}
