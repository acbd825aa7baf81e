// The selected sentence with its links, their scores and their fragment pairs.

import {
  conflictNote,
  labelName,
  markButtons,
  placeName,
  scoreBadge,
  scoreText,
  verdictClass,
} from "./badges.js";
import {
  bidiIsolate,
  byId,
  clamp,
  element,
  emit,
  formatCount,
  formatNumber,
  formatScore,
} from "./dom.js";
import {
  conflictsIn,
  fragmentsOf,
  linkBetween,
  linksOf,
  seenFrom,
  shownSpans,
  spansIn,
  unlinkedFragments,
} from "./group.js";
import { view } from "./state.js";
import { highlightedText } from "./text.js";

const LINKS_AT_A_TIME = 30;
const RELATION_NOTES = {
  equivalent: "says the same",
  narrower: "says more",
  broader: "says less",
  other: "differs",
};
const RELATION_CONNECTIVES = {
  narrower: "says more than",
  broader: "says less than",
  other: "differs from",
};
// `entries` has each pair with its element and what takes the focus. Keys mark the `current` one.
const pane = { sentence: null, limit: 0, entries: [], current: 0 };

// Draw the pane for the sentence that waits for a partner, or else for the selected one.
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
  const hiddenCount = sentence.links.length - links.length;
  byId("selection-title").textContent = linking
    ? "Choose its partner"
    : formatCount(links.length, "link") +
      (hiddenCount ? `, and ${formatNumber(hiddenCount)} with a lower score` : "");
  const source = element(
    "div",
    { className: "source" },
    element("div", { className: "place" }, ...placeName(sentence)),
    highlightedText(sentence.text, shownSpans(sentence, links)),
    sentence.nearest &&
      element(
        "p",
        { className: "facts" },
        `Its best partners have ${Math.round(100 * sentence.covered)}% of it.`,
      ),
  );
  const advice = "Select a sentence of another document, or move to it and press Enter.";
  const content = linking
    ? [element("p", { className: "advice" }, advice)]
    : [
        element(
          "ol",
          {},
          ...links.slice(0, pane.limit).map(linkItem),
          ...unlinkedItems(sentence),
          ...nearestItems(sentence),
        ),
      ];
  if (!linking && links.length > pane.limit) {
    content.push(element("button", { id: "more", onclick: showMore }, "More links"));
  }
  // A long sentence without links has nothing else by which keys could scroll it.
  if (!pane.entries.length) source.tabIndex = 0;
  byId("details").replaceChildren(source, ...content);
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

// The cursor over the pane's links and fragments.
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

// Make a node one of the pane's entries, with its pair's buttons. `target` takes the focus.
function addEntry(pair, node, target) {
  const position = pane.entries.length;
  pane.entries.push({ pair, node, target });
  node.className += ` pair ${verdictClass(pair)}`;
  node.addEventListener("focusin", () => setCurrent(position));
  node.prepend(markButtons(pair));
  return node;
}

// A link's list item: the partner, the score and the fragments.
function linkItem(link) {
  const { other } = seenFrom(pane.sentence, link);
  const { relation } = seenFrom(other, link); // It stands under the partner's name.
  const onclick = () => emit("follow", other);
  const button = element(
    "button",
    { className: "place", title: "Go to this sentence", onclick },
    ...placeName(other),
  );
  const note = relation && ` ${RELATION_NOTES[relation]}; meaning ${formatScore(link.meaning)}`;
  const facts = element("p", { className: "facts" }, scoreBadge(link), note, conflictNote(link));
  const text = highlightedText(other.text, [
    ...spansIn(other, fragmentsOf(link)),
    ...conflictsIn(other, link),
  ]);
  const head = addEntry(link, element("div", {}, button, facts, text), button);
  return element("li", {}, head, ...fragmentItems(fragmentsOf(link)));
}

// A list item for each sentence with which this one shares fragments but no link.
function unlinkedItems(sentence) {
  const opening = view.group.cut ? "No link on this page to " : "No link to ";
  const partner = (fragment) => seenFrom(sentence, fragment).other.sentence;
  return [...Map.groupBy(unlinkedFragments(sentence), partner)].map(([other, fragments]) => {
    const head = element("p", { className: "advice" }, opening, ...placeName(other));
    return element("li", {}, head, ...fragmentItems(fragments));
  });
}

// A list item for each of the sentence's partners that is no link.
function nearestItems(sentence) {
  const unlinked = (sentence.nearest ?? []).filter(({ other }) => !linkBetween(sentence, other));
  return unlinked.slice(0, LINKS_AT_A_TIME).map(({ other, score }) => {
    const onclick = () => emit("follow", other);
    const button = element("button", { className: "place", onclick }, ...placeName(other));
    const facts = element("p", { className: "facts" }, `${formatScore(score)}, no link`);
    return element("li", { className: "nearest" }, button, facts, highlightedText(other.text));
  });
}

function fragmentItems(fragments) {
  const seen = fragments.map((fragment) => seenFrom(pane.sentence, fragment));
  return seen.sort((x, y) => x.side.start - y.side.start).map(fragmentItem);
}

function fragmentItem({ pair, side, other, relation }) {
  const nodesOf = ({ text, resolved }) => [
    bidiIsolate(text),
    ...(resolved ? [" ", element("i", {}, "(", bidiIsolate(resolved), ")")] : []),
  ];
  const between = element("b", {}, ` ${RELATION_CONNECTIVES[relation] ?? "≈"} `);
  const text = element(
    "span",
    { className: "words" },
    ...nodesOf(side),
    between,
    ...nodesOf(other),
  );
  const notes = [labelName(pair.label), scoreText(pair)].filter(Boolean);
  const facts = element("small", {}, notes.join(", "));
  const node = element("p", { className: "fragment", tabIndex: 0 }, text, " ", facts);
  return addEntry(pair, node, node);
}
