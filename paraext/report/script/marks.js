// The marks: a record for each marked pair, kept in step with the pairs and the browser's storage.

import { emit } from "./dom.js";
import { fitAll } from "./fitting.js";
import { attach, linkBetween, newPair, sentenceOf } from "./group.js";
import { correctionOf, idOf, placeKey } from "./records.js";
import { settleSegments } from "./segments.js";
import { run } from "./state.js";
import { onEntryOfOtherTab, savedAt, storedEntries, storeEntry } from "./storage.js";

// A mark has an `id`, a `record`, and either its `pair` or the `reason` why it fits none.
export const marks = new Map();
export const unstored = new Set(); // The ids whose last change the browser did not keep.
const initial = new Map(); // The marks that the page was made with.
const undoable = []; // For each step, the marks as they were before it.
const unsettled = new Set(); // The groups whose marks have just changed.

const initialVerdict = (id) => initial.get(id)?.record.verdict;

const sameSide = (x, y) =>
  sentenceOf(x) === sentenceOf(y) && x.first === y.first && x.last === y.last && x.size === y.size;

function pairOfRun({ kind, group, a, b }) {
  if (kind === "links") return linkBetween(a, b);
  group.segmentsAt ??= Map.groupBy(group.segments, (own) => own.a.sentence);
  const near = kind === "segments" ? group.segmentsAt.get(a.sentence) : a.sentence.fragments;
  return near?.find((own) => sameSide(own.a, a) && sameSide(own.b, b));
}

function markFrom(found) {
  const { record, kind, group, a, b, reason } = found;
  if (reason) return { id: idOf(record, (side) => [...placeKey(side), side.text]), record, reason };
  const fitted = { ...record, ...correctionOf(found) };
  const id = idOf(fitted);
  if (!group.marked.has(id)) group.marked.set(id, pairOfRun(found) ?? newPair(kind, group, a, b));
  return { id, record: fitted, pair: group.marked.get(id) };
}

export const marksOf = (records) => fitAll(records).map(markFrom);
const markOf = (record) => marksOf([record])[0];

// A pair that the run lacks is among the group's only while it has a mark.
function setVerdict(pair, verdict) {
  const { kind, group, a, b } = pair;
  if (pair.score === undefined && !pair.verdict && verdict) {
    group[kind].push(attach(pair));
  } else if (pair.score === undefined && pair.verdict && !verdict) {
    const lists = [group, ...[a, b].map(sentenceOf)].flatMap((own) =>
      own[kind] ? [own[kind]] : [],
    );
    for (const list of lists) list.splice(list.lastIndexOf(pair), 1);
  }
  pair.verdict = verdict;
}

// A record without a verdict removes its mark.
function put(mark) {
  if (mark.pair) {
    setVerdict(mark.pair, mark.record.verdict);
    unsettled.add(mark.pair.group);
  }
  if (mark.record.verdict) marks.set(mark.id, mark);
  else marks.delete(mark.id);
}

function announceMarks() {
  if (run.kinds.includes("segments")) unsettled.forEach(settleSegments);
  unsettled.clear();
  emit("marked");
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
  announceMarks();
}

export function markPair(pair, verdict) {
  const record = correctionOf(pair);
  const id = idOf(record);
  if (!pair.group.marked.has(id)) pair.group.marked.set(id, pair);
  const mark = marks.get(id) ?? { id, record, pair: pair.group.marked.get(id) };
  if (mark.record.verdict !== verdict) changeMarks([withVerdict(mark, verdict)]);
}

export const canUndo = () => undoable.length > 0;

export function undoMarks() {
  const before = undoable.pop();
  before.forEach(keep);
  announceMarks();
  return before;
}

export function restoreMarks() {
  for (const mark of marksOf(run.corrections)) {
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
  announceMarks();
  onEntryOfOtherTab((id, entry) => {
    const mark = entry ? markOf(entry.record) : (marks.get(id) ?? initial.get(id));
    if (!mark) return;
    put(entry ? mark : withVerdict(mark, initialVerdict(id)));
    announceMarks();
  });
}
