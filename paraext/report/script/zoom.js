// Zooming and moving the dot plot, by buttons, wheel, keys, dragging or pinching.

import { byId, clamp, emit } from "./dom.js";
import { isNotRejected, linksOf, partnerOf } from "./group.js";
import { dotNear, dotsOn, drawPlot, plotAxes, plotWindow } from "./plot.js";
import { view } from "./state.js";

const FEWEST_SHOWN = 8; // Sentences of the longer document.
const LEAST_DRAG = 5; // A pointer that moves fewer pixels has clicked.
let pendingFrame = 0;

// Enlarge around a point, then move by so many pixels.
function zoomAndPan(factor, point = {}, move = {}) {
  const axes = plotAxes();
  const most = Math.max(axes.down.count, axes.across.count) / FEWEST_SHOWN;
  const zoom = clamp(plotWindow.zoom * factor, 1, most);
  for (const [id, { start, size }] of Object.entries(axes)) {
    const share = id in point ? (point[id] - start) / size : 0.5;
    const first =
      plotWindow[id] + share / plotWindow.zoom - (share + (move[id] ?? 0) / size) / zoom;
    plotWindow[id] = clamp(first, 0, 1 - 1 / zoom);
  }
  plotWindow.zoom = zoom;
  cancelAnimationFrame(pendingFrame);
  pendingFrame = requestAnimationFrame(drawPlot);
  emit("moved");
}

// Draw the plot with the selected sentence and its best partner on the axes, and in sight.
export function showSelectionInPlot() {
  const { selected, lowest } = view;
  if (!selected) return drawPlot();
  const menus = [byId("down"), byId("across")];
  const [selectedMenu, partnerMenu] =
    menus[1].selectedIndex === selected.column ? menus.toReversed() : menus;
  const partners = linksOf(selected, lowest)
    .filter(isNotRejected)
    .map((link) => partnerOf(link, selected));
  const partner =
    partners.find(({ column }) => column === partnerMenu.selectedIndex) ?? partners[0];
  for (const [menu, sentence] of [
    [selectedMenu, selected],
    [partnerMenu, partner],
  ]) {
    if (!sentence) continue;
    menu.selectedIndex = sentence.column;
    const [share, shown] = [
      (sentence.index + 0.5) / sentence.doc.texts.length,
      1 / plotWindow.zoom,
    ];
    if (share < plotWindow[menu.id] || share > plotWindow[menu.id] + shown)
      plotWindow[menu.id] = clamp(share - shown / 2, 0, 1 - shown);
  }
  drawPlot();
}

// The zoom and the part in sight as text, which is empty for the whole plot.
export const zoomText = () =>
  plotWindow.zoom > 1
    ? Object.values(plotWindow)
        .map((value) => Number(value.toPrecision(6)))
        .join("_")
    : "";

// Take the zoom from a text of `zoomText`.
export function readZoom(text) {
  const [zoom, down, across] = text.split("_").map(Number);
  if (!(zoom > 1 && Number.isFinite(zoom + down + across))) return resetZoom();
  const inside = (share) => clamp(share, 0, 1 - 1 / zoom);
  Object.assign(plotWindow, { zoom, down: inside(down), across: inside(across) });
}

export const resetZoom = () => Object.assign(plotWindow, { zoom: 1, down: 0, across: 0 });
const pointOf = ({ offsetX, offsetY }) => ({ down: offsetY, across: offsetX });
const distanceBetween = (p, q) => Math.hypot(p.down - q.down, p.across - q.across);

// Zoom around a dot, so that links stay in sight: the selected sentence's, or the nearest to the
// middle.
function zoomBy(factor) {
  const axes = plotAxes();
  const [offsetY, offsetX] = [axes.down, axes.across].map(({ start, size }) => start + size / 2);
  const dot =
    dotsOn(axes).find(({ link }) => link.a === view.selected || link.b === view.selected) ??
    dotNear({ offsetX, offsetY }, Infinity);
  zoomAndPan(factor, dot ? { down: dot.y, across: dot.x } : {});
}

const PLOT_KEYS = new Map([
  ["+", () => zoomBy(2)],
  ["=", () => zoomBy(2)],
  ["-", () => zoomBy(0.5)],
  ["0", () => zoomAndPan(0)],
  ["ArrowUp", () => zoomAndPan(1, {}, { down: 60 })],
  ["ArrowDown", () => zoomAndPan(1, {}, { down: -60 })],
  ["ArrowLeft", () => zoomAndPan(1, {}, { across: 60 })],
  ["ArrowRight", () => zoomAndPan(1, {}, { across: -60 })],
]);

function connectPointers(canvas, choose) {
  const pointers = new Map();
  let travelled = 0;
  canvas.onpointerdown = (event) => {
    if (!pointers.size) travelled = 0;
    pointers.set(event.pointerId, pointOf(event));
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), pointOf(event)];
    if (!from) return;
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    travelled += distanceBetween(from, to);
    if (other)
      zoomAndPan(distanceBetween(to, other) / Math.max(distanceBetween(from, other), 1), other);
    else zoomAndPan(1, {}, { down: to.down - from.down, across: to.across - from.across });
  };
  canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => pointers.delete(pointerId);
  canvas.onclick = (event) => {
    const dot = travelled < LEAST_DRAG && dotNear(event);
    if (dot) choose(dot);
  };
}

// Connect the plot's controls. `choose` is called with a dot that is clicked.
export function connectPlot(choose) {
  const canvas = byId("plot");
  connectPointers(canvas, choose);
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoomAndPan(2 ** (-event.deltaY / 200), pointOf(event));
  };
  canvas.onkeydown = (event) => {
    if (!PLOT_KEYS.has(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    PLOT_KEYS.get(event.key)();
  };
  byId("zoom-in").onclick = PLOT_KEYS.get("+");
  byId("zoom-out").onclick = PLOT_KEYS.get("-");
  byId("zoom-all").onclick = PLOT_KEYS.get("0");
  byId("down").onchange = byId("across").onchange = () => zoomAndPan(0);
  matchMedia("(prefers-color-scheme: dark)").onchange = drawPlot;
  new ResizeObserver(drawPlot).observe(canvas);
}
