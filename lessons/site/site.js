// Brings a lesson's page to life: a form for each prediction, and a replay beside each section.
'use strict';
/* global predictionIsRight */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/**
 * Moves the numbered list before an answer into the form, with a radio button for each item.
 * @param {HTMLFormElement} form
 * @param {Element} list
 */
function addChoices(form, list) {
  [...list.children].forEach((item, i) => {
    const label = make('label', {});
    const text = make('span', {});
    text.append(...item.childNodes);
    label.append(make('input', { type: 'radio', name: 'guess', value: `${i + 1}` }), text);
    item.append(label);
  });
  form.append(list);
}

/** @param {HTMLDetailsElement} details */
function addForm(details) {
  const { answer, choice } = details.dataset;
  const form = make('form', {});
  const mark = make('output', {});
  if (choice && details.previousElementSibling) addChoices(form, details.previousElementSibling);
  else form.append(make('input', { name: 'guess', ariaLabel: 'Your prediction', autocomplete: 'off' }));
  form.append(make('button', { textContent: 'Check' }), mark);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    const guess = String(new FormData(form).get('guess') ?? '').trim();
    if (!guess) return;
    const isRight = choice ? guess === choice : predictionIsRight(guess, answer ?? '');
    mark.className = isRight ? 'right' : 'wrong';
    mark.value = isRight ? 'Right.' : `Not quite: the answer is ${choice ?? answer}.`;
    details.open = true;
  });
  details.before(form);
}

/**
 * Shows a stop in the section's one frame, as `warpstep learn` moves its one stepper.
 * @param {Element} section
 * @param {HTMLAnchorElement} stop
 */
function showStop(section, stop) {
  const link = /** @type {HTMLAnchorElement} */ (stop.cloneNode(true));
  link.className = '';
  const pane = make('aside', {});
  pane.append(make('iframe', { loading: 'lazy', title: 'The stepper', src: stop.href.replace('#', '?embed#') }), link);
  section.querySelector('aside')?.remove();
  section.append(pane);
}

/** @param {Element} section */
function addReplay(section) {
  for (const stop of section.querySelectorAll('a')) {
    if (!stop.classList.contains('stop')) continue;
    const details = stop.closest('details');
    stop.hidden = true;
    if (details) details.addEventListener('toggle', () => details.open && showStop(section, stop));
    else showStop(section, stop);
  }
}

for (const details of document.querySelectorAll('details'))
  if (details.dataset.answer || details.dataset.choice) addForm(details);
for (const section of document.querySelectorAll('section')) addReplay(section);
