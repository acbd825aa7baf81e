// The selected sentence with its links, their scores and their fragment pairs.

import { classOf, labelName, markButtons, placeName, scoreBadge, scoreText } from "./badges.js";
import { byId, clamp, counted, displayed, element, emit, figure, isolated } from "./dom.js";
import { fragmentsOf, linksOf, looseFragments, seenFrom, shownSpans, spansIn } from "./group.js";
import { view } from "./state.js";
import { markedText } from "./text.js";

const LINKS_AT_A_TIME = 30;
const SAYS = {
  equivalent: "says the same",
  narrower: "says more",
  broader: "says less",
  other: "differs",
};
const BETWEEN = { narrower: "says more than", broader: "says less than", other: "differs from" };
// `entries` has each pair with its element and what takes the focus. Keys mark the `current` one.
const pane = { sentence: null, limit: 0, entries: [], current: 0 };

export function drawDetails() {
  const { linking, lowest } = view;
  const sentence = linking ?? view.selected;
  const focused = byId("details").contains(document.activeElement);
  if (sentence !== pane.sentence) {
    Object.assign(pane, { sentence, limit: LINKS_AT_A_TIME, current: 0 });
    byId("details").scrollTop = 0;
  }
  pane.entries = [];
  byId("help").hidden = Boolean(sentence);
  byId("details").hidden = byId("actions").hidden = !sentence;
  byId("selection").classList.toggle("open", Boolean(sentence));
  byId("add").textContent = linking ? "Cancel" : "Add a link";
  if (!sentence) {
    byId("selection-title").textContent = "Links";
    byId("details").replaceChildren();
    return;
  }
  const links = linksOf(sentence, lowest);
  const below = sentence.links.length - links.length;
  byId("selection-title").textContent = linking
    ? "Choose its partner"
    : counted(links.length, "link") + (below ? `, and ${figure(below)} with a lower score` : "");
  const source = element(
    "div",
    { className: "source" },
    element("div", { className: "place" }, ...placeName(sentence)),
    markedText(sentence.text, shownSpans(sentence, links)),
  );
  const advice = "Select a sentence of another document, or move to it and press Enter.";
  const rest = linking
    ? [element("p", { className: "advice" }, advice)]
    : [element("ol", {}, ...links.slice(0, pane.limit).map(linkItem), ...looseItems(sentence))];
  if (!linking && links.length > pane.limit) {
    rest.push(element("button", { id: "more", onclick: showMore }, "More links"));
  }
  // A long sentence without links has nothing else by which keys could scroll it.
  if (!pane.entries.length) source.tabIndex = 0;
  byId("details").replaceChildren(source, ...rest);
  setCurrent(pane.current);
  if (focused) pane.entries[pane.current]?.target.focus({ preventScroll: true });
}

function showMore() {
  pane.current = pane.entries.length;
  pane.limit += LINKS_AT_A_TIME;
  drawDetails();
  pane.entries[pane.current].target.focus();
}

function setCurrent(position) {
  pane.entries[pane.current]?.node.classList.remove("current");
  pane.current = clamp(position, 0, pane.entries.length - 1);
  pane.entries[pane.current]?.node.classList.add("current");
}

export const detailCursor = {
  pair: () => pane.entries[pane.current]?.pair,
  step(step) {
    if (pane.current + step === pane.entries.length && byId("more")) return showMore();
    setCurrent(pane.current + step);
    const entry = pane.entries[pane.current];
    entry?.node.scrollIntoView({ block: "nearest" });
    if (byId("details").contains(document.activeElement)) entry?.target.focus();
  },
  goTo(pair) {
    const position = pane.entries.findIndex((entry) => entry.pair === pair);
    if (position >= 0) this.step(position - pane.current);
  },
};

function enlist(pair, node, target) {
  const position = pane.entries.push({ pair, node, target }) - 1;
  node.className += ` pair ${classOf(pair)}`;
  node.addEventListener("focusin", () => setCurrent(position));
  node.prepend(markButtons(pair));
  return node;
}

function linkItem(link) {
  const { other, relation } = seenFrom(pane.sentence, link);
  const onclick = () => emit("follow", other);
  const button = element(
    "button",
    { className: "place", title: "Go to this sentence", onclick },
    ...placeName(other),
  );
  const note = relation && ` ${SAYS[relation]}; meaning ${displayed(link.meaning)}`;
  const facts = element("p", { className: "facts" }, scoreBadge(link), note);
  const text = markedText(other.text, spansIn(other, fragmentsOf(link)));
  const head = enlist(link, element("div", {}, button, facts, text), button);
  return element("li", {}, head, ...fragmentItems(fragmentsOf(link)));
}

function looseItems(sentence) {
  const lack = view.group.cut ? "No link on this page to " : "No link to ";
  const partner = (own) => seenFrom(sentence, own).other.sentence;
  return [...Map.groupBy(looseFragments(sentence), partner)].map(([other, fragments]) => {
    const head = element("p", { className: "advice" }, lack, ...placeName(other));
    return element("li", {}, head, ...fragmentItems(fragments));
  });
}

function fragmentItems(fragments) {
  const seen = fragments.map((own) => seenFrom(pane.sentence, own));
  return seen.sort((x, y) => x.own.start - y.own.start).map(fragmentItem);
}

function fragmentItem({ pair, own, other, relation }) {
  const side = ({ text, resolved }) => [
    isolated(text),
    ...(resolved ? [" ", element("i", {}, "(", isolated(resolved), ")")] : []),
  ];
  const between = element("b", {}, ` ${BETWEEN[relation] ?? "≈"} `);
  const text = element("span", { className: "words" }, ...side(own), between, ...side(other));
  const known = [labelName(pair.label), scoreText(pair)].filter(Boolean);
  const facts = element("small", {}, known.join(", "));
  const node = element("p", { className: "fragment", tabIndex: 0 }, text, " ", facts);
  return enlist(pair, node, node);
}
