// A dot plot of two documents: a dot for each link, stronger for a higher score.

import { byId, clamp, formatCount } from "./dom.js";
import { isNotRejected, linksOf, partnerOf } from "./group.js";
import { view } from "./state.js";

const MARGIN = { left: 52, top: 24, right: 16, bottom: 12 };
const CLICK_RADIUS = 16; // How near a dot a click must be, in pixels.

// How many times it is enlarged, and where the part shown starts, as shares of each document.
export const plotWindow = { zoom: 1, down: 0, across: 0 };

// The axes `down` and `across`. Each has its document's `column` and `count` of sentences, of which
// `shown` are in sight from `first` on. In pixels, it has its `start`, `end` and `size`, the `step`
// from one sentence to the next, and `at(index)` for a sentence's middle.
export function plotAxes() {
  const { clientWidth, clientHeight } = byId("plot");
  const axis = (id, start, end) => {
    const column = byId(id).selectedIndex;
    const count = Math.max(1, view.group.documents[column].texts.length);
    const first = plotWindow[id] * count;
    const shown = count / plotWindow.zoom;
    const step = (end - start) / shown;
    const at = (index) => start + (index + 0.5 - first) * step;
    return { column, count, first, shown, start, end, size: end - start, step, at };
  };
  return {
    down: axis("down", MARGIN.top, clientHeight - MARGIN.bottom),
    across: axis("across", MARGIN.left, clientWidth - MARGIN.right),
  };
}

// The dots in sight, each with its `x`, its `y`, its `link` and the `sentence` on the down axis.
export function dotsOn({ down, across }) {
  const { first, texts } = view.group.documents[down.column];
  const dots = [];
  for (const sentence of view.group.sentences.slice(first, first + texts.length)) {
    const y = down.at(sentence.index);
    if (y < down.start || y > down.end) continue;
    for (const link of linksOf(sentence, view.lowest)) {
      const { column, index } = partnerOf(link, sentence);
      const x = across.at(index);
      if (column === across.column && x >= across.start && x <= across.end && isNotRejected(link)) {
        dots.push({ x, y, sentence, link });
      }
    }
  }
  return dots;
}

export function drawPlot() {
  const canvas = byId("plot");
  if (!canvas.clientWidth) return;
  const axes = plotAxes();
  const { down, across } = axes;
  const dots = dotsOn(axes);
  const zoom = plotWindow.zoom > 1 ? ` at ${Number(plotWindow.zoom.toFixed(1))}×` : "";
  byId("plot-summary").textContent =
    down.column === across.column
      ? "Choose two that differ"
      : formatCount(dots.length, "link") + zoom;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  const setColour = (colour) => {
    context.fillStyle = style.getPropertyValue(colour);
  };
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `12px ${style.fontFamily}`;
  drawGrid(context, setColour, axes);

  const radius = clamp(Math.min(down.step, across.step) / 2, dots.length > 400 ? 1.5 : 3, 7);
  setColour("--accent");
  for (const { x, y, link } of dots) {
    context.globalAlpha = link.verdict ? 1 : clamp(link.score, 0.25, 1);
    if (radius < 2) {
      context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

// Draw the background, the selected sentence's band, and the ticks with their lines.
function drawGrid(context, setColour, { down, across }) {
  const lines = [
    [down, (y, width) => context.fillRect(across.start, y, across.size, width)],
    [across, (x, width) => context.fillRect(x, down.start, width, down.size)],
  ];
  setColour("--page");
  context.fillRect(across.start, down.start, across.size, down.size);
  context.textBaseline = "middle";
  for (const [axis, drawLine] of lines) {
    if (view.selected?.column === axis.column) {
      const at = axis.at(view.selected.index);
      const half = Math.max(axis.step / 2, 1);
      const [from, to] = [at - half, at + half].map((edge) => clamp(edge, axis.start, axis.end));
      setColour("--selected");
      drawLine(from, to - from);
    }
    context.textAlign = axis === down ? "right" : "center";
    for (const index of ticks(axis)) {
      const at = axis.at(index);
      setColour("--line");
      drawLine(Math.round(at), 1);
      setColour("--quiet");
      context.fillText(index, ...(axis === down ? [across.start - 6, at] : [at, down.start - 10]));
    }
  }
}

// The indices to label on an axis: round numbers, with room between them.
function ticks({ first, shown, size, at, start, end }) {
  const leastStep = Math.max(1, (shown * 80) / Math.max(size, 80));
  const power = 10 ** Math.floor(Math.log10(leastStep));
  const step = [1, 2, 5, 10].map((k) => k * power).find((candidate) => candidate >= leastStep);
  const from = Math.floor(first / step);
  const indices = Array.from({ length: shown / step + 2 }, (_, k) => (from + k) * step);
  return indices.filter((index) => at(index) >= start && at(index) <= end);
}

// The dot nearest to a point, or null if none is within `reach` pixels.
export function dotNear({ offsetX, offsetY }, reach = CLICK_RADIUS) {
  let nearest = null;
  let least = reach;
  for (const dot of dotsOn(plotAxes())) {
    const distance = Math.hypot(dot.x - offsetX, dot.y - offsetY);
    if (distance < least) {
      nearest = dot;
      least = distance;
    }
  }
  return nearest;
}
