// Where each thread's time went, as one bar a thread.

const SPENT_COLOURS = {
  BUILDING: "--build", ALLOCATING: "--allocate", ENQUEUEING: "--enqueue", FIRST_LAUNCH: "--first",
  WAITING_FOR_KERNELS: "--kernel", WAITING_FOR_TRANSFERS: "--transfer", START_LATENCY: "--latency",
  WAKING_UP: "--waking", USER_CODE: "--own", UNEXPLAINED: "--unexplained",
};

function accountView(account) {
  const total = account.parts.reduce((sum, part) => sum + part.nanos, 0);
  const bar = element("div", "bar"), key = element("div", "key");
  for (const part of account.parts.filter(p => p.nanos > 0 || p.key === "UNEXPLAINED")) {
    const title = `${part.label} ${time(part.nanos)}`, background = `var(${SPENT_COLOURS[part.key] ?? "--wait"})`;
    bar.append(styled(Object.assign(element("div"), {title}), {background, width: `${100 * part.nanos / (total || 1)}%`}));
    key.append(keyEntry(background, title));
  }
  return element("div", "card account", element("strong", "", shortName(account.name), `: ${time(total)}`), bar, key);
}

function accountViews(accounts) {
  const SHOWN = 4;
  const views = accounts.map(accountView);
  return [...views.slice(0, SHOWN), folded(views.slice(SHOWN), "thread"), ...views.slice(SHOWN)];
}
