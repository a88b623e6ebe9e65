//! Generic code on the simulator. The goldens of the `tinsel` crate run lowered code.

use tinsel_ir::tables::Features;
use tinsel_ir::text::{Parsed, parse};
use tinsel_ir::{GENERIC, Machine};
use tinsel_simulator::{Datum, FaultKind, Image, Oracle, Program, Simulator};

fn load(text: &str) -> (Parsed, Program) {
    let parsed = parse(text, &GENERIC).unwrap_or_else(|error| panic!("{error} at {:?}", error.origin()));
    let program = Program::new(parsed.functions.clone(), parsed.phase);
    (parsed, program)
}

fn image(parsed: &Parsed) -> Image<'_> {
    Image::new(&parsed.module, &parsed.functions, Machine::new(&GENERIC, Features::EMPTY)).unwrap()
}

/// The output and then the results of a strict run of `@f`.
fn run(text: &str, arguments: &[&str]) -> Result<String, FaultKind> {
    let (parsed, program) = load(text);
    let (image, entry) = (image(&parsed), parsed.module.find("f").unwrap());
    let params = &program.function(entry).unwrap().signature.params;
    let arguments: Vec<_> =
        params.iter().zip(arguments).map(|(param, text)| Datum::parse(param.ty, text).unwrap()).collect();
    let mut simulator = Simulator::new(&image, &program).strict(true).with_step_limit(100_000);
    let results = simulator.call(entry, &arguments).map_err(|fault| fault.kind())?;
    let results: Vec<_> = results.iter().map(Datum::to_string).collect();
    Ok(String::from_utf8(simulator.take_output()).unwrap() + &results.join(", "))
}

/// A function of `%a` and `%b` that returns `%r`; `;` ends a line.
fn binary(ty: &str, result: &str, body: &str) -> String {
    format!("function @f(%a: {ty}, %b: {ty}) -> {result} {{\n{}\nG_RETURN %r\n}}", body.replace(';', "\n"))
}

#[test]
fn arithmetic_at_any_width() {
    let huge = "0x100000000000000000000000000000000";
    for (ty, opcode, a, b, expected) in [
        ("s8", "G_ADD", "200", "100", "44"),
        ("s24", "G_ASHR", "0x800000", "22", "-2"),
        ("s128", "G_UMULH", "-1", "16", "15"),
        ("s256", "G_SUB", huge, "1", "340282366920938463463374607431768211455"),
        ("s200", "G_SDIV", "-7", "2", "-3"),
        ("f32", "G_FDIV", "1", "3", "0.33333334"),
        ("f64", "G_FSUB", "inf", "inf", "nan"),
        ("<3 x s5>", "G_MUL", "<1, 2, 3>", "<4, 5, 6>", "<4, 10, -14>"),
        ("<2 x s8>", "G_SHL", "<1, 1>", "<7, 8>", "<-128, poison>"),
        ("s8", "nsw G_ADD", "127", "1", "poison"),
    ] {
        assert_eq!(run(&binary(ty, ty, &format!("%r = {opcode} %a, %b")), &[a, b]).unwrap(), expected, "{opcode} {ty}");
    }
}

#[test]
fn undefined_bits_and_poison_reach_the_result() {
    for (body, expected) in [
        ("%r:s32 = G_ANYEXT %a", "0x??????12"),
        ("%w:s32 = G_ANYEXT %a; %r = G_AND %w, 0xf0ff", "0x0000?012"),
        ("%p = G_SHL %a, %b; %r:s32 = G_ZEXT %p", "poison"),
        ("%p = G_SHL %a, %b; %q = G_FREEZE %p; %r:s32 = G_ZEXT %q", "0x000000??"),
        ("%p:s32 = G_IMPLICIT_DEF; %c = G_ICMP intpred(eq), %a, %b; %r = G_SELECT %c, %p, 7", "7"),
        ("%stack.0 = size 4 align 4; %p = G_FRAME_INDEX %stack.0; G_STORE %a, %p; %r:s32 = G_LOAD %p", "0x??????12"),
    ] {
        assert_eq!(run(&binary("s8", "s32", body), &["0x12", "9"]).unwrap(), expected, "{body}");
    }
}

#[test]
fn faults_are_told_apart() {
    let slot = "%stack.0 = size 8 align 4; %p = G_FRAME_INDEX %stack.0; %q = G_PTR_ADD %p, %a";
    for (body, a, expected) in [
        ("%r = G_UDIV %a, %b".into(), "1", FaultKind::Undefined),
        (format!("{slot}; %r:s32 = G_LOAD %q"), "2", FaultKind::Alignment),
        (format!("{slot}; %r:s32 = G_LOAD %q"), "8", FaultKind::Memory),
        (format!("{slot}; %r:s32 = G_LOAD %q :: (load (s32) from %stack.0)"), "4", FaultKind::Memory),
        (
            format!("{slot}; %c:s1 = G_LOAD %q; G_BRCOND %c, %bb.1; G_BR %bb.1; bb.1:; %r = COPY %a"),
            "0",
            FaultKind::Undefined,
        ),
        ("%r:s32 = G_CALL @f, %a, %b".into(), "0", FaultKind::Limit),
        ("%r:s32 = G_CALL @missing, %a".into(), "0", FaultKind::Unsupported),
        ("%r:s32 = G_CALL @exit, %a".into(), "3", FaultKind::Exit(3)),
        ("G_TRAP; %r = COPY %a".into(), "0", FaultKind::Trap),
        ("%p:p0 = G_CALL @malloc, %a; G_CALL @free, %p; %r:s32 = G_LOAD %p".into(), "4", FaultKind::Memory),
    ] {
        assert_eq!(run(&binary("s32", "s32", &body), &[a, "0"]), Err(expected), "{body}");
    }
}

#[test]
fn phis_take_their_values_at_once() {
    let body = "G_BR %bb.1; bb.1:
        %r = G_PHI %a, %bb.entry, %y, %bb.1; %y = G_PHI %b, %bb.entry, %r, %bb.1; %i = G_PHI %a, %bb.entry, %j, %bb.1
        %j = G_ADD %i, 1; G_SWITCH %j, %bb.1, 4, %bb.2; bb.2:";
    assert_eq!(run(&binary("s32", "s32", body), &["1", "20"]).unwrap(), "1");
    assert_eq!(run(&binary("s32", "s32", body), &["2", "20"]).unwrap(), "20");
}

#[test]
fn printf_follows_c() {
    for (format, ty, value, expected) in [
        ("[%5d]", "s32", "-42", "[  -42]"),
        ("[%-+5i]", "s32", "42", "[+42  ]"),
        ("%08.3u%%", "s32", "7", "     007%"),
        ("%#06X", "s32", "255", "0X00FF"),
        ("%hhd", "s32", "255", "-1"),
        ("%llu", "s64", "-1", "18446744073709551615"),
        ("%c", "s32", "65", "A"),
        ("%07.2f", "f64", "-2.345", "-002.35"),
        ("%e", "f64", "1234.5", "1.234500e+03"),
        ("%g", "f64", "0.0001", "0.0001"),
        ("%g", "f64", "1e6", "1e+06"),
        ("%.14g", "f64", "100", "100"),
    ] {
        let body =
            "%t = G_GLOBAL_VALUE @text; %n:s32 = G_CALL (p0, ..., TYPE) -> s32, @printf, %t, %a".replace("TYPE", ty);
        let text = format!(
            "data @text = [\"{format}\\00\"]\nfunction @f(%a: {ty}) {{\n{}\nG_RETURN\n}}",
            body.replace(';', "\n")
        );
        assert_eq!(run(&text, &[value]).unwrap(), expected, "{format}");
    }
}

#[test]
fn arguments_must_fit_their_type() {
    use tinsel_ir::mir::Ty;
    for (ty, text) in
        [(Ty::S8, "256"), (Ty::S8, "-129"), (Ty::S8, "--1"), (Ty::S32, "1.5"), (Ty::S32, ""), (Ty::S32, "1, 2")]
    {
        assert!(Datum::parse(ty, text).is_err(), "{text}");
    }
}

/// What the oracle of one body says about another.
fn verdict(input: &str, rewritten: &str) -> String {
    let function = |body: &str| {
        format!("declare @g\nfunction @f(%a: s32, %p: p0) -> s32 {{\n{}\nG_RETURN %r\n}}", body.replace(';', "\n"))
    };
    let ((parsed, program), (_, other)) = (load(&function(input)), load(&function(rewritten)));
    let image = image(&parsed);
    let oracle = Oracle::new(&image, &program, parsed.module.find("f").unwrap(), 24, 0);
    oracle.and_then(|oracle| oracle.check(&other)).map_or_else(|error| error.to_string(), |()| "same".into())
}

#[test]
fn the_oracle_accepts_refinements_only() {
    let byte = "%b:s8 = G_TRUNC %a";
    let load = "%r:s32 = G_ZEXTLOAD %p :: (load (s8))";
    for (input, rewritten, expected) in [
        ("%r = G_MUL %a, 2".into(), "%r = G_SHL %a, 1".into(), "same"),
        ("%r = nsw G_ADD %a, %a".into(), "%r = G_ADD %a, %a".into(), "same"),
        ("%r = G_ADD %a, %a".into(), "%r = nsw G_ADD %a, %a".into(), "it returns"),
        ("%r = G_SDIV %a, 2".into(), "%r = G_ASHR %a, 1".into(), "it returns"),
        (
            "%c = G_ICMP intpred(slt), %a, 1234; %r:s32 = G_ZEXT %c".into(),
            "%c = G_ICMP intpred(sle), %a, 1234; %r:s32 = G_ZEXT %c".into(),
            "it returns",
        ),
        (format!("{byte}; %r:s32 = G_ANYEXT %b"), format!("{byte}; %r:s32 = G_SEXT %b"), "same"),
        (format!("{byte}; %r:s32 = G_SEXT %b"), format!("{byte}; %r:s32 = G_ANYEXT %b"), "it returns"),
        (
            load.into(),
            "%w:s32 = G_LOAD %p :: (load (s32), align 1); %r = G_AND %w, 255".into(),
            "reads what the input does not",
        ),
        (load.into(), format!("{load}; G_STORE %r, %p :: (store (s8))"), "it writes the byte"),
        ("%r:s32 = G_LOAD %p :: (load (s32), align 2)".into(), "%r:s32 = G_LOAD %p".into(), "promises alignment 4"),
        ("G_STORE %a, %p; %r = COPY %a".into(), "%r = COPY %a".into(), "it leaves"),
        ("%r:s32 = G_CALL @g, %a".into(), "%r:s32 = G_CALL @g, s32 0".into(), "but the input"),
        (format!("G_CALL @g, %p; {load}"), format!("{load}; G_CALL @g, %p"), "it returns"),
        ("%r = G_UDIV %a, 0".into(), "%r = COPY %a".into(), "stops on every set"),
    ] {
        let (input, rewritten): (String, String) = (input, rewritten);
        let verdict = verdict(&input, &rewritten);
        assert!(verdict.contains(expected), "{input} => {rewritten}: {verdict}");
    }
}
