//! The systems that programs are built for, and how to link and run on each.

use crate::{Cache, Command, Level, Tool, Unit, llc, stem};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The slowest program takes a few seconds on an idle machine.
const RUN_LIMIT: Duration = Duration::from_secs(60);
const BOARD_STACK_BYTES: u32 = 0x4_0000;

/// A CPU, a float ABI, and Linux or a board to run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform {
    pub name: &'static str,
    clang_target: &'static str,
    /// The flags that clang and GCC share.
    cpu: &'static str,
    system: System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum System {
    /// With position-independent code in the IR, or without, and linked with this flag.
    Linux {
        pic: bool,
        linking: &'static str,
    },
    Board(Board),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Board {
    /// QEMU's name for it, and any further options.
    machine: &'static str,
    flash: u32,
    flash_size: u32,
    ram: u32,
    ram_size: u32,
}

const AN385: Board =
    Board { machine: "mps2-an385", flash: 0, flash_size: 4 << 20, ram: 0x2000_0000, ram_size: 4 << 20 };
/// A real Cortex-M0, which faults on Thumb-2 and on misaligned words, with more memory than the chip has.
const MICROBIT: Board =
    Board { machine: "microbit -global nrf51-soc.flash-size=0x400000 -global nrf51-soc.sram-size=0x400000", ..AN385 };
const AN386: Board = Board { machine: "mps2-an386", ..AN385 };
const AN500: Board = Board { machine: "mps2-an500", ..AN385 };
/// It starts in the secure state, from the secure aliases of its memories.
const AN505: Board = Board { machine: "mps2-an505", flash: 0x1000_0000, ram: 0x3800_0000, ..AN385 };
const AN547: Board = Board { machine: "mps3-an547", flash_size: 512 << 10, ram: 0x6000_0000, ..AN385 };

impl Platform {
    /// Static Thumb-2 on a Cortex-A7, with no vector code: what the benchmark measures.
    pub const LINUX: Self = Self {
        name: "linux",
        clang_target: "--target=armv7a-linux-gnueabihf",
        cpu: "-mthumb -mcpu=cortex-a7 -mfpu=vfpv4-d16 -fno-pic -fno-tree-vectorize -fno-tree-slp-vectorize",
        system: System::Linux { pic: false, linking: "-static" },
    };
    /// What clang does with no flags: an ARM-mode PIE with no hardware divide.
    pub const PLAIN_PIE: Self =
        Self { name: "plain_pie", cpu: "", system: System::Linux { pic: true, linking: "-pie" }, ..Self::LINUX };
    /// The same code, linked statically.
    pub const PLAIN_STATIC: Self =
        Self { name: "plain_static", system: System::Linux { pic: true, linking: "-static" }, ..Self::PLAIN_PIE };

    /// Static AArch64 with no vector code.
    pub const AARCH64: Self = Self {
        name: "aarch64",
        clang_target: "--target=aarch64-linux-gnu",
        cpu: "-fno-pic -fno-tree-vectorize -fno-tree-slp-vectorize",
        ..Self::LINUX
    };
    /// What clang does for AArch64 with no flags: a vectorised PIE.
    pub const AARCH64_PIE: Self =
        Self { name: "aarch64_pie", clang_target: Self::AARCH64.clang_target, ..Self::PLAIN_PIE };

    /// Static x86-64 with no vector code.
    pub const X86_64: Self = Self { name: "x86_64", clang_target: "--target=x86_64-linux-gnu", ..Self::AARCH64 };
    /// What clang does for x86-64 with no flags: a vectorised PIE.
    pub const X86_64_PIE: Self =
        Self { name: "x86_64_pie", clang_target: Self::X86_64.clang_target, ..Self::PLAIN_PIE };

    pub const M0_PLUS: Self = Self::board("m0plus", "-mcpu=cortex-m0plus -mfloat-abi=soft", MICROBIT);
    pub const BOARDS: [Self; 8] = [
        Self::board("m3", "-mcpu=cortex-m3 -mfloat-abi=soft", AN385),
        Self::board("m4", "-mcpu=cortex-m4 -mfloat-abi=hard", AN386),
        Self::board("m4_softfp", "-mcpu=cortex-m4 -mfloat-abi=softfp", AN386),
        Self::board("m7", "-mcpu=cortex-m7 -mfloat-abi=hard", AN500),
        Self::board("m33", "-mcpu=cortex-m33 -mfloat-abi=hard", AN505),
        Self::board("m55", "-mcpu=cortex-m55 -mfloat-abi=hard", AN547),
        Self::M0_PLUS,
        Self::board("m23", "-mcpu=cortex-m23 -mfloat-abi=soft", AN505),
    ];

    const fn board(name: &'static str, cpu: &'static str, board: Board) -> Self {
        let clang_target = "--target=arm-none-eabi -isystem /usr/lib/picolibc/arm-none-eabi/include";
        Self { name, clang_target, cpu, system: System::Board(board) }
    }

    /// Linux in all its forms, and every board.
    pub fn all() -> impl Iterator<Item = Self> {
        [
            Self::LINUX,
            Self::PLAIN_PIE,
            Self::PLAIN_STATIC,
            Self::AARCH64,
            Self::AARCH64_PIE,
            Self::X86_64,
            Self::X86_64_PIE,
        ]
        .into_iter()
        .chain(Self::BOARDS)
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::all().find(|platform| platform.name == name).with_context(|| format!("there is no platform `{name}`"))
    }

    /// What it takes to build and run here.
    pub fn tools(self) -> Vec<Tool> {
        vec![Tool::CLANG, Tool::LLC, self.gcc_tool(), self.qemu().0]
    }

    /// What it takes to build C++ here too.
    pub fn cxx_tool(self) -> Tool {
        match self {
            _ if self.is_aarch64() => Tool::A64_GXX,
            _ if self.is_x86_64() => Tool::X86_GXX,
            _ => Tool::LINUX_GXX,
        }
    }

    fn is_aarch64(self) -> bool {
        self.clang_target == Self::AARCH64.clang_target
    }

    pub fn is_x86_64(self) -> bool {
        self.clang_target == Self::X86_64.clang_target
    }

    /// The emulator, and where it finds shared libraries.
    fn qemu(self) -> (Tool, &'static str) {
        match self.system {
            System::Board(_) => (Tool::QEMU_SYSTEM, ""),
            _ if self.is_aarch64() => (Tool::A64_QEMU, "/usr/aarch64-linux-gnu"),
            _ if self.is_x86_64() => (Tool::X86_QEMU, "/usr/x86_64-linux-gnu"),
            _ => (Tool::QEMU_USER, "/usr/arm-linux-gnueabihf"),
        }
    }

    fn gcc_tool(self) -> Tool {
        match self.system {
            System::Board(_) => Tool::BOARD_GCC,
            _ if self.is_aarch64() => Tool::A64_GCC,
            _ if self.is_x86_64() => Tool::X86_GCC,
            _ => Tool::LINUX_GCC,
        }
    }

    /// What tells clang to compile for it.
    pub fn clang_flags(self) -> String {
        format!("{} {}", self.clang_target, self.cpu)
    }

    /// clang making IR of `source`. It still needs its output named.
    pub fn clang(self, source: &Path, level: Level) -> Command {
        let clang = Tool::CLANG.command().flags(&self.clang_flags()).arg(level.flag());
        let clang = clang.flags(if level == Level::O2raw { "-Xclang -disable-llvm-passes" } else { "" });
        with_source(clang.flags("-S -emit-llvm"), source)
    }

    /// GCC making an object of `source`. It still needs its output named.
    pub fn gcc(self, source: &Path, level: Level) -> Command {
        with_source(self.gcc_driver().arg(level.flag()).arg("-c"), source)
    }

    /// GNU `as` making an object of `assembly`.
    pub fn assembler(self, assembly: &Path) -> Command {
        self.gcc_driver().arg("-c").input(assembly)
    }

    fn gcc_driver(self) -> Command {
        let gcc = self.gcc_tool().command().flags(self.cpu);
        match self.system {
            System::Linux { .. } => gcc,
            System::Board(_) => gcc.flags("--specs=picolibc.specs -fno-short-enums"),
        }
    }

    /// llc's object for `ir`.
    pub fn llc_object(self, cache: &Cache, ir: &Path, level: Level) -> Result<PathBuf> {
        cache.build(&format!("{}.llc.o", stem(ir)), self.llc(ir, level))
    }

    /// llc making an object of `ir`. It still needs its output named.
    pub fn llc(self, ir: &Path, level: Level) -> Command {
        let pic = matches!(self.system, System::Linux { pic: true, .. });
        llc(ir, level).args(pic.then_some("-relocation-model=pic"))
    }

    /// Links a program. It still needs its output named.
    pub fn linker(self, objects: &[PathBuf]) -> Command {
        let gcc = self.gcc_driver().inputs(objects).arg("-lm");
        match self.system {
            // `-z text` refuses code that is not position-independent, which the loader would otherwise patch.
            System::Linux { linking, .. } => gcc.arg(linking).arg("-Wl,-z,text"),
            System::Board(Board { flash, flash_size, ram, ram_size, .. }) => {
                let symbols = [
                    ("flash", flash),
                    ("flash_size", flash_size),
                    ("ram", ram),
                    ("ram_size", ram_size),
                    ("stack_size", BOARD_STACK_BYTES),
                ];
                let symbols = symbols.map(|(name, value)| format!("-Wl,--defsym=__{name}={value:#x}"));
                // Without a unit for half precision, llc calls helpers that libgcc has only under GNU's names.
                let helpers = ["h2f", "f2h", "d2h"].into_iter().filter(|_| self.name == Self::M0_PLUS.name);
                let helpers = helpers.map(|name| format!("-Wl,--defsym=__aeabi_{name}=__gnu_{name}_ieee"));
                gcc.flags("--oslib=semihost --crt0=semihost -Wl,--no-enum-size-warning").args(symbols).args(helpers)
            }
        }
    }

    /// Links a shared library that a program finds as `name` in its own folder. It still needs its output named.
    pub fn library_linker(self, objects: &[PathBuf], name: &str) -> Command {
        self.gcc_driver().flags("-shared -Wl,-z,text").arg(format!("-Wl,-soname,$ORIGIN/{name}")).inputs(objects)
    }

    /// Whether this machine runs its programs as they are.
    pub fn is_native(self) -> bool {
        self.is_x86_64() && cfg!(all(target_arch = "x86_64", target_os = "linux"))
    }

    /// `image` running: by itself on a host that is of its kind, and otherwise in QEMU, whose output is then its own.
    pub fn emulator(self, image: &Path) -> Command {
        if self.is_native() {
            running(Command::new("env"), image)
        } else {
            self.in_qemu(self.qemu().0.command(), image)
        }
    }

    /// What `image` prints, and how much it executes.
    pub fn count(self, cache: &Cache, image: &Path, unit: Unit) -> Result<(String, u64)> {
        let plugin = unit.plugin(cache, "count_instructions.c")?;
        let finished = self.in_qemu(self.qemu().0.command().arg("-plugin").input(&plugin), image).run()?;
        Ok((finished.stdout, Unit::counts(&finished.stderr)?.pop().context("QEMU printed no count")?))
    }

    /// `image` in QEMU, waiting for a debugger on a `socket` in its folder.
    pub fn stopped_emulator(self, image: &Path, socket: &str) -> Command {
        let options = match self.system {
            System::Linux { .. } => format!("-g {socket}"),
            System::Board(_) => format!("-S -chardev socket,id=gdb,path={socket},server=on,wait=off -gdb chardev:gdb"),
        };
        self.in_qemu(self.qemu().0.command().flags(&options), image)
    }

    fn in_qemu(self, qemu: Command, image: &Path) -> Command {
        let qemu = match self.system {
            System::Linux { .. } => qemu.args(["-L", self.qemu().1]),
            System::Board(board) => qemu
                .arg("-M")
                .flags(board.machine)
                .flags("-display none -monitor none -serial none -nic none")
                .flags("-chardev stdio,id=console -semihosting-config enable=on,chardev=console -kernel"),
        };
        running(qemu, image)
    }
}

/// A crash leaves its core file beside the image.
fn running(launcher: Command, image: &Path) -> Command {
    launcher.input(image).in_folder(image.parent().unwrap_or(image)).time_limit(RUN_LIMIT)
}

fn with_source(compiler: Command, source: &Path) -> Command {
    compiler.input(source).depends_on(source.parent().unwrap_or(source))
}
