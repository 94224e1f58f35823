// Builds the page from elements and text nodes, so that users' text is never read as markup.
"use strict";

const byId = (id) => document.getElementById(id);

// `kind` is a tag with its classes, such as "p.note". Children are elements or text.
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.filter((child) => child != null));
  return node;
}

function table(headings, rows) {
  const row = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));
  return element(
    "table",
    element("thead", row("th", headings)),
    element("tbody", ...rows.map((cells) => row("td", cells))),
  );
}

// Fills a <select>, and calls `choose` with the chosen index, at once and on every change.
function offerChoices(select, labels, choose, first = 0) {
  select.replaceChildren(...labels.map((label) => element("option", label)));
  select.selectedIndex = first;
  select.onchange = () => choose(select.selectedIndex);
  choose(first);
}

function showTitle(name, description) {
  document.title = `${name} · skewlab`;
  byId("name").textContent = name;
  byId("description").textContent = description ?? "";
}
