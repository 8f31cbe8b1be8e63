// The report over the next card. A report has the `player` and `actions` after the card, and a row for each card:
// `{card, weight, ev, equity, mix, textures}`, with both players' EV and the first one's equity.

import { mixBar, mixHeading, styled } from "actions";
import { card } from "cards";
import { button, element, isKnown, oneOf, percent, redraw, sum, table } from "dom";
import { PLAYERS, chips } from "hands";

const ORDERS = ["Card", "EV", "Texture"];
let order = 0;

function mean(rows) {
  const reached = rows.filter(({ weight }) => weight > 0), weight = sum(reached, (one) => one.weight);
  const of = (figure) => sum(reached, (one) => one.weight * figure(one)) / weight;
  const each = (name) => rows[0][name].map((_, at) => of((one) => one[name][at]));
  return { weight, equity: of((one) => one.equity), ev: each("ev"), mix: each("mix") };
}

export function nextCardReport(spot, report, choose) {
  const root = element("section"), actions = styled(report.actions), whole = mean(report.rows);
  const line = (name, { weight, ev, equity, mix }) => [
    name,
    ...ev.map((own) => chips(spot, own)),
    percent(equity),
    mixBar(actions, mix),
    ...mix.map((share) => percent(share)),
    percent(weight / whole.weight),
  ];
  const ofCard = (one) => line(button(card(one.card), () => choose(one.card), { class: "plain" }), one);
  const ofTexture = (name) => {
    const members = report.rows.filter(({ textures }) => textures.includes(name));
    return members.length ? [line(name, mean(members))] : [];
  };
  const worth = ({ ev }) => (isKnown(ev[0]) ? ev[0] : -Number.MAX_VALUE);
  const lines = [
    () => [...report.rows].sort((one, other) => other.card - one.card).map(ofCard),
    () => [...report.rows].sort((one, other) => worth(other) - worth(one)).map(ofCard),
    () => spot.textures.flatMap(ofTexture),
  ];
  function draw() {
    const headings = [order === 2 ? "Texture" : "Card", "EV oop", "EV ip", "Equity oop", mixHeading(), ...actions.map(({ label }) => label), "Weight"];
    const caption = `The actions are those of the player ${PLAYERS[report.player].toLowerCase()}, who acts first on the card.`;
    const heading = element("div", { class: "row apart" }, element("h2", {}, "Over the next card"), oneOf("Order", ORDERS, order, (at) => ((order = at), draw())));
    redraw(root, heading, table("next-cards", caption, headings, [{ class: "total", cells: line("All", whole) }, ...lines[order]()]));
  }
  draw();
  return root;
}
