// Which rows of a table to show, and in what order.

const NATURAL_ORDER = new Intl.Collator("en", {numeric: true});

/** Compares by the values behind the cells, so that 900 ns comes before 2 µs. Empty cells come last either way. */
function rowOrder(column, c, descending) {
  const isEmpty = row => row.values[c] === null || (column.numeric && Number.isNaN(Number(row.values[c])));
  const compare = column.numeric
    ? (a, b) => Number(a.values[c]) - Number(b.values[c]) || 0
    : (a, b) => NATURAL_ORDER.compare(a.texts[c], b.texts[c]);
  return (a, b) => isEmpty(a) || isEmpty(b) ? isEmpty(a) - isEmpty(b) : compare(a, b) * (descending ? -1 : 1);
}

/** Each word must be in one of the row's texts; one of the form column=value may also be that cell. */
function rowFilter(columns, query) {
  const tests = query.split(/\s+/).filter(word => word).map(word => {
    const lower = word.toLowerCase();
    const starting = fold => columns.findIndex(column => fold(word).startsWith(`${fold(column.name)}=`));
    // Parameters may differ by their case alone.
    const named = [text => text, text => text.toLowerCase()].map(starting).find(c => c >= 0);
    return row => named !== undefined && `${columns[named].name}=${row.texts[named]}`.toLowerCase() === lower
      || row.texts.some((text, c) => !columns[c].numeric && text.toLowerCase().includes(lower));
  });
  return row => tests.every(test => test(row));
}
