/** A table that sorts and filters. Rows that have a subject can be picked, and then open. */
class TableView {
  static #ROWS_AT_ONCE = 300;
  static #FILTER_FROM = 8;

  #table; #page; #rows; #shown; #nameColumn; #columns; #namesByShort;
  #limit = TableView.#ROWS_AT_ONCE;
  #open = null;
  #detail = element("tr", "detail");
  #head = element("thead");
  #body = element("tbody");
  #scroller = element("div", "scroll", element("table", "", this.#head, this.#body));
  #filter = element("input");
  #count = element("span", "count faint");
  #more = button("tool", "Show more rows", () => this.#render(2 * this.#limit));

  constructor(table, page) {
    this.#table = table;
    this.#page = page;
    this.#rows = table.texts.map((texts, r) => ({texts, values: table.values[r], subject: table.subjects[r]}));
    this.#nameColumn = Math.max(0, table.columns.findIndex(column => column.names));
    this.#namesByShort = Map.groupBy(new Set(table.texts.map(texts => texts[this.#nameColumn])), shortened);

    // A queue or device that all commands share is said once, which leaves the width to the figures.
    const all = table.columns.map((_, c) => c), first = this.#rows[0].texts;
    const shared = all.filter(c => table.subjects.length && ["queue", "device"].includes(table.columns[c].name)
      && this.#rows.every(row => row.texts[c] === first[c]));
    this.#columns = all.filter(c => !shared.includes(c));
    this.#head.append(element("tr", "", ...this.#columns.map(c => this.#heading(c))));

    const example = table.columns[0].numeric ? `, such as ${table.columns[0].name}=${first[0]}` : "";
    Object.assign(this.#filter, {
      type: "search", placeholder: `Filter${example}`, ariaLabel: `Filter ${table.title}`, oninput: () => this.#render(),
    });
    this.#count.role = "status";
    this.#body.onkeydown = event => this.#step(event);
    page.selection.onChange(() => this.#mark());

    this.view = element("div", "card table",
      table.caption && element("p", "caption faint", table.caption),
      element("div", "tools", ...(this.#rows.length >= TableView.#FILTER_FROM ? [this.#filter, this.#count] : []),
        ...shared.map(c => element("span", "faint", `${table.columns[c].name}: `, shortName(first[c])))),
      this.#scroller, this.#more);
    this.#render();
  }

  subjectsNamed(name) {
    return this.#table.subjects.filter(subject => this.#page.subjects[subject].name === name);
  }

  /** Goes to the first of the picked rows, whatever was filtered away. */
  revealSelection() {
    const isPicked = row => this.#page.selection.subjects.has(row.subject);
    this.#filter.value = "";
    this.#open = null;
    this.#render(Math.max(this.#limit, this.#rows.findLastIndex(isPicked) + 1));
    const row = this.#rows.find(isPicked);
    this.#scroller.scrollTop += row.view.getBoundingClientRect().top - this.#underHead();
    this.view.scrollIntoView({block: "nearest"});
    this.#focus(row);
  }

  #cellClass(c) {
    return `${this.#table.columns[c].numeric ? "numeric" : "text"}${c === this.#nameColumn ? " name" : ""}`;
  }

  #heading(c) {
    const column = this.#table.columns[c];
    const heading = element("th", this.#cellClass(c), element("button", "", column.name));
    heading.scope = "col";
    heading.onclick = () => {
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : column.numeric;
      for (const other of heading.parentElement.cells) other.ariaSort = null;
      heading.ariaSort = descending ? "descending" : "ascending";
      this.#rows.sort(rowOrder(column, c, descending));
      this.#render();
      this.#scroller.scrollTop = 0;
    };
    return heading;
  }

  #rowView(row) {
    const picks = row.subject !== undefined, name = row.texts[this.#nameColumn], short = shortened(name);
    // A name stays whole if shortening would make it look like another.
    if (picks) row.button = element("button", "link", shortName(name, this.#namesByShort.get(short).length > 1 ? name : short));
    const cell = c => element("td", this.#cellClass(c),
      c === this.#nameColumn && picks ? row.button : row.texts[c].length > 24 ? element("div", "long", row.texts[c]) : row.texts[c]);
    const view = element("tr", picks ? "picks" : "", ...this.#columns.map(cell));
    // A drag over a row is for copying its figures.
    if (picks) view.onclick = event => (row.button.contains(event.target) || getSelection().isCollapsed) && this.#toggle(row);
    return view;
  }

  #render(limit = this.#limit) {
    const matching = this.#rows.filter(rowFilter(this.#table.columns, this.#filter.value));
    this.#limit = limit;
    this.#shown = matching.slice(0, limit);
    this.#body.replaceChildren();
    this.#shown.forEach(row => this.#body.append(row.view ??= this.#rowView(row)));
    this.#more.hidden = matching.length <= limit;
    this.#count.textContent = (matching.length < this.#rows.length ? `${whole(matching.length)} of ` : "")
      + counted(this.#rows.length, "row") + (this.#more.hidden ? "" : `, the first ${whole(limit)} shown`);
    if (this.#shown.includes(this.#open)) this.#open.view.after(this.#detail);
    this.#makeTabStop(this.#shown[0]);
    this.#mark();
  }

  #mark() {
    for (const row of this.#shown.filter(row => row.button)) {
      row.view.classList.toggle("picked", this.#page.selection.subjects.has(row.subject));
      row.button.ariaExpanded = row === this.#open;
    }
  }

  #toggle(row) {
    const {selection} = this.#page, closes = row === this.#open && selection.isOnly(row.subject);
    this.#open = closes ? null : row;
    this.#detail.remove();
    if (closes) {
      selection.clear();
    } else {
      this.#pick(row);
      this.#showDetail(row);
    }
    this.#focus(row);
  }

  #pick(row) {
    this.#page.selection.set(row.texts[this.#nameColumn], [row.subject]);
  }

  #showDetail(row) {
    const {histograms, timeline} = this.#page, histogram = histograms[row.subject];
    const slices = timeline?.countSlices([row.subject]);
    const link = slices && button("link", `Show its ${counted(slices, "slice")} in the timeline`, () => {
      this.#pick(row);
      timeline.revealSelection();
    });
    const cell = element("td", "", element("div", "",
      histogram ? chartView(histogram) : element("p", "", row.texts[this.#nameColumn]),
      link || element("p", "faint", "The timeline has no slice of it.")));
    cell.colSpan = this.#columns.length;
    this.#detail.replaceChildren(cell);
    row.view.after(this.#detail);
    // Only the table scrolls, so that a timeline that was in sight stays there.
    const below = this.#detail.getBoundingClientRect().bottom - this.#scroller.getBoundingClientRect().top - this.#scroller.clientHeight;
    this.#scroller.scrollTop += Math.min(Math.max(0, below), row.view.getBoundingClientRect().top - this.#underHead());
  }

  #underHead() {
    return this.#scroller.getBoundingClientRect().top + this.#head.offsetHeight;
  }

  /** The rows are one stop for Tab, and the arrows move among them. */
  #makeTabStop(stop) {
    this.#shown.forEach(row => row.button?.setAttribute("tabindex", row === stop ? 0 : -1));
  }

  #focus(row) {
    this.#makeTabStop(row);
    row.button.focus({preventScroll: true});
  }

  #step(event) {
    const at = this.#shown.findIndex(row => row.button === event.target);
    const row = this.#shown[{ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: this.#shown.length - 1}[event.key]];
    if (at < 0 || !row) return;
    event.preventDefault();
    this.#focus(row);
    row.view.scrollIntoView({block: "nearest"});
  }
}
