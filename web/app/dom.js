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

/**
 * Like replaceChildren, but it leaves in place those that are the same, which spares their layout.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function updateChildren(parent, children) {
  while (parent.children.length > children.length) parent.lastElementChild?.remove();
  children.forEach((child, i) => {
    const old = parent.children[i];
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
}
