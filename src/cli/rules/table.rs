//! `tinsel rules table`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tinsel::dsl::Listing;
use tinsel::selector::tables::Stage;

use super::super::{Failure, output};
use super::Files;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    files: Files,
    /// Print one stage's table [default: all, or `select` with --dot]
    #[arg(long, value_parser = PossibleValuesParser::new(Stage::ALL.map(Stage::keyword)).try_map(stage_named))]
    stage: Option<Stage>,
    /// Print only the part for one root opcode, such as G_ADD
    #[arg(long, value_name = "NAME")]
    opcode: Option<String>,
    /// Print a Graphviz graph
    #[arg(long)]
    dot: bool,
}

fn stage_named(name: String) -> Result<Stage, &'static str> {
    Stage::ALL.into_iter().find(|stage| stage.keyword() == name).ok_or("there is no such stage")
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let rules = &arguments.files.load()?[0].compiled.rules;
    let named =
        |name: &str| rules.opcode_named(name).ok_or_else(|| Failure::usage(format!("there is no opcode `{name}`")));
    let root = arguments.opcode.as_deref().map(named).transpose()?;
    if arguments.dot {
        return output::print(Listing::new(rules, arguments.stage.unwrap_or(Stage::Select), root).dot());
    }
    let stages = Stage::ALL.into_iter().filter(|&stage| arguments.stage.is_none_or(|wanted| stage == wanted));
    let texts: Vec<_> = stages.map(|stage| Listing::new(rules, stage, root).text()).collect();
    let bytes: usize = rules.tables.iter().map(|table| table.len()).sum();
    output::print(format!(
        "{}\nall tables: {bytes} bytes, and {} expression nodes\n",
        texts.join("\n"),
        rules.exprs.len()
    ))
}
