// The source pane: the line that has just run, and how many threads stand at each line.
import { upTo } from '#clip';
import { byId, make } from '#dom';
import { NEXT_LINE_SHEET, STATE_SHEET } from '#format';

/** @import { App } from '#app' */

const TOKENS = /(\/\/.*|\/\*.*?\*\/)|("(?:\\.|[^"\\])*")|\b(__\w+|threadIdx|blockIdx|blockDim|gridDim|atomic\w+)\b|\b(if|else|for|while|do|return|break|continue|const|constexpr|int|unsigned|float|double|char|bool|void|long|short|struct|template|extern|auto)\b/g;
const TOKEN_CLASSES = ['comment', 'string', 'cuda', 'keyword'];

/** @param {string} text */
function highlighted(text) {
  const code = make('code');
  let done = 0;
  for (const match of text.matchAll(TOKENS)) {
    const className = TOKEN_CLASSES[match.slice(1).findIndex(Boolean)];
    code.append(text.slice(done, match.index), make('span', { className }, match[0]));
    done = match.index + match[0].length;
  }
  code.append(text.slice(done));
  return code;
}

export class SourcePane {
  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.file = -1;
    /** @type {Element[]} */
    this.marked = [];
  }

  /** @param {number} file */
  #showFile(file) {
    const { run, breakpoints } = this.app.replay;
    const lines = run.files[file]?.lines ?? [];
    const faulty = run.findings.flatMap(({ locations }) => locations).filter((location) => location.file === file);
    byId('source').replaceChildren(...lines.map((text, i) => {
      const number = make('button', { tabIndex: -1, title: 'Breakpoint', onclick: () => this.toggleBreakpoint(i + 1) }, `${i + 1}`);
      const row = make('li', {}, number, highlighted(text));
      row.classList.toggle('faulty', faulty.some(({ line }) => line === i + 1));
      row.classList.toggle('breakpoint', breakpoints.has(`${file}:${i + 1}`));
      return row;
    }));
    this.file = file;
  }

  /** @param {number} line */
  toggleBreakpoint(line) {
    const { breakpoints } = this.app.replay;
    const key = `${this.file}:${line}`;
    if (!breakpoints.delete(key)) breakpoints.add(key);
    byId('source').children[line - 1]?.classList.toggle('breakpoint', breakpoints.has(key));
  }

  clearBreakpoints() {
    this.app.replay.breakpoints.clear();
    this.file = -1;
  }

  #markCrowds() {
    const { clip, moment } = this.app;
    /** @type {Map<number, {waiting: number, coming: number}>} */
    const crowds = new Map();
    for (const thread of upTo(clip.threadCount)) {
      const line = Number(clip.text(clip.sheets[NEXT_LINE_SHEET], thread, moment));
      const crowd = crowds.get(line) ?? { waiting: 0, coming: 0 };
      if (/wait|sync|spin/.test(clip.text(clip.sheets[STATE_SHEET], thread, moment))) crowd.waiting++;
      else crowd.coming++;
      crowds.set(line, crowd);
    }
    for (const [line, { waiting, coming }] of crowds) {
      const row = byId('source').children[line - 1];
      if (!row) continue;
      row.setAttribute('data-crowd', [waiting && `${waiting} wait`, coming && `${coming} next`].filter(Boolean).join('\n'));
      this.marked.push(row);
    }
  }

  update() {
    const { file, line } = this.app.clip.frames[this.app.moment.frame];
    byId('line-text').textContent = `${line} ▶ ${this.app.replay.run.files[file]?.lines[line - 1]?.trim() ?? ''}`;
    if (file !== this.file) this.#showFile(file);
    for (const row of this.marked.splice(0)) {
      row.removeAttribute('aria-current');
      row.removeAttribute('data-crowd');
    }
    this.#markCrowds();
    const pane = byId('source');
    const row = pane.children[line - 1];
    if (!(row instanceof HTMLElement)) return;
    row.setAttribute('aria-current', 'step');
    this.marked.push(row);
    // scrollIntoView would also scroll a page that has this one in a frame.
    const top = row.offsetTop - pane.scrollTop;
    if (top < 0 || top > pane.clientHeight - 2 * row.offsetHeight) pane.scrollTop = row.offsetTop - pane.clientHeight / 5;
  }
}
