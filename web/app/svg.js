// Small pieces of SVG. Looks are attributes, not style sheets, so that a saved figure comes out the
// same in any slide program.

/**
 * @typedef {object} Palette
 * @property {string} paper
 * @property {string} ink
 * @property {string} faint
 * @property {string} rule
 * @property {string} read
 * @property {string} written
 * @property {string} fault
 * @property {Record<string, string>} spaces the colour of each kind of memory
 */

/** @type {Record<'light' | 'dark', Palette>} */
export const PALETTES = {
  light: {
    paper: '#ffffff',
    ink: '#1b2230',
    faint: '#616b7c',
    rule: '#c3c9d4',
    read: '#0a5fc2',
    written: '#c94a00',
    fault: '#c4142f',
    spaces: { global: '#7386ad', constant: '#a08f6a', shared: '#22a581', thread: '#9a6fe0' },
  },
  dark: {
    paper: '#151a23',
    ink: '#eef1f7',
    faint: '#9ba6b9',
    rule: '#414b5e',
    read: '#6fb7ff',
    written: '#ffa04d',
    fault: '#ff7088',
    spaces: { global: '#7386ad', constant: '#a08f6a', shared: '#22a581', thread: '#9a6fe0' },
  },
};

export const MONO = 'ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace';
export const SANS = 'system-ui,Segoe UI,Helvetica,Arial,DejaVu Sans,sans-serif';

/** @param {string} text */
export const escape = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** @param {number} number */
export const round = (number) => Math.round(number * 10) / 10;

/** @typedef {Record<string, string | number | undefined>} Attributes */

/**
 * @param {string} name
 * @param {Attributes} attributes
 * @param {string} markup
 */
export function tag(name, attributes, markup = '') {
  let text = `<${name}`;
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    text += ` ${key}="${typeof value === 'number' ? Math.round(value * 100) / 100 : escape(value)}"`;
  }
  return markup ? `${text}>${markup}</${name}>` : `${text}/>`;
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 * @param {Attributes} attributes
 */
export const label = (x, y, text, attributes = {}) => (text ? tag('text', { x, y, ...attributes }, escape(text)) : '');

/** Nothing if there is no outline. @param {string} d @param {Attributes} attributes */
export const path = (d, attributes) => (d ? tag('path', { d, ...attributes }) : '');

/**
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
export const rectangle = (x, y, width, height) =>
  `M${round(x)} ${round(y)}h${round(width)}v${round(height)}h${-round(width)}z`;

/** A legend's or a caption's width, roughly. @param {string} text @param {number} size */
export const proseWidth = (text, size) => text.length * size * 0.56;

/**
 * @param {string} text
 * @param {number} characters in a line
 */
export function wrap(text, characters) {
  const lines = [''];
  for (const word of text.split(' ')) {
    const line = lines[lines.length - 1];
    if (line && line.length + word.length >= characters) lines.push(word);
    else lines[lines.length - 1] = line ? `${line} ${word}` : word;
  }
  return lines;
}
