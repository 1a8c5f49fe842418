// Lays a clip's time out in space, as a textbook does. A strip that is rewritten round after round
// gets a row, a *stage*, for each round, so that arrows always lead down the page. A matrix has one
// stage, which changes in place.
import { writerOf } from '#clip';
import { READ } from '#format';

/** @import { Clip, Event, Sheet } from '#clip' */

/**
 * @typedef {object} Stage
 * @property {number} index
 * @property {Sheet} sheet
 * @property {boolean} isStrip
 * @property {number} first the frame of its first write; -1 if it holds what was there before
 * @property {number} last the frame before the sheet's next stage starts
 * @property {Event[]} writes
 * @property {Stage | undefined} previous of the same sheet
 * @property {number} depth how many other sheets its values have passed through
 * @property {number} shift in columns, so that its cells stand under their sources
 */

export class Stages {
  /** @param {Clip} clip */
  constructor(clip) {
    this.clip = clip;
    /** In the order in which they are drawn. @type {Stage[]} */
    this.list = [];
    /** By event: the stage that it reads from or writes to. @type {Stage[]} */
    this.ofEvent = [];
    /** @type {Map<Sheet, Stage>} */
    this.latest = new Map();
    for (const events of clip.eventsOf) this.#addFrame(events);
    for (const sheet of clip.sheets) {
      if (sheet.space !== 'thread' && !sheet.isUsed && this.list.length === 0) this.#open(sheet, -1);
    }
    for (const stage of this.list) this.#place(stage);
  }

  /**
   * @param {Sheet} sheet
   * @param {number} first
   */
  #open(sheet, first) {
    const previous = this.latest.get(sheet);
    if (previous) previous.last = first - 1;
    const [index, isStrip] = [this.list.length, sheet.form === 'strip'];
    /** @type {Stage} */
    const stage = { index, sheet, isStrip, first, last: Infinity, writes: [], previous, depth: 0, shift: 0 };
    this.list.push(stage);
    this.latest.set(sheet, stage);
    return stage;
  }

  /**
   * Whether drawing the write in its sheet's present stage would need an arrow that does not lead
   * down, or would hide the result of an earlier round.
   * @param {Event} write
   * @param {Stage} stage
   */
  #needsNewStage(write, stage) {
    if (!stage.isStrip || stage.first === write.frame) return false;
    if (stage.first < 0) return true;
    const { frames } = this.clip;
    const replaced = write.previous;
    const isLaterRound = replaced && frames[replaced.frame].barriers !== frames[write.frame].barriers;
    if (isLaterRound && this.ofEvent[replaced.index] === stage) return true;
    return write.sources.some((source) => {
      const from = this.ofEvent[source.index];
      if (!from?.isStrip) return false;
      return from === stage ? source.cell !== write.cell : from.index > stage.index && from.first >= 0;
    });
  }

  /** @param {Event[]} events */
  #addFrame(events) {
    for (const read of events) {
      if (read.kind === READ) this.ofEvent[read.index] = this.latest.get(read.sheet) ?? this.#open(read.sheet, -1);
    }
    const writes = events.filter((event) => event.kind !== READ);
    for (const write of writes) {
      const stage = this.latest.get(write.sheet);
      if (!stage || this.#needsNewStage(write, stage)) this.#open(write.sheet, write.frame);
    }
    for (const write of writes) {
      const stage = /** @type {Stage} */ (this.latest.get(write.sheet));
      stage.writes.push(write);
      this.ofEvent[write.index] = stage;
    }
  }

  /** @param {Stage} stage */
  #place(stage) {
    /** @type {Map<Stage, number[]>} */
    const offsets = new Map();
    for (const write of stage.writes) {
      for (const source of write.sources) {
        const from = this.ofEvent[source.index];
        if (from.sheet === stage.sheet) continue;
        stage.depth = Math.max(stage.depth, from.depth + 1);
        if (!from.isStrip || from.index > stage.index) continue;
        const list = offsets.get(from) ?? [];
        list.push(from.shift + from.sheet.positionOf(source.cell) - stage.sheet.positionOf(write.cell));
        offsets.set(from, list);
      }
    }
    if (stage.previous) {
      stage.shift = stage.previous.shift;
    } else if (offsets.size > 0) {
      const [, list] = [...offsets].reduce((a, b) => (b[0].sheet.size > a[0].sheet.size ? b : a));
      stage.shift = list.sort((a, b) => a - b)[list.length >> 1];
    }
  }

  /** The sheet's stage that is on show at this frame. @param {Sheet} sheet @param {number} frame */
  at(sheet, frame) {
    return this.list.find((stage) => stage.sheet === sheet && frame <= stage.last);
  }
}

/**
 * The writes that a value came through, itself first, as far back as the clip goes.
 * @param {Event[]} writes
 * @param {(event: Event) => boolean} follows whether to go on past this one
 */
export function lineage(writes, follows = () => true) {
  const MOST = 4000;
  const found = new Set(writes);
  for (const write of found) {
    for (const source of write.sources) {
      const writer = writerOf(source);
      if (writer && found.size < MOST && follows(writer)) found.add(writer);
    }
  }
  return [...found];
}
