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
 * @property {boolean} isAside like a filter's weights, its few cells go to every thread
 * @property {boolean} gathers each of its cells is made from many
 * @property {number} row of a strip, from the top
 * @property {number} shift in columns, so that its cells stand under their sources
 */

export class Stages {
  /** @param {Clip} clip */
  constructor(clip) {
    this.clip = clip;
    /** In order of time. @type {Stage[]} */
    this.list = [];
    /** By event: the stage that it reads from or writes to. @type {Stage[]} */
    this.ofEvent = [];
    /** @type {Map<Sheet, Stage>} */
    this.latest = new Map();
    for (const events of clip.eventsOf) this.#addFrame(events);
    for (const sheet of clip.sheets) {
      if (sheet.space !== 'thread' && !sheet.isUsed && this.list.length === 0) this.#open(sheet, -1);
    }
    for (const stage of this.list.toReversed()) this.#findAsides(stage);
    for (const stage of this.list) this.#place(stage);
    this.#lineUpEnds();
    /** From the top. What is aside goes first, so that the main arrows are short. */
    this.strips = this.list.filter((stage) => stage.isStrip).sort((a, b) => Number(b.isAside) - Number(a.isAside));
    this.strips.forEach((strip, row) => (strip.row = row));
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
    const stage = { index, sheet, isStrip, first, last: Infinity, writes: [], previous, isAside: false, gathers: false, row: 0, shift: 0 };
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

  /**
   * The sources of a stage that lie in other sheets, by their stage.
   * @param {Stage} stage
   */
  #sourcesOf(stage) {
    /** @type {Map<Stage, {write: Event, source: Event}[]>} */
    const found = new Map();
    for (const write of stage.writes) {
      for (const source of write.sources) {
        const from = this.ofEvent[source.index];
        if (from.sheet !== stage.sheet) found.set(from, found.get(from) ?? []).get(from)?.push({ write, source });
      }
    }
    return found;
  }

  /** @param {Stage} stage */
  #findAsides(stage) {
    const sources = this.#sourcesOf(stage);
    const targets = new Set(stage.writes.map((write) => write.cell)).size;
    for (const [from, links] of sources) {
      const cells = new Set(links.map(({ source }) => source.cell)).size;
      const pairs = new Set(links.map(({ write, source }) => write.cell * from.sheet.length + source.cell)).size;
      const isBroadcast = sources.size > 1 && cells > 1 && pairs > (cells * targets) / 2 && from.sheet.size < stage.sheet.size;
      from.isAside ||= from.isStrip && (stage.isAside || isBroadcast);
      stage.gathers ||= pairs > 2 * targets && targets > 1;
    }
  }

  /** A result stands under the input of the same index, if it is nearly there already. */
  #lineUpEnds() {
    const buffers = this.list.filter(({ isStrip, isAside, sheet }) => isStrip && !isAside && sheet.space === 'global');
    const [input, output] = [buffers[0], buffers.at(-1)];
    if (!output) return;
    const nudge = input.shift + output.sheet.columns[0] - input.sheet.columns[0] - output.shift;
    if (Math.abs(nudge) > 4) return;
    for (const stage of [output, ...this.#sourcesOf(output).keys()]) {
      if (stage === output || stage.gathers) stage.shift += nudge;
    }
  }

  /** @param {Stage} stage */
  #place(stage) {
    const above = [...this.#sourcesOf(stage)]
      .filter(([from]) => from.isStrip && from.isAside === stage.isAside && from.index < stage.index)
      .sort(([a], [b]) => b.sheet.size - a.sheet.size);
    if (stage.previous) {
      stage.shift = stage.previous.shift;
    } else if (above.length > 0) {
      const [from, links] = above[0];
      const offsets = links.map(({ write, source }) => from.sheet.positionOf(source.cell) - stage.sheet.positionOf(write.cell));
      // Between strips of one length, a slant is the very thing to be seen.
      const isAlike = from.sheet.length === stage.sheet.length && from.sheet.columns[0] === stage.sheet.columns[0];
      stage.shift = from.shift + (isAlike ? 0 : offsets.sort((a, b) => a - b)[offsets.length >> 1]);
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
