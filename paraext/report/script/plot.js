// A dot plot of two documents: a dot for each link, stronger for a higher score.

import { byId, clamp, counted } from "./dom.js";
import { linksOf, partnerOf, stands } from "./group.js";
import { view } from "./state.js";

const MARGIN = { left: 52, top: 24, right: 16, bottom: 12 };
const REACH = 16; // How near a dot a click must be, in pixels.

// How many times it is enlarged, and where the part shown starts, as shares of each document.
export const lens = { zoom: 1, down: 0, across: 0 };

export function plotAxes() {
  const { clientWidth, clientHeight } = byId("plot");
  const axis = (id, start, end) => {
    const column = byId(id).selectedIndex;
    const count = Math.max(1, view.group.documents[column].texts.length);
    const [first, shown] = [lens[id] * count, count / lens.zoom];
    const step = (end - start) / shown;
    const at = (index) => start + (index + 0.5 - first) * step;
    return { column, count, first, shown, start, end, size: end - start, step, at };
  };
  return {
    down: axis("down", MARGIN.top, clientHeight - MARGIN.bottom),
    across: axis("across", MARGIN.left, clientWidth - MARGIN.right),
  };
}

export function dotsOn({ down, across }) {
  const { first, texts } = view.group.documents[down.column];
  const dots = [];
  for (const sentence of view.group.sentences.slice(first, first + texts.length)) {
    const y = down.at(sentence.index);
    if (y < down.start || y > down.end) continue;
    for (const link of linksOf(sentence, view.lowest)) {
      const { column, index } = partnerOf(link, sentence);
      const x = across.at(index);
      if (column === across.column && x >= across.start && x <= across.end && stands(link)) {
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
  const zoom = lens.zoom > 1 ? ` at ${Number(lens.zoom.toFixed(1))}×` : "";
  byId("plot-summary").textContent =
    down.column === across.column ? "Choose two that differ" : counted(dots.length, "link") + zoom;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  const use = (colour) => {
    pen.fillStyle = style.getPropertyValue(colour);
  };
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${style.fontFamily}`;
  drawGrid(pen, use, axes);

  const radius = clamp(Math.min(down.step, across.step) / 2, dots.length > 400 ? 1.5 : 3, 7);
  use("--accent");
  for (const { x, y, link } of dots) {
    pen.globalAlpha = link.verdict ? 1 : clamp(link.score, 0.25, 1);
    if (radius < 2) {
      pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

function drawGrid(pen, use, { down, across }) {
  const lines = [
    [down, (y, width) => pen.fillRect(across.start, y, across.size, width)],
    [across, (x, width) => pen.fillRect(x, down.start, width, down.size)],
  ];
  use("--page");
  pen.fillRect(across.start, down.start, across.size, down.size);
  pen.textBaseline = "middle";
  for (const [axis, line] of lines) {
    if (view.selected?.column === axis.column) {
      const [at, half] = [axis.at(view.selected.index), Math.max(axis.step / 2, 1)];
      const [from, to] = [at - half, at + half].map((edge) => clamp(edge, axis.start, axis.end));
      use("--selected");
      line(from, to - from);
    }
    pen.textAlign = axis === down ? "right" : "center";
    for (const index of ticks(axis)) {
      const at = axis.at(index);
      use("--line");
      line(Math.round(at), 1);
      use("--quiet");
      pen.fillText(index, ...(axis === down ? [across.start - 6, at] : [at, down.start - 10]));
    }
  }
}

// Round sentence numbers, with room between them.
function ticks({ first, shown, size, at, start, end }) {
  const least = Math.max(1, (shown * 80) / Math.max(size, 80));
  const power = 10 ** Math.floor(Math.log10(least));
  const step = [1, 2, 5, 10].map((k) => k * power).find((own) => own >= least);
  const from = Math.floor(first / step);
  const all = Array.from({ length: shown / step + 2 }, (_, k) => (from + k) * step);
  return all.filter((index) => at(index) >= start && at(index) <= end);
}

export function dotNear({ offsetX, offsetY }, reach = REACH) {
  let [nearest, least] = [null, reach];
  for (const dot of dotsOn(plotAxes())) {
    const distance = Math.hypot(dot.x - offsetX, dot.y - offsetY);
    if (distance < least) [nearest, least] = [dot, distance];
  }
  return nearest;
}
