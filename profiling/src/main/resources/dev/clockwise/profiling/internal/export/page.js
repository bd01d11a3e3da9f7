
function findingView(finding) {
  return element("div", "card finding",
    element("header", "", element("span", "", finding.kind), element("span", "", `${finding.stake} at stake`)),
    element("p", "", element("strong", "", finding.cause), " ", finding.evidence),
    element("p", "faint", finding.cure));
}

function accountView(account) {
  const total = account.parts.reduce((sum, part) => sum + part.nanos, 0);
  const bar = element("div", "bar"), legend = element("div", "legend");
  for (const part of account.parts.filter(p => p.nanos > 0 || p.key === "UNEXPLAINED")) {
    const text = `${part.label} ${time(part.nanos)}`;
    const piece = element("div", ""), swatch = element("i", "");
    piece.title = text;
    piece.style.width = `${100 * part.nanos / total}%`;
    piece.style.background = swatch.style.background = COLOURS[part.key];
    bar.append(piece);
    legend.append(element("span", "", swatch, text));
  }
  return element("div", "card", element("strong", "", `${account.name}: ${time(total)}`), bar, legend);
}

function tableView({columns, values, texts}) {
  const style = c => columns[c].numeric ? "numeric" : "";
  const rows = texts.map((cells, r) => ({
    values: values[r],
    view: element("tr", "", ...cells.map((text, c) => element("td", style(c), text))),
  }));
  const body = element("tbody", "", ...rows.map(row => row.view));
  const heads = columns.map((column, c) => {
    const head = element("th", style(c), element("button", "", column.name));
    head.onclick = () => {
      const current = head.getAttribute("aria-sort");
      const descending = current ? current === "ascending" : column.numeric;
      heads.forEach(other => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const order = column.numeric ? (a, b) => (a ?? -1) - (b ?? -1) : (a, b) => (a ?? "").localeCompare(b ?? "");
      rows.sort((a, b) => order(a.values[c], b.values[c]) * (descending ? -1 : 1));
      body.append(...rows.map(row => row.view));
    };
    return head;
  });
  return element("div", "card scroll", element("table", "", element("thead", "", element("tr", "", ...heads)), body));
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

function chartView({title, histogram, nanos, counts}) {
  const low = Math.min(...nanos), high = Math.max(...nanos), most = Math.max(...counts);
  const bar = (count, i) => {
    const height = count && Math.max(1.5, 100 * count / most), width = 100 / counts.length;
    return shape("rect", {x: i * width, y: 100 - height, width: 0.85 * width, height},
      shape("title", {}, `${count} from ${time(nanos[i])} to ${time(nanos[i + 1])}`));
  };
  const point = (value, i) => `${100 * i / Math.max(1, nanos.length - 1)},${98 - 96 * (value - low) / (high - low || 1)}`;
  const marks = histogram ? counts.map(bar) : [shape("polyline", {points: nanos.map(point).join(" ")})];
  const ends = histogram ? [time(low), time(high)] : [`lowest ${time(low, 4)}`, `highest ${time(high, 4)}`];
  return element("div", "card", element("p", "", title),
    shape("svg", {viewBox: "0 0 100 100", preserveAspectRatio: "none"}, ...marks),
    element("div", "ends faint", ...ends.map(text => element("span", "", text))));
}

const data = JSON.parse(document.getElementById("data").textContent);
const page = document.querySelector("main");
const section = (title, ...views) => views.length && page.append(element("h2", "", title), ...views);

document.title = data.title;
page.append(element("h1", "", data.title), ...data.notes.map(note => element("p", "faint", note)));
if (data.findings) {
  section("Findings", ...(data.findings.length ? data.findings.map(findingView) : [element("div", "card", "No findings.")]));
}
section("Where the time went", ...data.accounts.map(accountView));
if (data.timeline?.entries.length) section("Timeline", timelineView(data.timeline));
data.tables.forEach(table => section(table.title, tableView(table)));
if (data.charts.length) section("Execution times", element("div", "charts", ...data.charts.map(chartView)));
