// The panels of text: the chosen cell, the threads, the findings, and what the page holds.
import { upTo, writerOf } from '#clip';
import { amount, byId, link, make, updateChildren } from '#dom';
import { stageTime, tracedCells } from '#emphasis';
import { findingsAt } from '#figure';
import { NEXT_LINE_SHEET, STATE_SHEET } from '#format';

/** @import { App } from '#app' */
/** @import { Clip, Event } from '#clip' */

const MOST_SOURCES = 12;
const MOST_COLUMNS = 32;

// ---- The chosen cell

/**
 * @param {Clip} clip
 * @param {Event} event
 * @param {number} reader
 */
function sourceName(clip, { sheet, cell }, reader) {
  const isOthers = sheet.space === 'thread' && cell !== reader;
  return sheet.cellName(cell) + (isOthers ? ` of thread ${clip.threadName(cell)}` : '');
}

/**
 * @param {App} app
 * @param {number} index of the clip that has the write
 * @param {Event} write
 */
function describeWrite(app, index, write) {
  const { clip } = app.replay.stages(index);
  const { file, line } = clip.frames[write.frame];
  const elsewhere = clip === app.clip ? '' : ` of block ${clip.data.blockName} in launch ${clip.data.launch}`;
  const who = link(`thread ${clip.threadName(write.thread)}${elsewhere}`, () => app.show(app.replay.momentOf(index, write)));
  const sources = write.sources.slice(0, MOST_SOURCES).map((source) => {
    const [text, writer] = [`${sourceName(clip, source, write.thread)} = ${clip.eventText(source)}`, writerOf(source)];
    return make('li', {}, writer ? link(text, () => app.show(app.replay.momentOf(index, writer))) : text);
  });
  if (write.sources.length > MOST_SOURCES) sources.push(make('li', {}, `and ${write.sources.length - MOST_SOURCES} more`));
  return [
    make('p', {}, 'Written by ', who, ` on line ${line}${sources.length ? ', from' : '.'}`),
    make('ul', {}, ...sources),
    make('code', {}, clip.run.files[file]?.lines[line - 1]?.trim() ?? ''),
  ];
}

/** @param {App} app */
export function showInspector(app) {
  const { clip, moment, stages } = app;
  const pane = byId('inspector');
  pane.classList.toggle('empty', !moment.cell);
  if (!moment.cell) return pane.replaceChildren('Click a cell to see who wrote it, and from what.');
  const [stage, { cell }] = [stages.list[moment.cell.stage], moment.cell];
  const { sheet } = stage;
  const [time, position] = [stageTime(stage, moment), sheet.positionOf(cell)];
  const text = clip.text(sheet, position, time) || '?';
  const traced = tracedCells(clip, sheet, time.frame, time.frame)?.get(position);
  const name = sheet.space === 'thread' ? `${sheet.name} of thread ${clip.threadName(cell)}` : sheet.cellName(cell);
  const found = app.replay.writer(moment);
  const unknown = text === '?' ? 'Nobody has written it yet.' : sheet.origin ? `Written by ${sheet.origin}.` : 'Its value did not come from memory.';
  return pane.replaceChildren(
    make('h2', {}, `${name} = ${text}${traced ? ` (${clip.run.traceName}: ${traced.text})` : ''}`),
    ...(found ? describeWrite(app, found.clip, found.write) : [make('p', {}, unknown)]),
  );
}

// ---- Threads

/** The letters of the terminal's map. @type {Record<string, string>} */
const STATE_LETTERS = { run: '█', off: 'o', wait: 'w', sync: 's', spin: 'p', done: '_' };

/**
 * @param {App} app
 * @param {number} thread
 */
function stateOf({ clip, moment }, thread) {
  const state = clip.text(clip.sheets[STATE_SHEET], thread, moment);
  return moment.shown > 0 && thread !== clip.actor(moment) && (state === 'run' || state === 'off') ? '·' : state;
}

/**
 * A row of letters for each warp.
 * @param {App} app
 * @param {number} first thread in the table
 */
function warpMap(app, first) {
  const { warpSize } = app.replay.run;
  return upTo(Math.ceil(app.clip.threadCount / warpSize)).map((warp) => {
    const threads = upTo(Math.min(warpSize, app.clip.threadCount - warp * warpSize)).map((lane) => warp * warpSize + lane);
    const letters = threads.map((thread) => STATE_LETTERS[stateOf(app, thread)] ?? '·').join('');
    const onclick = () => app.show({ ...app.moment, thread: threads[0], cell: undefined });
    const ariaPressed = `${Math.floor(first / warpSize) === warp}`;
    return make('button', { onclick, id: `warp-${warp}`, ariaPressed, ariaLabel: `warp ${warp}` }, `warp ${`${warp}`.padEnd(2)} `, make('span', {}, letters));
  });
}

/**
 * @param {App} app
 * @param {number[]} threads
 */
function threadRows(app, threads) {
  const { clip, moment } = app;
  return clip.sheets.filter(({ space }) => space === 'thread').flatMap((sheet) => {
    const texts = threads.map((thread) => (sheet.index === STATE_SHEET ? stateOf(app, thread) : clip.text(sheet, thread, moment)));
    const isSame = texts.every((text) => text === texts[0]);
    if (isSame && (texts[0] === '' || texts[0].startsWith('&') || sheet.index === NEXT_LINE_SHEET)) return [];
    const cells = texts.map((text, i) => {
      const isActing = moment.shown === 0 || threads[i] === clip.actor(moment);
      const isNew = sheet.index > NEXT_LINE_SHEET && isActing && text !== '' && text !== sheet.textAfter(threads[i], moment.frame - 1);
      return make('td', { className: sheet.index === STATE_SHEET ? text : isNew ? 'new' : '' }, text || '·');
    });
    return [make('tr', {}, make('th', { scope: 'row' }, sheet.name), ...cells)];
  });
}

/**
 * @param {App} app
 * @param {number} focus a thread, or -1
 */
export function showThreads(app, focus) {
  const { clip, moment } = app;
  const first = Math.floor(Math.max(focus, 0) / MOST_COLUMNS) * MOST_COLUMNS;
  const threads = upTo(Math.min(MOST_COLUMNS, clip.threadCount - first)).map((i) => first + i);
  const faulty = findingsAt(clip, moment).flatMap((finding) => finding.threads);
  const headings = threads.map((thread) => {
    const onclick = () => app.show({ ...app.moment, thread: app.moment.thread === thread ? -1 : thread, cell: undefined });
    const name = clip.threadName(thread) + (faulty.includes(thread) ? '!' : '');
    const className = faulty.includes(thread) ? 'faulty' : '';
    return make('th', { scope: 'col' }, make('button', { onclick, className, id: `thread-${thread}`, ariaPressed: `${thread === focus}` }, name));
  });
  const focused = document.activeElement?.closest('#threads button')?.id;
  updateChildren(byId('thread-table'), [make('tr', {}, make('th', {}, 'thread'), ...headings), ...threadRows(app, threads)]);
  updateChildren(byId('warps'), clip.threadCount > MOST_COLUMNS ? warpMap(app, first) : []);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

// ---- What does not change from moment to moment

/** @param {App} app */
export function showFindings(app) {
  byId('findings').replaceChildren(...app.replay.run.findings.map(({ headline, severity, locations, note, help, at }) => {
    const title = at ? link(headline, () => app.show({ ...at, shown: 0, thread: -1 })) : headline;
    const places = locations.map(({ name, text, label }) => make('li', {}, `${name}  `, make('code', {}, text), ' ', make('b', {}, label)));
    const advice = [note && `note: ${note}`, help && `help: ${help}`].filter(Boolean).map((text) => make('p', {}, text));
    return make('article', { className: severity }, make('h2', {}, title), make('ul', {}, ...places), ...advice);
  }));
}

/** @param {App} app */
export function showContents({ replay: { run } }) {
  const launches = new Set(run.clips.map((clip) => clip.launch)).size;
  const cut = run.clips.filter((clip) => clip.frames.some((frame) => frame.followsGap)).length;
  const isWindowed = run.clips.some((clip) => clip.sheets.some(({ rows = [], columns = [], length = 0 }) => rows.length * columns.length < length));
  const sentences = [
    run.clips.length === run.blocks
      ? `This page holds every block of the run (${amount(run.blocks, 'block')}).`
      : `This page holds ${run.clips.length} of the run's ${amount(run.blocks, 'block')}, from ${launches} of ${run.launches.toLocaleString('en')} launches; warpstep replay --at adds others.`,
    cut ? `In ${amount(cut, 'block')}, some lines are left out (⋯ on the timeline).` : '',
    isWindowed ? 'Of a large array it shows the cells around those that the block uses.' : '',
    `Simulated by warpstep: ${run.schedule} schedule, ${run.warpSize} lanes.`,
  ];
  byId('contents').textContent = sentences.filter(Boolean).join(' ');
  byId('output').hidden = !run.output;
  /** @type {HTMLElement} */ (byId('output').lastElementChild).textContent = run.output;
}
