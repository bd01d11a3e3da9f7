// Puts the page together.

function showPage(data, main) {
  const page = {subjects: data.subjects, histograms: data.histograms ?? {}, selection: new ReaderSelection()};
  if (data.timeline?.tracks.length) page.timeline = new TimelineView(data.timeline, page);
  const tables = data.tables.map(table => new TableView(table, page));
  page.commands = tables.find((_, t) => data.tables[t].subjects.some(subject => page.histograms[subject]));
  addEventListener("keydown", event => event.key === "Escape" && event.target.type !== "search" && page.selection.clear());

  const section = (title, ...views) => views.some(view => view)
    && main.append(element("section", "", element("h2", "", title), ...views));

  document.title = data.title;
  main.append(element("h1", "", data.title),
    ...data.notes.map((note, n) => element("p", n === 0 && data.timeline ? "summary" : "note", note)));
  if (data.findings) {
    section("Findings", ...data.findings.map(finding => findingView(finding, page)),
      !data.findings.length && element("div", "card", "No findings."));
  }
  section("Where the time went", ...accountViews(data.accounts));
  section("Timeline", page.timeline?.view);
  const {ranges = [], times = []} = Object.groupBy(data.charts, chart => chart.type === "ranges" ? "ranges" : "times");
  ranges.forEach(chart => section(chart.title, rangesView(chart)));
  tables.forEach((table, t) => section(data.tables[t].title, table.view));
  if (times.length) {
    section("Execution times",
      page.commands && element("p", "caption faint", "These are the costliest commands that ran often enough. Pick any row of Commands for its own histogram."),
      element("div", "charts", ...times.map(chart => element("div", "card", chartView(chart)))));
  }
}

showPage(JSON.parse(document.getElementById("data").textContent), document.querySelector("main"));
