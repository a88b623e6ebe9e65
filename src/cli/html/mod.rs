//! `--emit html`: one page with a column for each pass.

use std::collections::HashSet;
use std::fmt::{self, Display, Write};

use tinsel::codegen::Snapshot;
use tinsel::codegen::emit::Output;
use tinsel::mir::Origin;
use tinsel::selector::text::Printer;
use tinsel::selector::verify::Phase;
use tinsel::{Outcome, Program, Result, SourceText};

/// Text that is safe between tags and in quoted attributes.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |out| {
        text.chars().try_for_each(|next| match next {
            '&' | '<' | '>' | '"' | '\'' => write!(out, "&#{};", u32::from(next)),
            _ if next.is_control() && next != '\t' => out.write_char(char::REPLACEMENT_CHARACTER),
            _ => out.write_char(next),
        })
    })
}

struct Page<'a> {
    program: &'a Program<'a>,
    source: Vec<&'a str>,
    line_of: &'a dyn Fn(Origin) -> Option<usize>,
    out: String,
}

/// The program must keep snapshots.
pub fn page(program: &Program, source: SourceText) -> Result<String> {
    let (outcomes, text) = (program.outcomes(Output::Assembly)?, String::from_utf8_lossy(source.text()));
    let lines = text.trim_start_matches('\u{feff}').lines().collect();
    let mut page = Page { program, source: lines, line_of: &source.line_numbers(), out: String::new() };
    page.write(source.name(), &outcomes).expect("a string takes any text");
    Ok(page.out)
}

impl Page<'_> {
    fn write(&mut self, title: &str, outcomes: &[Outcome]) -> fmt::Result {
        let (title, style, script) = (escaped(title), include_str!("page.css"), include_str!("page.js"));
        writeln!(
            self.out,
            r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>
<style>{style}</style>
<header><h1>{title}</h1><label>Function <select></select></label>
<label><input type="checkbox"> Every pass that changes it</label>
<p>Click a value, register or line to follow it, and a heading to fold or unfold it. A bar marks what a pass changed.</p></header>
<main>The file defines no function.</main>"#
        )?;
        for outcome in outcomes {
            let name = String::from_utf8_lossy(self.program.module().name(outcome.function.symbol));
            writeln!(self.out, r#"<template data-name="{}">"#, escaped(&name))?;
            self.write_function(outcome)?;
            writeln!(self.out, "</template>")?;
        }
        writeln!(self.out, "<script>{script}</script></html>")
    }

    fn write_function(&mut self, outcome: &Outcome) -> fmt::Result {
        let snapshots = &outcome.compiled.report.snapshots;
        self.write_source(&snapshots[0])?;
        let (mut before, mut phase) = (Vec::new(), None);
        for snapshot in snapshots {
            let is_milestone =
                phase.replace(snapshot.phase) != Some(snapshot.phase) && snapshot.phase <= Phase::Allocated;
            before = self.write_pass(snapshot, &before, is_milestone)?;
        }
        if let Some(code) = &outcome.compiled.code {
            self.open_column("assembly", "", true)?;
            String::from_utf8_lossy(code.bytes())
                .lines()
                .try_for_each(|line| writeln!(self.out, "<div>{}</div>", escaped(line)))?;
            writeln!(self.out, "</section></details>")?;
        }
        Ok(())
    }

    fn open_column(&mut self, name: &str, note: &str, is_open: bool) -> fmt::Result {
        let open = if is_open { " open" } else { "" };
        writeln!(self.out, "<details{open}><summary>{} <small>{note}</small></summary><section>", escaped(name))
    }

    fn write_source(&mut self, Snapshot { function, .. }: &Snapshot) -> fmt::Result {
        let origins = function.blocks().flat_map(|block| function.insts(block)).map(|inst| function[inst].origin);
        let numbers: Vec<_> = origins.chain([function.origin]).filter_map(self.line_of).collect();
        let (Some(&first), Some(&last)) = (numbers.iter().min(), numbers.iter().max()) else { return Ok(()) };
        self.open_column("source", "", true)?;
        for (number, line) in (first..=last).zip(self.source.iter().skip(first - 1)) {
            writeln!(self.out, r#"<div class="source" data-line="{number}">{}</div>"#, escaped(line))?;
        }
        writeln!(self.out, "</section></details>")
    }

    /// Gives the lines, to compare the next pass's with. A pass that changes none gets an empty column.
    fn write_pass(
        &mut self,
        Snapshot { pass, function, .. }: &Snapshot,
        before: &[String],
        is_open: bool,
    ) -> Result<Vec<String>, fmt::Error> {
        let rules = self.program.rules();
        let printer = Printer::new(self.program.module(), rules).with_lasting_numbers().of(function);
        let insts = || function.blocks().flat_map(|block| function.insts(block));
        let lines: Vec<_> = insts().map(|inst| printer.inst(inst)).collect();
        if lines == before {
            self.open_column(pass, "", false)?;
            return writeln!(self.out, "</section></details>").map(|()| lines);
        }
        self.open_column(pass, &lines.len().to_string(), is_open)?;
        let old: HashSet<_> = before.iter().collect();
        for (inst, line) in insts().zip(&lines) {
            if let Some(block) = function.block_of(inst).filter(|_| function.prev(inst).is_none()) {
                writeln!(self.out, r#"<div class="block">{}:</div>"#, escaped(&printer.block(block).to_string()))?;
            }
            let class = if old.is_empty() || old.contains(line) { "inst" } else { "inst changed" };
            write!(self.out, r#"<div class="{class}""#)?;
            (self.line_of)(function[inst].origin)
                .into_iter()
                .try_for_each(|number| write!(self.out, r#" data-line="{number}""#))?;
            write!(self.out, ">{}", escaped(line))?;
            if let Some(rule) = function[inst].rule {
                write!(
                    self.out,
                    r#" <i title="{}">{}</i>"#,
                    escaped(&rules.describe(rule)),
                    escaped(rules.rule(rule).name)
                )?;
            }
            writeln!(self.out, "</div>")?;
        }
        writeln!(self.out, "</section></details>").map(|()| lines)
    }
}
