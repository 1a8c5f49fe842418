// The slider, with the block's barriers, findings and gaps marked along it.
import { byId, make } from '#dom';

/** @import { App } from '#app' */

const slider = () => /** @type {HTMLInputElement} */ (byId('slider'));

/** Call it when the clip or the page's width has changed. @param {App} app */
export function drawMarks({ clip }) {
  const { frames, run } = clip;
  const pixels = byId('marks').clientWidth / Math.max(frames.length - 1, 1);
  const marks = [];
  let [named, lastName] = [-Infinity, ''];
  for (const [index, frame] of frames.entries()) {
    const isFaulty = run.findings.some(({ at }) => at?.clip === clip.index && at.frame === index);
    if (!isFaulty && !frame.followsGap && frame.kind !== 'barrier') continue;
    const className = isFaulty ? 'finding' : frame.followsGap ? 'gap' : 'barrier';
    const name = frame.round.replaceAll(' = ', ' ');
    const mark = make('span', { className }, isFaulty ? '✕' : frame.followsGap ? '⋯' : '');
    if (className === 'barrier' && name !== lastName && index * pixels > named) {
      mark.dataset.round = lastName = name;
      named = index * pixels + name.length * 6.5 + 6;
    }
    mark.style.left = `${(100 * index) / Math.max(frames.length - 1, 1)}%`;
    marks.push(mark);
  }
  byId('marks').replaceChildren(...marks);
  slider().max = `${frames.length - 1}`;
}

/** @param {App} app */
export function moveSlider({ clip, moment }) {
  const { line, round } = clip.frames[moment.frame];
  slider().value = `${moment.frame}`;
  slider().ariaValueText = `line ${line} ${round}`;
}

/** @param {App} app */
export function listenToSlider(app) {
  slider().oninput = () => app.show(app.replay.moveTo(app.moment, app.moment.clip, slider().valueAsNumber));
}
