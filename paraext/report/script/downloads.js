// Handing on what is shown, in the form of the run's records and of `export`'s sheets.

import { jsonLines } from "./corrections.js";
import { csvLines } from "./csv.js";
import { byId, element, formatCount, showStatus } from "./dom.js";
import { conflictsIn, isNotRejected, reachesScore, verdictOf } from "./group.js";
import { asksForRejected, inTextOrder } from "./pairs.js";
import { recordOf } from "./records.js";
import { sheetPairs } from "./sheet.js";
import { inSheet, run, view } from "./state.js";

// Have the browser save the strings in `parts` as a file.
export function download(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type: `${type};charset=utf-8` }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The pairs that the current view shows, with its search and filters. Rejected ones are included.
function shownPairs() {
  if (inSheet()) return sheetPairs().filter((pair) => pair.score !== undefined || verdictOf(pair));
  const { group, lowest, matches } = view;
  const rows = view.name === "table" && matches && new Set(matches.map(({ row }) => row));
  const inRows = ({ a, b }) => !rows || rows.has(a.row) || rows.has(b.row);
  const columns = ["down", "across"].map((id) => byId(id).selectedIndex);
  const inPlot = ({ a, b }) =>
    view.name !== "plot" || [a, b].every((sentence) => columns.includes(sentence.column));
  return group.links
    .filter((link) => reachesScore(link, lowest) && inRows(link) && inPlot(link))
    .sort(inTextOrder);
}

// A pair's record as the run has it, with its verdict. A resolved text that was cut is null.
function fullRecord(pair, format) {
  const record = { ...recordOf(pair), score: pair.score ?? null };
  if (pair.kind === "fragments") {
    record.label = pair.label ?? null;
    for (const name of "ab") {
      const resolved = pair[name].resolved || pair[name].text;
      const isCut = pair[name].resolved && [...resolved].length > run.longestResolved;
      record[name].resolved = isCut ? null : resolved;
    }
  }
  if (run.judged || format === "csv") {
    for (const key of run.judgementKeys[pair.kind]) record[key] = pair[key] ?? null;
  }
  if (format === "csv" && pair.conflicts) {
    const describe = ({ conflict, side, other }) => `${conflict}: ${side.text} / ${other.text}`;
    record.conflicts = conflictsIn(pair.a, pair).map(describe).join("; ");
  }
  return { ...record, verdict: verdictOf(pair) ?? null };
}

// Flatten a record into [name, value] for each column. A segment's indices become its first and
// last.
function columnsOf({ group, a, b, ...otherFields }) {
  const sideColumns = ({ doc, sentences, text, resolved, ...place }, name) => {
    const unwrap = (wrapped) => wrapped?.replace(/[^\S\r\n]*[\r\n]\s*/g, " ");
    const indices = sentences ? { first: sentences[0], last: sentences.at(-1) } : place;
    const cells = { doc, ...indices, text: unwrap(text) };
    if (resolved !== undefined) cells.resolved = unwrap(resolved);
    return Object.entries(cells).map(([key, value]) => [`${key}_${name}`, value]);
  };
  return [
    ["group", group],
    ...sideColumns(a, "a"),
    ...sideColumns(b, "b"),
    ...Object.entries(otherFields),
  ];
}

// Download the shown pairs as "csv" or "jsonl", without rejected ones unless the filter asks for
// them.
export function downloadShown(format) {
  const all = shownPairs();
  const pairs = view.name === "pairs" && asksForRejected() ? all : all.filter(isNotRejected);
  const rejected = all.length - pairs.length;
  const without = rejected ? `, leaving out ${formatCount(rejected, "rejected pair")}` : "";
  if (!pairs.length) return showStatus(`There is nothing to download${without}.`);
  const { kind } = pairs[0];
  const records = pairs.map((pair) => fullRecord(pair, format));
  if (format === "csv") {
    const rows = records.map((record) => columnsOf(record).map(([, value]) => value));
    const header = columnsOf(records[0]).map(([name]) => name);
    download(`shown-${kind}.csv`, csvLines([header, ...rows]), "text/csv");
  } else {
    download(`shown-${kind}.jsonl`, jsonLines(records), "application/jsonl");
  }
  showStatus(`Downloaded ${formatCount(pairs.length, kind.slice(0, -1))}${without}.`);
}
