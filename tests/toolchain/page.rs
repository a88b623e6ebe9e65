//! The page that `--emit html` writes, in headless Chromium.

use crate::case::{Case, trial};
use anyhow::{Result, ensure};
use libtest_mimic::Trial;
use std::fs;
use tinsel_bench::{Level, Tool};

const SOURCE: &str = r#"define void @first() {
  ret void
}
define i32 @"</template><script>document.title = 'taken'</script>"(i32 %a, i32 %b) {
  %product = mul i32 %a, %b ; <img src=x>
  %mixed = xor i32 %product, %a
  ret i32 %mixed
}
"#;

/// Chooses the second function, clicks its product, and replaces the page by what is then to be seen.
const VISIT: &str = r#"<script>
menu.selectedIndex = 1;
menu.dispatchEvent(new Event("change"));
[...document.querySelectorAll("b")].find((name) => name.textContent === "%2").click();
const seen = [...document.querySelectorAll(".followed")].map(
  (line) => `${line.closest("details").firstChild.firstChild.data}| ${line.textContent.trim()} | ${line.querySelectorAll(".picked").length}`);
document.body.textContent = [`title ${document.title.endsWith("in.ll")}`, `images ${document.images.length}`, ...seen].join("\n");
</script>"#;

pub fn cases() -> Vec<Trial> {
    vec![trial("page::follows_a_value".into(), vec![Tool::CHROMIUM], check)]
}

fn check(case: &Case) -> Result<()> {
    let source = case.file("in.ll");
    fs::write(&source, SOURCE)?;
    let page = case.make("page.html", case.tinsel(&source, Level::O0))?;
    fs::write(&page, fs::read_to_string(&page)? + VISIT)?;
    let browser =
        Tool::CHROMIUM.command().flags("--headless --no-sandbox --disable-gpu --disable-background-networking");
    let browser = browser
        .arg("--host-resolver-rules=MAP * ~NOTFOUND")
        .arg(format!("--user-data-dir={}", case.file("profile").display()));
    let seen = browser.arg("--dump-dom").arg(&page).run()?.stdout;
    let seen = seen.split_once("<body>").map_or("", |parts| parts.1);
    for expected in [
        "title true\nimages 0",
        "source | %product = mul i32 %a, %b ; &lt;img src=x&gt; | 0",
        "input | %2:_(s32) = G_MUL %0, %1 | 1",
        "select | %2:gpr = MUL %",
        "allocate | $r",
    ] {
        ensure!(seen.contains(expected), "no `{expected}` in:\n{seen}");
    }
    ensure!(!seen.contains("G_XOR"), "a line that only uses the value is marked:\n{seen}");
    Ok(())
}
