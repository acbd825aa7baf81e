// The marks: a record for each marked pair, kept in step with the pairs and the browser's storage.

import { emit } from "./dom.js";
import { fit } from "./fitting.js";
import { attach, linkBetween, newPair, sentenceOf } from "./group.js";
import { idOf, placeKey, recordOf } from "./records.js";
import { run } from "./state.js";
import { onEntryOfOtherTab, savedAt, storedEntries, storeEntry } from "./storage.js";

// A mark has an `id`, a `record`, and either its `pair` or the `reason` why it fits none.
export const marks = new Map();
export const unstored = new Set(); // The ids whose last change the browser did not keep.
const initial = new Map(); // The marks that the page was made with.
const undoable = []; // For each step, the marks as they were before it.

const initialVerdict = (id) => initial.get(id)?.record.verdict;

const sameSide = (x, y) =>
  sentenceOf(x) === sentenceOf(y) && x.first === y.first && x.last === y.last && x.size === y.size;

function pairOfRun({ kind, group, a, b }) {
  if (kind === "links") return linkBetween(a, b);
  group.segmentsAt ??= Map.groupBy(group.segments, (own) => own.a.sentence);
  const near =
    kind === "segments"
      ? group.segmentsAt.get(a.sentence)
      : linkBetween(a.sentence, b.sentence)?.fragments;
  return near?.find((own) => sameSide(own.a, a) && sameSide(own.b, b));
}

export function markOf(record) {
  const found = fit(record);
  const { kind, group, a, b, reason } = found;
  if (reason) return { id: idOf(record, (side) => [...placeKey(side), side.text]), record, reason };
  const fitted = { ...record, ...recordOf(found) };
  const id = idOf(fitted);
  if (!group.marked.has(id)) group.marked.set(id, pairOfRun(found) ?? newPair(kind, group, a, b));
  return { id, record: fitted, pair: group.marked.get(id) };
}

// A pair that the run lacks is among the group's only while it has a mark.
function setVerdict(pair, verdict) {
  const { kind, group, a, b } = pair;
  if (pair.score === undefined && !pair.verdict && verdict) {
    group[kind].push(kind === "links" ? attach(pair) : pair);
  } else if (pair.score === undefined && pair.verdict && !verdict) {
    const lists = kind === "links" ? [group.links, a.links, b.links] : [group[kind]];
    for (const list of lists) list.splice(list.lastIndexOf(pair), 1);
  }
  pair.verdict = verdict;
}

// A record without a verdict removes its mark.
function put(mark) {
  if (mark.pair) setVerdict(mark.pair, mark.record.verdict);
  if (mark.record.verdict) marks.set(mark.id, mark);
  else marks.delete(mark.id);
}

function keep(mark) {
  put(mark);
  const { id, record } = mark;
  const base = initialVerdict(id);
  const entry = record.verdict === base ? null : { record, base, at: Date.now() };
  if (storeEntry(id, entry)) unstored.delete(id);
  else unstored.add(id);
}

export const withVerdict = (mark, verdict) => ({ ...mark, record: { ...mark.record, verdict } });

// One step, which can be undone.
export function changeMarks(changed) {
  undoable.push(changed.map((mark) => marks.get(mark.id) ?? withVerdict(mark, undefined)));
  changed.forEach(keep);
  emit("marked");
}

export function markPair(pair, verdict) {
  const record = recordOf(pair);
  const id = idOf(record);
  if (!pair.group.marked.has(id)) pair.group.marked.set(id, pair);
  const mark = marks.get(id) ?? { id, record, pair: pair.group.marked.get(id) };
  if (mark.record.verdict !== verdict) changeMarks([withVerdict(mark, verdict)]);
}

export const canUndo = () => undoable.length > 0;

export function undoMarks() {
  const before = undoable.pop();
  before.forEach(keep);
  emit("marked");
  return before;
}

export function restoreMarks() {
  for (const mark of run.corrections.map(markOf)) {
    put(mark);
    initial.set(mark.id, mark);
  }
  const saved = savedAt();
  for (const { id, record, base, at } of storedEntries()) {
    const mark = markOf(record);
    // It went into a file, and the page has since been made with another verdict.
    if (at <= saved && initial.has(mark.id) && initialVerdict(mark.id) !== base) continue;
    if (mark.id !== id && storeEntry(mark.id, { record: mark.record, base, at }))
      storeEntry(id, null);
    put(mark);
  }
  onEntryOfOtherTab((id, entry) => {
    const mark = entry ? markOf(entry.record) : (marks.get(id) ?? initial.get(id));
    if (!mark) return;
    put(entry ? mark : withVerdict(mark, initialVerdict(id)));
    emit("marked");
  });
}
