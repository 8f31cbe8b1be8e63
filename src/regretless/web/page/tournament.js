// The tab for a tournament's table: its form, and each seat's chart behind those who are all in.

import { handGrid } from "cards";
import { button, element, note, percent, redraw, row, table } from "dom";
import { checkbox, download, field, fields, form, more, submit } from "forms";
import { call, draft, keepDraft } from "server";

const USUAL = [
  ["stacks", "Stacks", "2 to 9, in order of action. The big blind's is last"],
  ["prizes", "Prizes", "From first place down. Empty to play for chips"],
  ["ante", "Ante", "From everyone, such as 0.1 or 12.5%"],
  ["blinds", "Blinds", "Such as 100/200. If empty, amounts are big blinds"],
];
const RARER = [
  ["big_blind_ante", "Big blind ante", "Posted for the whole table"],
  ["field", "Field", "Stacks at other tables. 40@25 is forty of 25"],
  ["bounties", "Bounties", "One amount for all, or each seat's"],
  ["locks", "Locks", "One on each line: BB vs BTN | 77+, AJ+", 2],
  ["iterations", "Iterations", "By default, until the ranges are settled"],
  ["seconds", "Time limit", "In seconds"],
];

function chartGrid({ cells }, action) {
  return handGrid({ id: "chart", "aria-label": "Chart" }, (at) => {
    const [share, gain] = cells[at], isMixed = share >= 0.005 && share < 0.995;
    const words = `${action} ${percent(share, 0)}, gain ${gain}`;
    return { height: Number(share >= 0.005), bands: [{ share, look: {} }], class: share < 0.005 ? "absent" : "", figure: isMixed ? percent(share, 0) : gain, words };
  });
}

export function tournamentTab(app) {
  const values = draft.tournament, where = draft.chart, result = element("div");
  let shown = null, solved = null, clicks = 0;

  const decisionOf = (seat) => solved.decisions.find((one) => one.seat === seat && `${one.rivals}` === `${where.rivals.filter((rival) => rival < seat)}`);

  /** Each seat has a button for its chart, and, before the chosen one, a switch for what it did. */
  function seat(name, at) {
    const decision = decisionOf(at), isBlindedIn = solved.blindedIn.includes(at), isIn = where.rivals.includes(at);
    const state = decision ? `${decision.action}s ${percent(decision.frequency)}` : isBlindedIn ? "all in from posting" : "no decision";
    const label = [element("b", {}, name), ` ${Number(solved.stacks[at].toFixed(1))} bb`, element("small", {}, state)];
    const flip = () => go(where.seat, isIn ? where.rivals.filter((rival) => rival !== at) : [...where.rivals, at].sort());
    const did = at < where.seat && !isBlindedIn && button(isIn ? "All in" : "Folded", flip, { key: `did ${at}`, "aria-label": `${name} all in`, "aria-pressed": isIn });
    return element("div", { class: "seat" }, button(label, () => go(at, where.rivals.filter((rival) => rival < at)), { key: `seat ${at}`, "aria-pressed": at === where.seat }), did);
  }

  async function go(chosen, rivals) {
    Object.assign(where, { seat: chosen, rivals });
    keepDraft();
    const decision = decisionOf(chosen), click = ++clicks, tournament = shown;
    const chart = decision && (await call("chart", { tournament, decision: decision.name }));
    if (click !== clicks) return;
    const drill = (label, line) => button(label, async () => (await call("drill-tournament", { tournament, line }), app.show("drill")));
    const left = chart
      ? [element("h2", { id: "chart-title" }, chart.title), chartGrid(chart, decision.action), note(chart.notes.join(" "), " A hand that mixes shows how often it goes all in instead."), element("p", { id: "range" }, chart.range)]
      : element("p", { id: "chart-title" }, `${solved.positions[chosen]} has no decision here. Put a seat before it all in, or choose another.`);
    const right = [
      solved.tables.map(([headings, ...rows]) => table(null, null, headings, rows)),
      solved.sentences.map((sentence) => element("p", {}, sentence)),
      row(decision && drill("Drill this chart", decision.name), solved.decisions.length > 0 && drill("Drill all", "all"), download("Charts", "charts", { tournament }), download("Ranges", "ranges", { tournament })),
    ];
    const seats = element("div", { id: "seats", class: "row", role: "group", "aria-label": "Seats" }, solved.positions.map(seat));
    redraw(result, seats, element("div", { class: "columns" }, element("section", {}, left), element("section", {}, right)));
  }

  async function update() {
    const { tournament } = app.state;
    if (tournament === shown) return;
    solved = await call("tournament", { tournament });
    shown = tournament;
    const isThere = where.seat < solved.positions.length && decisionOf(where.seat);
    await (isThere ? go(where.seat, where.rivals) : go(solved.decisions[0]?.seat ?? 0, []));
  }

  const listed = (options) => fields(options.map(([name, label, hint, lines]) => field(values, name, label, { hint, lines })));
  const rarer = more("More options", listed(RARER), checkbox(values, "progressive", "Bounties are progressive"));
  const setup = form("Tournament", () => app.start("solve-tournament", values), listed(USUAL), rarer, row(submit("Solve")));
  setup.addEventListener("input", keepDraft);
  return { root: element("div", {}, setup, result), update };
}
