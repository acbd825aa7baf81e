// Saving and loading marks, and saying which of them fit nothing or are not safe.

import { jsonLines, parseCorrections, sortedRecords } from "./corrections.js";
import { byId, counted, element, figure, isolated, notify, on, say, setAvailable } from "./dom.js";
import { download } from "./downloads.js";
import { canUndo, changeMarks, marks, marksOf, unstored, withVerdict } from "./marks.js";
import { startOf } from "./records.js";
import { entriesOfEarlierReports, forgetEarlierReports, storeSavedAt } from "./storage.js";

const MOST_MISFITS = 200;
const LONGEST_QUOTE = 80;

export function saveMarks() {
  if (!marks.size) return say("There is no mark to save.");
  const records = sortedRecords([...marks.values()].map(({ record }) => record));
  download("corrections.jsonl", jsonLines(records), "application/jsonl");
  storeSavedAt();
  unstored.clear();
  describeMarks();
  say(`Saved ${counted(records.length, "mark")}.`);
}

function addMarks(added) {
  const distinct = [...new Map(added.map((mark) => [mark.id, mark])).values()];
  if (distinct.length) changeMarks(distinct);
  const misfits = distinct.filter(({ reason }) => reason).length;
  say(
    `Loaded ${counted(distinct.length, "mark")}${misfits ? `; ${figure(misfits)} not placed` : ""}.`,
  );
}

async function loadMarks(file) {
  let records;
  try {
    const bytes = await file.arrayBuffer();
    records = parseCorrections(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    const cause = error instanceof TypeError ? "it is not UTF-8 text" : error.message;
    return notify("load-error", [`Nothing was loaded from ${file.name}: ${cause}.`]);
  }
  notify("load-error", []);
  addMarks(marksOf(records));
}

function misfitItem({ record: { group, a, b }, reason }) {
  const side = (own) => {
    const { doc, text } = own;
    if (text === undefined) return [isolated(doc), `, sentence ${startOf(own)}`];
    const quote = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
    return [isolated(doc), " “", isolated(quote), "”"];
  };
  return element("li", {}, isolated(group), " / ", ...side(a), " and ", ...side(b), `: ${reason}`);
}

function describeMarks() {
  byId("marks-count").textContent = counted(marks.size, "mark");
  setAvailable(byId("undo"), canUndo());
  setAvailable(byId("save"), marks.size > 0);
  setAvailable(byId("clear"), marks.size > 0);
  byId("unstored").hidden = !unstored.size;

  const misfits = [...marks.values()].filter(({ reason }) => reason);
  const items = misfits.slice(0, MOST_MISFITS).map(misfitItem);
  const rest = misfits.length - items.length;
  if (rest) items.push(element("li", {}, `And ${figure(rest)} more.`));
  byId("misfits").hidden = !misfits.length;
  byId("misfits").querySelector("summary").textContent =
    `${counted(misfits.length, "mark")} could not be placed on this page. Saving keeps every mark.`;
  byId("misfits")
    .querySelector("ul")
    .replaceChildren(...items);
}

// The input has changed since they were made, perhaps into something else altogether, so it asks.
function offerEarlierMarks() {
  const reports = entriesOfEarlierReports().map((own) => own.map(({ record }) => record));
  const fresh = () => {
    const last = new Map(reports.flatMap(marksOf).map((mark) => [mark.id, mark]));
    return [...last.values()].filter(({ id, record }) => record.verdict && !marks.has(id));
  };
  const { length } = fresh();
  const box = byId("earlier");
  box.hidden = !length;
  box.querySelector("span").textContent =
    `This browser has ${counted(length, "mark")} from an earlier report at this address.`;
  const close = () => {
    if (!unstored.size) forgetEarlierReports();
    box.hidden = true;
  };
  byId("earlier-ignore").onclick = close;
  byId("earlier-take").onclick = () => {
    addMarks(fresh());
    close();
  };
}

export function connectKeeping() {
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
    say(`Removed ${counted(size, "mark")}. Undo brings them back.`);
  };
  addEventListener("beforeunload", (event) => {
    if (unstored.size) event.preventDefault();
  });
  on("marked", describeMarks);
  describeMarks();
  offerEarlierMarks();
}
