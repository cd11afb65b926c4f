// What Back should find as it was left. A link within the page starts an entry without it.
const remembered = { ...history.state };
const remember = (values) => history.replaceState(Object.assign(remembered, values), "");
addEventListener("hashchange", () => remember({}));

// A table with class "sortable" sorts by any heading. A cell's data-value outranks its text.
for (const [place, heading] of document.querySelectorAll("table.sortable thead th").entries()) {
  if (!heading.textContent.trim()) continue;
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  const sort = (sign) => {
    const body = heading.closest("table").tBodies[0];
    for (const other of heading.parentElement.children) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const value = (row) => {
      const cell = row.cells[heading.cellIndex];
      return cell.dataset.value ?? cell.textContent.trim();
    };
    const order = (a, b) =>
      a === "" || b === "" ? (a === "") - (b === "") : sign * (isNaN(a - b) ? a.localeCompare(b) : a - b);
    for (const row of [...body.rows].sort((a, b) => order(value(a), value(b)))) body.append(row);
    remember({ sorted: { place, sign } });
  };
  heading.addEventListener("click", () => sort(heading.ariaSort === "ascending" ? -1 : 1));
  if (remembered.sorted?.place === place) sort(remembered.sorted.sign);
}

// An input with data-filters="ID" hides the rows of that table that lack any of its words.
// It compares as a reader does, so "Bolivar" finds Bolívar and "Walesa" finds Wałęsa.
const collator = new Intl.Collator("en", { sensitivity: "base" });
const plainLetters = [..."abcdefghijklmnopqrstuvwxyz", "ae", "oe", "ss"];
const foldedLetters = new Map([["’", "'"], ["ı", "i"]]);
function searchable(text) {
  return text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(/[^\0-~]/gu, (letter) => {
    const same = (one) => collator.compare(one, letter) === 0;
    if (!foldedLetters.has(letter)) foldedLetters.set(letter, plainLetters.find(same) ?? letter);
    return foldedLetters.get(letter);
  });
}
for (const input of document.querySelectorAll("input[data-filters]")) {
  const filter = () => {
    const words = searchable(input.value).split(/\s+/);
    for (const row of document.getElementById(input.dataset.filters).tBodies[0].rows) {
      const text = searchable(row.dataset.text ?? row.textContent);
      row.hidden = !words.every((word) => text.includes(word));
    }
  };
  input.addEventListener("input", filter);
  // Back puts the words into the input again, without an event.
  addEventListener("pageshow", () => input.value && filter());
}

// Paper cannot be unfoldedLetters. Older browsers lack the style sheet's ::details-content.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  addEventListener("afterprint", () => closed.forEach((details) => (details.open = false)), { once: true });
});
