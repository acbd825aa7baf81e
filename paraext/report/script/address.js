// The place in the page's address and title, so that reloading, Back and a new tab find it.

import { byId, emit, on } from "./dom.js";
import { groupAt } from "./group.js";
import { enterGroup, firstView, setCursor, showView } from "./navigation.js";
import { currentItem } from "./sheet.js";
import { groupNumbers, inSheet, run, view } from "./state.js";

// Browsers ignore a page that changes its address too often, as a held key would.
const BURST = { writes: 80, within: 10_000, pause: 400 };
const controls = [...document.querySelectorAll("[data-address]")];
const writes = [];
let waiting = null;

const controlValue = (control) => {
  if (control.type === "checkbox") return control.checked ? "1" : "";
  return control.dataset.index ? String(control.selectedIndex) : control.value;
};

function usualValue(control) {
  if (control.type === "range") return control.min;
  return control.dataset.index ?? control.options?.[0].value ?? "";
}

function setControl(control, value) {
  if (control.type === "checkbox") control.checked = Boolean(value);
  else if (control.dataset.index) control.selectedIndex = Number(value);
  else control.value = value;
  if (control.selectedIndex < 0) control.selectedIndex = 0;
}

export function readSlider() {
  const slider = byId("score");
  view.lowest = slider.valueAsNumber > slider.min ? slider.valueAsNumber : -Infinity;
  byId("score-value").value = slider.valueAsNumber.toFixed(2);
}

function addressNow() {
  const { name, group, selected } = view;
  const fields = new URLSearchParams({ view: name, group: group.name });
  if (selected) {
    fields.set("doc", selected.doc.name);
    fields.set("sentence", selected.index);
  }
  for (const control of controls) {
    const value = controlValue(control);
    if (value !== usualValue(control)) fields.set(control.dataset.address, value);
  }
  const item = inSheet() && currentItem();
  if (item && name !== "pairs") fields.set("row", item.number);
  else if (item) fields.set("pair", `${item.group.number}.${item.group[item.kind].indexOf(item)}`);
  return `#${fields}`;
}

function setTitle() {
  const { name, group, selected } = view;
  const search = byId("search").value.trim();
  document.title = [
    !inSheet() && selected && `${selected.doc.name}, sentence ${selected.index}`,
    search && `“${search}”`,
    name !== "table" && (name === "pairs" ? `list of ${byId("kind").value}` : name),
    (name !== "pairs" || byId("scope").value) && group.name,
    "paraext report",
  ]
    .filter(Boolean)
    .join(" · ");
}

function flushAddress() {
  if (waiting) history.replaceState(null, "", waiting.address);
  clearTimeout(waiting?.timer);
  waiting = null;
}

function replaceAddress() {
  clearTimeout(waiting?.timer);
  waiting = { address: addressNow(), timer: setTimeout(flushAddress, BURST.pause) };
  if (writes.length < BURST.writes || performance.now() - writes[0] > BURST.within) {
    if (writes.push(performance.now()) > BURST.writes) writes.shift();
    flushAddress();
  }
  setTitle();
}

function pushAddress() {
  flushAddress();
  if (addressNow() !== location.hash) history.pushState(null, "", addressNow());
  setTitle();
}

// What the address lacks, or names wrongly, is as at the start.
function followAddress() {
  clearTimeout(waiting?.timer);
  waiting = null;
  const fields = new URLSearchParams(location.hash.slice(1));
  enterGroup(groupNumbers.get(fields.get("group")) ?? 0);
  for (const control of controls) {
    setControl(control, fields.get(control.dataset.address) ?? usualValue(control));
  }
  readSlider();
  const { documents, sentences } = view.group;
  const doc = documents.find(({ name }) => name === fields.get("doc"));
  const index = Number(fields.get("sentence"));
  setCursor(doc?.texts[index] === undefined ? null : sentences[doc.first + index]);
  const [number, position] = fields.get("pair")?.split(".").map(Number) ?? [];
  const pair = number in run.groups && groupAt(number)[byId("kind").value][position];
  const row = fields.has("row") ? Number(fields.get("row")) : undefined;
  showView(fields.get("view") ?? firstView(), pair || row);
  setTitle();
  emit("arrived");
}

export function connectAddress() {
  history.scrollRestoration = "manual";
  on("moved", replaceAddress);
  on("went", pushAddress);
  addEventListener("popstate", followAddress);
  followAddress();
}
