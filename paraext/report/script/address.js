// The place in the page's address and title, so that reloading, Back and a new tab find it.

import { byId, clamp, emit, on, showNotice } from "./dom.js";
import { groupAt } from "./group.js";
import { enterGroup, firstView, setCursor, showView } from "./navigation.js";
import { drawPlot } from "./plot.js";
import { currentItem, currentPosition, sheet } from "./sheet.js";
import { groupNumbers, inSheet, run, view } from "./state.js";
import { drawTable, pageStart, table, topRow } from "./table.js";
import { readZoom, zoomText } from "./zoom.js";

// Browsers ignore a page that changes its address too often, as a held key would.
const WRITE_LIMIT = { writes: 80, within: 10_000, pause: 400 };
const addressControls = [...document.querySelectorAll("[data-address]")];
const writeTimes = [];
let pendingWrite = null; // The `address` that is not yet written, and its `timer`.

const controlValue = (control) => {
  if (control.type === "checkbox") return control.checked ? "1" : "";
  return control.dataset.index ? String(control.selectedIndex) : control.value;
};

// The value that a control has when the address does not name it.
function defaultValue(control) {
  if (control.type === "range") return control.min;
  return control.dataset.index ?? control.options?.[0].value ?? "";
}

function setControl(control, value) {
  if (control.type === "checkbox") control.checked = Boolean(value);
  else if (control.dataset.index) control.selectedIndex = Number(value);
  else control.value = value;
  if (control.selectedIndex < 0) control.selectedIndex = 0;
}

// Take the lowest link score from the slider. At its left end, no link is hidden.
export function readSlider() {
  const slider = byId("score");
  view.lowest = slider.valueAsNumber > slider.min ? slider.valueAsNumber : -Infinity;
  byId("score-value").value = slider.valueAsNumber.toFixed(2);
}

// The hash that names the view, the group, the selection and each control that was changed.
function currentAddress() {
  const { name, group, selected } = view;
  const fields = new URLSearchParams({ view: name, group: group.name });
  if (selected) {
    fields.set("doc", selected.doc.name);
    fields.set("sentence", selected.index);
  }
  for (const control of addressControls) {
    const value = controlValue(control);
    if (value !== defaultValue(control)) fields.set(control.dataset.address, value);
  }
  const item = inSheet() && currentItem();
  if (item && name !== "pairs") fields.set("row", item.number);
  else if (item) fields.set("pair", `${item.group.number}.${item.group[item.kind].indexOf(item)}`);
  for (const [key, value] of Object.entries(partInSight())) if (value) fields.set(key, value);
  return `#${fields}`;
}

// The fields that say what is in sight, where the cursor does not.
function partInSight() {
  const { name, selected, firstColumn } = view;
  if (name === "plot") return { zoom: zoomText() };
  if (inSheet())
    return {
      top: sheet.items.length && !sheet.shows(currentPosition()) && String(sheet.topPosition()),
    };
  const isOnPage = selected && pageStart(selected.column) === firstColumn;
  if (isOnPage && table.shows(table.items.indexOf(selected.row))) return {};
  return { top: (selected || table.topPosition()) && String(topRow() ?? 0), column: firstColumn };
}

function showPartInSight(fields) {
  const [top, column] = ["top", "column"].map((key) => Math.floor(fields.get(key)) || 0);
  if (view.name === "plot") {
    readControls(fields); // The selection has chosen the documents.
    readZoom(fields.get("zoom") ?? "");
    drawPlot();
  } else if (inSheet()) {
    if (fields.has("top")) sheet.show(sheet.items, top);
  } else if (fields.has("top") || fields.has("column")) {
    view.firstColumn = pageStart(clamp(column, 0, view.group.documents.length - 1));
    drawTable(top);
  }
}

function readControls(fields) {
  for (const control of addressControls) {
    setControl(control, fields.get(control.dataset.address) ?? defaultValue(control));
  }
}

function setTitle() {
  const { name, group, selected } = view;
  const searchText = byId("search").value.trim();
  const viewTitle = name === "pairs" ? `list of ${byId("kind").value}` : name;
  const isOfOneGroup = name === "pairs" ? byId("scope").value : name !== "lexicon";
  document.title = [
    !inSheet() && selected && `${selected.doc.name}, sentence ${selected.index}`,
    searchText && `“${searchText}”`,
    name !== "table" && viewTitle,
    isOfOneGroup && group.name,
    "paraext report",
  ]
    .filter(Boolean)
    .join(" · ");
}

function flushAddress() {
  if (pendingWrite) history.replaceState(null, "", pendingWrite.address);
  clearTimeout(pendingWrite?.timer);
  pendingWrite = null;
}

// Put the place in the current entry of the history, after a pause if there were many writes.
function replaceAddress() {
  if (!pendingWrite && currentAddress() === location.hash) return setTitle();
  clearTimeout(pendingWrite?.timer);
  pendingWrite = { address: currentAddress(), timer: setTimeout(flushAddress, WRITE_LIMIT.pause) };
  if (
    writeTimes.length < WRITE_LIMIT.writes ||
    performance.now() - writeTimes[0] > WRITE_LIMIT.within
  ) {
    writeTimes.push(performance.now());
    if (writeTimes.length > WRITE_LIMIT.writes) writeTimes.shift();
    flushAddress();
  }
  setTitle();
}

// Put the place in a new entry of the history.
function pushAddress() {
  showNotice("unknown-group", []);
  flushAddress();
  if (currentAddress() !== location.hash) history.pushState(null, "", currentAddress());
  setTitle();
}

// Go to the place that the address names. What it lacks, or names wrongly, is as at the start.
function followAddress() {
  clearTimeout(pendingWrite?.timer);
  pendingWrite = null;
  let fields = new URLSearchParams(location.hash.slice(1));
  const wanted = fields.get("group");
  const isUnknown = wanted !== null && !groupNumbers.has(wanted);
  showNotice("unknown-group", [
    isUnknown && `This page has no group “${wanted}”, so it shows its first.`,
  ]);
  if (isUnknown) fields = new URLSearchParams();
  enterGroup(groupNumbers.get(wanted) ?? 0);
  view.firstColumn = 0;
  readControls(fields);
  readSlider();
  const { documents, sentences } = view.group;
  const doc = documents.find(({ name }) => name === fields.get("doc"));
  const index = Number(fields.get("sentence"));
  setCursor(doc?.texts[index] === undefined ? null : sentences[doc.first + index]);
  const [number, position] = fields.get("pair")?.split(".").map(Number) ?? [];
  const pair = number in run.groups && groupAt(number)[byId("kind").value][position];
  const row = fields.has("row") ? Number(fields.get("row")) : undefined;
  showView(fields.get("view") ?? firstView(), pair || row);
  showPartInSight(fields);
  setTitle();
  emit("arrived");
}

export function connectAddress() {
  history.scrollRestoration = "manual";
  on("moved", replaceAddress);
  for (const { scroller } of [table, sheet]) scroller.addEventListener("scroll", replaceAddress);
  on("went", pushAddress);
  addEventListener("popstate", followAddress);
  followAddress();
}
