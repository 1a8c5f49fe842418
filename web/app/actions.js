// What each key and button does. The keys themselves come from the debugger's table, in the data.
import { byId, make } from '#dom';

/** @import { App } from '#app' */
/** @import { Moment } from '#emphasis' */
/** @import { Direction } from '#replay' */

/** @typedef {(app: App, direction: Direction) => Moment | undefined} Step */

/** @param {App} app */
const isFollowed = ({ moment, follows }) => follows && moment.thread >= 0;

/** @type {Step} */
function stepLine(app, direction) {
  const { replay, moment } = app;
  if (!isFollowed(app)) return replay.seek(moment, direction, () => true);
  return replay.seek(moment, direction, (frame, clip) => clip === moment.clip && frame.threads.includes(moment.thread));
}

/** The actions that move, and what is said when there is nowhere to go. @type {Record<string, [Step, string]>} */
export const STEPS = {
  THREAD: [(app, way) => (isFollowed(app) ? stepLine(app, way) : app.replay.stepThread(app.moment, way)), 'line'],
  LINE: [stepLine, 'line'],
  BARRIER: [({ replay, moment }, way) => replay.seek(moment, way, (frame) => frame.kind !== 'line'), 'barrier'],
  CONTINUE: [({ replay, moment }, way) => replay.resume(moment, way), 'finding or breakpoint'],
  BLOCK: [({ replay, moment }, way) => replay.stepBlock(moment, way), 'block of this launch'],
  LAUNCH: [({ replay, moment }, way) => replay.stepLaunch(moment, way), 'launch'],
  EXCHANGE: [({ replay, moment }, way) => replay.seek(moment, way, (frame) => frame.exchanges), 'shuffle or vote'],
  ATOMIC: [({ replay, moment }, way) => replay.seek(moment, way, (frame) => frame.isAtomic), 'atomic'],
  FINISH: [({ replay, moment }) => replay.finishLaunch(moment), 'line'],
  FIRST_NAN: [({ replay, moment }) => replay.firstNan(moment), 'NaN'],
  WRITER: [({ replay, moment }) => replay.goToWriter(moment), 'write to a chosen cell'],
};

/** @param {string} id */
const openDialog = (id) => /** @type {HTMLDialogElement} */ (byId(id)).showModal();

/** The others. @type {Record<string, (app: App, direction: Direction) => void>} */
const COMMANDS = {
  PLAY: (app) => app.play(!app.isPlaying),
  SPEED: (app, direction) => app.changeSpeed(direction),
  GO_TO: () => openDialog('go'),
  HELP: () => openDialog('help'),
  FOLLOW: (app) => app.follow(),
  NOTHING: (app) => app.show({ ...app.moment, thread: -1, cell: undefined }),
  BREAKPOINT: (app, direction) => {
    if (direction > 0) app.source.toggleBreakpoint(app.clip.frames[app.moment.frame].line);
    else app.source.clearBreakpoints();
    app.show(app.moment);
  },
};

/**
 * False if there was nowhere to go.
 * @param {App} app
 * @param {string} action
 * @param {Direction} direction
 */
export function step(app, action, direction) {
  const [find, noun] = STEPS[action];
  const moment = find(app, direction);
  if (moment) app.show(moment);
  else app.say(`This page has no ${action === 'FIRST_NAN' ? '' : 'further '}${noun}.`);
  return Boolean(moment);
}

/**
 * @param {App} app
 * @param {string} action
 * @param {Direction} direction
 */
function act(app, action, direction) {
  if (action in COMMANDS) return COMMANDS[action](app, direction);
  app.play(false);
  if (['THREAD', 'LINE', 'BARRIER'].includes(action)) app.stride = action;
  step(app, action, direction);
}

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 */
function useKey(app, event) {
  const target = /** @type {HTMLElement} */ (event.target);
  // AltGr, which some keyboards need for ] and [, is reported as Ctrl and Alt together.
  const isShortcut = event.metaKey || (event.ctrlKey && !event.altKey);
  if (isShortcut || target.closest('dialog')) return false;
  const isControl = target.closest('button, summary, select, input, #source');
  if (event.key in ARROWS && !event.altKey && !target.closest('select, input, #source')) {
    app.moveChoice(ARROWS[event.key][0], ARROWS[event.key][1]);
    return true;
  }
  const code = event.key === 'Escape' ? 27 : event.key.length === 1 ? event.key.charCodeAt(0) : -1;
  const key = app.replay.run.keys.find(({ forwards, backwards }) => code === forwards || code === backwards);
  if (!key || !(key.action in STEPS || key.action in COMMANDS) || (event.key === ' ' && isControl)) return false;
  act(app, key.action, code === key.forwards ? 1 : -1);
  return true;
}

/** @param {App} app */
function addButtons(app) {
  const button = (/** @type {string} */ action, /** @type {Direction} */ direction, /** @type {string} */ text) => {
    const key = app.replay.run.keys.find((each) => each.action === action);
    const character = String.fromCharCode((direction > 0 ? key?.forwards : key?.backwards) ?? 0);
    const name = `${direction > 0 ? 'Next' : 'Previous'} ${action.toLowerCase()}`;
    const properties = { id: `${action.toLowerCase()}${direction > 0 ? '' : '-back'}`, onclick: () => act(app, action, direction) };
    const naming = action === 'PLAY' ? { title: `Play (${character})` } : { title: `${name} (${character})`, ariaLabel: name };
    return make('button', { ...properties, ...naming, ariaKeyShortcuts: character }, text);
  };
  const pairs = ['THREAD', 'LINE', 'BARRIER'].map((action) =>
    make('span', { className: 'pair' }, button(action, -1, '‹'), button(action, 1, `${action.toLowerCase()} ›`)));
  byId('controls').append(button('PLAY', 1, 'Play'), ...pairs);
}

/** @param {App} app */
export function listenToKeys(app) {
  addButtons(app);
  const known = app.replay.run.keys.filter(({ action }) => action in STEPS || action in COMMANDS || action === 'CHOOSE');
  byId('help').firstElementChild?.append(...known.flatMap(({ keys, help }) => [make('dt', {}, keys), make('dd', {}, help)]));
  byId('help-button').onclick = () => openDialog('help');
  addEventListener('keydown', (event) => {
    if (useKey(app, event)) event.preventDefault();
  });
}
