// One block's frames, indexed so that any cell can be looked up at any moment.
import { READ, WRITE } from '#format';

/** @import { ClipData, Run, SheetData } from '#format' */

/**
 * @typedef {object} Event
 * @property {number} index
 * @property {number} kind
 * @property {number} thread
 * @property {number} frame
 * @property {Sheet} sheet
 * @property {number} cell
 * @property {string} text '' for an assignment
 * @property {Event[]} sources reads and assignments
 * @property {Event | undefined} previous the last write to its cell before it
 */

/**
 * A frame, and how many of the threads that ran it are shown to have; all of them if it is 0.
 * @typedef {{frame: number, shown: number}} Time
 */

/**
 * The index of the last of a rising list that is at most `value`; -1 if there is none.
 * @param {number[]} list
 * @param {number} value
 */
export function lastAtMost(list, value) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (list[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @param {number} length */
export const upTo = (length) => Array.from({ length }, (_, index) => index);

export class Sheet {
  /**
   * @param {SheetData} data
   * @param {number} index
   * @param {number[]} blockSize
   */
  constructor(data, index, [x, y, z]) {
    this.index = index;
    this.name = data.name;
    this.space = data.space;
    this.form = data.form ?? (y * z > 1 ? 'folded' : 'strip');
    this.length = data.length ?? x * y * z;
    this.width = (data.width ?? x) || this.length;
    this.firstIndex = data.firstIndex ?? 0;
    this.memory = data.memory ?? '';
    this.origin = data.origin ?? '';
    this.rows = data.rows ?? upTo(y * z);
    this.columns = data.columns ?? upTo(x);
    this.rowNames = data.rowNames ?? [];
    this.columnNames = data.columnNames ?? [];
    this.owners = data.owners ?? [];
    this.rowOf = new Map(this.rows.map((row, place) => [row, place]));
    this.columnOf = new Map(this.columns.map((column, place) => [column, place]));
    /** By position: the frames in which the cell changed, and its texts. @type {number[][]} */
    this.changedAt = [];
    /** @type {string[][]} */
    this.texts = [];
    /** By cell. @type {Map<number, Event[]>} */
    this.writes = new Map();
    this.isUsed = false;
    this.longest = 2; // of its texts
    this.lowest = Infinity;
    this.highest = -Infinity;
  }

  /** -1 if the page does not hold the cell. @param {number} cell */
  positionOf(cell) {
    const row = this.rowOf.get(Math.floor(cell / this.width));
    const column = this.columnOf.get(cell % this.width);
    return row === undefined || column === undefined ? -1 : row * this.columns.length + column;
  }

  /** @param {number} position */
  cellAt(position) {
    const count = this.columns.length;
    return this.rows[Math.floor(position / count)] * this.width + this.columns[position % count];
  }

  /** A variable that only the first warp uses need not be drawn for the whole block. */
  dropIdleThreads() {
    if (this.space !== 'thread' || this.form !== 'strip' || this.writes.size === 0) return;
    this.columns = this.columns.slice(0, Math.ceil((Math.max(...this.writes.keys()) + 1) / 32) * 32);
  }

  get size() {
    return this.rows.length * this.columns.length;
  }

  /** "tile[2][3]", as the terminal names it. @param {number} cell */
  cellName(cell) {
    if (this.space === 'thread') return this.name;
    const row = this.rowNames[this.rowOf.get(Math.floor(cell / this.width)) ?? -1];
    const column = this.columnNames[this.columnOf.get(cell % this.width) ?? -1];
    if (this.form === 'strip' && column !== undefined) return this.name + column;
    if (this.form === 'table' && row && column) return `${this.name}${row}.${column}`;
    if (this.form === 'rows' && row && column) return this.name + row + column.replace(/^\d+/, '[$&]');
    return `${this.name}[${cell + this.firstIndex}]`;
  }

  /**
   * @param {number} position
   * @param {number} frame
   * @param {string} text
   */
  addChange(position, frame, text) {
    (this.changedAt[position] ??= []).push(frame);
    (this.texts[position] ??= []).push(text);
    this.longest = Math.max(this.longest, text.length);
    const number = text === '' ? NaN : Number(text);
    if (!Number.isFinite(number)) return;
    this.lowest = Math.min(this.lowest, number);
    this.highest = Math.max(this.highest, number);
  }

  /**
   * @param {number} position
   * @param {number} frame
   */
  textAfter(position, frame) {
    return this.texts[position]?.[lastAtMost(this.changedAt[position], frame)] ?? '';
  }
}

export class Clip {
  /**
   * @param {Run} run
   * @param {number} index
   */
  constructor(run, index) {
    this.run = run;
    this.index = index;
    /** @type {ClipData} */
    this.data = run.clips[index];
    this.frames = this.data.frames;
    this.threadCount = this.data.size[0] * this.data.size[1] * this.data.size[2];
    this.sheets = this.data.sheets.map((sheet, i) => new Sheet(sheet, i, this.data.size));
    /** @type {Event[]} */
    this.events = [];
    /** By frame. @type {Event[][]} */
    this.eventsOf = this.frames.map((_, frame) => this.#readFrame(frame));
    for (const sheet of this.sheets) sheet.dropIdleThreads();
  }

  /** @param {number} frame */
  #readFrame(frame) {
    const { changes, events: end } = this.frames[frame];
    for (const [sheet, ...pairs] of changes) {
      for (let i = 0, position = 0; i < pairs.length; i += 2) {
        position += pairs[i];
        this.sheets[sheet].addChange(position, frame, this.run.texts[pairs[i + 1]]);
      }
    }
    const events = [];
    for (let index = this.frames[frame - 1]?.events ?? 0; index < end; index++) {
      if (this.data.events[index][2] >= 0) events.push(this.#readEvent(index, frame));
    }
    return events;
  }

  /**
   * @param {number} index
   * @param {number} frame
   */
  #readEvent(index, frame) {
    const [kind, thread, sheetIndex, cell, text, ...distances] = this.data.events[index];
    const sheet = this.sheets[sheetIndex];
    const writes = sheet.writes.get(cell) ?? [];
    const sources = distances.map((distance) => this.events[index - distance]).filter(Boolean);
    const previous = writes.at(-1);
    /** @type {Event} */
    const event = { index, kind, thread, frame, sheet, cell, text: this.run.texts[text], sources, previous };
    if (kind !== READ) sheet.writes.set(cell, writes).get(cell)?.push(event);
    sheet.isUsed = true;
    return (this.events[index] = event);
  }

  /** "5" or "(1,2)". @param {number} thread */
  threadName(thread) {
    const [x, y, z] = this.data.size;
    const at = [thread % x, Math.floor(thread / x) % y, Math.floor(thread / x / y)];
    return z > 1 ? `(${at})` : y > 1 ? `(${at.slice(0, 2)})` : `${thread}`;
  }

  /** The thread that has just run, when they are shown one by one; else -1. @param {Time} time */
  actor({ frame, shown }) {
    return this.frames[frame].threads[shown - 1] ?? -1;
  }

  /**
   * @param {Event} event
   * @param {Time} time
   */
  hasHappened(event, time) {
    if (event.frame !== time.frame) return event.frame < time.frame;
    return time.shown === 0 || event.thread <= this.actor(time);
  }

  /**
   * @param {Sheet} sheet
   * @param {number} cell
   * @param {Time} time
   */
  lastWrite(sheet, cell, time) {
    return sheet.writes.get(cell)?.findLast((event) => this.hasHappened(event, time));
  }

  /**
   * @param {Sheet} sheet
   * @param {number} position
   * @param {Time} time
   */
  text(sheet, position, time) {
    if (time.shown === 0) return sheet.textAfter(position, time.frame);
    if (sheet.space === 'thread') {
      return sheet.textAfter(position, position <= this.actor(time) ? time.frame : time.frame - 1);
    }
    const write = this.lastWrite(sheet, sheet.cellAt(position), time);
    if (write?.frame !== time.frame) return sheet.textAfter(position, time.frame - 1);
    return write.text || sheet.textAfter(position, time.frame);
  }

  /** The value that it read, wrote or assigned. @param {Event} event */
  eventText(event) {
    if (event.text || event.kind <= WRITE) return event.text;
    return event.sheet.textAfter(event.cell, event.frame);
  }

  /** The first frame after the barrier, or the gap, that came before this one. @param {number} frame */
  phaseStart(frame) {
    while (frame > 0 && this.frames[frame - 1].kind !== 'barrier' && !this.frames[frame].followsGap) frame--;
    return frame;
  }

  /** What the step did: one thread's line, the block's, or all since the last barrier. @param {Time} time */
  stepEvents(time) {
    const events = this.eventsOf[time.frame];
    if (time.shown > 0) return events.filter((event) => event.thread === this.actor(time));
    if (this.frames[time.frame].kind === 'line') return events;
    return this.eventsBetween(this.phaseStart(time.frame), time.frame);
  }

  /** @param {number} first frame @param {number} last @returns {Event[]} */
  eventsBetween(first, last) {
    return /** @type {Event[]} */ ([]).concat(...this.eventsOf.slice(first, last + 1));
  }

  /** The sheet and the cell of this name, if the page holds it. @param {string} name */
  findCell(name) {
    for (const sheet of this.sheets) {
      if (sheet.space === 'thread' || !name.startsWith(sheet.name)) continue;
      const position = upTo(sheet.size).find((each) => sheet.cellName(sheet.cellAt(each)) === name);
      if (position !== undefined) return { sheet, cell: sheet.cellAt(position) };
    }
    return undefined;
  }
}

/** The write or assignment that gave a source its value, if the clip has it. @param {Event} source */
export const writerOf = (source) => (source.kind === READ ? source.previous : source);
