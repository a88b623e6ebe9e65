//! Whole files: sections, symbols and relocations.

use object::read::elf::ElfFile32;
use object::{Object, ObjectComdat, ObjectSection, ObjectSymbol, RelocationTarget, SymbolKind as Kind};
use tinsel_ir::Result;
use tinsel_ir::mir::{
    Align, Block, Definition, Entity, HelperSymbol, Linkage, Module, Operand, Origin, Piece, Structor, Symbol,
    SymbolKind, TlsModel, Visibility,
};
use tinsel_mc::{Output, write_assembly, write_object};

use crate::toy::{Code, machine};

fn write(module: &Module, functions: &[Code], output: Output) -> Result<Vec<u8>> {
    let functions = functions.iter().map(|code| code.emit(module, output)).collect::<Result<Vec<_>>>()?;
    let write = if output == Output::Object { write_object } else { write_assembly };
    write(module, &functions, machine().rules)
}

fn define(module: &mut Module, name: &str, linkage: Linkage, pieces: &[Piece]) -> Symbol {
    let symbol = module.declare(name);
    (module[symbol].definition, module[symbol].linkage) = (Definition::Data(pieces.to_vec().into()), linkage);
    symbol
}

fn address(symbol: Symbol, offset: i64, relative_to: Option<Symbol>) -> Piece {
    Piece::Address { symbol, offset, relative_to, bytes: 4 }
}

fn call(code: Code, callee: Symbol) -> Code {
    code.inst("BL", &[Operand::Symbol(callee, 0)])
}

fn with_helper(mut code: Code, name: &str, helper: HelperSymbol) -> Code {
    let helper = code.0.helper(helper);
    code.inst(name, &[helper.into()])
}

/// A module with one of everything.
fn sample() -> (Module, Vec<Code>) {
    let mut module = Module::default();
    let m = &mut module;
    (m.source_name, m.target.pic) = (Some("a \"b\".c".to_owned()), true);
    let word = Align::of(4);

    let mut local = Code::new(m, "local").table(&[1, 1, 1]).block().inst("RET", &[]);
    let (near, label) = (local.symbol(), m.declare("label"));
    (m[near].linkage, m[label].kind) = (Linkage::Internal, SymbolKind::Label);
    local.0.set_label(Block::new(1), label);
    let inline = Code::new(m, "inline").inst("RET", &[]);
    let group = m.comdats.push(b"inline"[..].into());
    (m[inline.symbol()].linkage, m[inline.symbol()].comdat) = (Linkage::Weak, Some(group));

    define(m, "first", Linkage::Internal, &[Piece::Bytes(vec![1])]);
    let second = define(m, "a name", Linkage::Internal, &[Piece::Bytes(vec![2, b'"', b'\n', 0xff])]);
    let [_, text] = [".str", ".str.1"].map(|name| {
        let text = define(m, name, Linkage::Private, &[Piece::Bytes(b"text\0".to_vec())]);
        (m[text].constant, m[text].unnamed_addr) = (true, true);
        text
    });
    define(m, "huge", Linkage::External, &[Piece::Zeros(1 << 30)]);
    let common = define(m, "common", Linkage::Common, &[Piece::Zeros(12)]);
    m[common].align = word;
    let [own, foreign] = [define(m, "own", Linkage::External, &[Piece::Zeros(4)]), m.declare("foreign")];
    (m[own].tls, m[foreign].tls) = (Some(TlsModel::LocalExec), Some(TlsModel::LocalExec));
    let [_, guard] = ["guard0", "guard"].map(|name| {
        let guard = define(m, name, Linkage::Internal, &[Piece::Bytes(vec![7])]);
        (m[guard].comdat, m[guard].section) = (Some(group), Some("odd \"section\"\n".to_owned()));
        guard
    });
    let (optional, unused, alias) = (m.declare("optional"), m.declare("unused"), m.declare("alias"));
    (m[optional].linkage, m[optional].visibility, m[unused].linkage) =
        (Linkage::Weak, Visibility::Hidden, Linkage::Weak);
    (m[alias].kind, m[alias].definition) = (SymbolKind::Function, Definition::Alias(near, 0));
    let pointers = [(near, 0), (second, 2), (text, 0), (text, 1), (label, 0), (optional, 0), (guard, 0)];
    let pointers = define(m, "pointers", Linkage::External, &pointers.map(|(to, offset)| address(to, offset, None)));
    let offsets = m.declare("offsets");
    define(m, "offsets", Linkage::External, &[address(text, 0, Some(offsets)), address(label, 1, Some(offsets))]);
    for table in [pointers, offsets] {
        (m[table].constant, m[table].align) = (true, word);
    }
    m.constructors = [65535, 101].map(|priority| Structor::new(near, priority)).to_vec();

    let main = call(call(call(Code::new(m, ".LBB0_1"), near), alias), inline.symbol());
    m[main.symbol()].align = Align::of(16);
    let main = with_helper(main, "BL", HelperSymbol::External("memcpy"));
    let main = with_helper(main, "BL", HelperSymbol::External("local"));
    let offset =
        HelperSymbol::Relocated { symbol: foreign, relocation: object::elf::R_ARM_TLS_LE32, suffix: "(TPOFF)" };
    let main = with_helper(with_helper(main, "MOVW", offset), "MOVW", HelperSymbol::Address(common));
    let main = main.inst("MOVW", &[Operand::Symbol(text, 3)]).inst("RET", &[]);
    let other = with_helper(Code::new(m, "r0"), "MOVW", HelperSymbol::Address(common));
    (module, vec![local, inline, main, other])
}

fn with_sample(check: impl FnOnce(&ElfFile32<'_>)) {
    let (module, functions) = sample();
    let bytes = write(&module, &functions, Output::Object).unwrap();
    assert!(bytes.len() < 4096, "zero-filled data takes no room");
    check(&ElfFile32::parse(&*bytes).unwrap());
}

/// The symbol or section that each of a section's relocations counts from.
fn bases(file: &ElfFile32<'_>, section: &str) -> Vec<String> {
    let name = |(_, relocation): (u64, object::Relocation)| {
        let RelocationTarget::Symbol(index) = relocation.target() else { panic!("a relocation has no symbol") };
        let symbol = file.symbol_by_index(index).unwrap();
        let section = symbol.section_index().filter(|_| symbol.kind() == Kind::Section);
        section.map_or(symbol.name(), |index| file.section_by_index(index)?.name()).unwrap().to_owned()
    };
    file.section_by_name(section).unwrap().relocations().map(name).collect()
}

#[test]
fn definitions_go_to_their_sections() {
    with_sample(|file| {
        for (name, section, address, size) in [
            ("local", ".text", 1, 10),
            ("alias", ".text", 1, 10),
            (".LBB0_1", ".text", 17, 34),
            ("inline", ".text.inline", 1, 2),
            ("a name", ".data", 1, 4),
            ("huge", ".bss", 0, 1 << 30),
            ("own", ".tbss", 0, 4),
            ("guard", "odd \"section\"\n", 1, 1),
            ("pointers", ".data.rel.ro", 0, 28),
            ("offsets", ".rodata", 0, 8),
        ] {
            let symbol = file.symbol_by_name(name).unwrap();
            let home = file.section_by_index(symbol.section_index().unwrap()).unwrap();
            assert_eq!((home.name().unwrap(), symbol.address(), symbol.size()), (section, address, size), "{name}");
        }
        assert!(file.symbol_by_name("common").unwrap().is_common());
        assert!(file.symbol_by_name("optional").unwrap().is_weak());
        assert_eq!(file.symbol_by_name("foreign").unwrap().kind(), Kind::Tls);
        assert!(file.symbol_by_name("unused").is_none() && file.symbol_by_name(".str").is_none());
        let groups: Vec<_> = file.comdats().map(|group| (group.name().unwrap(), group.sections().count())).collect();
        assert_eq!(groups, [("inline", 2)]);
        assert_eq!(bases(file, ".init_array.00101"), ["local"]);
    });
}

#[test]
fn only_calls_to_local_neighbours_are_settled() {
    with_sample(|file| {
        let bases = bases(file, ".text");
        assert_eq!(bases[..3], ["alias", "inline", "memcpy"]);
        assert_eq!(bases[5..], [".L.str.1", &bases[4]], "both functions share one address word");
        assert_eq!(file.section_by_name(".text").unwrap().data().unwrap()[16..20], [0xff, 0xf7, 0xf6, 0xff]);
    });
}

#[test]
fn pointers_count_from_a_section_where_that_loses_nothing() {
    with_sample(|file| {
        let expected = ["local", ".data", ".rodata.str1.1", ".L.str.1", ".text", "optional", "guard", "common"];
        assert_eq!(bases(file, ".data.rel.ro"), expected);
        let words = |name| file.section_by_name(name).unwrap().data().unwrap().iter().copied().step_by(4);
        assert!(words(".data.rel.ro").eq([0, 3, 5, 1, 8, 0, 0, 0]));
        assert!(words(".rodata").eq([0, 13, 0]));
    });
}

#[test]
fn mapping_symbols_mark_jump_tables() {
    with_sample(|file| {
        let marks = file.symbols().map(|symbol| (symbol.name().unwrap(), symbol.address()));
        let marks: Vec<_> = marks.filter(|mark| mark.0.starts_with('$')).collect();
        assert_eq!(marks, [("$t", 0), ("$d", 4), ("$t", 8), ("$t", 0)]);
    });
}

#[test]
fn names_stay_data_in_assembly() {
    let (module, functions) = sample();
    let text = String::from_utf8(write(&module, &functions, Output::Assembly).unwrap()).unwrap();
    for line in [
        ".LBB0_1:",
        ".LBB0_1$:",
        r#""a name":"#,
        r#".ascii "\002\"\n\377""#,
        r#".section "odd \"section\"\n","awG",%progbits,inline,comdat"#,
    ] {
        assert_eq!(text.lines().filter(|written| written.trim() == line).count(), 1, "{line} in\n{text}");
    }
}

#[test]
fn what_cannot_be_expressed_is_an_error() {
    type Fault = fn(&mut Module, Symbol);
    let both = &[Output::Object, Output::Assembly][..];
    let faults: [(&str, &[Output], Fault); 9] = [
        ("not all zeros", both, |m, x| m[x].section = Some(".bss.x".to_owned())),
        ("thread-local", both, |m, x| m[x].section = Some(".tdata".to_owned())),
        ("alias of itself", both, |m, x| m[x].definition = Definition::Alias(x, 0)),
        ("does not define", both, |m, x| m[x].definition = Definition::Alias(m.declare("y"), 0)),
        ("half of the address space", both, |m, _| _ = define(m, "y", Linkage::External, &[Piece::Zeros(1 << 40)])),
        ("no relocation", both, |m, x| {
            let pieces = [address(x, 0, Some(m.declare("z")))];
            define(m, "y", Linkage::External, &pieces);
        }),
        ("unknown instruction", &both[..1], |m, _| m.assembly = Some(("frob".to_owned(), Origin::UNKNOWN))),
        ("control character", &both[1..], |m, _| _ = define(m, "a\nb", Linkage::External, &[])),
        ("name of a section", &both[1..], |m, x| m[x].section = Some("x".to_owned())),
    ];
    for (cause, outputs, fault) in faults {
        let mut module = Module::default();
        let symbol = define(&mut module, "x", Linkage::External, &[Piece::Bytes(vec![1])]);
        fault(&mut module, symbol);
        for &output in outputs {
            let error = write(&module, &[], output).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
