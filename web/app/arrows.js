// Draws the arrows from the cells that were read to the cell that was written.
import { cornerOf } from '#layout';
import { path, round } from '#svg';

/** @import { Arrow, Weight } from '#emphasis' */
/** @import { Box, Layout } from '#layout' */
/** @import { Palette } from '#svg' */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{lines: string, heads: string}} Strokes */

/** @param {Point} point */
const at = ({ x, y }) => `${round(x)} ${round(y)}`;

/**
 * Adds a line from `start` to `end`, curved towards `bend`, with a head of this size.
 * @param {Strokes} strokes
 * @param {Point} start
 * @param {Point} bend
 * @param {Point} end
 * @param {number} size
 */
function addArrow(strokes, start, bend, end, size) {
  const length = Math.hypot(end.x - bend.x, end.y - bend.y) || 1;
  const [dx, dy] = [((end.x - bend.x) / length) * size, ((end.y - bend.y) / length) * size];
  const base = { x: end.x - dx, y: end.y - dy };
  strokes.lines += `M${at(start)}Q${at(bend)} ${at(base)}`;
  if (size === 0) return;
  const wing = (/** @type {number} */ side) => at({ x: base.x + side * dy * 0.42, y: base.y - side * dx * 0.42 });
  strokes.heads += `M${at(end)}L${wing(1)}L${wing(-1)}z`;
}

/**
 * From the foot of one strip to the top of another. Slanting arrows land off centre, so that their
 * heads do not cover each other.
 * @param {Strokes} strokes
 * @param {Box} from
 * @param {Box} to
 * @param {Arrow} arrow
 * @param {number} size
 */
function addBetweenStrips(strokes, from, to, arrow, size) {
  const [a, b] = [cornerOf(from, arrow.source), cornerOf(to, arrow.target)];
  const lean = Math.sign(Math.round(a.x - b.x)) * to.cellWidth * Math.min(0.16 + Math.abs(a.x - b.x) / to.cellWidth / 30, 0.36);
  const leadsDown = from.y < to.y;
  const start = { x: a.x + from.cellWidth / 2, y: a.y + (leadsDown ? from.cellHeight : 0) };
  const end = { x: b.x + to.cellWidth / 2 + lean, y: b.y + (from.y > to.y ? to.cellHeight + 1 : -1) };
  const bend = { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 - (from === to ? 26 : 0) };
  addArrow(strokes, start, bend, end, to.cellWidth < 9 && arrow.weight !== 'focus' ? 0 : size);
}

/**
 * The middle one of some cells, which stands for them all.
 * @param {Box} box
 * @param {number[]} positions
 */
function middleOf(box, positions) {
  const sorted = [...new Set(positions)].sort((a, b) => a - b);
  const { x, y } = cornerOf(box, sorted[sorted.length >> 1]);
  return { x: x + box.cellWidth / 2, y: y + box.cellHeight / 2 };
}

/**
 * Moves a cell's centre to its edge, in the direction of another point.
 * @param {Box} box
 * @param {Point} centre
 * @param {Point} towards
 */
function toEdge(box, centre, towards) {
  const [dx, dy] = [towards.x - centre.x, towards.y - centre.y];
  const scale = Math.min((box.cellWidth / 2 + 1) / Math.abs(dx), (box.cellHeight / 2 + 1) / Math.abs(dy), 1);
  return { x: centre.x + dx * scale, y: centre.y + dy * scale };
}

/**
 * @param {Strokes} strokes
 * @param {Box} from
 * @param {Box} to
 * @param {Arrow[]} arrows
 */
function addBundle(strokes, from, to, arrows) {
  const start = middleOf(from, arrows.map((arrow) => arrow.source));
  const end = middleOf(to, arrows.map((arrow) => arrow.target));
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  // It bows upwards, over whatever lies between two matrices of one band.
  const bow = from === to ? 0.5 : Math.abs(dx) > Math.abs(dy) ? 0.16 : 0.08;
  const side = dx < 0 ? -bow : bow;
  const bend = { x: start.x + dx / 2 + dy * side, y: start.y + dy / 2 - dx * side };
  addArrow(strokes, toEdge(from, start, bend), bend, toEdge(to, end, bend), 10);
}

/**
 * @param {Layout} layout
 * @param {Arrow[]} arrows
 * @param {Weight} weight
 */
function strokesOf(layout, arrows, weight) {
  const strokes = { lines: '', heads: '' };
  /** @type {Map<string, {from: Box, to: Box, arrows: Arrow[]}>} */
  const bundles = new Map();
  for (const arrow of arrows) {
    const [from, to] = [layout.boxes.get(arrow.from), layout.boxes.get(arrow.to)];
    if (arrow.weight !== weight || !from || !to) continue;
    if (arrow.from.isStrip && arrow.to.isStrip) {
      addBetweenStrips(strokes, from, to, arrow, weight === 'focus' ? 8.5 : 7);
    } else {
      const key = `${arrow.from.index} ${arrow.to.index}`;
      const bundle = bundles.get(key) ?? { from, to, arrows: [] };
      bundles.set(key, bundle).get(key)?.arrows.push(arrow);
    }
  }
  for (const bundle of bundles.values()) {
    const groups = bundle.arrows.length > 2 ? [bundle.arrows] : bundle.arrows.map((arrow) => [arrow]);
    for (const group of groups) addBundle(strokes, bundle.from, bundle.to, group);
  }
  return strokes;
}

/**
 * Those that go under the cells, and those that go over them.
 * @param {Layout} layout
 * @param {Arrow[]} arrows
 * @param {Palette} palette
 */
export function drawArrows(layout, arrows, palette) {
  const hasFocus = arrows.some((arrow) => arrow.weight === 'focus');
  const areMany = [...layout.boxes.values()].some((box) => box.stage.isStrip && box.cellWidth < 9);
  const draw = (/** @type {Weight} */ weight, /** @type {string} */ colour, width = 1, opacity = 1) => {
    const { lines, heads } = strokesOf(layout, arrows, weight);
    const halo = weight === 'focus' ? path(lines, { fill: 'none', stroke: palette.paper, 'stroke-width': width + 2.4, opacity: 0.7 }) : '';
    const line = path(lines, { class: `arrow ${weight}`, fill: 'none', stroke: colour, 'stroke-width': width, opacity });
    return halo + line + path(heads, { class: `head ${weight}`, fill: colour, opacity });
  };
  return {
    under: draw('past', palette.faint, areMany ? 0.5 : 1.1, hasFocus ? 0.45 : 0.75),
    over: draw('present', palette.written, areMany ? 0.7 : 1.6, hasFocus ? 0.45 : 1) + draw('focus', palette.written, areMany ? 1.2 : 2.3),
  };
}
