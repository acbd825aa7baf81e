// The marks: a record for each marked pair, kept in step with the pairs and the browser's storage.

import { emit } from "./dom.js";
import { attachToSentences, linkBetween, newPair, sentenceOf } from "./group.js";
import { locateAll } from "./locating.js";
import { correctionOf, idOf, placeKey, withoutRemoved } from "./records.js";
import { settleSegments } from "./segments.js";
import { belongsOnPage, run } from "./state.js";
import { onEntryOfOtherTab, savedAt, storedEntries, storeEntry } from "./storage.js";

// A mark has an `id`, a `record`, and either its `pair` or the `reason` why none was located.
export const marks = new Map();
export const unstoredIds = new Set(); // The ids whose last change the browser did not keep.
const initialMarks = new Map(); // The marks that the page was made with.
const undoStack = []; // For each step, the marks as they were before it.
const changedGroups = new Set(); // The groups whose marks have just changed.

const initialVerdict = (id) => initialMarks.get(id)?.record.verdict;

const sameSide = (x, y) =>
  sentenceOf(x) === sentenceOf(y) && x.first === y.first && x.last === y.last && x.size === y.size;

// The group's pair of this kind with these sides, if it has one.
function pairOfRun({ kind, group, a, b }) {
  if (kind === "links") return linkBetween(a, b);
  group.segmentsAt ??= Map.groupBy(group.segments, (segment) => segment.a.sentence);
  const candidates = kind === "segments" ? group.segmentsAt.get(a.sentence) : a.sentence.fragments;
  return candidates?.find((pair) => sameSide(pair.a, a) && sameSide(pair.b, b));
}

// Make a mark from a result of `locateAll`. A located record gets today's indices and texts.
function markFrom(result) {
  const { record, kind, group, a, b, reason } = result;
  if (reason) return { id: idOf(record, (side) => [...placeKey(side), side.text]), record, reason };
  const currentRecord = { ...record, ...correctionOf(result) };
  const id = idOf(currentRecord);
  if (!group.pairsById.has(id))
    group.pairsById.set(id, pairOfRun(result) ?? newPair(kind, group, a, b));
  return { id, record: currentRecord, pair: group.pairsById.get(id) };
}

export const marksOf = (records) => locateAll(records).map(markFrom);
const markOf = (record) => marksOf([record])[0];

// Set a pair's verdict. A pair that the run lacks is among the group's only while it has a mark.
function setVerdict(pair, verdict) {
  const { kind, group, a, b } = pair;
  if (pair.score === undefined && !pair.verdict && verdict) {
    group[kind].push(attachToSentences(pair));
  } else if (pair.score === undefined && pair.verdict && !verdict) {
    const lists = [group, ...[a, b].map(sentenceOf)].map((owner) => owner[kind]).filter(Boolean);
    for (const list of lists) list.splice(list.lastIndexOf(pair), 1);
  }
  pair.verdict = verdict;
}

// Apply a mark to its pair and to `marks`. A record without a verdict removes its mark.
function applyMark(mark) {
  if (mark.pair) {
    setVerdict(mark.pair, mark.record.verdict);
    changedGroups.add(mark.pair.group);
  }
  if (mark.record.verdict) marks.set(mark.id, mark);
  else marks.delete(mark.id);
}

// Settle the segments of the groups whose marks changed, and tell the rest of the page.
function announceMarks() {
  if (run.kinds.includes("segments")) changedGroups.forEach(settleSegments);
  changedGroups.clear();
  emit("marked");
}

// Apply a mark and store it. Until marks are saved, the browser keeps only what differs from the
// page's initial ones. After that, a return to those differs from the file.
function applyAndStore(mark) {
  applyMark(mark);
  const { id, record } = mark;
  const base = initialVerdict(id);
  const entry = record.verdict === base && !savedAt() ? null : { record, base, at: Date.now() };
  if (storeEntry(id, entry)) unstoredIds.delete(id);
  else unstoredIds.add(id);
}

export const withVerdict = (mark, verdict) => ({ ...mark, record: { ...mark.record, verdict } });

// Apply and store marks as one step, which can be undone.
export function changeMarks(changed) {
  undoStack.push(changed.map((mark) => marks.get(mark.id) ?? withVerdict(mark, undefined)));
  changed.forEach(applyAndStore);
  announceMarks();
}

// A pair's mark, which has no verdict if the pair is unmarked.
export function markOfPair(pair) {
  const record = correctionOf(pair);
  const id = idOf(record);
  if (!pair.group.pairsById.has(id)) pair.group.pairsById.set(id, pair);
  return marks.get(id) ?? { id, record, pair: pair.group.pairsById.get(id) };
}

// Give a pair a verdict, or take its mark off if there is none.
export function markPair(pair, verdict) {
  const mark = markOfPair(pair);
  if (mark.record.verdict !== verdict) changeMarks([withVerdict(mark, verdict)]);
}

// The records that take back the initial marks which are gone. A run keeps its verdicts otherwise.
export const removalRecords = () =>
  [...initialMarks.values()]
    .filter(({ id }) => !marks.has(id))
    .map(({ record }) => ({ ...record, verdict: null, removed: true }));

export const canUndo = () => undoStack.length > 0;

// Undo the last step, and return its marks as they are again.
export function undoMarks() {
  const before = undoStack.pop();
  before.forEach(applyAndStore);
  announceMarks();
  return before;
}

// Apply the page's initial marks, then the stored ones, and from then on those of other tabs.
export function restoreMarks() {
  for (const mark of marksOf(run.corrections.map(withoutRemoved))) {
    applyMark(mark);
    initialMarks.set(mark.id, mark);
  }
  const saved = savedAt();
  for (const { id, record, base, at } of storedEntries()) {
    if (!belongsOnPage(record)) continue;
    const mark = markOf(record);
    // It went into a file, and the page has since been made with another verdict.
    if (at <= saved && initialMarks.has(mark.id) && initialVerdict(mark.id) !== base) continue;
    if (mark.id !== id && storeEntry(mark.id, { record: mark.record, base, at }))
      storeEntry(id, null);
    applyMark(mark);
  }
  announceMarks();
  onEntryOfOtherTab((id, entry) => {
    const mark = entry ? markOf(entry.record) : (marks.get(id) ?? initialMarks.get(id));
    if (!mark || !belongsOnPage(mark.record)) return;
    applyMark(entry ? mark : withVerdict(mark, initialVerdict(id)));
    announceMarks();
  });
}
