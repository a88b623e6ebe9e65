const [menu, everyPass, main] = ["select", "input", "main"].map((tag) => document.querySelector(tag));
const functions = [...document.querySelectorAll("template")];
const NAME = /(%(?:[a-z-]+\.)?\d+|\$\w+)/;

function show() {
  main.replaceChildren(functions[menu.selectedIndex].content.cloneNode(true));
  if (everyPass.checked) main.querySelectorAll("details:has(div)").forEach((column) => (column.open = true));
  for (const line of main.querySelectorAll(".inst, .block")) {
    const parts = line.firstChild.textContent.split(NAME);
    const name = (text) => Object.assign(document.createElement("b"), { textContent: text });
    line.firstChild.replaceWith(...parts.map((part, index) => (index % 2 ? name(part) : part)));
  }
}

function mark(selector, kind, test) {
  const all = [...main.querySelectorAll(selector)];
  return all.filter((element) => element.classList.toggle(kind, test(element)));
}

function follow(target) {
  const name = target.matches("b") ? target.textContent : undefined;
  const picked = mark("b", "picked", (element) => element.textContent === name);
  // A value may be folded away and has no name after allocation, so the source line that defines it is followed too.
  const definitions = picked.filter((element) => /^%\d/.test(name) && element.nextSibling?.textContent.startsWith(":"));
  const source = (name ? definitions[0] : target)?.closest("div")?.dataset.line;
  mark("section div", "followed", ({ dataset }) => source !== undefined && dataset.line === source);
  for (const column of main.querySelectorAll("details")) {
    const first = column.querySelector(".followed, .picked");
    if (first && !column.contains(target)) {
      column.scrollTop += first.getBoundingClientRect().top - target.getBoundingClientRect().top;
    }
  }
}

menu.append(...functions.map((template) => new Option(template.dataset.name)));
[menu, everyPass].forEach((control) => control.addEventListener("change", () => functions.length && show()));
main.addEventListener("click", ({ target }) => target.closest("section") && follow(target));
if (functions.length) show();
