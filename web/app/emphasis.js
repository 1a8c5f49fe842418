// Decides what a figure points out at one moment: which cells are marked, and which arrows are drawn.
import { READ } from '#format';
import { lineage } from '#stages';

/** @import { Clip, Event, Sheet, Time } from '#clip' */
/** @import { Stage, Stages } from '#stages' */

/**
 * @typedef {object} Moment
 * @property {number} clip
 * @property {number} frame
 * @property {number} shown see Time
 * @property {number} thread the chosen one, or -1
 * @property {{stage: number, cell: number} | undefined} [cell] the chosen one
 */

/** Cells by stage, as positions. @typedef {Map<Stage, Set<number>>} Cells */

/** @typedef {'past' | 'present' | 'focus'} Weight */
/** @typedef {{from: Stage, source: number, to: Stage, target: number, weight: Weight}} Arrow */

/**
 * @typedef {object} Emphasis
 * @property {Cells} read by the step
 * @property {Cells} written
 * @property {Cells} focusRead by the thread in focus, or on the way to the chosen cell
 * @property {Cells} focusWritten
 * @property {Cells} used by the block since its last barrier or two
 * @property {Arrow[]} arrows
 * @property {number} thread in focus, or -1
 */

/** More arrows than this among strips are no longer a pattern. */
const MOST_ARROWS = 2600;

/**
 * @param {Stages} stages
 * @param {Event[]} events
 * @returns {Cells}
 */
function cellsOf(stages, events) {
  /** @type {Cells} */
  const cells = new Map();
  for (const event of events) {
    const stage = stages.ofEvent[event.index];
    const position = event.sheet.positionOf(event.cell);
    if (!cells.has(stage) && position >= 0) cells.set(stage, new Set());
    if (position >= 0) cells.get(stage)?.add(position);
  }
  return cells;
}

/**
 * @param {Stages} stages
 * @param {Event[]} writes
 * @param {Weight} weight
 * @param {Map<string, Arrow>} arrows a later weight replaces an earlier
 * @param {number} latest the last frame that wrote: only its arrows may pass behind many strips
 */
function addArrows(stages, writes, weight, arrows, latest) {
  for (const write of writes) {
    const to = stages.ofEvent[write.index];
    if (!to.isStrip && weight !== 'focus') continue;
    const target = write.sheet.positionOf(write.cell);
    for (const event of write.sources) {
      const [from, source] = [stages.ofEvent[event.index], event.sheet.positionOf(event.cell)];
      if (source < 0 || target < 0 || (from === to && source === target)) continue;
      if (from.isAside && !to.isAside) continue;
      const isAmongStrips = from.isStrip && to.isStrip && arrows.size < MOST_ARROWS;
      const isClutter = write.frame < latest && to.row - from.row > (weight === 'past' ? 2 : 1);
      if (weight !== 'focus' && (!isAmongStrips || isClutter)) continue;
      arrows.set(`${from.index} ${source} ${to.index} ${target}`, { from, source, to, target, weight });
    }
  }
}

/** An accumulator's own last value is not worth a mark. @param {Event} write */
const otherSources = (write) => write.sources.filter(({ kind, sheet, cell }) => kind === READ || sheet !== write.sheet || cell !== write.cell);

/**
 * A thread away from the edges, which is the more typical; else one that did something.
 * @param {Clip} clip
 * @param {Event[]} events
 */
function typicalThread(clip, events) {
  const [x, y] = clip.data.size;
  const inner = Math.floor(y / 3) * x + Math.floor(x / 3);
  const active = events.filter((event) => event.sources.length > 0);
  const candidates = active.length > 0 ? active : events;
  if (candidates.length === 0 || candidates.some((event) => event.thread === inner)) return inner;
  return candidates[candidates.length >> 1].thread;
}

/**
 * The write that gave the chosen cell the value that its stage shows.
 * @param {Stages} stages
 * @param {Moment} moment
 */
export function chosenWrite(stages, moment) {
  if (!moment.cell) return undefined;
  const stage = stages.list[moment.cell.stage];
  return stages.clip.lastWrite(stage.sheet, moment.cell.cell, stageTime(stage, moment));
}

/**
 * A stage that is over stays as it was at its end.
 * @param {Stage} stage
 * @param {Time} time
 * @returns {Time}
 */
export function stageTime(stage, time) {
  const isOver = time.frame > stage.last;
  if (stage.sheet.space === 'thread' && stage.writes.length > 0) {
    const { frame } = stage.writes[stage.writes.length - 1];
    if (time.frame > frame) return { frame, shown: 0 }; // the variable may since have left its scope
  }
  return isOver ? { frame: stage.last, shown: 0 } : time;
}

/**
 * With matrices, one thread's step is traced back through the tiles to global memory. An
 * accumulator is followed only within the phase, or its sources would be the whole of each matrix.
 * @param {Clip} clip
 * @param {Event[]} writes
 * @param {number} frame
 */
function traceToGlobal(clip, writes, frame) {
  const start = clip.phaseStart(frame);
  return lineage(writes, ({ sheet, frame: at }) => (sheet.space === 'thread' ? at >= start : sheet.space === 'shared'));
}

/**
 * @param {Stages} stages
 * @param {Moment} moment
 * @returns {Emphasis}
 */
export function emphasise(stages, moment) {
  const { clip } = stages;
  const step = clip.stepEvents(moment);
  const writes = step.filter((event) => event.kind !== READ);
  const hasGrids = stages.list.some((stage) => !stage.isStrip);
  let thread = moment.shown > 0 ? clip.actor(moment) : moment.thread;
  const isCrowded = hasGrids || writes.some((write) => stages.ofEvent[write.index].gathers);
  if (thread < 0 && isCrowded) thread = typicalThread(clip, step);

  const own = step.filter((event) => event.thread === thread);
  let focus = own.filter((event) => event.kind !== READ);
  if (hasGrids && moment.shown === 0) focus = traceToGlobal(clip, focus, moment.frame);
  let focusReads = own.filter((event) => event.kind === READ);
  let focusWrites = own.filter((event) => event.kind !== READ);
  if (moment.cell) {
    const write = chosenWrite(stages, moment);
    [thread, focusWrites, focusReads] = [write?.thread ?? -1, write ? [write] : [], []];
    focus = lineage(focusWrites);
  }
  focusReads = focusReads.concat(focus.flatMap(otherSources));

  /** @type {Map<string, Arrow>} */
  const arrows = new Map();
  const latest = writes.at(-1)?.frame ?? moment.frame;
  const past = stages.list.filter((stage) => stage.isStrip && stage.first <= moment.frame).slice(-12);
  for (const stage of past.reverse()) {
    addArrows(stages, stage.writes.filter((write) => clip.hasHappened(write, moment)), 'past', arrows, latest);
  }
  if (!moment.cell) addArrows(stages, writes, 'present', arrows, latest);
  addArrows(stages, focus, 'focus', arrows, latest);

  const reads = step.filter((event) => event.kind === READ).concat(writes.filter((write) => stages.ofEvent[write.index].isStrip).flatMap(otherSources));
  const earlier = clip.phaseStart(Math.max(clip.phaseStart(moment.frame) - 1, 0));
  const recent = hasGrids ? clip.eventsBetween(earlier, moment.frame) : [];
  return {
    read: cellsOf(stages, moment.cell ? [] : reads),
    written: cellsOf(stages, moment.cell ? [] : writes),
    focusRead: cellsOf(stages, focusReads),
    focusWritten: cellsOf(stages, focusWrites),
    used: cellsOf(stages, recent.filter((event) => event.sheet.space === 'global' && clip.hasHappened(event, moment))),
    arrows: [...arrows.values()],
    thread,
  };
}

/**
 * What the trace holds for a sheet, from the last frame within these that has it.
 * @param {Clip} clip
 * @param {Sheet} sheet
 * @param {number} first
 * @param {number} last
 */
export function tracedCells(clip, sheet, first, last) {
  for (let frame = last; frame >= Math.max(first, 0); frame--) {
    const row = clip.frames[frame].hardware.find(([index]) => index === sheet.index);
    if (!row) continue;
    /** @type {Map<number, {text: string, differs: boolean}>} */
    const cells = new Map();
    for (let i = 1; i < row.length; i += 3) cells.set(row[i], { text: clip.run.texts[row[i + 1]], differs: row[i + 2] > 0 });
    return cells;
  }
  return undefined;
}
