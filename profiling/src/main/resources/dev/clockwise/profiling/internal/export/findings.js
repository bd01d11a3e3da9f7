// A finding, with its ways into the table of commands and the timeline.

function findingView(finding, {selection, commands, timeline}) {
  const MOST_LINKS = 6;
  const subjectsOf = name => commands?.subjectsNamed(name) ?? [];
  const all = finding.commands.flatMap(subjectsOf);

  const rowLink = (text, label, subjects) => button("link", text, () => {
    selection.set(label, subjects);
    commands.revealSelection();
  });
  const rows = finding.commands.slice(0, MOST_LINKS).map(name =>
    subjectsOf(name).length ? rowLink(shortName(name), name, subjectsOf(name)) : shortName(name));
  if (finding.commands.length > MOST_LINKS) {
    const text = `all ${whole(finding.commands.length)}`;
    rows.push(all.length ? rowLink(text, finding.kind, all) : `${whole(finding.commands.length)} in all`);
  }

  const when = finding.stretch.length ? stretchText(...finding.stretch) : "";
  const zoom = timeline && (when || all.length) && button("link", `Show ${when && `${when} `}in the timeline`, () => {
    selection.set(finding.kind, all, finding.stretch);
    timeline.revealSelection();
  });

  return element("article", "card finding",
    element("header", "", element("span", "", finding.kind), element("span", "", `${finding.stake} at stake`)),
    element("p", "", element("strong", "", finding.cause), " ", finding.evidence),
    element("p", "faint", finding.cure),
    element("footer", "",
      finding.site && element("span", "", "At ", element("code", "", finding.site)),
      rows.length && element("span", "", "Commands: ", ...rows.flatMap((row, i) => [i && ", ", row])),
      zoom || (when && element("span", "", `From ${when}`))));
}
