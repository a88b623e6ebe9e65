//! MIR text on its own. The goldens read it back after every pass.

use tinsel::Result;
use tinsel::selector::text::{Printer, parse};
use tinsel_patterns::arm::RULES;

/// One of everything, as the printer writes it.
const EVERYTHING: &str = r#"mir 1
target "thumbv7em-none-eabihf" cpu "cortex-m4" features "+dsp" pic pie function_sections data_sections wchar_size 4 min_enum_size 1
source "na\C3\AFve.c"
asm "nop\0Anop"
library "m"
comdat "group"
comdat "kept" unmerged
data @table internal constant unnamed_addr align 4 section ".t" = ["a\22\00", zeros 3, s32 @f + 4, s16 @local - @table]
data @local weak hidden dso_local retained zero_filled tls_local_exec addrspace 1 comdat "group" = [zeros 8]
data @"an alias" = @table - 2
declare @f protected prefix "\01\02"
declare @g call_warning "slow"
label @there private = code
constructor @f priority 101 comdat "group"
destructor @g
!type.0 = []
!type.1 = [0: !type.0, 4: !type.0]
!tag.0 = !type.0 at 4 in !type.1
function @f(s8 signext, p0 byval 8 noalias align 4 stack_align 8, <2 x f32>, ...) -> (s32, f64) hard_float optsize saves_floats ssp stack_align 16 frame_limit 512 cpu "cortex-m7" {
  %stack.0 = array size 16 align 8
  %jump-table.0 = [%bb.1, %bb.2]
bb.0:
  %0:_(s8), %1:_(p0), %2:_(<2 x f32>) = G_PARAMS
  %3:_(p0) = G_FRAME_INDEX %stack.0
  %4:_(s32) = G_ZEXTLOAD %1(p0) :: (volatile load acquire (s16) from %param.1 + ?, align 4, !tbaa !tag.0, !range(0, 2))
  G_MEMCPY %3(p0), %1(p0), %4(s32) :: (store unknown-size into %stack.0, align 8), (invariant load unknown-size, align 4)
  %5:_(s32) = nsw nuw G_ADD %4, %4
  %6:_(f64) = G_FCONSTANT double -0.1
  %7:_(f32) = G_FCONSTANT 0x7fc00001
  %8:_(p3_16) = G_ADDRSPACE_CAST %1(p0)
  %9:_(<2 x f32>) = G_SHUFFLE_VECTOR %2(<2 x f32>), %2, 3, -1
  %10:_(s32) = G_CALL (s8 zeroext, ..., f64) -> s32 tail, @g, %0, %6
  G_CALL &memset, %3
  %11:_(s32) = INLINEASM asm("add $0, $1", early_out "r", tied 0 "r", in "i", clobber "cc"), %5, 7
  G_SWITCH %0(s8), %bb.1, -128, %bb.2
bb.1 label @there:
  G_BRJT %5(s32), %jump-table.0
bb.2:
  %12:_(s32) = G_PHI %10, %bb.0, %11, %bb.1
  G_RETURN %12, %6
}
"#;

fn reprint(text: &str) -> Result<String> {
    let parsed = parse(text, &RULES)?;
    let printer = Printer::new(&parsed.module, &RULES).in_phase(parsed.phase);
    Ok(parsed.functions.iter().fold(printer.module_header(), |text, function| text + &printer.function(function)))
}

#[test]
fn printed_text_reads_back() {
    assert_eq!(reprint(EVERYTHING).unwrap(), EVERYTHING);
}

#[test]
fn the_way_that_a_file_is_saved_does_not_matter() {
    for text in [
        EVERYTHING.replace('\n', "\r\n"),
        format!("\u{feff}{EVERYTHING}"),
        EVERYTHING.replace("\n  ", "\n\t").replace(" = ", "\t=\t"),
        EVERYTHING.replace('\n', " ; é\n\n"),
        EVERYTHING.replace("na\\C3\\AFve", "naïve"),
        EVERYTHING.trim_end().into(),
    ] {
        assert_eq!(reprint(&text).unwrap(), EVERYTHING);
    }
}

#[test]
fn the_manuals_example_reads() {
    let manual = include_str!("../docs/mir.md").replace('\r', "");
    let example = manual.split_once("```mir\n").unwrap().1.split_once("```").unwrap().0;
    assert!(reprint(example).unwrap().contains("%7:_(s32) = G_SEXTLOAD %6(p0) :: (load (s16))"));
}

#[test]
fn a_phi_takes_literals() {
    let text = "function @f() {\nG_BR %bb.1\nbb.1:\n%i = G_PHI s8 7, %bb.entry, %i, %bb.1\nG_BR %bb.1\n}";
    assert!(reprint(text).unwrap().contains("bb.0:\n  %0:_(s8) = G_CONSTANT i8 7\n  G_BR %bb.1\n"));
}

#[test]
fn mistakes_are_shown_at_their_place() {
    for (line, place, message) in [
        ("%r = G_AD %a, %a", "G_AD", "did you mean `G_ADD`?"),
        ("%r = G_ADD %a, %c", "%c", "%c"),
        ("%r = G_ADD %a, %b", "%r", "s8"),
        ("%r = G_ADD %a", "%r", "G_ADD"),
        ("%a = G_ADD %a, 1", "%a = ", "twice"),
        ("%r = G_ADD %b, 256", "256", "does not fit 8 bits"),
        ("%r = G_ZEXT %b", "%r", "type"),
        ("%r:s0 = G_TRUNC %a", "s0", "s0"),
        ("%r = G_ICMP intpred(lt), %a, %a", "intpred", "`lt`"),
        ("%r:s32 = G_LOAD p0 0 :: (load (s32), align 3)", "3)", "power of two"),
        ("; note\rG_TRAP", "\r", "carriage return"),
        ("G_BR %bb.nowhere", "%bb.nowhere", "nowhere"),
        ("%r = G_ADD %r, %a", "%r", "defin"),
    ] {
        let text = format!("function @f(%a: s32, %b: s8) {{\n{line}\nG_RETURN\n}}");
        let error = reprint(&text).unwrap_err();
        let at = &text[error.origin().offset().unwrap()..];
        assert!(at.starts_with(place) && error.to_string().contains(message), "{line}: {error}, at {at}");
    }
}

/// Whatever is accepted must print and read back, and whatever is refused must have a place.
fn survives(text: &str) {
    let outcome = std::panic::catch_unwind(|| match reprint(text) {
        Ok(printed) => assert_eq!(reprint(&printed).unwrap(), printed),
        Err(error) => assert!(error.origin().offset().is_some_and(|offset| offset <= text.len()), "{error}"),
    });
    assert!(outcome.is_ok(), "on this text:\n{text}");
}

#[test]
fn damaged_text_never_panics() {
    let from_llc = include_str!("golden/text/from_llc.mir");
    let mut rng = fastrand::Rng::with_seed(0);
    let rounds = std::env::var("MIR_DAMAGE_ROUNDS").map_or(1500, |rounds| rounds.parse().unwrap());
    for text in [EVERYTHING, from_llc] {
        let tokens: Vec<_> = text.split_inclusive(|next: char| " ,()\n".contains(next)).collect();
        for _ in 0..rounds {
            let (mut damaged, at) = (tokens.clone(), rng.usize(..tokens.len()));
            match rng.u8(..5) {
                0 => damaged.truncate(at),
                1 => drop(damaged.drain(at..tokens.len().min(at + rng.usize(1..6)))),
                2 => damaged[at] = ["-1 ", "4294967296 ", "é", "\"", "s2048 ", "<4096 x s2048> ", "0 "][rng.usize(..7)],
                3 => damaged.insert(at, tokens[rng.usize(..tokens.len())]),
                _ => damaged[at] = tokens[rng.usize(..tokens.len())],
            }
            survives(&damaged.concat());
        }
    }
}
