// The list of the pairs of all groups. Marking one leaves it as it is until a filter changes.

import { conflictNote, labelName, placeName, scoreText } from "./badges.js";
import {
  bidiIsolate,
  byId,
  element,
  emit,
  formatCount,
  formatNumber,
  formatScore,
  roundScore,
} from "./dom.js";
import {
  conflictsIn,
  groupAt,
  isAdded,
  pairsOf,
  positionOf,
  sentenceOf,
  verdictOf,
} from "./group.js";
import { showSheet } from "./sheet.js";
import { run, view } from "./state.js";
import { contextText, highlightedText, LONGEST_IN_CELL } from "./text.js";

const RELATIONS = {
  equivalent: "same meaning",
  narrower: "first says more",
  broader: "first says less",
  other: "differs",
};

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

// A test of whether a pair's "score" or "wording" is in the range that the filters give.
function rangeFilter(key) {
  const [low, high] = ["from", "to"].map((end) => byId(`${key}-${end}`).valueAsNumber);
  if (Number.isNaN(low) && Number.isNaN(high)) return () => true;
  return ({ [key]: value }) =>
    value !== undefined && !(roundScore(value) < low || roundScore(value) > high);
}

// A test of whether a pair has a conflict of this kind, or of "any".
function conflictFilter(wanted) {
  if (!wanted) return () => true;
  return ({ conflicts }) => conflicts?.some(({ kind }) => wanted === "any" || kind === wanted);
}

export const inTextOrder = (x, y) =>
  positionOf(x.a) - positionOf(y.a) || positionOf(x.b) - positionOf(y.b);
const matchesSearch = ({ a, b }) => !view.query || view.query.isIn(a.text, b.text);

// The pairs that pass the search and the filters, in the chosen order. It also hides the filters
// that need a judgement, if the pairs have none.
function listPairs() {
  const kind = byId("kind").value;
  const relation = byId("relation").value;
  const tests = [MARK_FILTERS[byId("mark").value], rangeFilter("score"), matchesSearch];
  const { judged } = run;
  for (const field of document.querySelectorAll(".judged")) field.hidden = !judged;
  if (judged) tests.push(rangeFilter("wording"), (pair) => !relation || pair.relation === relation);
  byId("conflict").closest("label").hidden = !judged || kind === "fragments";
  if (judged && kind !== "fragments") tests.push(conflictFilter(byId("conflict").value));
  const groups = byId("scope").value ? [view.group] : run.groups.map((_, k) => groupAt(k));
  const passes = (pair) => tests.every((test) => test(pair));
  const pairs = groups.flatMap((group) => pairsOf(group, kind).filter(passes).sort(inTextOrder));
  const key = SORT_KEYS[byId("sort").value];
  return key ? pairs.sort((x, y) => key(x) - key(y) || 0) : pairs;
}

// Write the summary that stands for the filters while they are folded away.
function describeFilters() {
  const describe = (control) =>
    control.selectedOptions?.[0].text ?? `${control.ariaLabel.toLowerCase()} ${control.value}`;
  const chosen = [...byId("filters").querySelectorAll("select, input")]
    .filter((control) => control.value && !control.closest("label").hidden)
    .map(describe);
  byId("filters-summary").textContent = `Filters: ${chosen.join(", ")}`;
}

// Draw the list, with the cursor on the `current` pair if it is listed.
export function showPairs(current) {
  const pairs = listPairs();
  describeFilters();
  const layout = {
    titles: ["Score", "First", "Second", "Mark"],
    pairOf: (pair) => pair,
    cellsOf: (pair) => ({
      note: factElements(pair),
      sides: [sideElements(pair, pair.a, pair.b), sideElements(pair, pair.b, pair.a)],
    }),
    summary: describeProgress,
  };
  showSheet(layout, pairs, pairs.indexOf(current));
}

function describeProgress(pairs) {
  const counts = { accept: 0, reject: 0, undefined: 0 };
  for (const pair of pairs) counts[verdictOf(pair)]++;
  const size = formatCount(pairs.length, byId("kind").value.slice(0, -1));
  return `${size} · ${formatNumber(counts.accept)} accepted · ${formatNumber(counts.reject)} rejected`;
}

// The content of a row's first cell: the score, and what else is known of the pair.
function factElements(pair) {
  const { relation, wording, label, verdict } = pair;
  const facts = [
    RELATIONS[relation],
    wording !== undefined && `wording ${formatScore(wording)}`,
    label && labelName(label),
    verdictOf(pair) !== verdict &&
      (pair.outcome ? "follows from other marks" : "its link is rejected"),
  ];
  return [
    element("b", {}, scoreText(pair)),
    ...facts.map((fact) => fact && element("small", {}, fact)),
    conflictNote(pair),
  ];
}

// The content of a side's cell: its place, its text, and its context if that is asked for.
function sideElements(pair, side, other) {
  const sentence = sentenceOf(side);
  const group =
    side === pair.a && run.groups.length > 1 ? [bidiIsolate(pair.group.name), " / "] : [];
  const onclick = () => emit("open", { pair, side });
  const place = element(
    "button",
    { className: "place", tabIndex: -1, title: "Show it in the table (Enter)", onclick },
    ...group,
    ...placeName(side),
  );
  const text =
    pair.kind === "fragments"
      ? highlightedText(sentence.text, [{ side, other }])
      : highlightedText(
          side.text,
          conflictsIn(side, pair),
          undefined,
          LONGEST_IN_CELL * (side.size ?? 1),
        );
  const neighbour = (offset) =>
    byId("neighbours").checked && contextText(sentence.doc.texts[sentence.index + offset]);
  const resolved = side.resolved && element("i", {}, "(", bidiIsolate(side.resolved), ")");
  return [place, neighbour(-1), text, resolved, neighbour(side.size ?? 1)];
}
