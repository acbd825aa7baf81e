// A dot plot of two documents: a dot for each link, stronger for a higher score.

const MARGIN = { left: 44, top: 20, right: 8, bottom: 8 };
const REACH = 16; // How near a dot a click must be, in pixels.

function listDocuments({ documents }) {
  ["down", "across"].forEach((id, column) => {
    byId(id).replaceChildren(...documents.map(({ name }) => new Option(name)));
    byId(id).selectedIndex = Math.min(column, documents.length - 1);
  });
}

function plotLayout({ group, lowest }) {
  const { clientWidth, clientHeight } = byId("plot");
  const axis = (id, start, end) => {
    const column = byId(id).selectedIndex;
    const count = Math.max(1, group.documents[column].texts.length);
    const step = (end - start) / count;
    return { column, count, start, end, step, at: (index) => start + (index + 0.5) * step };
  };
  const down = axis("down", MARGIN.top, clientHeight - MARGIN.bottom);
  const across = axis("across", MARGIN.left, clientWidth - MARGIN.right);
  const dots = [];
  for (const sentence of group.sentences) {
    if (sentence.column !== down.column) continue;
    for (const link of linksOf(sentence, lowest)) {
      const { column, index } = partnerOf(link, sentence);
      if (column !== across.column) continue;
      dots.push({ x: across.at(index), y: down.at(sentence.index), sentence, link });
    }
  }
  return { down, across, dots };
}

function drawPlot(view) {
  const canvas = byId("plot");
  const { down, across, dots } = plotLayout(view);
  byId("plot-summary").textContent =
    down.column === across.column ? "Choose two that differ" : counted(dots.length, "link");
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  const style = getComputedStyle(canvas);
  const use = (colour) => (pen.fillStyle = style.getPropertyValue(colour));
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [width, height] = [across.end - across.start, down.end - down.start];
  use("--page");
  pen.fillRect(across.start, down.start, width, height);

  const { selected } = view;
  const band = (axis) => Math.max(axis.step, 2);
  use("--selected");
  if (selected?.column === down.column) {
    pen.fillRect(across.start, down.at(selected.index) - band(down) / 2, width, band(down));
  } else if (selected?.column === across.column) {
    pen.fillRect(across.at(selected.index) - band(across) / 2, down.start, band(across), height);
  }

  pen.font = `11px ${style.fontFamily}`;
  pen.textBaseline = "middle";
  for (const index of ticks(down.count)) {
    use("--line");
    pen.fillRect(across.start, Math.round(down.at(index)), width, 1);
    use("--quiet");
    pen.textAlign = "right";
    pen.fillText(index, across.start - 6, down.at(index));
  }
  for (const index of ticks(across.count)) {
    use("--line");
    pen.fillRect(Math.round(across.at(index)), down.start, 1, height);
    use("--quiet");
    pen.textAlign = "center";
    pen.fillText(index, across.at(index), down.start - 9);
  }

  const radius = clamp(Math.min(down.step, across.step) / 2, dots.length > 200 ? 1.5 : 3, 6);
  use("--accent");
  for (const { x, y, link } of dots) {
    pen.globalAlpha = clamp(link.score, 0.25, 1);
    if (radius < 2) {
      pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    }
  }
}

// Up to five round sentence numbers.
function ticks(count) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(count / 5)));
  const step = [1, 2, 5, 10].map((k) => k * power).find((size) => count / size <= 5);
  return Array.from({ length: Math.ceil(count / step) }, (_, k) => k * step);
}

function sentenceNear(view, { offsetX, offsetY }) {
  let [nearest, least] = [null, REACH];
  for (const { x, y, sentence } of plotLayout(view).dots) {
    const distance = Math.hypot(x - offsetX, y - offsetY);
    if (distance < least) [nearest, least] = [sentence, distance];
  }
  return nearest;
}
