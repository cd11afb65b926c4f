// The table has too many rows to lay out at once, so it shows the first matches of a search.
const PAGE = 25;
const outcomes = JSON.parse(document.getElementById("rows").textContent);
const [query, outcome, onlySignificant, count, table, more] =
  ["query", "outcome", "significant", "count", "table", "more"].map((id) => document.getElementById(id));
let shown = PAGE;

const fixed = (value) => value.toFixed(3).replace("-", "−");
const chance = (p) => (p < 0.001 ? p.toExponential(1) : String(p));
const plain = (text) => text.normalize("NFKC").toLowerCase().replaceAll("_", " ").replaceAll("’", "'").trim();

function addRow(body, [feature, words, beta, low, high, p, corrected, users, significant]) {
  const poles = outcome.selectedOptions[0].dataset;
  const row = body.insertRow();
  if (!significant) row.className = "chance";
  const cells = [
    [feature, "feature"],
    [beta > 0 ? poles.high : beta < 0 ? poles.low : "", beta > 0 ? "high" : "low"],
    ...[fixed(beta), `${fixed(low)} to ${fixed(high)}`, chance(p), chance(corrected), users.toLocaleString("en")]
      .map((text) => [text, "number"]),
    [significant ? "yes" : "no", ""],
  ];
  for (const [textContent, className] of cells) Object.assign(row.insertCell(), { textContent, className });
  if (words) row.cells[0].append(Object.assign(document.createElement("small"), { textContent: words }));
}

function refresh(rows = PAGE) {
  shown = rows;
  const text = plain(query.value);
  const matches = outcomes[outcome.selectedIndex].filter(
    (row) => (row.at(-1) || !onlySignificant.checked) && (!text || plain(`${row[0]} ${row[1]}`).includes(text)),
  );
  matches.sort((a, b) => (b[0] === text) - (a[0] === text));
  table.tBodies[0].replaceChildren();
  for (const row of matches.slice(0, shown)) addRow(table.tBodies[0], row);
  const total = matches.length.toLocaleString("en");
  count.textContent = `${Math.min(shown, matches.length)} of ${total} for ${outcome.value}, the significant ones first.`;
  more.hidden = matches.length <= shown;
}

for (const control of [query, outcome, onlySignificant]) control.addEventListener("input", () => refresh());
more.addEventListener("click", () => refresh(shown + 4 * PAGE));
refresh();
