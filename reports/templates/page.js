"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

// A table that is wider than the page says so.
for (const frame of all(".scroll")) {
  const hint = Object.assign(document.createElement("p"), { className: "note more", hidden: true });
  hint.textContent = "Scroll sideways for more columns \u2192";
  frame.before(hint);
  new ResizeObserver(() => (hint.hidden = frame.scrollWidth <= frame.clientWidth + 1)).observe(frame);
}

async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // a page on plain http may not write to the clipboard
  }
  button.addEventListener("blur", () => (button.textContent = "Copy"), { once: true });
}

function showRevision(check, revision) {
  const panels = all("[data-panel]", check);
  const shown = panels.find((panel) => panel.dataset.panel === revision) ?? panels[0];
  for (const panel of panels) panel.hidden = panel !== shown;
  for (const button of all(".links button", check)) button.setAttribute("aria-pressed", button.value === shown.dataset.panel);
}

// The address holds all that is chosen, as #ANCHOR?search=words&outcome=failed, and the page follows it.
function followAddress(form) {
  const fields = all("[name]", form);
  const items = new Map(all("[data-item]").map((item) => [item, item.textContent.toLowerCase()]));
  const groups = new Map(all("[data-group]").map((group) => [group, group.open]));
  const revisionsOf = (item, chosen) => (item.dataset.revision?.split(" ") ?? []).filter((each) => !chosen || each === chosen);
  const has = (item, name, value) => (name === "revision" ? revisionsOf(item, value).length > 0 : item.dataset[name] === value);
  let wasFiltering = false;

  function filter({ search = "", ...chosen }) {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const filtering = words.length + Object.keys(chosen).length > 0;
    if (!filtering && !wasFiltering) return;
    for (const [item, text] of items) {
      item.hidden = !(words.every((word) => text.includes(word)) && Object.entries(chosen).every((pair) => has(item, ...pair)));
      const matching = all("[data-panel]", item).find((panel) => words.length && words.every((word) => panel.textContent.toLowerCase().includes(word)));
      if (!item.hidden) showRevision(item, chosen.revision ?? matching?.dataset.panel);
    }
    for (const [group, openAtFirst] of groups) {
      const shown = all("[data-item]:not([hidden])", group);
      const results = shown.flatMap((item) => revisionsOf(item, chosen.revision)).length;
      group.hidden = shown.length === 0;
      if (group.matches("details")) group.open = filtering || openAtFirst;
      for (const count of all(".count", group)) count.textContent = `${plural(results, "result")} of ${plural(shown.length, "check")}`;
    }
    for (const part of all("[data-overview]")) part.hidden = filtering;
    const found = all("[data-item]:not([hidden])").length;
    form.querySelector("output").value = found ? `${found.toLocaleString("en")} found.` : "Nothing found.";
    form.querySelector("p").hidden = !filtering;
    wasFiltering = filtering;
    if (filtering) scrollTo(0, 0);
  }

  function reveal(anchor) {
    // A check has the plain anchor where it fares worst. With @REVISION, the anchor finds it wherever it is.
    const [plain, revision] = anchor.split("@");
    const inRevision = (check) => check.id.split("@")[0] === plain && has(check, "revision", revision);
    const target = (revision && all(".check").find(inRevision)) || document.getElementById(plain);
    if (!target) return;
    for (let node = target; node; node = node.parentElement) if (node.matches("details")) node.open = true;
    if (revision) showRevision(target, revision);
    target.querySelector(":scope > summary")?.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  function apply() {
    const [anchor, query] = location.hash.slice(1).split("?");
    const wanted = new URLSearchParams(query);
    for (const field of fields) field.value = wanted.get(field.name) ?? "";
    filter(choices());
    if (anchor) reveal(anchor);
  }

  const choices = () => Object.fromEntries(fields.filter((field) => field.value).map((field) => [field.name, field.value]));

  form.addEventListener("input", (event) => {
    const query = String(new URLSearchParams(choices()));
    // Back undoes a whole search, and not each letter of it.
    const isTyping = event.target.type === "search";
    history[isTyping && history.state?.isTyping ? "replaceState" : "pushState"]({ isTyping }, "", query ? `#?${query}` : "#");
    filter(choices());
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", apply);
  addEventListener("pageshow", apply);
  document.addEventListener("click", (event) => {
    if (event.target.closest("a")?.href === location.href) apply(); // the address stays, so no event follows
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select")) return;
    event.preventDefault();
    form.elements.search.focus();
  });
  form.hidden = false;
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copy(target);
  if (target.matches(".links button")) showRevision(target.closest(".check"), target.value);
});
all("#filters").forEach(followAddress);
