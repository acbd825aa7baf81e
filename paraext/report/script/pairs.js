// The list of the pairs of all groups. Marking leaves it as it is until a filter changes.

import { labelName, placeName, scoreText } from "./badges.js";
import { byId, counted, displayed, element, emit, figure, isolated, rounded } from "./dom.js";
import { groupAt, isAdded, pairsOf, positionOf, sentenceOf, verdictOf } from "./group.js";
import { showSheet } from "./sheet.js";
import { run, view } from "./state.js";
import { LONGEST_IN_CELL, markedText } from "./text.js";

const RELATIONS = {
  equivalent: "same meaning",
  narrower: "first says more",
  broader: "first says less",
  other: "differs",
};
const LONGEST_NEIGHBOUR = 300;

const MARK_FILTERS = {
  "": () => true,
  unmarked: (pair) => !verdictOf(pair),
  marked: verdictOf,
  accepted: (pair) => verdictOf(pair) === "accept",
  added: isAdded,
  rejected: (pair) => verdictOf(pair) === "reject",
};
export const asksForRejected = () => ["marked", "rejected"].includes(byId("mark").value);

// What is not known comes last.
const SORT_KEYS = {
  "least-sure": ({ score }) => score ?? Infinity,
  surest: ({ score }) => -(score ?? -Infinity),
  "most-reworded": ({ wording }) => -(wording ?? -Infinity),
  "least-reworded": ({ wording }) => wording ?? Infinity,
  relation: ({ relation }) => (relation ? Object.keys(RELATIONS).indexOf(relation) : Infinity),
  mark: (pair) => [undefined, "reject", "accept"].indexOf(verdictOf(pair)),
};

function rangeFilter(key) {
  const [low, high] = ["from", "to"].map((end) => byId(`${key}-${end}`).valueAsNumber);
  if (Number.isNaN(low) && Number.isNaN(high)) return () => true;
  return ({ [key]: value }) =>
    value !== undefined && !(rounded(value) < low || rounded(value) > high);
}

export const inTextOrder = (x, y) =>
  positionOf(x.a) - positionOf(y.a) || positionOf(x.b) - positionOf(y.b);
export const isFound = ({ a, b }) => !view.query || view.query.isIn(a.text, b.text);

export function listPairs() {
  const [kind, relation] = [byId("kind").value, byId("relation").value];
  const tests = [MARK_FILTERS[byId("mark").value], rangeFilter("score"), isFound];
  const judged = run.judged && kind !== "segments";
  for (const field of document.querySelectorAll(".judged")) field.hidden = !judged;
  if (judged) tests.push(rangeFilter("wording"), (pair) => !relation || pair.relation === relation);
  const groups = byId("scope").value ? [view.group] : run.groups.map((_, k) => groupAt(k));
  const passes = (pair) => tests.every((test) => test(pair));
  const pairs = groups.flatMap((group) => pairsOf(group, kind).filter(passes).sort(inTextOrder));
  const key = SORT_KEYS[byId("sort").value];
  return key ? pairs.sort((x, y) => key(x) - key(y) || 0) : pairs;
}

// What stands for the filters while they are folded away.
function describeFilters() {
  const chosen = [...byId("filters").querySelectorAll("select, input")]
    .filter((own) => own.value && !own.closest("label").hidden)
    .map((own) => own.selectedOptions?.[0].text ?? `${own.ariaLabel.toLowerCase()} ${own.value}`);
  byId("filters-summary").textContent = `Filters: ${chosen.join(", ")}`;
}

// With the cursor on that pair, if it is listed.
export function showPairs(current) {
  const pairs = listPairs();
  describeFilters();
  const layout = {
    titles: ["Score", "First", "Second", "Mark"],
    pairOf: (pair) => pair,
    cellsOf: (pair) => ({
      note: factsOf(pair),
      sides: [sideOf(pair, pair.a, pair.b), sideOf(pair, pair.b, pair.a)],
    }),
    summary: progressOf,
  };
  showSheet(layout, pairs, pairs.indexOf(current));
}

function progressOf(pairs) {
  const counts = { accept: 0, reject: 0, undefined: 0 };
  for (const pair of pairs) counts[verdictOf(pair)]++;
  const size = counted(pairs.length, byId("kind").value.slice(0, -1));
  return `${size} · ${figure(counts.accept)} accepted · ${figure(counts.reject)} rejected`;
}

function factsOf(pair) {
  const { relation, wording, label, verdict } = pair;
  const facts = [
    RELATIONS[relation],
    wording !== undefined && `wording ${displayed(wording)}`,
    label && labelName(label),
    verdictOf(pair) !== verdict &&
      (pair.outcome ? "follows from other marks" : "its link is rejected"),
  ];
  return [
    element("b", {}, scoreText(pair)),
    ...facts.map((own) => own && element("small", {}, own)),
  ];
}

function sideOf(pair, own, other) {
  const sentence = sentenceOf(own);
  const group = own === pair.a && run.groups.length > 1 ? [isolated(pair.group.name), " / "] : [];
  const onclick = () => emit("open", { ...pair, a: own });
  const place = element(
    "button",
    { className: "place", tabIndex: -1, title: "Show it in the table (Enter)", onclick },
    ...group,
    ...placeName(own),
  );
  const text =
    pair.kind === "fragments"
      ? markedText(sentence.text, [{ own, other }])
      : markedText(own.text, [], undefined, LONGEST_IN_CELL * (own.size ?? 1));
  const neighbour = (offset) => {
    const near = byId("neighbours").checked && sentence.doc.texts[sentence.index + offset];
    return (
      near &&
      element("div", { className: "neighbour" }, markedText(near, [], undefined, LONGEST_NEIGHBOUR))
    );
  };
  const resolved = own.resolved && element("i", {}, "(", isolated(own.resolved), ")");
  return [place, neighbour(-1), text, resolved, neighbour(own.size ?? 1)];
}
