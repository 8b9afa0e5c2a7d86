"use strict";
const form = document.getElementById("filters");
if (form) {
  const groups = [...document.querySelectorAll(".group")];
  const openAtFirst = new Set(groups.filter((group) => group.open));
  const texts = new Map([...document.querySelectorAll(".check")].map((check) => [check, check.textContent.toLowerCase()]));
  const selects = [...form.querySelectorAll("select")];

  // One item stands for several revisions.
  const has = (check, { name, value }) =>
    name === "revision" ? check.dataset.revision.includes(value) : check.dataset[name] === value;

  const filter = () => {
    const words = form.elements.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const chosen = selects.filter((select) => select.value);
    const filtering = words.length + chosen.length > 0;
    let total = 0;
    for (const [check, text] of texts) {
      check.hidden = !(words.every((word) => text.includes(word)) && chosen.every((select) => has(check, select)));
    }
    for (const group of groups) {
      const shown = group.querySelectorAll(".check:not([hidden])").length;
      group.hidden = shown === 0;
      group.open = filtering || openAtFirst.has(group);
      group.querySelector("h2 .tag").textContent = shown;
      total += shown;
    }
    form.querySelector("output").value = filtering ? `${total} of ${texts.size} shown` : "";
  };

  const choose = (values) => {
    form.elements.search.value = "";
    for (const select of selects) select.value = values[select.name] ?? "";
    filter();
  };

  const reveal = (hash) => {
    const target = document.getElementById(hash.slice(1));
    if (target?.closest("[hidden]")) choose({});
    for (let node = target; node; node = node.parentElement) if (node.matches("details")) node.open = true;
  };

  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("reset", () => choose({}));
  form.addEventListener("submit", (event) => event.preventDefault());
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (link?.matches(".cell")) choose(link.dataset);
    else if (link) reveal(link.hash);
  });
  reveal(location.hash);
}
