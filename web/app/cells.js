// Draws one stage: its cells, shaded by value, the marks on them, and its labels.
//
// Marks never differ by colour alone: a read is dashed, a write is solid, a fault is crossed.
import { stageTime, tracedCells } from '#emphasis';
import { cornerOf, MARGIN, rowLabelWidth } from '#layout';
import { label, MONO, path, rectangle, round, SANS, tag } from '#svg';

/** @import { Clip, Sheet } from '#clip' */
/** @import { Emphasis, Moment } from '#emphasis' */
/** @import { Box, Layout } from '#layout' */
/** @import { Palette } from '#svg' */

/**
 * @typedef {object} Scene
 * @property {Clip} clip
 * @property {Moment} moment
 * @property {Layout} layout
 * @property {Emphasis} emphasis
 * @property {Palette} palette
 */

const SHADES = 8;
const SPACE_NAMES = { global: 'global', constant: 'constant', shared: 'shared', thread: 'registers' };

/**
 * From 0 to SHADES - 1; -1 if the cell holds no finite number.
 * @param {Sheet} sheet
 * @param {string} text
 */
function shadeOf(sheet, text) {
  const number = text === '' ? NaN : Number(text);
  if (!Number.isFinite(number)) return -1;
  return Math.floor(((number - sheet.lowest) / (sheet.highest - sheet.lowest) || 0) * (SHADES - 0.01));
}

/**
 * A float loses digits until it fits; anything else that is too long becomes an ellipsis.
 * @param {string} text
 * @param {number} room in characters
 */
function fit(text, room) {
  for (let digits = 4; text.length > room && text.includes('.') && digits > 1; digits--) {
    const shorter = `${Number(Number(text).toPrecision(digits))}`.replace(/^(-?)0\./, '$1.');
    if (shorter.length <= room) return shorter;
  }
  return text.length <= room ? text : '…';
}

/**
 * The border of a set of cells.
 * @param {Box} box
 * @param {Set<number> | undefined} cells
 */
export function outline(box, cells) {
  const { xs, ys, cellWidth: width, cellHeight: height } = box;
  let d = '';
  // Each side is drawn as one stroke, so that dashes run on from cell to cell.
  for (const position of cells ?? []) {
    const [column, row] = [position % xs.length, Math.floor(position / xs.length)];
    const has = (/** @type {number} */ across, /** @type {number} */ down) =>
      Math.abs(xs[column + across] - xs[column] - across * width) < 0.01 &&
      Math.abs(ys[row + down] - ys[row] - down * height) < 0.01 &&
      cells?.has(position + across + down * xs.length);
    const { x, y } = cornerOf(box, position);
    for (const side of [-1, 1]) {
      let length = 0;
      if (!has(-1, 0) || has(-1, side)) while (has(length, 0) && !has(length, side)) length++;
      if (length) d += `M${round(x)} ${round(y + (side > 0 ? height : 0))}h${round(length * width)}`;
      length = 0;
      if (!has(0, -1) || has(side, -1)) while (has(0, length) && !has(side, length)) length++;
      if (length) d += `M${round(x + (side > 0 ? width : 0))} ${round(y)}v${round(length * height)}`;
    }
  }
  return d;
}

/**
 * @param {Box} box
 * @param {Iterable<number>} positions
 */
function areaOf(box, positions) {
  // A matrix has thousands of cells but few edges, so each edge becomes text only once.
  const lefts = box.xs.map((x) => `M${round(box.x + x)} `);
  const tops = box.ys.map((y) => rectangle(0, box.y + y, box.cellWidth, box.cellHeight).slice('M0 '.length));
  let d = '';
  for (const position of positions) d += lefts[position % lefts.length] + tops[Math.floor(position / lefts.length)];
  return d;
}

/**
 * Which cells are drawn at full strength: in a strip, those that its round wrote; in a large buffer,
 * those that the block has used lately.
 * @param {Scene} scene
 * @param {Box} box
 * @returns {(position: number) => boolean}
 */
function strengthOf({ clip, moment, emphasis }, { stage }) {
  const { sheet } = stage;
  if (stage.isStrip && stage.first >= 0) {
    const done = stage.writes.filter((write) => clip.hasHappened(write, moment));
    const written = new Set(done.map((write) => sheet.positionOf(write.cell)));
    return (position) => written.has(position);
  }
  const used = emphasis.used.get(stage);
  return stage.isStrip || !used ? () => true : (position) => used.has(position);
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
function drawValues(scene, box) {
  const { clip, moment, palette } = scene;
  const { sheet } = box.stage;
  const [time, isStrong] = [stageTime(box.stage, moment), strengthOf(scene, box)];
  const size = Math.min(box.cellHeight * 0.56, box.cellWidth * 0.5, 15);
  const smallest = Math.min(size, box.cellWidth < 24 && box.stage.isStrip ? 7.5 : 9.5);
  /** Positions by shade, the pale ones first. @type {number[][]} */
  const shaded = [];
  let texts = '';
  let faults = '';
  for (let position = 0; position < sheet.size; position++) {
    const text = clip.text(sheet, position, time);
    const shade = shadeOf(sheet, text);
    if (shade >= 0) (shaded[shade + (isStrong(position) ? SHADES : 0)] ??= []).push(position);
    const isOdd = shade < 0 && /^-?(nan|inf)$/.test(text);
    if (size < 7.5 && !isOdd) continue;
    const fitted = size >= 7.5 ? fit(text, Math.floor((box.cellWidth - 2) / (smallest * 0.6))) : '';
    const { x, y } = cornerOf(box, position);
    if (isOdd && fitted !== text) faults += `M${round(x)} ${round(y)}l${round(box.cellWidth)} ${round(box.cellHeight)}`;
    if (!fitted) continue;
    const ownSize = Math.min(size, (box.cellWidth - 3) / (fitted.length * 0.6));
    texts += label(x + box.cellWidth / 2, y + box.cellHeight / 2 + ownSize * 0.36, fitted, {
      'font-size': ownSize < size ? ownSize : undefined,
      fill: isOdd ? palette.fault : text === '?' || !isStrong(position) ? palette.faint : undefined,
    });
  }
  const fills = shaded.map((positions, shade) => {
    const strength = 0.14 + (0.5 * (shade % SHADES)) / (SHADES - 1);
    const opacity = shade >= SHADES ? strength : strength * 0.3;
    return path(areaOf(box, positions), { fill: palette.spaces[sheet.space], 'fill-opacity': opacity });
  });
  const look = { 'font-family': MONO, 'font-size': size, 'text-anchor': 'middle', fill: palette.ink };
  return {
    fills: fills.join('') + path(faults, { stroke: palette.fault, 'stroke-width': 1.2 }),
    texts: tag('g', { class: 'values', ...look }, texts),
  };
}

/** The lines between the cells. @param {Box} box */
function lattice(box) {
  let d = '';
  if (box.cellWidth >= 5) for (const x of box.xs) d += `M${round(box.x + x)} ${round(box.y)}v${round(box.height)}`;
  if (box.cellHeight >= 5) for (const y of box.ys) d += `M${round(box.x)} ${round(box.y + y)}h${round(box.width)}`;
  return d;
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
function drawMarks({ emphasis, palette }, box) {
  const { stage } = box;
  const hasFocus = emphasis.focusRead.size > 0 || emphasis.focusWritten.size > 0;
  const thickness = Math.min(Math.max(box.cellWidth / 9, 1.3), 2.4);
  const mark = (/** @type {Set<number> | undefined} */ cells, /** @type {boolean} */ isRead, isFocus = false) => {
    const stroke = isRead ? palette.read : palette.written;
    const tint = isFocus ? path(areaOf(box, cells ?? []), { fill: stroke, 'fill-opacity': box.cellWidth >= 18 ? 0.2 : isRead ? 0.45 : 0.8 }) : '';
    return tint + path(outline(box, cells), {
      class: isRead ? 'read' : 'written',
      fill: 'none',
      stroke,
      'stroke-width': hasFocus && !isFocus ? 1.2 : thickness,
      'stroke-dasharray': isRead ? '4 2.5' : undefined,
      'stroke-linecap': isRead ? undefined : 'square',
    });
  };
  const used = stage.isStrip ? '' : outline(box, emphasis.used.get(stage));
  return path(used, { fill: 'none', stroke: palette.faint, 'stroke-width': 1 }) +
    mark(emphasis.read.get(stage), true) + mark(emphasis.written.get(stage), false) +
    mark(emphasis.focusRead.get(stage), true, true) + mark(emphasis.focusWritten.get(stage), false, true);
}

// ---- Labels

/**
 * As many of the numbers as fit: multiples of a power of two, unless a break brings two too near.
 * @param {number[]} indices
 * @param {number} size of a cell
 * @param {number} needed by a label
 */
function labelled(indices, size, needed) {
  const every = 2 ** Math.max(Math.ceil(Math.log2(needed / size)), 0);
  const places = indices.map((_, i) => i).filter((i) => indices[i] % every === 0);
  return places.filter((place, i) => !(places[i + 1] - place < every));
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
function drawIndices({ palette }, box) {
  const { sheet, isStrip } = box.stage;
  const names = sheet.columns.map((column, i) => {
    const name = sheet.columnNames[i] ?? `${column}`;
    return name.replace(/^\[(-?\d+)\]/, '$1');
  });
  const needed = Math.max(...names.map((name) => name.length)) * 6.2 + 5;
  let texts = '';
  for (const i of sheet.form === 'table' ? names.keys() : labelled(sheet.columns, box.cellWidth, needed)) {
    if (!isStrip) texts += label(box.x + box.xs[i] + box.cellWidth / 2, box.y - 5, names[i].slice(-Math.max(box.cellWidth / 5.5, 4)), { 'text-anchor': 'middle' });
    else if (box.cellWidth < 30) texts += label(box.x + box.xs[i] + box.cellWidth / 2, box.y - 4, names[i], { 'text-anchor': 'middle' });
    else texts += label(box.x + box.xs[i] + 2, box.y - 4, names[i]);
  }
  for (const i of isStrip ? [] : labelled(sheet.rows, box.cellHeight, 13)) {
    texts += label(box.x - 5, box.y + box.ys[i] + box.cellHeight / 2 + 3.5, `${sheet.rows[i]}`, { 'text-anchor': 'end' });
  }
  return tag('g', { 'font-family': MONO, 'font-size': 10, fill: palette.faint }, texts);
}

/**
 * Brackets over a strip: its halo, or the blocks that its cells belong to.
 * @param {Scene} scene
 * @param {Box} box
 */
function drawOwners({ palette, layout }, box) {
  const { owners, space } = box.stage.sheet;
  const boxes = [...layout.boxes.values()];
  const isFoot = box === boxes.at(-1);
  const isHead = box === boxes.find(({ stage }) => stage.isStrip && !stage.isAside);
  if (space === 'global' && (box.stage.isAside || !(isFoot || isHead))) return '';
  let markup = '';
  for (let first = 0, end = 1; first < owners.length; first = end++) {
    while (owners[end] === owners[first]) end++;
    const [left, right] = [box.x + box.xs[first], box.x + box.xs[end - 1] + box.cellWidth];
    if (!owners[first]) continue;
    const fits = right - left > owners[first].length * 5.6;
    const look = { 'font-size': 10.5, 'text-anchor': 'middle', fill: palette.faint };
    if (space === 'shared') {
      let hatching = '';
      for (let x = left; x + 5 <= right; x += 5) hatching += `M${round(x)} ${round(box.y + box.cellHeight)}l5 -5`;
      const side = first === 0 ? { x: left - 4, anchor: 'end' } : { x: right + 4, anchor: 'start' };
      markup += path(hatching + `M${round(first === 0 ? right : left)} ${round(box.y)}v${round(box.cellHeight)}`, { stroke: palette.ink, opacity: 0.6 }) +
        label(side.x, box.y + box.cellHeight / 2 + 4, owners[first], { ...look, 'text-anchor': side.anchor, 'font-style': 'italic' });
    } else {
      const [y, tick] = isFoot ? [box.y + box.cellHeight + 7 + box.foot, -3] : [box.y - 17, 3];
      markup += path(`M${round(left + 2)} ${y + tick}v${-tick}H${round(right - 2)}v${tick}`, { fill: 'none', stroke: palette.rule }) +
        label((left + right) / 2, y + (isFoot ? 12 : -3), fits ? owners[first] : '', look);
    }
  }
  return markup;
}

/**
 * A loop written on one line has moved its counter on by the time the line is over.
 * @param {Clip} clip
 * @param {number} index of a frame
 */
function roundOf({ frames }, index) {
  const [before, frame] = [frames[index - 1], frames[index]];
  return (before?.line === frame.line && before.round) || frame.round || `line ${frame.line}`;
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
function drawName({ clip, layout, palette }, box) {
  const { sheet, isStrip, first } = box.stage;
  const rows = Math.ceil(sheet.length / sheet.width);
  const when = first >= 0 && box.stage.previous ? roundOf(clip, first) : '';
  const shape = isStrip || sheet.form === 'table' ? '' : ` ${rows}×${sheet.width}`;
  const note = (isStrip && when) || SPACE_NAMES[sheet.space] + shape;
  const name = { 'font-family': MONO, 'font-size': 14, 'font-weight': 700, fill: palette.ink };
  const small = { 'font-family': SANS, 'font-size': 11, fill: palette.faint };
  if (isStrip && layout.hasSideLabels) {
    const [x, y] = [layout.labelEdge, box.y + box.cellHeight / 2];
    const shrunk = (/** @type {string} */ text, /** @type {number} */ size) => Math.max(Math.min(size, 150 / text.length), 7);
    return label(x, y - 1, sheet.name, { ...name, 'font-size': shrunk(sheet.name, 14), 'text-anchor': 'end' }) +
      label(x, y + 12, note, { ...small, 'font-size': shrunk(note, 11), 'text-anchor': 'end' });
  }
  const x = isStrip ? MARGIN : box.x - Math.min(rowLabelWidth(box.stage), Math.max(150 - box.width, 0));
  const y = box.y - (isStrip && !box.isHeaded ? 5 : isStrip && box.stage.index === 0 && sheet.owners.length ? 32 : 20);
  if (!isStrip && !layout.hasSideLabels) return label(box.x, y, sheet.name, name);
  const halo = { stroke: palette.paper, 'stroke-width': 3, 'paint-order': 'stroke' };
  return label(x, y, sheet.name, { ...name, ...halo }) + label(x + sheet.name.length * 8.5 + 6, y, note, { ...small, ...halo });
}

/**
 * The GPU's values under a strip's; on a matrix, a cross on each cell that differs.
 * @param {Scene} scene
 * @param {Box} box
 */
function drawTrace({ clip, moment, palette, layout }, box) {
  const { stage } = box;
  const last = Math.min(moment.frame, stage.last);
  const cells = tracedCells(clip, stage.sheet, stage.isStrip ? stage.first : last, last);
  if (!cells) return '';
  const differing = [...cells].filter(([, cell]) => cell.differs).map(([position]) => position);
  const verdict = `${clip.run.traceName}: ${differing.length ? `${differing.length} ≠` : 'same'}`;
  const look = { 'font-size': 10.5, fill: differing.length ? palette.fault : palette.faint };
  const y = box.y + box.height + 13;
  let markup = drawCrosses(box, differing, palette);
  if (!stage.isStrip) return markup + label(box.x, y, verdict, look);
  if (layout.hasSideLabels) markup += label(layout.labelEdge, y + 1, verdict, { ...look, 'text-anchor': 'end' });
  for (const [position, { text, differs }] of cells) {
    const fitted = fit(text, Math.floor(box.cellWidth / 6.5) - Number(differs));
    markup += label(box.x + box.xs[position] + box.cellWidth / 2, y, differs ? `≠${fitted}` : fitted, {
      'font-family': MONO, 'font-size': 11, 'font-style': 'italic', 'text-anchor': 'middle', fill: differs ? palette.fault : palette.faint,
    });
  }
  return tag('g', { class: 'trace' }, markup);
}

/**
 * A thick border, and a cross at the corner.
 * @param {Box} box
 * @param {number[]} positions
 * @param {Palette} palette
 */
export function drawCrosses(box, positions, palette) {
  const crosses = positions.map((position) => {
    const { x, y } = cornerOf(box, position);
    return `M${round(x + box.cellWidth - 4)} ${round(y - 4)}l8 8m0 -8l-8 8`;
  });
  return path(areaOf(box, positions) + crosses.join(''), { class: 'fault', fill: 'none', stroke: palette.fault, 'stroke-width': 2.4 });
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
export function drawStage(scene, box) {
  const { palette, moment } = scene;
  const { stage } = box;
  const border = rectangle(box.x, box.y, box.width, box.height);
  const headings = drawName(scene, box) + (stage.isStrip && !box.isHeaded ? '' : drawIndices(scene, box));
  if (stage.isStrip && stage.first > moment.frame) {
    const ghost = path(border + lattice(box), { fill: 'none', stroke: palette.rule, 'stroke-dasharray': '2 3' });
    return tag('g', { opacity: 0.65 }, ghost + headings);
  }
  const { fills, texts } = drawValues(scene, box);
  const markup = path(border, { fill: palette.paper }) + fills +
    path(lattice(box), { stroke: palette.rule, 'stroke-width': box.cellWidth < 12 ? 0.4 : 1 }) +
    path(border, { fill: 'none', stroke: palette.faint, 'stroke-width': 0.8 }) +
    (stage.isStrip && box.isHeaded ? drawOwners(scene, box) : '') + drawMarks(scene, box) + texts + headings + drawTrace(scene, box);
  return tag('g', { class: 'stage', 'data-name': stage.sheet.name, 'data-stage': `${stage.index}` }, markup);
}
