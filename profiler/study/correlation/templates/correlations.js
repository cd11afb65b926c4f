// The table has too many rows to lay out at once, so it shows the first matches of a search.
const PAGE = 25;
const features = JSON.parse(document.getElementById("feature-list").textContent);
const [query, outcome, onlySignificant, count, absent, table, more] =
  ["query", "outcome", "significant", "count", "absent", "table", "more"].map((id) => document.getElementById(id));
const parsed = new Map();
let shown = PAGE;

const fixed = (thousandths) => (thousandths / 1000).toFixed(3).replace("-", "−");
const chance = (p) => (p < 0.001 ? p.toExponential(1) : String(p));
const plain = (text) => text.normalize("NFKC").toLowerCase().replaceAll("_", " ").replaceAll("’", "'").trim();

// An outcome's tests: the significant ones from the strongest down, and then the others by their p.
function testsOf(index) {
  if (!parsed.has(index)) {
    const lines = document.querySelectorAll("script.tests")[index].textContent.split("\n");
    const tests = lines.flatMap((line, at) => {
      if (!line) return [];
      const [beta, low, high, p, corrected, significant] = line.split(" ").map(Number);
      const [feature, words, users] = [features.names[at], features.words[at], features.users[at]];
      return { feature, words, users, beta, low, high, p, corrected, significant, text: plain(`${feature} ${words}`) };
    });
    const strength = (test) => (test.significant ? Math.abs(test.beta) : -test.p);
    parsed.set(index, tests.sort((a, b) => strength(b) - strength(a) || a.p - b.p));
  }
  return parsed.get(index);
}

function addRow(body, { feature, words, beta, low, high, p, corrected, users, significant }) {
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
  const matches = testsOf(outcome.selectedIndex).filter(
    (test) => (test.significant || !onlySignificant.checked) && test.text.includes(text),
  );
  matches.sort((a, b) => (b.text === text) - (a.text === text));
  table.tBodies[0].replaceChildren();
  for (const row of matches.slice(0, shown)) addRow(table.tBodies[0], row);
  const total = matches.length.toLocaleString("en");
  count.textContent = `${Math.min(shown, matches.length)} of ${total} for ${outcome.value}, the significant ones first.`;
  absent.hidden = matches.length > 0 || onlySignificant.checked;
  more.hidden = matches.length <= shown;
}

for (const control of [query, outcome, onlySignificant]) control.addEventListener("input", () => refresh());
more.addEventListener("click", () => refresh(shown + 4 * PAGE));
refresh();
