// What each control does, and the start.

import { chooseCell, clearSelection, openInTable, toggleLinking, undo } from "./actions.js";
import { connectAddress, readSlider } from "./address.js";
import { detailCursor } from "./details.js";
import { byId, clamp, emit, on, roundScore } from "./dom.js";
import { downloadShown } from "./downloads.js";
import { connectKeys } from "./keys.js";
import { connectLexicon } from "./lexicon.js";
import { restoreMarks } from "./marks.js";
import { connectMending } from "./mending.js";
import { optionsFor } from "./names.js";
import {
  goTo,
  listDocuments,
  redraw,
  showGroup,
  showParts,
  showView,
  viewButtons,
} from "./navigation.js";
import { describeRun } from "./notices.js";
import { connectSaving } from "./saving.js";
import { connectSearch } from "./search.js";
import { connectSheet, currentItem, focusSheet, sheetCursor } from "./sheet.js";
import { showSides, sideSelects } from "./sides.js";
import { inSheet, run, view } from "./state.js";
import { COLUMNS_PER_PAGE, drawTable, placeOf, topRow } from "./table.js";
import { connectPlot } from "./zoom.js";

function connectControls() {
  byId("group").replaceChildren(...optionsFor(run.groups));
  byId("group").onchange = () => showGroup(byId("group").selectedIndex);
  byId("group-back").onclick = () => showGroup(view.group.number - 1);
  byId("group-on").onclick = () => showGroup(view.group.number + 1);

  const places = {}; // Where each sheet was left.
  const remember = () => {
    const item = inSheet() && currentItem();
    if (item)
      places[view.name] = { group: view.group, at: view.name === "pairs" ? item : item.number };
  };
  for (const name of ["moved", "arrived"]) on(name, remember);
  for (const button of viewButtons) {
    button.onclick = () => {
      const lastPlace = places[button.value];
      const stillValid =
        ["pairs", "lexicon"].includes(button.value) || lastPlace?.group === view.group;
      showView(button.value, stillValid ? lastPlace?.at : undefined);
      emit("went");
    };
  }

  const [min, max] = run.scores.map(roundScore);
  Object.assign(byId("score"), { min, max, value: min });
  byId("score").oninput = () => {
    readSlider();
    redraw();
    emit("moved");
  };
  byId("undo").onclick = undo;
  byId("csv").onclick = () => downloadShown("csv");
  byId("jsonl").onclick = () => downloadShown("jsonl");
  byId("show-keys").onclick = () => byId("keys").showModal();
  byId("close-keys").onclick = () => byId("keys").close();
}

function connectTable() {
  byId("table").onclick = ({ target }) => {
    const cell = target.closest("td");
    // Redrawing would undo the marking of text to copy.
    const copying = String(getSelection()) && cell?.contains(getSelection().anchorNode);
    if (cell && !copying) chooseCell(placeOf(cell));
  };
  byId("row").onchange = ({ target }) => drawTable(Number(target.value));
  byId("columns")
    .querySelectorAll("button")
    .forEach((button, k) => {
      button.onclick = () => {
        const column = view.firstColumn + (k ? COLUMNS_PER_PAGE : -COLUMNS_PER_PAGE);
        if (column !== clamp(column, 0, view.group.documents.length - 1)) return;
        view.firstColumn = column;
        drawTable(topRow());
        emit("moved");
      };
    });
  byId("once").onchange = () => {
    view.cursor = view.selected = null;
    showView("table");
    emit("moved");
  };
  byId("close").onclick = clearSelection;
  byId("add").onclick = toggleLinking;
  on("follow", (sentence) => goTo(sentence, "went"));
  on("open", openInTable);
}

// Where the sheet's cursor goes when a control changes. It stays if that only shows more.
function placeAfterChange(control) {
  if (control.id === "neighbours") return sheetCursor.pair();
  return control.id === "sides-order" && !control.checked ? currentItem()?.number : undefined;
}

function swapSides() {
  const [left, right] = sideSelects;
  [left.selectedIndex, right.selectedIndex] = [right.selectedIndex, left.selectedIndex];
  showSides(currentItem()?.number);
  emit("moved");
}

function connectFilters() {
  const kinds = run.kinds.toSorted((a, b) => (b === run.method) - (a === run.method));
  byId("kind").replaceChildren(...kinds.map((kind) => new Option(kind, kind)));
  const narrow = matchMedia("(max-width: 38rem)");
  narrow.onchange = () => {
    byId("folding").open = !narrow.matches;
  };
  narrow.onchange();
  // After a choice by mouse or touch, the next key is meant for the rows.
  let pointed = false;
  addEventListener("pointerdown", () => {
    pointed = true;
  });
  addEventListener("keydown", () => {
    pointed = false;
  });
  for (const filters of [byId("filters"), byId("sides-options"), byId("neighbours")]) {
    filters.onchange = ({ target }) => {
      showView(view.name, placeAfterChange(target));
      if (target.type !== "number" && (pointed || document.activeElement === document.body))
        focusSheet();
      emit("moved");
    };
  }
}

// Start the page of a run.
function startReport() {
  byId("controls").hidden = byId("marks").hidden = false;
  restoreMarks();
  connectControls();
  connectTable();
  connectFilters();
  connectSearch();
  connectLexicon();
  connectSaving();
  connectMending();
  connectPlot(({ sentence, link }) => {
    goTo(sentence);
    detailCursor.goTo(link);
  });
  on("marked", redraw);
  on("reloaded", () => view.name === "pairs" && showView("pairs", currentItem()));
  connectAddress();
}

// Start the page of `paraext diff`, which has only the changes between two versions.
function startChanges() {
  view.name = "changes";
  document.title = byId("summary").textContent = run.names.join(" → ");
  showParts();
  listDocuments(sideSelects, run.names, [0, 1]);
  for (const menu of sideSelects) menu.disabled = true;
  showSides();
  byId("sides-order").onchange = ({ target }) => showSides(placeAfterChange(target));
}

connectSheet();
connectKeys();
byId("swap").onclick = swapSides;
if (run.changes) startChanges();
else describeRun();
if (run.groups.length) startReport();
