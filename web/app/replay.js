// A run as the page holds it, and the steps that lead from one moment to another.
import { Clip } from '#clip';
import { chosenWrite, stageTime } from '#emphasis';
import { Stages } from '#stages';

/** @import { Event, Sheet } from '#clip' */
/** @import { Moment } from '#emphasis' */
/** @import { Frame, Run } from '#format' */

/** @typedef {1 | -1} Direction */

export class Replay {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    /** Made when first needed. @type {Stages[]} */
    this.made = [];
    /** Each is "file:line". @type {Set<string>} */
    this.breakpoints = new Set();
  }

  /** @param {number} clip */
  stages(clip) {
    return (this.made[clip] ??= new Stages(new Clip(this.run, clip)));
  }

  /**
   * The choices that still mean something are kept.
   * @param {Moment} from
   * @param {number} clip
   * @param {number} frame
   * @returns {Moment}
   */
  moveTo(from, clip, frame, shown = 0) {
    const isSameLaunch = this.run.clips[clip].launch === this.run.clips[from.clip].launch;
    return { clip, frame, shown, thread: isSameLaunch ? from.thread : -1, cell: clip === from.clip ? from.cell : undefined };
  }

  /**
   * The nearest frame, other than the moment's own, that passes a test.
   * @param {Moment} from
   * @param {Direction} direction
   * @param {(frame: Frame, clip: number, index: number) => boolean} test
   */
  seek(from, direction, test) {
    const { clips } = this.run;
    let frame = from.frame + (from.shown > 0 && direction > 0 ? 0 : direction);
    for (let clip = from.clip; clips[clip]; clip += direction) {
      if (clip !== from.clip) frame = direction > 0 ? 0 : clips[clip].frames.length - 1;
      for (; clips[clip].frames[frame]; frame += direction) {
        if (test(clips[clip].frames[frame], clip, frame)) return this.moveTo(from, clip, frame);
      }
    }
    return undefined;
  }

  /**
   * @param {Moment} from
   * @param {Direction} direction
   * @returns {Moment | undefined}
   */
  stepThread(from, direction) {
    // A shuffle or a vote is one step for all its lanes.
    const stepsOf = (/** @type {Moment} */ { clip, frame }) => {
      const { exchanges, threads } = this.run.clips[clip].frames[frame];
      return exchanges ? 0 : threads.length;
    };
    const shown = (from.shown || stepsOf(from)) + direction;
    if (shown >= 1 && shown <= stepsOf(from)) return { ...from, shown };
    const next = this.seek({ ...from, shown: 0 }, direction, () => true);
    return next && { ...next, shown: direction > 0 ? Math.min(stepsOf(next), 1) : stepsOf(next) };
  }

  /**
   * To the same barrier of another block of the launch, going round at the ends.
   * @param {Moment} from
   * @param {Direction} direction
   */
  stepBlock(from, direction) {
    const { clips } = this.run;
    const others = [...clips.keys()].filter((clip) => clips[clip].launch === clips[from.clip].launch);
    const clip = others[(others.indexOf(from.clip) + direction + others.length) % others.length];
    if (clip === from.clip) return undefined;
    const { kind, barriers } = clips[from.clip].frames[from.frame];
    const found = kind === 'end' ? -1 : clips[clip].frames.findIndex((frame) => frame.barriers >= barriers);
    return this.moveTo(from, clip, found < 0 ? clips[clip].frames.length - 1 : found);
  }

  /**
   * @param {Moment} from
   * @param {Direction} direction
   */
  stepLaunch(from, direction) {
    const { clips } = this.run;
    const starts = (/** @type {Frame} */ frame, /** @type {number} */ clip) =>
      frame.kind === 'start' && clips[clip - 1]?.launch !== clips[clip].launch;
    return this.seek(from, direction, starts) ?? (direction > 0 ? this.finishLaunch(from) : undefined);
  }

  /** @param {Moment} from */
  finishLaunch(from) {
    const { clips } = this.run;
    const clip = clips.findLastIndex(({ launch }) => launch === clips[from.clip].launch);
    return this.moveTo(from, clip, clips[clip].frames.length - 1);
  }

  /**
   * @param {Moment} from
   * @param {Direction} direction
   */
  resume(from, direction) {
    return this.seek(from, direction, (frame, clip, index) =>
      (frame.kind !== 'start' && this.breakpoints.has(`${frame.file}:${frame.line}`)) ||
      this.run.findings.some(({ at }) => at?.clip === clip && at.frame === index));
  }

  /** @param {Moment} from */
  firstNan(from) {
    const isNan = (/** @type {number} */ text, /** @type {number} */ i) => i > 0 && i % 2 === 0 && /^-?nan$/.test(this.run.texts[text]);
    return this.seek({ ...from, clip: 0, frame: 0, shown: 0, cell: undefined }, 1,
      (frame) => frame.kind !== 'start' && frame.changes.some((change) => change.some(isNan)));
  }

  /**
   * The last write to a buffer's cell in the clips before this one. It counts only if it left the
   * value that the cell holds, since a block that the page leaves out may have written it later.
   * @param {number} before
   * @param {Sheet} sheet
   * @param {number} cell
   * @param {string} text
   */
  earlierWrite(before, sheet, cell, text) {
    for (let index = before - 1; index >= 0 && sheet.space === 'global'; index--) {
      const same = this.run.clips[index].sheets.findIndex(({ memory }) => memory === sheet.memory);
      const write = same < 0 ? undefined : this.stages(index).clip.sheets[same].writes.get(cell)?.at(-1);
      if (write) return write.text === text ? { clip: index, write } : undefined;
    }
    return undefined;
  }

  /**
   * Who gave the chosen cell its value, if the page knows.
   * @param {Moment} moment
   * @returns {{clip: number, write: Event} | undefined}
   */
  writer(moment) {
    if (!moment.cell) return undefined;
    const stages = this.stages(moment.clip);
    const stage = stages.list[moment.cell.stage];
    const text = stages.clip.text(stage.sheet, stage.sheet.positionOf(moment.cell.cell), stageTime(stage, moment));
    const write = chosenWrite(stages, moment);
    if (!write) return this.earlierWrite(moment.clip, stage.sheet, moment.cell.cell, text);
    return write.text && write.text !== text ? undefined : { clip: moment.clip, write };
  }

  /**
   * Just after a write, with its cell chosen.
   * @param {number} clip
   * @param {Event} write
   * @returns {Moment}
   */
  momentOf(clip, write) {
    const stages = this.stages(clip);
    const { threads, exchanges } = stages.clip.frames[write.frame];
    const cell = { stage: stages.ofEvent[write.index].index, cell: write.cell };
    const isHeld = write.sheet.positionOf(write.cell) >= 0;
    return { clip, frame: write.frame, shown: exchanges ? 0 : threads.indexOf(write.thread) + 1, thread: -1, cell: isHeld ? cell : undefined };
  }

  /** At the write already, it goes on to the one before. @param {Moment} from */
  goToWriter(from) {
    const found = this.writer(from);
    if (!found) return undefined;
    const to = this.momentOf(found.clip, found.write);
    if (to.clip !== from.clip || to.frame !== from.frame || to.shown !== from.shown) return to;
    return found.write.previous && this.momentOf(found.clip, found.write.previous);
  }
}
