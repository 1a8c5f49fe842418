// Builds elements. The program's own text only ever becomes text nodes, never markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {(Node | string)[]} children
 */
export function make(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

/**
 * A button that looks like a link.
 * @param {string} text
 * @param {() => void} onclick
 */
export const link = (text, onclick) => make('button', { className: 'link', onclick }, text);

/** "1 block", "3 blocks". @param {number} count @param {string} noun */
export const amount = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
