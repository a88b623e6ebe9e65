const [menu, main] = ["select", "main"].map((tag) => document.querySelector(tag));
const functions = [...document.querySelectorAll("template")];
const NAME = /(%(?:[a-z-]+\.)?\d+|\$\w+)/;

function show() {
  main.replaceChildren(functions[menu.selectedIndex].content.cloneNode(true));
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
  const source = name ? undefined : target.closest("div")?.dataset.line;
  const picked = mark("b", "picked", (element) => element.textContent === name);
  // A value has no name after allocation, but the instruction that defines it keeps its number.
  const definitions = picked.filter((element) => /^%\d/.test(name) && element.nextSibling?.textContent.startsWith(":"));
  const numbers = new Set(definitions.map((element) => element.parentNode.dataset.inst));
  const isFollowed = ({ dataset }) => numbers.has(dataset.inst) || (source !== undefined && dataset.line === source);
  mark("section div", "followed", isFollowed);
  for (const column of main.querySelectorAll("details")) {
    const first = column.querySelector(".followed, .picked");
    if (first && !column.contains(target)) {
      column.scrollTop += first.getBoundingClientRect().top - target.getBoundingClientRect().top;
    }
  }
}

menu.append(...functions.map((template) => new Option(template.dataset.name)));
menu.addEventListener("change", show);
main.addEventListener("click", ({ target }) => target.closest("section") && follow(target));
if (functions.length) show();
