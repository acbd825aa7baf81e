// Saving and loading marks, and saying which of them could not be located or stored.

import { jsonLines, parseCorrections, sortRecords } from "./corrections.js";
import {
  byId,
  emit,
  formatCount,
  formatNumber,
  on,
  setAvailable,
  showNotice,
  showStatus,
} from "./dom.js";
import { download } from "./downloads.js";
import { listDoubtfulMarks, listOverwritten } from "./mark_lists.js";
import {
  canUndo,
  changeMarks,
  marks,
  marksOf,
  removalRecords,
  unstoredIds,
  withVerdict,
} from "./marks.js";
import { belongsOnPage } from "./state.js";
import {
  entriesOfEarlierReports,
  forgetEarlierReports,
  storedEntries,
  storeSavedAt,
} from "./storage.js";

// Download all marks as a corrections file.
export function saveMarks() {
  const removals = removalRecords();
  if (!marks.size && !removals.length) return showStatus("There is no mark to save.");
  const records = sortRecords([...[...marks.values()].map(({ record }) => record), ...removals]);
  download("corrections.jsonl", jsonLines(records), "application/jsonl");
  storeSavedAt();
  unstoredIds.clear();
  describeMarks();
  const removed = removals.length ? ` and ${formatCount(removals.length, "removal")}` : "";
  showStatus(`Saved ${formatCount(marks.size, "mark")}${removed}.`);
}

// Add marks as one step. Of several for the same pair, the last holds.
function addMarks(added) {
  const distinct = [...new Map(added.map((mark) => [mark.id, mark])).values()];
  const changedCount = listOverwritten(distinct);
  if (distinct.length) changeMarks(distinct);
  emit("reloaded");
  const loaded = distinct.filter(({ record }) => record.verdict);
  const unlocatedCount = loaded.filter(({ reason }) => reason).length;
  const notes = [
    `Loaded ${formatCount(loaded.length, "mark")}`,
    changedCount && `${formatNumber(changedCount)} of yours changed`,
    unlocatedCount && `${formatNumber(unlocatedCount)} not placed`,
  ];
  showStatus(`${notes.filter(Boolean).join("; ")}.`);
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

// Update the count of marks, their buttons and their notices.
function describeMarks() {
  byId("marks-count").textContent = formatCount(marks.size, "mark");
  setAvailable(byId("undo"), canUndo());
  setAvailable(byId("save"), marks.size + removalRecords().length > 0);
  setAvailable(byId("clear"), marks.size > 0);
  byId("unstored").hidden = !unstoredIds.size;
  listDoubtfulMarks();
}

// Offer the marks of earlier reports at this address. It asks, because the input has changed since
// they were made, perhaps into something else altogether.
// One that was saved gives way to the page's, and any to a change that was made on this page.
function offerEarlierMarks() {
  const reports = entriesOfEarlierReports().map((entries) =>
    entries.filter(({ record }) => belongsOnPage(record)),
  );
  const marksOfReport = (entries) =>
    marksOf(entries.map(({ record }) => record)).map((mark, k) => [mark, entries[k].unsaved]);
  const newMarks = () => {
    const last = new Map(reports.flatMap(marksOfReport).map((both) => [both[0].id, both]));
    for (const { id } of storedEntries()) last.delete(id);
    return [...last.values()]
      .filter(
        ([{ id, record }, unsaved]) =>
          record.verdict !== marks.get(id)?.record.verdict && (unsaved || !marks.has(id)),
      )
      .map(([mark]) => mark);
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

function clearMarks() {
  const { size } = marks;
  byId("clearing").close();
  changeMarks([...marks.values()].map((mark) => withVerdict(mark, undefined)));
  emit("reloaded");
  showStatus(`Removed ${formatCount(size, "mark")}. Undo brings them back.`);
}

export function connectSaving() {
  byId("save").onclick = saveMarks;
  byId("load").onclick = () => byId("file").click();
  byId("file").onchange = async ({ target }) => {
    if (target.files.length) await loadMarks(target.files[0]);
    target.value = "";
  };
  byId("clear").onclick = () => {
    byId("clearing-title").textContent = `Remove ${formatCount(marks.size, "mark")}?`;
    if (marks.size) byId("clearing").showModal();
  };
  byId("clearing-no").onclick = () => byId("clearing").close();
  byId("clearing-yes").onclick = clearMarks;
  addEventListener("beforeunload", (event) => {
    if (unstoredIds.size) event.preventDefault();
  });
  on("marked", describeMarks);
  on("undone", () => listOverwritten([]));
  describeMarks();
  offerEarlierMarks();
}
