// The page itself: it holds the present moment, and has each pane draw it.
import { listenToKeys, step } from '#actions';
import { addressOf, momentAt } from '#address';
import { byId, make } from '#dom';
import { drawFigure, drawSlide, findingsAt, sentenceAt } from '#figure';
import { unpack } from '#format';
import { cellUnder } from '#layout';
import { showContents, showFindings, showInspector, showThreads } from '#panels';
import { Replay } from '#replay';
import { SourcePane } from '#source';
import { PALETTES } from '#svg';
import { drawMarks, listenToSlider, moveSlider } from '#timeline';

/** @import { Moment } from '#emphasis' */
/** @import { Layout } from '#layout' */
/** @import { Direction } from '#replay' */

const PAUSES_MS = [4000, 2000, 1000, 500, 250, 100, 30];
// Browsers refuse a page that changes its address a hundred times in a few seconds.
const ADDRESS_DELAY_MS = 150;
// On a screen wider than this, the figure is magnified rather than spread out.
const WIDEST_DRAWING = 900;
// A frame that is still hidden has no width at all.
const NARROWEST_DRAWING = 260;

export class App {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    /** @type {Moment} */
    this.moment = { clip: 0, frame: 0, shown: 0, thread: -1 };
    /** @type {Layout | undefined} */
    this.layout = undefined;
    this.source = new SourcePane(this);
    this.focus = -1;
    this.follows = false;
    this.showsValues = false;
    this.stride = 'LINE';
    this.speed = 3;
    this.isPlaying = false;
    this.timers = { play: 0, address: 0 };
  }

  get stages() {
    return this.replay.stages(this.moment.clip);
  }

  get clip() {
    return this.stages.clip;
  }

  get palette() {
    return PALETTES[document.documentElement.dataset.theme === 'dark' ? 'dark' : 'light'];
  }

  get scale() {
    return Math.max(byId('figure').clientWidth / WIDEST_DRAWING, 1);
  }

  get room() {
    const height = Math.max(innerHeight - byId('dock').offsetHeight - (byId('stage').offsetTop + 46 * this.scale), 260);
    return { width: Math.max(Math.floor(byId('figure').clientWidth / this.scale) - 1, NARROWEST_DRAWING), height: height / this.scale, showsValues: this.showsValues };
  }

  /** @param {Moment} moment */
  show(moment) {
    const isNewClip = moment.clip !== this.moment.clip;
    this.moment = moment;
    this.follows &&= moment.thread >= 0;
    this.draw(isNewClip);
    clearTimeout(this.timers.address);
    this.timers.address = window.setTimeout(() => this.#writeAddress(), ADDRESS_DELAY_MS);
  }

  // A page that is written straight into a frame, as in a notebook, has no address.
  #writeAddress() {
    if (location.protocol !== 'about:') history.replaceState(null, '', `#${addressOf(this.replay, this.moment)}`);
  }

  draw(isNewClip = true) {
    const { clip, moment, room, scale } = this;
    const frame = clip.frames[moment.frame];
    if (isNewClip) drawMarks(this);
    byId('heading').textContent = clip.data.heading;
    /** @type {HTMLSelectElement} */ (byId('blocks')).selectedIndex = moment.clip;
    byId('round').textContent = [frame.iteration, frame.round].filter(Boolean).join('  ');
    this.say(sentenceAt(clip, moment), moment.shown === 0 && findingsAt(clip, moment).length > 0);
    const { svg, layout, thread } = drawFigure(this.stages, moment, room, this.palette);
    byId('figure').innerHTML = svg;
    byId('figure').style.setProperty('--drawing-width', `${layout.width * scale}px`);
    byId('figure').style.maxHeight = `${(room.height + 30) * scale}px`;
    [this.layout, this.focus] = [layout, thread];
    moveSlider(this);
    showInspector(this);
    if (!document.body.classList.contains('embedded')) showThreads(this, thread);
    this.source.update();
    const marks = (/** @type {string} */ kind) => [...byId('figure').querySelectorAll(`path.${kind}`)].at(-1);
    this.#scrollTo(marks('chosen') ?? marks('written') ?? marks('read') ?? null);
  }

  /** Scrolls a figure that is larger than its pane, and nothing around it. @param {Element | null} mark */
  #scrollTo(mark) {
    const pane = byId('figure');
    if (!mark || (pane.scrollHeight <= pane.clientHeight && pane.scrollWidth <= pane.clientWidth)) return;
    const [inner, outer] = [mark.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 2;
    if (inner.right < outer.left || inner.left > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 4;
  }

  /** @param {string} text */
  say(text, isFault = false) {
    byId('sentence').textContent = text;
    byId('sentence').className = isFault ? 'fault' : '';
  }

  /** @param {string} place */
  goTo(place) {
    const moment = momentAt(this.replay, place, this.moment);
    if (moment) this.show(moment);
    else this.say(`This page does not hold "${place}". warpstep replay --at adds a place.`);
  }

  /** Playing stops at a finding and at the end. @param {boolean} isPlaying */
  play(isPlaying) {
    clearTimeout(this.timers.play);
    const isAtEnd = () => !this.replay.seek(this.moment, 1, () => true);
    if (isPlaying && !this.isPlaying && isAtEnd()) this.show(this.replay.moveTo(this.moment, 0, 0));
    this.isPlaying = isPlaying;
    byId('play').textContent = isPlaying ? 'Pause' : 'Play';
    if (!isPlaying) return;
    this.timers.play = window.setTimeout(() => {
      this.play(step(this, this.stride, 1) && !isAtEnd() && findingsAt(this.clip, this.moment).length === 0);
    }, PAUSES_MS[this.speed]);
  }

  /** @param {Direction} direction */
  changeSpeed(direction) {
    if (PAUSES_MS[this.speed + direction]) this.speed += direction;
    this.say(`Playing takes a step every ${PAUSES_MS[this.speed] / 1000} s.`);
  }

  follow() {
    const follows = !this.follows;
    this.show({ ...this.moment, shown: 0, thread: follows ? Math.max(this.focus, 0) : -1, cell: undefined });
    this.follows = follows;
    this.say(follows ? `Following thread ${this.clip.threadName(this.moment.thread)}: s and n go to its next line.` : 'No longer following a thread.');
  }

  /**
   * Moves the choice by a column or a row, and from one stage on to the next.
   * @param {number} across
   * @param {number} down
   */
  moveChoice(across, down) {
    const stages = [...(this.layout?.boxes.keys() ?? [])].filter((stage) => !stage.isStrip || stage.first <= this.moment.frame);
    const from = this.moment.cell && this.stages.list[this.moment.cell.stage];
    let stage = from && stages.includes(from) ? from : stages.at(-1);
    if (!stage) return;
    const position = stage === from ? stage.sheet.positionOf(this.moment.cell?.cell ?? 0) : -1;
    let row = position < 0 ? 0 : Math.floor(position / stage.sheet.columns.length) + down;
    const column = position < 0 ? 0 : (position % stage.sheet.columns.length) + across;
    if (stage.sheet.rows[row] === undefined) {
      stage = stages[stages.indexOf(stage) + down];
      if (!stage) return;
      row = down > 0 ? 0 : stage.sheet.rows.length - 1;
    }
    const count = stage.sheet.columns.length;
    const chosen = row * count + Math.max(Math.min(column, count - 1), 0);
    this.show({ ...this.moment, cell: { stage: stage.index, cell: stage.sheet.cellAt(chosen) } });
  }

  /** A click on a row that is still to come goes to its round. @param {MouseEvent} event */
  click(event) {
    const corner = byId('figure').firstElementChild?.getBoundingClientRect();
    if (!corner || !this.layout) return;
    const hit = cellUnder(this.layout, (event.clientX - corner.left) / this.scale, (event.clientY - corner.top) / this.scale);
    const cell = hit && { stage: hit.stage.index, cell: hit.stage.sheet.cellAt(hit.position) };
    const isSame = cell?.stage === this.moment.cell?.stage && cell?.cell === this.moment.cell?.cell;
    const isToCome = hit?.stage.isStrip && hit.stage.first > this.moment.frame;
    const time = isToCome ? { frame: hit.stage.writes[hit.stage.writes.length - 1].frame, shown: 0 } : {};
    this.show({ ...this.moment, ...time, cell: isSame ? undefined : cell });
  }

  save() {
    const svg = drawSlide(this.stages, this.moment, { ...this.room, width: Math.max(this.room.width, 720), height: 520 }, this.palette);
    const href = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
    make('a', { href, download: `${this.clip.data.kernel.split('<')[0]}-${this.moment.frame}.svg` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  async copyLink() {
    this.#writeAddress();
    try {
      await navigator.clipboard.writeText(location.href);
      this.say('The link to this moment is copied.');
    } catch {
      this.say(`The link to this moment: ${location.href}`);
    }
  }
}

/** It follows the system's theme, unless the address or the button says otherwise. @param {App} app */
function listenToTheme(app) {
  const { dataset } = document.documentElement;
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const use = (/** @type {boolean} */ isDark) => {
    dataset.theme = isDark ? 'dark' : 'light';
    app.draw();
  };
  dark.onchange = () => use(dark.matches);
  byId('theme').onclick = () => use(dataset.theme !== 'dark');
  dataset.theme = new URLSearchParams(location.search).get('theme') ?? (dark.matches ? 'dark' : 'light');
}

/** @param {App} app */
function listenToButtons(app) {
  const blocks = /** @type {HTMLSelectElement} */ (byId('blocks'));
  const { clips, launches } = app.replay.run;
  blocks.append(...clips.map(({ launch, kernel, blockName }) =>
    make('option', {}, `${launches > 1 ? `${launch}. ${kernel.split('<')[0]}, ` : ''}block ${blockName}`)));
  blocks.onchange = () => {
    app.show(app.replay.moveTo(app.moment, blocks.selectedIndex, 0));
  };
  byId('figure').onclick = (event) => app.click(event);
  byId('save').onclick = () => app.save();
  byId('link').onclick = () => app.copyLink();
  byId('link').hidden = location.protocol === 'about:';
  byId('zoom').onclick = () => {
    byId('zoom').ariaPressed = `${(app.showsValues = !app.showsValues)}`;
    app.draw();
  };
  const place = /** @type {HTMLInputElement} */ (byId('go').querySelector('input'));
  byId('go').onsubmit = () => {
    if (place.value) app.goTo(place.value);
    place.value = '';
  };
}

function placeInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1); // it has a stray %
  }
}

/** Indexes the other blocks between events, so that no step has to wait for that. @param {App} app */
async function prepareClips({ replay }) {
  for (const clip of replay.run.clips.keys()) {
    await new Promise((resolve) => window.setTimeout(resolve));
    replay.stages(clip);
  }
}

export async function start() {
  const run = await unpack(byId('data').textContent ?? '');
  const app = new App(new Replay(run));
  document.title = `${run.files[0]?.name ?? run.clips[0]?.kernel} · warpstep replay`;
  document.body.classList.toggle('embedded', new URLSearchParams(location.search).has('embed'));
  showFindings(app);
  showContents(app);
  byId('code').hidden = byId('threads').hidden = run.clips.length === 0;
  if (run.clips.length === 0) return app.say('No block could start. The findings or the output say why.');
  listenToTheme(app);
  listenToButtons(app);
  listenToKeys(app);
  listenToSlider(app);
  app.draw();
  const first = placeInAddress() || run.places[0]?.text || (run.findings[0]?.at ? 'finding' : '');
  if (first) app.goTo(first);
  addEventListener('hashchange', () => app.goTo(placeInAddress()));
  addEventListener('resize', () => app.draw());
  await prepareClips(app);
  document.body.dataset.ready = '';
}
