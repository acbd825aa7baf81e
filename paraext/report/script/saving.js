// Saving and loading marks, and saying which of them could not be located or stored.

import { jsonLines, parseCorrections, sortRecords } from "./corrections.js";
import {
  bidiIsolate,
  byId,
  element,
  formatCount,
  formatNumber,
  on,
  setAvailable,
  showNotice,
  showStatus,
} from "./dom.js";
import { download } from "./downloads.js";
import { canUndo, changeMarks, marks, marksOf, unstoredIds, withVerdict } from "./marks.js";
import { startOf } from "./records.js";
import { entriesOfEarlierReports, forgetEarlierReports, storeSavedAt } from "./storage.js";

const MOST_UNLOCATED_LISTED = 200;
const LONGEST_QUOTE = 80;

// Download all marks as a corrections file.
export function saveMarks() {
  if (!marks.size) return showStatus("There is no mark to save.");
  const records = sortRecords([...marks.values()].map(({ record }) => record));
  download("corrections.jsonl", jsonLines(records), "application/jsonl");
  storeSavedAt();
  unstoredIds.clear();
  describeMarks();
  showStatus(`Saved ${formatCount(records.length, "mark")}.`);
}

// Add marks as one step. Of several for the same pair, the last holds.
function addMarks(added) {
  const distinct = [...new Map(added.map((mark) => [mark.id, mark])).values()];
  if (distinct.length) changeMarks(distinct);
  const unlocatedCount = distinct.filter(({ reason }) => reason).length;
  const note = unlocatedCount ? `; ${formatNumber(unlocatedCount)} not placed` : "";
  showStatus(`Loaded ${formatCount(distinct.length, "mark")}${note}.`);
}

async function loadMarks(file) {
  let records;
  try {
    const bytes = await file.arrayBuffer();
    records = parseCorrections(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    const cause = error instanceof TypeError ? "it is not UTF-8 text" : error.message;
    return showNotice("load-error", [`Nothing was loaded from ${file.name}: ${cause}.`]);
  }
  showNotice("load-error", []);
  addMarks(marksOf(records));
}

// The list item for a mark that could not be located, with the reason.
function unlocatedItem({ record: { group, a, b }, reason }) {
  const nodesOf = (side) => {
    const { doc, text } = side;
    if (text === undefined) return [bidiIsolate(doc), `, sentence ${startOf(side)}`];
    const quote = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
    return [bidiIsolate(doc), " “", bidiIsolate(quote), "”"];
  };
  return element(
    "li",
    {},
    bidiIsolate(group),
    " / ",
    ...nodesOf(a),
    " and ",
    ...nodesOf(b),
    `: ${reason}`,
  );
}

// Update the count of marks, their buttons and their notices.
function describeMarks() {
  byId("marks-count").textContent = formatCount(marks.size, "mark");
  setAvailable(byId("undo"), canUndo());
  setAvailable(byId("save"), marks.size > 0);
  setAvailable(byId("clear"), marks.size > 0);
  byId("unstored").hidden = !unstoredIds.size;

  const unlocated = [...marks.values()].filter(({ reason }) => reason);
  const items = unlocated.slice(0, MOST_UNLOCATED_LISTED).map(unlocatedItem);
  const unlisted = unlocated.length - items.length;
  if (unlisted) items.push(element("li", {}, `And ${formatNumber(unlisted)} more.`));
  byId("misfits").hidden = !unlocated.length;
  byId("misfits").querySelector("summary").textContent =
    `${formatCount(unlocated.length, "mark")} could not be placed on this page. Saving keeps every mark.`;
  byId("misfits")
    .querySelector("ul")
    .replaceChildren(...items);
}

// Offer the marks of earlier reports at this address. It asks, because the input has changed since
// they were made, perhaps into something else altogether.
function offerEarlierMarks() {
  const reports = entriesOfEarlierReports().map((entries) => entries.map(({ record }) => record));
  const newMarks = () => {
    const last = new Map(reports.flatMap(marksOf).map((mark) => [mark.id, mark]));
    return [...last.values()].filter(({ id, record }) => record.verdict && !marks.has(id));
  };
  const { length } = newMarks();
  const box = byId("earlier");
  box.hidden = !length;
  box.querySelector("span").textContent =
    `This browser has ${formatCount(length, "mark")} from an earlier report at this address.`;
  const close = () => {
    if (!unstoredIds.size) forgetEarlierReports();
    box.hidden = true;
  };
  byId("earlier-ignore").onclick = close;
  byId("earlier-take").onclick = () => {
    addMarks(newMarks());
    close();
  };
}

export function connectSaving() {
  byId("save").onclick = saveMarks;
  byId("load").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    if (target.files.length) await loadMarks(target.files[0]);
    target.value = "";
  };
  byId("clear").onclick = () => {
    const { size } = marks;
    if (!size) return;
    changeMarks([...marks.values()].map((mark) => withVerdict(mark, undefined)));
    showStatus(`Removed ${formatCount(size, "mark")}. Undo brings them back.`);
  };
  addEventListener("beforeunload", (event) => {
    if (unstoredIds.size) event.preventDefault();
  });
  on("marked", describeMarks);
  describeMarks();
  offerEarlierMarks();
}
