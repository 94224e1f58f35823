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

// Leaves equal content in place, so that a reader's selection survives a redraw.
function update(parent, ...children) {
  const same = children.length === parent.children.length && children.every((child, i) => child.isEqualNode(parent.children[i]));
  if (!same) parent.replaceChildren(...children);
}

function fillChoices(select, labels, chosen = 0) {
  select.replaceChildren(...labels.map((label) => element("option", label)));
  select.selectedIndex = chosen;
}

function showTitle(name, description) {
  document.title = `${name} · skewlab`;
  byId("name").textContent = name;
  byId("description").textContent = description ?? "";
}
