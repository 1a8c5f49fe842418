// One moment as SVG text. It needs no browser, so the page, a saved slide and the README's figure
// are all the same drawing.
import { drawArrows } from '#arrows';
import { drawCrosses, drawStage } from '#cells';
import { emphasise } from '#emphasis';
import { cornerOf, layOut, MARGIN } from '#layout';
import { escape, label, MONO, path, proseWidth, rectangle, SANS, tag, wrap } from '#svg';

/** @import { Scene } from '#cells' */
/** @import { Clip } from '#clip' */
/** @import { Moment } from '#emphasis' */
/** @import { Room } from '#layout' */
/** @import { Stages } from '#stages' */
/** @import { Palette } from '#svg' */

/**
 * @param {Clip} clip
 * @param {Moment} moment
 */
export function findingsAt({ run }, moment) {
  return run.findings.filter(({ at }) => at?.clip === moment.clip && at.frame === moment.frame);
}

/**
 * What the debugger said of the moment.
 * @param {Clip} clip
 * @param {Moment} moment
 */
export function sentenceAt(clip, moment) {
  const frame = clip.frames[moment.frame];
  const own = frame.sentences[moment.shown > 0 ? moment.shown - 1 : frame.threads.indexOf(moment.thread)];
  if (moment.shown > 0) return own;
  const finding = findingsAt(clip, moment)[0];
  if (finding) return `${finding.headline}.`;
  return own && frame.kind === 'line' ? own : frame.sentence;
}

/**
 * @param {Scene} scene
 * @param {Stages} stages
 */
function drawChoice({ clip, moment, layout, palette }, stages) {
  let markup = '';
  for (const { cell: name } of findingsAt(clip, moment)) {
    const found = name ? clip.findCell(name) : undefined;
    const stage = found && stages.at(found.sheet, moment.frame);
    const box = stage && layout.boxes.get(stage);
    if (box) markup += drawCrosses(box, [found.sheet.positionOf(found.cell)], palette);
  }
  const box = moment.cell && layout.boxes.get(stages.list[moment.cell.stage]);
  if (!box || !moment.cell) return markup;
  const { x, y } = cornerOf(box, box.stage.sheet.positionOf(moment.cell.cell));
  const ring = rectangle(x - 3, y - 3, box.cellWidth + 6, box.cellHeight + 6);
  return markup + path(ring, { class: 'chosen', fill: 'none', stroke: palette.ink, 'stroke-width': 2 });
}

/**
 * @param {Scene} scene
 * @param {number} y
 */
function drawLegend({ clip, emphasis, layout, palette }, y) {
  const swatch = (/** @type {number} */ x) => rectangle(x, y - 10, 16, 12);
  const entries = [
    { text: 'read', draw: (x = 0) => path(swatch(x), { fill: 'none', stroke: palette.read, 'stroke-width': 1.8, 'stroke-dasharray': '4 2.5' }) },
    { text: 'written', draw: (x = 0) => path(swatch(x), { fill: 'none', stroke: palette.written, 'stroke-width': 2 }) },
  ];
  if (emphasis.thread >= 0) {
    const draw = (x = 0) => path(`M${x} ${y - 4}h10m0 -3l6 3l-6 3z`, { fill: palette.written, stroke: palette.written, 'stroke-width': 2 });
    entries.push({ text: `thread ${clip.threadName(emphasis.thread)}`, draw });
  }
  let [x, markup] = [MARGIN, ''];
  for (const { text, draw } of entries) {
    markup += draw(x) + label(x + 22, y, text);
    x += proseWidth(text, 11.5) + 36;
  }
  const more = layout.hidden > 0 ? `${layout.hidden} more rounds at other moments` : '? no value yet';
  if (x + proseWidth(more, 11.5) < layout.width) markup += label(x, y, more);
  return tag('g', { 'font-size': 11.5, fill: palette.faint }, markup);
}

/**
 * @param {number} width
 * @param {number} height
 * @param {string} title
 * @param {string} markup
 */
function document(width, height, title, markup) {
  const [w, h] = [Math.ceil(width), Math.ceil(height)];
  const attributes = { xmlns: 'http://www.w3.org/2000/svg', width: w, height: h, viewBox: `0 0 ${w} ${h}` };
  return tag('svg', { ...attributes, role: 'img', 'aria-label': title, 'font-family': SANS }, markup);
}

/**
 * @param {Stages} stages
 * @param {Moment} moment
 * @param {Room} room
 * @param {Palette} palette
 */
function drawBody(stages, moment, room, palette) {
  const layout = layOut(stages, room, moment.frame);
  const scene = { clip: stages.clip, moment, layout, emphasis: emphasise(stages, moment), palette };
  const { under, over } = drawArrows(layout, scene.emphasis.arrows, palette);
  const cells = [...layout.boxes.values()].map((box) => drawStage(scene, box)).join('');
  const body = cells || label(MARGIN, 30, 'This block uses no shared or global memory.', { fill: palette.faint });
  const height = Math.max(layout.height, 50) + 20;
  return { markup: under + body + over + drawChoice(scene, stages) + drawLegend(scene, height - 8), layout, height, scene };
}

/**
 * @param {Stages} stages
 * @param {Moment} moment
 * @param {Room} room
 * @param {Palette} palette
 */
export function drawFigure(stages, moment, room, palette) {
  const { markup, layout, height, scene } = drawBody(stages, moment, room, palette);
  return { svg: document(layout.width, height, sentenceAt(stages.clip, moment), markup), layout, thread: scene.emphasis.thread };
}

/**
 * The figure as it must be to stand alone: on its own paper, with the kernel's name, the line that
 * has just run, and the sentence.
 * @param {Stages} stages
 * @param {Moment} moment
 * @param {Room} room
 * @param {Palette} palette
 */
export function drawSlide(stages, moment, room, palette) {
  const { clip } = stages;
  const frame = clip.frames[moment.frame];
  const { markup, layout, height } = drawBody(stages, moment, room, palette);
  const heading = [clip.data.heading, `block ${clip.data.blockName}`, frame.round].filter(Boolean).join('   ');
  const source = clip.run.files[frame.file]?.lines[frame.line - 1]?.trim() ?? '';
  const sentence = sentenceAt(clip, moment);
  const lines = wrap(sentence, (layout.width - 2 * MARGIN) / proseWidth('x', 14));
  const code = { 'font-family': MONO, 'font-size': 14, fill: palette.ink, 'xml:space': 'preserve' };
  const [top, total] = [62, 62 + height + 20 * lines.length + 16];
  const caption = lines.map((line, i) => label(MARGIN, top + height + 18 + 20 * i, line, { 'font-size': 14, fill: palette.ink }));
  return document(layout.width, total, sentence,
    tag('title', {}, escape(sentence)) +
    tag('rect', { width: Math.ceil(layout.width), height: Math.ceil(total), rx: 8, fill: palette.paper }) +
    label(MARGIN, 24, heading, { ...code, 'font-weight': 700 }) +
    label(MARGIN, 46, `${frame.line}  ${source}`.slice(0, (layout.width - 2 * MARGIN) / 8.5), { ...code, fill: palette.written }) +
    tag('g', { transform: `translate(0 ${top})` }, markup) + caption.join(''));
}
