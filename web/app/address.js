// A moment as text, for the address bar and the `g` key. The words are those of `step --at`, and
// `step=12` or `step=12.3` (its first three threads) names a frame exactly.
/** @import { Moment } from '#emphasis' */
/** @import { ClipData } from '#format' */
/** @import { Replay } from '#replay' */

/**
 * @param {Replay} replay
 * @param {Moment} moment
 */
export function addressOf(replay, moment) {
  const { launch, block } = replay.run.clips[moment.clip];
  const words = [`launch=${launch}`, `block=${block}`, `step=${moment.frame}${moment.shown ? `.${moment.shown}` : ''}`];
  if (moment.thread >= 0) words.push(`thread=${moment.thread}`);
  if (moment.cell) words.push(`cell=${moment.cell.stage}.${moment.cell.cell}`);
  return words.join(',');
}

/**
 * The index that "5" or "(1,2)" names.
 * @param {string} text
 * @param {number[]} extent
 */
function indexIn(text, [width, height]) {
  const [x, y = 0, z = 0] = text.match(/\d+/g)?.map(Number) ?? [NaN];
  return x + width * (y + height * z);
}

/** "block=1,1,end" has the words block, which is "1,1", and end, which is ''. @param {string} text */
function wordsOf(text) {
  const words = text.matchAll(/([^\s,=]+)(?:\s*=\s*(\([^)]*\)|\d+(?:,\d+)+|[^\s,]+))?/g);
  return new Map([...words].map(([, name, value]) => (/^\d+$/.test(name) ? ['block', name] : [name, value ?? ''])));
}

/**
 * The clips that the words allow. With no launch named, that of `here` comes first.
 * @param {ClipData[]} clips
 * @param {Map<string, string>} words
 * @param {number} here
 */
function findClips(clips, words, here) {
  const [kernel, launch, block] = ['kernel', 'launch', 'block'].map((word) => words.get(word));
  const found = [...clips.keys()].filter((index) => {
    const clip = clips[index];
    if (block !== undefined && clip.block !== indexIn(block, clip.grid)) return false;
    if (kernel === undefined) return launch === undefined || clip.launch === Number(launch);
    return clip.kernel.split('<')[0] === kernel.split('<')[0] && clip.launchOfKernel === Number(launch ?? 1);
  });
  if (kernel !== undefined || launch !== undefined) return found;
  const distance = (/** @type {number} */ index) => Number(clips[index].launch !== clips[here].launch) + Number(index !== here);
  return found.sort((a, b) => distance(a) - distance(b));
}

/**
 * -1 if the clip has no such frame.
 * @param {ClipData} clip
 * @param {Map<string, string>} words
 * @param {number} thread
 */
function findFrame({ frames }, words, thread) {
  if (words.has('step')) return Math.min(parseInt(words.get('step') ?? ''), frames.length - 1);
  let frame = words.has('end') || words.has('done') ? frames.length - 1 : 0;
  const barrier = Number(words.get('barrier') ?? 0);
  if (barrier) frame = frames.findIndex((each) => each.kind === 'barrier' && each.barriers === barrier);
  if (!words.has('line') || frame < 0) return frame;
  const line = Number(words.get('line')?.split(':').at(-1));
  const runs = frames.findIndex((each, i) => i > frame && each.line === line && (thread < 0 || each.threads.includes(thread)));
  return Math.max(runs - 1, -1);
}

/**
 * @param {Replay} replay
 * @param {Moment} moment
 * @param {string} name
 * @returns {Moment | undefined}
 */
function chooseByName(replay, moment, name) {
  const stages = replay.stages(moment.clip);
  const found = stages.clip.findCell(name);
  const stage = found && stages.at(found.sheet, moment.frame);
  return stage && { ...moment, cell: { stage: stage.index, cell: found.cell } };
}

/**
 * A place that the debugger resolved when it wrote the page.
 * @param {Replay} replay
 * @param {string} text
 * @returns {Moment | undefined}
 */
function knownPlace(replay, text) {
  const place = replay.run.places.find((each) => each.text === text);
  if (!place?.at) return undefined;
  const { threads } = replay.run.clips[place.at.clip].frames[place.at.frame];
  const shown = place.byThread ? threads.indexOf(place.thread) + 1 : 0;
  const moment = { ...place.at, shown, thread: place.byThread ? -1 : place.thread };
  return (place.cell ? chooseByName(replay, moment, place.cell) : undefined) ?? moment;
}

/**
 * @param {Replay} replay
 * @param {Moment} moment
 * @param {Map<string, string>} words
 * @returns {Moment | undefined}
 */
function withCell(replay, moment, words) {
  const [stage, cell] = words.get('cell')?.split('.').map(Number) ?? [];
  if (replay.stages(moment.clip).list[stage]?.sheet.positionOf(cell) >= 0) return { ...moment, cell: { stage, cell } };
  const name = words.get('writer') ?? [...words.keys()].find((word) => word.includes('['));
  const chosen = name ? chooseByName(replay, moment, name) : moment;
  return chosen && words.has('writer') ? replay.goToWriter(chosen) : chosen;
}

const WORDS = /^(kernel|launch|block|thread|barrier|line|start|end|done|step|cell|writer|.*\[.*)$/;

/**
 * Undefined if the page does not hold such a moment.
 * @param {Replay} replay
 * @param {string} text
 * @param {Moment} here
 * @returns {Moment | undefined}
 */
export function momentAt(replay, text, here) {
  const { clips, findings } = replay.run;
  const words = wordsOf(text);
  const known = knownPlace(replay, text);
  if (known) return known;
  if (words.has('nan')) return replay.firstNan(here);
  if (words.has('finding')) {
    const at = findings[Number(words.get('finding') || 1) - 1]?.at;
    return at ? { ...at, shown: 0, thread: -1 } : undefined;
  }
  if (![...words.keys()].every((word) => WORDS.test(word))) return undefined;
  const fromEnd = words.has('writer') && !['barrier', 'line', 'step', 'start'].some((word) => words.has(word));
  if (fromEnd) words.set('end', '');
  const stays = [...words.keys()].every((word) => word === 'thread' || word.includes('['));
  const candidates = findClips(clips, words, here.clip);
  if (fromEnd) candidates.sort((a, b) => b - a);
  for (const index of candidates) {
    const clip = words.has('done') ? replay.finishLaunch({ ...here, clip: index }).clip : index;
    const { size, frames } = clips[clip];
    const thread = words.has('thread') ? indexIn(words.get('thread') ?? '', size) : -1;
    const frame = stays ? here.frame : findFrame(clips[clip], words, thread);
    if (!frames[frame] || !(thread < size[0] * size[1] * size[2])) continue;
    const shown = Math.min(Number(words.get('step')?.split('.')[1]) || 0, frames[frame].threads.length);
    const moment = withCell(replay, { clip, frame, shown: Math.max(Math.floor(shown), 0), thread }, words);
    if (moment) return moment;
  }
  return undefined;
}
