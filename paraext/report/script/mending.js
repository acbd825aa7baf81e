// Mending the boundaries of segments. Each step is stored as accepted segments.

import { byId, showStatus } from "./dom.js";
import { isAdded, isNotRejected, newPair, pairsOf, passageOf, positionOf } from "./group.js";
import { changeMarks, markOfPair, withVerdict } from "./marks.js";
import { lengthOf, rangeHolds, rangesOverlap, segmentBetween } from "./rows.js";
import { runSegmentsAt, segmentLike } from "./segments.js";
import { currentItem, redrawSheet } from "./sheet.js";
import { chosenColumns, showSides, sideRows } from "./sides.js";
import { view } from "./state.js";

const hasBothSides = (ranges) => ranges.every(lengthOf);
const isStanding = ({ pair }) => Boolean(pair) && isNotRejected(pair);

// The segment with these ranges of the two documents that are shown.
function segmentOfRanges(ranges) {
  const { group } = view;
  const sides = chosenColumns().map((column, k) =>
    passageOf(group.sentences[group.documents[column].first + ranges[k][0]], lengthOf(ranges[k])),
  );
  return segmentLike(
    newPair("segments", group, ...sides.sort((x, y) => positionOf(x) - positionOf(y))),
  );
}

// Put segments with the `wanted` ranges in the place of some rows, as one step that can be undone.
// Ranges with an empty side leave their sentences alone. The cursor goes to `focus`, which is a side
// and a sentence's index.
function replaceRows(rows, wanted, focus, message) {
  const accepted = wanted.filter(hasBothSides);
  const replaced = rows.filter(isStanding).map(({ pair }) => pair);
  const rangesOf = (pair) => segmentBetween(pair, chosenColumns())?.ranges;
  const marked = pairsOf(view.group, "segments").filter((pair) => pair.verdict && rangesOf(pair));
  const kept = marked.filter((pair) => pair.verdict === "accept" && !replaced.includes(pair));
  const isDisplaced = (pair) =>
    [...accepted, ...kept.map(rangesOf)].some((ranges) =>
      ranges.some((range, k) => rangesOverlap(range, rangesOf(pair)[k])),
    );
  const isInside = (pair) =>
    accepted.some((ranges) => ranges.every((range, k) => rangeHolds(range, rangesOf(pair)[k])));

  const verdicts = new Map();
  // What an earlier step displaced must not come back when that step's mark goes.
  for (const pair of [...replaced, ...replaced.flatMap(runSegmentsAt)]) {
    const standsByMark = isAdded(pair) && pair.verdict;
    if (!isDisplaced(pair) && !standsByMark) verdicts.set(pair, "reject");
    else if (replaced.includes(pair) && pair.verdict) verdicts.set(pair, undefined);
  }
  for (const pair of marked.filter(isInside)) verdicts.set(pair, undefined);
  for (const ranges of accepted) verdicts.set(segmentOfRanges(ranges), "accept");
  view.pairing = null;
  changeMarks([...verdicts].map(([pair, verdict]) => withVerdict(markOfPair(pair), verdict)));
  showSides(rowHolding(...focus).number, true);
  showStatus(message);
}

const rowHolding = (side, index) =>
  sideRows().find(({ ranges }) => rangeHolds(ranges[side], [index, index + 1]));
const firstSentenceOf = ({ ranges }) =>
  lengthOf(ranges[0]) ? [0, ranges[0][0]] : [1, ranges[1][0]];

// Move one side's first sentence to the segment before, for a step of -1, or its last to the one
// after. If no segment is next to it, it is left alone.
function moveSentence(row, side, step) {
  const [start, end] = row.ranges[side];
  if (start === end) return showStatus("This row has no sentence of that document.");
  const index = step < 0 ? start : end - 1;
  const rest = row.ranges.with(side, step < 0 ? [start + 1, end] : [start, index]);
  const remaining = isStanding(row) ? [rest] : [];
  const focus = hasBothSides(rest) ? firstSentenceOf({ ranges: rest }) : [side, index];
  const target = rowHolding(side, index + step);
  const where = step < 0 ? "before" : "after";
  if (target && isStanding(target)) {
    const [from, to] = target.ranges[side];
    const wider = target.ranges.with(side, [Math.min(from, index), Math.max(to, index + 1)]);
    const message = `Moved the sentence to the segment ${where}.`;
    replaceRows([row, target], [...remaining, wider], focus, message);
  } else if (isStanding(row)) {
    replaceRows(
      [row],
      remaining,
      focus,
      `No segment is just ${where} the sentence, so it is alone.`,
    );
  } else {
    showStatus(`No segment is just ${where} the sentence.`);
  }
}

// Join a row and the next into one segment.
function mergeWithNext(row) {
  const next = sideRows()[row.number + 1];
  if (!next) return showStatus("This is the last row.");
  const joined = [0, 1].map((k) => {
    const [x, y] = [row.ranges[k], next.ranges[k]];
    if (!lengthOf(x) || !lengthOf(y)) return lengthOf(x) ? x : y;
    return x[1] === y[0] && [x[0], y[1]];
  });
  if (!joined.every(Boolean)) return showStatus("Another segment has a sentence between the two.");
  if (!hasBothSides(joined)) return showStatus("A segment needs a sentence of each document.");
  replaceRows([row, next], [joined], firstSentenceOf(row), "Merged the row with the next.");
}

// Cut a segment after the first sentence of each side. A 1-1 segment falls apart.
function splitSegment(row) {
  if (!row.pair) return showStatus("This sentence is alone.");
  const first = row.ranges.map(([start]) => [start, start + 1]);
  const rest = row.ranges.map(([start, end]) => [start + 1, end]);
  const wanted = rest.some(lengthOf) ? [first, rest] : [];
  if (!wanted.length && !isStanding(row)) return showStatus("This pair is rejected already.");
  replaceRows(
    [row],
    wanted,
    firstSentenceOf(row),
    wanted.length ? "Split the segment." : "Rejected the segment.",
  );
}

// Choose a row for pairing, or pair the chosen one with this. Of two rejected segments, the first
// gives the left side.
function pairRow(row) {
  const chosen = view.pairing === null ? undefined : sideRows()[view.pairing];
  if (chosen === row) return cancelPairing();
  if (isStanding(row))
    return showStatus("Only lone sentences are paired. Split this segment first.");
  if (!chosen) {
    view.pairing = row.number;
    redrawSheet();
    return showStatus("Go to its partner, and press Pair again.");
  }
  const ranges = [
    [chosen.ranges[0], row.ranges[1]],
    [row.ranges[0], chosen.ranges[1]],
  ].find(hasBothSides);
  if (!ranges) return showStatus("Choose a sentence of the other document.");
  replaceRows([chosen, row], [ranges], [0, ranges[0][0]], "Paired the sentences.");
}

export function cancelPairing() {
  view.pairing = null;
  redrawSheet();
}

// What each key does to the current row. The button with that `data-key` does the same.
export const MENDING_KEYS = new Map(
  [
    ["1", (row) => moveSentence(row, 0, -1)],
    ["2", (row) => moveSentence(row, 0, 1)],
    ["3", (row) => moveSentence(row, 1, -1)],
    ["4", (row) => moveSentence(row, 1, 1)],
    ["m", mergeWithNext],
    ["d", splitSegment],
    ["p", pairRow],
  ].map(([key, mend]) => [
    key,
    () => view.name === "segments" && currentItem() && mend(currentItem()),
  ]),
);

export function connectMending() {
  for (const button of byId("mending").querySelectorAll("button"))
    button.onclick = MENDING_KEYS.get(button.dataset.key);
}
