//! Compiles programs into this process's memory, to be called there.

mod announce;
mod linkage;
mod memory;
mod process;
mod thread_locals;

use std::borrow::BorrowMut;
use std::collections::HashMap;
use std::ffi::OsStr;

use tinsel_ir::cpu::Cpu;
use tinsel_ir::mir::TargetOptions;
use tinsel_ir::{Error, Result};
use tinsel_mc::loader::{Loader, Wanted};

use self::announce::Announced;
use self::memory::Memory;
use self::process::Libraries;
use crate::Program;

/// Code and data in this process's memory, on x86-64 and AArch64 Linux. Dropping it frees them all.
///
/// A symbol that a program lacks is looked for among those that were added or bound before, then in the libraries that
/// were loaded, and then in the process and its C library.
#[derive(Debug, Default)]
pub struct Jit {
    symbols: HashMap<Box<[u8]>, Known>,
    /// It comes before the memory, and so is dropped first.
    announced: Announced,
    memory: Memory,
    libraries: Libraries,
    is_sealed: bool,
    constructors: Vec<usize>,
    /// The last is the first to run.
    destructors: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Known {
    address: usize,
    is_data: bool,
}

impl Jit {
    /// One with nothing in it.
    pub fn new() -> Jit {
        Jit::default()
    }

    /// One whose programs find no symbol of the host but those that are bound.
    pub fn sealed() -> Jit {
        Jit { is_sealed: true, ..Jit::default() }
    }

    /// Gives a name to a function or a variable of the host, for the programs that are added later.
    ///
    /// # Errors
    /// If the name is already bound or defined.
    pub fn bind<T>(&mut self, name: impl AsRef<[u8]>, address: *const T) -> Result<()> {
        self.check_is_new(name.as_ref())?;
        self.symbols.insert(name.as_ref().into(), Known { address: address.expose_provenance(), is_data: false });
        Ok(())
    }

    /// Binds what a loaded library, the process or its C library has under this name.
    ///
    /// # Errors
    /// If they have no such symbol, or the name is already bound or defined.
    pub fn bind_by_name(&mut self, name: impl AsRef<[u8]>) -> Result<()> {
        let name = name.as_ref();
        let address = self.libraries.find(name).ok_or_else(|| about(name, "is not in this process"))?;
        self.bind(name, std::ptr::with_exposed_provenance::<u8>(address))
    }

    /// Opens a shared library to look for symbols in. It stays open as long as this lives.
    ///
    /// # Errors
    /// If it cannot be opened.
    ///
    /// # Safety
    /// The library's constructors run now, and its destructors when this is dropped.
    #[expect(unsafe_code)]
    pub unsafe fn load_library(&mut self, path: impl AsRef<OsStr>) -> Result<()> {
        // SAFETY: the caller vouches for the library.
        unsafe { self.libraries.open(path.as_ref()) }
    }

    /// Compiles a program of [`Compiler::host`](crate::Compiler::host), and links it into memory. None of it runs yet.
    /// A program that is lent is left position-independent.
    ///
    /// # Errors
    /// If it cannot be compiled, is for another machine, needs a symbol that is nowhere, or defines a name again. Then
    /// nothing is added.
    pub fn add<'a>(&mut self, mut program: impl BorrowMut<Program<'a>>) -> Result<()> {
        let program = program.borrow_mut();
        linkage::prepare(program)?;
        let (object, module) = (program.object()?, program.module());
        let cpu = Cpu::of_module(program.target().rules(), &TargetOptions::default())?;
        let loader = Loader::new(&object, module, &cpu, region::page::size())?;
        for export in loader.exports().filter(|export| !export.is_weak) {
            let origin = || module.find(export.name).map(|symbol| module[symbol].origin);
            self.check_is_new(export.name).map_err(|error| origin().into_iter().fold(error, Error::at))?;
        }

        let mut memory = self.memory.take(loader.size(), loader.align())?;
        let base = memory.address();
        loader.load(memory.bytes(), base as u64, |name, wanted| {
            let is_searched = wanted == Wanted::Undefined && !self.is_sealed;
            let known = self.symbols.get(name).map(|known| known.address);
            known.or_else(|| is_searched.then(|| self.libraries.find(name))?).map(|address| address as u64)
        })?;
        let constructors = Vec::from_iter(loader.constructors().map(|offset| memory.word(offset)));
        let destructors = Vec::from_iter(loader.destructors().map(|offset| memory.word(offset)));
        memory.finish(loader.segments())?;

        #[expect(unsafe_code)]
        // SAFETY: the loader has put the table there, in memory that outlives `announced`.
        loader.unwind_table().into_iter().for_each(|table| unsafe { self.announced.add_frames(base + table) });
        if module.debug.is_some() {
            self.announced.add_object(loader.object_at(base as u64));
        }
        self.constructors.extend(constructors);
        self.destructors.extend(destructors.into_iter().rev());
        for export in loader.exports() {
            let known = Known { address: base.wrapping_add(export.offset), is_data: !export.is_code };
            self.symbols.entry(export.name.into()).or_insert(known);
        }
        Ok(())
    }

    /// The address of a function or a variable that was added or bound.
    ///
    /// # Errors
    /// If there is none with this name, or its linkage is local.
    pub fn address(&self, name: impl AsRef<[u8]>) -> Result<*mut u8> {
        self.known(name.as_ref()).map(|known| std::ptr::with_exposed_provenance_mut(known.address))
    }

    /// A function as `F`, which is a type such as `extern "C" fn(i32) -> i32`.
    ///
    /// # Errors
    /// As for [`Jit::address`], and if it is a variable.
    ///
    /// # Safety
    /// `F` must be a pointer to a C function with its signature. It may be called only while this lives, and only in
    /// ways for which its code is sound.
    #[expect(unsafe_code)]
    pub unsafe fn function<F: Copy>(&self, name: impl AsRef<[u8]>) -> Result<F> {
        const { assert!(size_of::<F>() == size_of::<usize>(), "`F` must be a function pointer") };
        let known = self.known(name.as_ref())?;
        if known.is_data || known.address == 0 {
            return Err(about(name.as_ref(), "is no function"));
        }
        // SAFETY: the caller says that `F` is a function pointer, and the address is not null.
        Ok(unsafe { std::mem::transmute_copy(&std::ptr::with_exposed_provenance::<u8>(known.address)) })
    }

    /// The constructors that have been added since this was last asked, in the order in which to call them.
    pub fn take_constructors(&mut self) -> Vec<unsafe extern "C" fn()> {
        self.constructors.drain(..).filter_map(as_function).collect()
    }

    /// Likewise the destructors.
    pub fn take_destructors(&mut self) -> Vec<unsafe extern "C" fn()> {
        self.destructors.drain(..).rev().filter_map(as_function).collect()
    }

    fn known(&self, name: &[u8]) -> Result<Known> {
        self.symbols.get(name).copied().ok_or_else(|| about(name, "is not defined, or is local to its program"))
    }

    fn check_is_new(&self, name: &[u8]) -> Result<()> {
        if self.symbols.contains_key(name) { Err(about(name, "is already defined")) } else { Ok(()) }
    }
}

#[expect(unsafe_code)]
fn as_function(address: usize) -> Option<unsafe extern "C" fn()> {
    // SAFETY: any address is a valid value of this type, and calling it is unsafe.
    unsafe { std::mem::transmute(std::ptr::with_exposed_provenance::<u8>(address)) }
}

fn about(name: &[u8], fault: &str) -> Error {
    Error::new(format!("`{}` {fault}", String::from_utf8_lossy(name).escape_debug()))
}
