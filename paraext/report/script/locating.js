// Locating corrections: finding the pairs that they are about.

import { Finder } from "./finder.js";
import { groupAt, positionOf } from "./group.js";
import { kindOf, startOf } from "./records.js";
import { groupNumbers, run } from "./state.js";

const PAST_THE_PAGE = "it is past the rows on this page";

// The finder of a side's document, or why there is none.
function finderOf(finders, groupName, side) {
  if (!groupNumbers.has(groupName)) return "its group is not on this page";
  const group = groupAt(groupNumbers.get(groupName));
  const doc = group.documents.find((candidate) => candidate.name === side.doc);
  if (!doc) return "its document is not in the group";
  if (startOf(side) >= doc.texts.length && group.sentences.length < group.totals.sentences)
    return PAST_THE_PAGE;
  if (!finders.has(doc)) finders.set(doc, new Finder(group, doc));
  return finders.get(doc);
}

// Locate one record. `finders` has each side's finder, or the reason why it has none.
function locate(record, finders) {
  const { stale, ...fresh } = record;
  const kind = kindOf(record.a);
  if (!groupNumbers.has(record.group)) return { record, reason: finders[0] };
  if (!run.kinds.includes(kind)) return { record, reason: `this run has no ${kind}` };
  if (record.a.doc === record.b.doc)
    return { record, reason: "both its sides are in one document" };
  if (finders.includes(PAST_THE_PAGE)) return { record, reason: PAST_THE_PAGE };
  const sides = [record.a, record.b].map((side, k) =>
    typeof finders[k] === "string" ? finders[k] : finders[k].find(side, stale === true),
  );
  const reason = sides.find((side) => typeof side === "string");
  // It will be saved among records with today's indices.
  if (reason) return { record: { ...record, stale: true }, reason };
  const [a, b] = sides.sort((x, y) => positionOf(x) - positionOf(y));
  return { record: fresh, kind, group: finders[0].group, a, b };
}

// Locate records. Return each `record` with the kind, group and sides of its pair, or the `reason`
// why it has none. The records are of one age, as those of a file are, so each shows how the others
// have moved.
export function locateAll(records) {
  const findersByDoc = new Map();
  const finders = records.map(({ group, a, b, stale }) =>
    [a, b].map((side) => {
      const finder = finderOf(findersByDoc, group, side);
      if (stale !== true) finder.recordShift?.(side);
      return finder;
    }),
  );
  return records.map((record, k) => locate(record, finders[k]));
}
