// A table with class "sortable" sorts by any heading. A cell's data-value outranks its text.
for (const heading of document.querySelectorAll("table.sortable thead th")) {
  if (!heading.textContent.trim()) continue;
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => {
    const body = heading.closest("table").tBodies[0];
    const sign = heading.ariaSort === "ascending" ? -1 : 1;
    for (const other of heading.parentElement.children) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? "ascending" : "descending";
    const value = (row) => {
      const cell = row.cells[heading.cellIndex];
      return cell.dataset.value ?? cell.textContent.trim();
    };
    const order = (a, b) =>
      a === "" || b === "" ? (a === "") - (b === "") : sign * (isNaN(a - b) ? a.localeCompare(b) : a - b);
    for (const row of [...body.rows].sort((a, b) => order(value(a), value(b)))) body.append(row);
  });
}

// An input with data-filters="ID" hides the rows of that table that lack its text.
for (const input of document.querySelectorAll("input[data-filters]")) {
  input.addEventListener("input", () => {
    for (const row of document.getElementById(input.dataset.filters).tBodies[0].rows) {
      row.hidden = !row.textContent.toLowerCase().includes(input.value.trim().toLowerCase());
    }
  });
}
