// @ts-check
// Plays a timeline: draws the board, the search tree and the plot of depth for one frame at a time.

/**
 * @typedef {{ text: string, conflict: number | null }} Caption
 * @typedef {{ first: number, before: number[], frames: number[][] }} Segment
 * @typedef {object} Timeline
 * @property {{ rows: number, cols: number }} board
 * @property {"path" | "queens" | "knights"} pieces
 * @property {boolean} has_numbered_squares
 * @property {number} steps
 * @property {Segment[]} segments
 * @property {Caption[]} captions
 * @property {[number, number][]} depths
 * @typedef {{ step: number, marks: [number, string][] }} Finding
 * @typedef {{ cell: number, below: Entry | null, depth: number }} Entry One square of a stack.
 * @typedef {{ step: number, caption: Caption, top: Entry | null, before: Entry | null }} Frame
 */

/** The side of a square, and the room for the numbers of rows and columns, in the board's units. */
const SQUARE = 10;
const MARGIN = 5;
/** On a board with a longer side, the numbers would be too small to read. */
const LONGEST_NUMBERED = 24;
/** The size in pixels of one step, and of one level, in the search tree. */
const TREE_STEP = 28;
const TREE_LEVEL = 24;
const PAGE_OF_STEPS = 100;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{ timeline: Timeline, finding: Finding | null }} */
const { timeline, finding } = JSON.parse(byId("data").textContent ?? "");
const { rows, cols } = timeline.board;
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const frames = unroll();
const findingIndex = frames.findIndex((frame) => frame.step === finding?.step);
const isNumbered = Math.max(rows, cols) <= LONGEST_NUMBERED;
const firstVisits = findFirstVisits();

let shown = 0;
/** The request for the next animation frame, which is 0 while paused. */
let playing = 0;

/** Frames share the entries that their stacks have in common, so any frame can be shown at once. */
function unroll() {
  /** @type {(below: Entry | null, cell: number) => Entry | null} */
  const push = (below, cell) => ({ cell, below, depth: (below?.depth ?? 0) + 1 });
  /** @type {Frame[]} */
  const all = [];
  for (const segment of timeline.segments) {
    let top = segment.before.reduce(push, null);
    segment.frames.forEach(([caption, kept, ...added], index) => {
      const before = top;
      while (top && top.depth > kept) top = top.below;
      top = added.reduce(push, top);
      all.push({ step: segment.first + index, caption: timeline.captions[caption], top, before });
    });
  }
  return all;
}

/** For each cell, the index of the first frame that ends on it. */
function findFirstVisits() {
  /** @type {Map<number, number>} */
  const visits = new Map();
  frames.forEach(({ top }, index) => {
    if (top && !visits.has(top.cell)) visits.set(top.cell, index);
  });
  return visits;
}

/**
 * The entries from `top` down to the depth `lowest`, with the lowest first.
 * @param {Entry | null} top
 */
function stack(top, lowest = 1) {
  const entries = [];
  for (let entry = top; entry && entry.depth >= lowest; entry = entry.below) entries.push(entry);
  return entries.reverse();
}

/** @param {number} cell */
function place(cell) {
  const row = Math.floor(cell / (cols + 1));
  const col = cell % (cols + 1);
  const isOnBoard = row < rows && col < cols;
  // What is off the board is drawn just beyond its edge.
  const x = Math.min(col + 0.5, cols + 0.1) * SQUARE;
  const y = Math.min(row + 0.5, rows + 0.1) * SQUARE;
  // The odometer numbers the squares from the bottom left.
  const number = (rows - 1 - row) * cols + col;
  return { row, col, number, isOnBoard, x, y };
}

/**
 * @param {Element} parent
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {string | number} [text]
 */
function draw(parent, name, attributes, text = "") {
  const element = document.createElementNS(byId("board").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = String(text);
  return parent.appendChild(element);
}

/** Draws the empty board, and gives the layer for the pieces. */
function drawSquares() {
  const svg = byId("board");
  const [width, height] = [cols * SQUARE, rows * SQUARE];
  svg.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width + 2 * MARGIN} ${height + 2 * MARGIN}`);
  draw(svg, "rect", { class: "light", width, height });
  let dark = "";
  for (let row = 0; row < rows; row++) {
    for (let col = 1 - (row % 2); col < cols; col += 2) {
      dark += `M${col * SQUARE} ${row * SQUARE}h${SQUARE}v${SQUARE}h${-SQUARE}z`;
    }
  }
  draw(svg, "path", { class: "dark", d: dark });
  const axis = { class: "axis", "font-size": Math.min(4.5, 1.5 + Math.max(rows, cols) / 5) };
  for (let cell = 0; timeline.has_numbered_squares && cell < rows * (cols + 1); cell++) {
    const { number, isOnBoard, x, y } = place(cell);
    const corner = { class: "number", x: x - 4.2, y: y - 3, "font-size": 2.4 };
    if (isOnBoard) draw(svg, "text", corner, number);
  }
  const hasAxes = isNumbered && !timeline.has_numbered_squares;
  for (let index = 0; hasAxes && index < Math.max(rows, cols); index++) {
    const middle = (index + 0.5) * SQUARE;
    if (index < rows) draw(svg, "text", { ...axis, x: -MARGIN / 2, y: middle }, index);
    if (index < cols) draw(svg, "text", { ...axis, x: middle, y: -MARGIN / 2 }, index);
  }
  return draw(svg, "g", { id: "pieces" });
}
const pieces = drawSquares();

/** @param {Frame} frame */
function drawPieces(frame) {
  pieces.replaceChildren();
  const places = stack(frame.top).map((entry) => place(entry.cell));
  if (timeline.pieces === "path") {
    // A dot is a square that has been on the path. Those still on it are drawn over.
    for (const [cell, index] of firstVisits) {
      const { x, y } = place(cell);
      if (isNumbered && index < shown) draw(pieces, "circle", { class: "dot", cx: x, cy: y, r: 0.9 });
    }
    const points = places.map(({ x, y }) => `${x},${y}`).join(" ");
    draw(pieces, "polyline", { class: "trail", points });
    places.forEach(({ x, y }, index) => {
      if (index === places.length - 1) {
        draw(pieces, "circle", { class: "head", cx: x, cy: y, r: 3.8 });
        draw(pieces, "text", { class: "on-head", x, y, "font-size": 6 }, "♞");
      } else if (isNumbered) {
        draw(pieces, "circle", { class: "stop", cx: x, cy: y, r: 2.8 });
        draw(pieces, "text", { x, y, "font-size": index < 99 ? 3.2 : 2.4 }, index + 1);
      }
    });
    return;
  }
  const glyph = timeline.pieces === "queens" ? "♛" : "♞";
  const isConflict = (/** @type {number} */ index) => index === frame.caption.conflict;
  // The piece that conflicts goes on top, as others may share its square.
  const order = [...places.keys()].sort((a, b) => Number(isConflict(a)) - Number(isConflict(b)));
  for (const index of order) {
    const { x, y } = places[index];
    // A piece stands a little low, clear of its square's number.
    const look = { class: isConflict(index) ? "conflict" : "", "font-size": 7 };
    draw(pieces, "text", { ...look, x, y: y + 0.9 }, glyph);
  }
  const cells = stack(frame.top).map((entry) => entry.cell);
  for (const cell of new Set(cells)) {
    const [{ x, y }, count] = [place(cell), cells.filter((other) => other === cell).length];
    const corner = { class: "count", x: x + 4.3, y: y - 3, "font-size": 2.4 };
    if (count > 1) draw(pieces, "text", corner, `×${count}`);
  }
}

function drawMarks() {
  const marks = shown === findingIndex && finding ? finding.marks : [];
  const labels = marks.map(([cell, label], index) => {
    const { x, y } = place(cell);
    // The second mark is drawn inside the first, as the two may be on one square.
    const side = SQUARE - 1 - (index > 0 && cell === marks[0][0] ? 1.6 : 0);
    const box = { x: x - side / 2, y: y - side / 2, width: side, height: side, rx: 1 };
    draw(pieces, "rect", { class: `mark${index}`, ...box });
    return Object.assign(document.createElement("span"), {
      className: `mark${index}`,
      textContent: label,
    });
  });
  if (timeline.pieces === "path" && isNumbered) {
    const dot = { className: "visited", textContent: "was on the path earlier" };
    labels.push(Object.assign(document.createElement("span"), dot));
  }
  byId("legend").replaceChildren(...labels);
}

/** @param {number} count */
const grouped = (count) => count.toLocaleString("en");

/** The first and the last step of each stretch that the page leaves out. */
const gaps = timeline.segments.slice(1).map((segment, index) => {
  const { first, frames } = timeline.segments[index];
  return { from: first + frames.length, to: segment.first - 1 };
});

/**
 * @param {Frame} frame
 * @param {Frame} previous The frame that was shown before it.
 */
function describe(frame, previous) {
  /** @param {Entry | null} entry */
  const name = (entry) => {
    const { row, col, isOnBoard } = place(entry?.cell ?? 0);
    return isOnBoard ? `(${row}, ${col})` : "a square off the board";
  };
  /** @param {Entry} entry */
  const digit = (entry) => {
    const { number, isOnBoard } = place(entry.cell);
    return isOnBoard ? number : "?";
  };
  const [step, steps] = [frame.step, timeline.steps].map(grouped);
  byId("step").textContent = `Step ${step} of ${steps}.`;
  const [low, high] = [frame.step, previous.step].sort((a, b) => a - b);
  const crossed = gaps.filter(({ from, to }) => low < from && to < high);
  const skipped = crossed.reduce((sum, { from, to }) => sum + to - from + 1, 0);
  byId("skipped").textContent = skipped ? `Jumped over ${grouped(skipped)} steps that are left out.` : "";
  byId("caption").textContent = frame.caption.text
    .replace("{new}", name(frame.top))
    .replace("{old}", name(frame.before))
    .replace("{digits}", () => `[${stack(frame.top).map(digit).join(", ")}]`);
  slider.setAttribute("aria-valuetext", `Step ${step}`);
}

/** The index of the frame at the left edge of the search tree. */
function treeStart() {
  const fitting = Math.floor(byId("tree").clientWidth / TREE_STEP);
  return Math.max(0, Math.min(shown - Math.floor(fitting * 0.7), frames.length - fitting));
}

/**
 * How deep the search is in `frame`. The odometer does not look beyond the first piece that conflicts.
 * @param {Frame} frame
 */
const depthOf = ({ top, caption }) => Math.min(top?.depth ?? 0, (caption.conflict ?? Infinity) + 1);

/** Each bar is one stay on a square: steps run across, and its continuations hang below it. */
function drawTree() {
  const svg = byId("tree");
  svg.replaceChildren();
  const first = treeStart();
  const levels = Math.floor(svg.clientHeight / TREE_LEVEL);
  const lowest = Math.max(1, depthOf(frames[shown]) - Math.ceil(levels / 2));
  /** @type {Map<Entry, { from: number, to: number }>} */
  const stays = new Map();
  const end = Math.min(frames.length, first + svg.clientWidth / TREE_STEP);
  for (let index = first; index < end; index++) {
    const deepest = Math.min(lowest + levels - 1, depthOf(frames[index]));
    for (const entry of stack(frames[index].top, lowest).filter(({ depth }) => depth <= deepest)) {
      stays.set(entry, { from: stays.get(entry)?.from ?? index, to: index });
    }
  }
  const now = (shown - first + 0.5) * TREE_STEP;
  draw(svg, "line", { class: "now", x1: now, x2: now, y1: 0, y2: "100%" });
  for (const [entry, { from, to }] of stays) {
    const bar = draw(svg, "g", { class: to < shown ? "past" : from > shown ? "future" : "live" });
    const [x, y] = [(from - first) * TREE_STEP + 1, (entry.depth - lowest) * TREE_LEVEL + 2];
    const [width, height] = [(to - from + 1) * TREE_STEP - 2, TREE_LEVEL - 3];
    draw(bar, "rect", { x, y, width, height, rx: 3 });
    const { row, col, number, isOnBoard } = place(entry.cell);
    const name = timeline.has_numbered_squares ? String(number) : `${row},${col}`;
    const label = isOnBoard ? name : "off";
    const size = label.length > 3 ? 9 : 11;
    draw(bar, "text", { x: x + width / 2, y: y + height / 2, "font-size": size }, label);
  }
  if (first <= findingIndex && findingIndex < end) {
    const x = (findingIndex - first) * TREE_STEP;
    draw(svg, "rect", { class: "fault", x, width: TREE_STEP, height: "100%", fill: "none" });
    const label = { class: "fault-label", x: x < 60 ? x + 75 : x - 4, y: "95%", "font-size": 12 };
    draw(svg, "text", label, "finding");
  }
}

/** How far across the plot `step` is. */
const across = (/** @type {number} */ step) => `${(100 * (step + 0.5)) / (timeline.steps + 1)}%`;

/** Draws the depths, and gives the line that follows the step. */
function drawPlot() {
  const svg = byId("plot");
  const deepest = Math.max(1, ...timeline.depths.map(([, most]) => most));
  // A third more than the deepest leaves room for the label.
  const viewBox = `0 0 ${timeline.depths.length} ${(deepest * 4) / 3}`;
  const area = draw(svg, "svg", { viewBox, preserveAspectRatio: "none" });
  /** @param {0 | 1} bound */
  const outline = (bound) => {
    const tops = timeline.depths.map((depth, x) => `V${(deepest * 4) / 3 - depth[bound]}H${x + 1}`);
    return `M0 ${2 * deepest}${tops.join("")}V${2 * deepest}z`;
  };
  draw(area, "path", { class: "depth", d: outline(0), opacity: 0.45 });
  draw(area, "path", { class: "depth", d: outline(1), opacity: 0.35 });

  const tile = { width: 10, height: 10, patternUnits: "userSpaceOnUse" };
  const hatch = draw(svg, "pattern", { id: "hatch", ...tile, patternTransform: "rotate(45)" });
  draw(hatch, "line", { class: "hatch", y2: 10 });
  gaps.forEach(({ from, to }) => {
    const gap = { x: across(from), width: across(to - from) };
    draw(svg, "rect", { ...gap, y: "88%", height: "12%", fill: "url(#hatch)" });
    byId("gaps").hidden = false;
  });
  draw(svg, "text", { class: "axis start", x: 6, y: 12, "font-size": 12 }, `deepest: ${deepest}`);
  if (finding) {
    const x = across(finding.step);
    draw(svg, "line", { class: "fault", x1: x, x2: x, y2: "100%" });
  }
  return draw(svg, "line", { class: "now", y2: "100%" });
}
const cursor = drawPlot();

/** @param {number} index */
function show(index) {
  const previous = frames[shown];
  shown = Math.max(0, Math.min(index, frames.length - 1));
  const frame = frames[shown];
  slider.value = String(shown);
  for (const end of ["x1", "x2"]) cursor.setAttribute(end, across(frame.step));
  drawPieces(frame);
  drawMarks();
  drawTree();
  describe(frame, previous);
}

function pause() {
  cancelAnimationFrame(playing);
  playing = 0;
  byId("play").textContent = "Play";
  byId("status").setAttribute("aria-live", "polite");
}

/** Plays until the finding or the end, whichever comes next. */
function play() {
  if (shown === frames.length - 1) show(0);
  const stop = shown < findingIndex ? findingIndex : frames.length - 1;
  let [position, then] = [shown, performance.now()];
  const advance = () => {
    const now = performance.now();
    position = Math.min(stop, position + ((now - then) / 1000) * Number(speed.value));
    then = now;
    if (Math.floor(position) !== shown) show(Math.floor(position));
    if (shown === stop) pause();
    else playing = requestAnimationFrame(advance);
  };
  byId("play").textContent = "Pause";
  byId("status").setAttribute("aria-live", "off");
  playing = requestAnimationFrame(advance);
}

/** @param {number} index */
function go(index) {
  pause();
  show(index);
}

/** @type {Record<string, () => void>} */
const buttons = {
  first: () => go(0),
  back: () => go(shown - 1),
  play: () => (playing ? pause() : play()),
  forward: () => go(shown + 1),
  last: () => go(frames.length - 1),
  jump: () => go(finding ? findingIndex : shown),
};
/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  Home: buttons.first,
  ArrowLeft: buttons.back,
  " ": buttons.play,
  ArrowRight: buttons.forward,
  End: buttons.last,
  PageUp: () => go(shown - PAGE_OF_STEPS),
  PageDown: () => go(shown + PAGE_OF_STEPS),
  f: buttons.jump,
  F: buttons.jump,
};

for (const [id, action] of Object.entries(buttons)) {
  document.getElementById(id)?.addEventListener("click", (event) => {
    action();
    // After a click with the mouse, Space should play, and not press that button again.
    if (event.detail > 0) byId(id).blur();
  });
}
document.addEventListener("keydown", (event) => {
  const isForAButton = event.key === " " && event.target instanceof HTMLButtonElement;
  const isModified = event.altKey || event.ctrlKey || event.metaKey;
  const action = keys[event.key];
  if (!action || isForAButton || isModified) return;
  event.preventDefault();
  action();
});
slider.max = String(frames.length - 1);
if (gaps.length > 0) {
  const stretches = gaps.map(({ from, to }) => `${grouped(from)} to ${grouped(to)}`);
  byId("jumps").textContent = `The slider jumps over steps ${stretches.join(", and ")}.`;
  byId("jumps").hidden = false;
}
slider.addEventListener("input", () => go(Number(slider.value)));

/** @type {(event: MouseEvent, id: string) => number} */
const pixelsInto = (event, id) => event.clientX - byId(id).getBoundingClientRect().left;
byId("tree").addEventListener("click", (event) => {
  go(treeStart() + Math.floor(pixelsInto(event, "tree") / TREE_STEP));
});
byId("plot").addEventListener("click", (event) => {
  const step = Math.floor((pixelsInto(event, "plot") / byId("plot").clientWidth) * (timeline.steps + 1));
  go(frames.findLastIndex((frame) => frame.step <= step));
});
window.addEventListener("resize", drawTree);
show(0);
