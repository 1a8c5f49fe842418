// Where each stage's cells go in a figure of a given width: matrices side by side, with a band for
// each kind of memory, and under them the strips, one beneath the other.
import { upTo } from '#clip';

/** @import { Stage, Stages } from '#stages' */

/**
 * @typedef {object} Box
 * @property {Stage} stage
 * @property {number} x
 * @property {number} y
 * @property {number} cellWidth
 * @property {number} cellHeight
 * @property {number[]} xs the left edge of each column, from `x`
 * @property {number[]} ys likewise
 * @property {number} width
 * @property {number} height
 * @property {number} foot the room under a strip for the values of a trace
 * @property {boolean} isHeaded whether a strip has its indices over it
 */

/**
 * @typedef {object} Layout
 * @property {Map<Stage, Box>} boxes
 * @property {number} width
 * @property {number} height
 * @property {boolean} hasSideLabels
 * @property {number} labelEdge where those end
 * @property {number} hidden strips that lie too far from the present to be drawn
 */

/** @typedef {{width: number, height: number, showsValues: boolean}} Room */

export const MARGIN = 14;
const BREAK = 7; // between cells that are not neighbours in memory
const SIDE_LABEL = 104;
const GRID_HEADING = 40;
const GRID_GAP = 26;
const MOST_STRIPS = 12;
const DENSE = 7;
const CHARACTER = 7.6;

/**
 * @param {number[]} indices
 * @param {number} size
 */
function edges(indices, size) {
  let next = 0;
  return indices.map((index, i) => {
    const edge = next + (i > 0 && index !== indices[i - 1] + 1 ? Math.min(BREAK, size) : 0);
    next = edge + size;
    return edge;
  });
}

/**
 * @param {Stage} stage
 * @param {number} cellWidth
 * @param {number} cellHeight
 * @returns {Box}
 */
function makeBox(stage, cellWidth, cellHeight) {
  const [xs, ys] = [edges(stage.sheet.columns, cellWidth), edges(stage.sheet.rows, cellHeight)];
  const [width, height] = [(xs.at(-1) ?? 0) + cellWidth, (ys.at(-1) ?? 0) + cellHeight];
  return { stage, x: 0, y: 0, cellWidth, cellHeight, xs, ys, width, height, foot: 0, isHeaded: false };
}

/** The width of a cell in which any of the sheet's values can be read. @param {Stage} stage */
function legibleWidth({ sheet }) {
  let { longest } = sheet;
  if (sheet.form === 'table') longest = Math.max(longest, ...sheet.columnNames.map((name) => name.length));
  return Math.min(longest, 8) * CHARACTER + 10;
}

/** @param {Stage} stage */
export function rowLabelWidth({ sheet }) {
  return `${sheet.rows.at(-1)}`.length * 6.5 + 8;
}

// ---- Matrices

/**
 * Global memory on top; under it, shared memory and the threads' own values.
 * @param {Stage[]} grids
 * @param {number} across how many fit side by side
 */
function gridBands(grids, across) {
  const isGlobal = (/** @type {Stage} */ { sheet }) => sheet.space === 'global' || sheet.space === 'constant';
  const bands = grids.length <= across ? [grids] : [grids.filter(isGlobal), grids.filter((grid) => !isGlobal(grid))];
  return bands.flatMap((band) =>
    upTo(Math.ceil(band.length / across)).map((line) => band.slice(line * across, (line + 1) * across)),
  );
}

/**
 * @param {Stage} stage
 * @param {number} width
 * @param {number} height
 * @param {boolean} showsValues
 */
function fitGrid(stage, width, height, showsValues) {
  const { rows, columns, form } = stage.sheet;
  const legible = legibleWidth(stage);
  if (showsValues) return makeBox(stage, legible, 22);
  const breaks = (/** @type {number[]} */ list) => list.filter((index, i) => i > 0 && index !== list[i - 1] + 1).length;
  const across = (width - rowLabelWidth(stage) - BREAK * breaks(columns)) / columns.length;
  const down = (height - BREAK * breaks(rows)) / rows.length;
  if (form === 'table') return makeBox(stage, Math.min(across, legible), Math.max(Math.min(down, 22), rows.length > 32 ? 4 : 15));
  const side = Math.max(Math.min(across, down, 44), 2);
  return makeBox(stage, side, side);
}

/** A table is of little use until its values can be read, and it can scroll. @param {Box} box */
const roominess = ({ stage, cellWidth }) => (stage.sheet.form === 'table' ? 30 * (cellWidth / legibleWidth(stage)) ** 4 : cellWidth);

/**
 * @param {Stage[]} grids
 * @param {Room} room
 * @param {number} most side by side
 */
function arrange(grids, room, most) {
  const bands = gridBands(grids, most);
  const across = Math.max(...bands.map((band) => band.length));
  const share = (room.width - 2 * MARGIN - GRID_GAP * (across - 1)) / across;
  const height = Math.max(room.height / bands.length - GRID_HEADING - GRID_GAP, 96);
  const boxes = bands.map((band) => band.map((grid) => fitGrid(grid, share, height, room.showsValues)));
  const smallest = Math.min(...boxes.flat().map(roominess));
  const total = boxes.reduce((sum, band) => sum + GRID_HEADING + Math.max(...band.map((box) => box.height)), 0);
  return { boxes, across, share, merit: smallest * Math.min(room.height / total, 1) ** 3 };
}

/**
 * Of the ways to fill the rows, the one that makes the smallest cells largest.
 * @param {Stage[]} grids
 * @param {Room} room
 * @param {Layout} layout
 */
function placeGrids(grids, room, layout) {
  const choices = [3, 4, 2, 1].map((most) => arrange(grids, room, most));
  const { boxes, across, share } = choices.reduce((best, other) => (other.merit > best.merit * 1.2 ? other : best));
  const taken = (/** @type {Box | undefined} */ box) => (box ? box.width + rowLabelWidth(box.stage) : 0);
  const widths = upTo(across).map((i) => Math.max(share, ...boxes.map((band) => taken(band[i]))));
  for (const band of boxes) {
    let x = MARGIN;
    band.forEach((box, i) => {
      box.x = x + (widths[i] - taken(box)) / 2 + rowLabelWidth(box.stage);
      box.y = layout.height + GRID_HEADING;
      layout.boxes.set(box.stage, box);
      x += widths[i] + GRID_GAP;
    });
    layout.width = Math.max(layout.width, x - GRID_GAP + MARGIN);
    layout.height += GRID_HEADING + Math.max(...band.map((box) => box.height)) + GRID_GAP;
  }
}

// ---- Strips

/**
 * Of very many, a page around the present. Pages overlap, so that arrows have somewhere to start.
 * @param {Stage[]} strips
 * @param {number} frame
 */
export function stripsInView(strips, frame) {
  if (strips.length <= MOST_STRIPS) return strips;
  const present = Math.max(strips.findLastIndex((strip) => strip.first >= 0 && strip.first <= frame), 0);
  const page = MOST_STRIPS - 4;
  const first = Math.min(Math.max(Math.floor((present - 3) / page) * page, 0), strips.length - MOST_STRIPS + 2);
  const shown = strips.slice(first, first + MOST_STRIPS - 1);
  const isRead = (/** @type {Stage} */ strip) => strip.first < 0 && strip.last === Infinity;
  return [...strips.slice(0, first).filter(isRead).slice(0, 2), ...shown];
}

/**
 * @param {Stage[]} strips
 * @param {Room} room
 * @param {boolean} hasTrace
 * @param {Layout} layout
 */
function placeStrips(strips, room, hasTrace, layout) {
  const widest = Math.max(...strips.map((strip) => strip.sheet.size));
  const lowest = Math.min(...strips.map((strip) => strip.shift));
  const span = Math.max(...strips.map((strip) => strip.shift + strip.sheet.size)) - lowest;
  // Strips are lined up with their sources only while that costs little room.
  const linesUp = span <= widest * 1.3 + 2;
  const columns = linesUp ? span : widest;
  const left = MARGIN + (layout.hasSideLabels ? SIDE_LABEL : 0);
  const legible = Math.max(...strips.map(legibleWidth));
  const right = MARGIN + (strips.some(({ sheet }) => sheet.owners.at(-1) === 'halo') ? 18 : 0);
  const fitting = (room.width - left - right - 2 * BREAK) / columns;
  const cellWidth = room.showsValues ? Math.max(legible, fitting > 56 ? 56 : fitting) : Math.min(Math.max(fitting, 0.3), 56);
  const pitch = (room.height - layout.height - 40) / Math.max(strips.length - 0.5, 1);
  const cellHeight = Math.max(Math.min(cellWidth * 0.8, pitch * 0.42, 30), 19);
  const foot = hasTrace ? 16 : 0;
  const extra = foot + (layout.hasSideLabels ? 0 : 16);
  const gap = Math.max(Math.min(pitch - cellHeight - extra, 64), 26);
  const indent = Math.max((room.width - left - right - columns * cellWidth) / 2, 0);
  // Where cells would be mere lines, each array takes the whole width instead.
  const isDense = cellWidth < DENSE;
  const hasHalo = strips.some(({ sheet }) => sheet.owners[0] === 'halo' && sheet.size >= columns - 1);
  layout.labelEdge = left + indent - (hasHalo ? 34 : 12);
  strips.forEach((strip, i) => {
    const own = Math.min((columns * cellWidth) / strip.sheet.size, 44);
    const box = makeBox(strip, isDense ? own : cellWidth, cellHeight);
    box.foot = foot;
    box.isHeaded = strips[i - 1]?.sheet !== strip.sheet;
    box.x = left + indent + (isDense ? 0 : cellWidth * (linesUp ? strip.shift - lowest : (columns - strip.sheet.size) / 2));
    box.y = layout.height + (i === 0 ? (strip.sheet.owners.length ? 34 : 22) : strip.isAside ? 30 : gap) + (layout.hasSideLabels ? 0 : 16);
    layout.boxes.set(strip, box);
    layout.height = box.y + cellHeight + foot;
    layout.width = Math.max(layout.width, box.x + box.width + right);
  });
  layout.height += 26;
}

/**
 * @param {Stages} stages
 * @param {Room} room
 * @param {number} frame
 * @returns {Layout}
 */
export function layOut(stages, room, frame) {
  const all = stages.strips;
  const strips = stripsInView(all, frame);
  const grids = stages.list.filter((stage) => !stage.isStrip);
  /** @type {Layout} */
  const layout = {
    boxes: new Map(),
    width: room.width,
    height: 4,
    hasSideLabels: room.width >= 520,
    labelEdge: 0,
    hidden: all.length - strips.length,
  };
  if (grids.length > 0) placeGrids(grids, { ...room, height: room.height - Math.min(strips.length * 70, room.height / 2) }, layout);
  const hasTrace = stages.clip.frames.some((each) => each.hardware.length > 0);
  if (strips.length > 0) placeStrips(strips, room, hasTrace, layout);
  return layout;
}

/**
 * The top left corner of a cell.
 * @param {Box} box
 * @param {number} position
 */
export function cornerOf(box, position) {
  const count = box.xs.length;
  return { x: box.x + box.xs[position % count], y: box.y + box.ys[Math.floor(position / count)] };
}

/**
 * The cell under a point of the figure, if there is one.
 * @param {Layout} layout
 * @param {number} x
 * @param {number} y
 */
export function cellUnder(layout, x, y) {
  for (const box of layout.boxes.values()) {
    const column = box.xs.findIndex((left) => x >= box.x + left && x < box.x + left + box.cellWidth);
    const row = box.ys.findIndex((top) => y >= box.y + top && y < box.y + top + box.cellHeight);
    if (column >= 0 && row >= 0) return { stage: box.stage, position: row * box.xs.length + column };
  }
  return undefined;
}
