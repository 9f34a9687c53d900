import { fixed } from './text.js';

export const byId = id => document.getElementById(id);

// el takes a tag with classes, as in "td.left". Strings become text nodes, so no data is ever read as HTML.
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(child => child != null));
  return node;
}

// fill leaves a part alone if it would look the same, which keeps the reader's selection, focus and scrolling.
export function fill(id, ...children) {
  const target = byId(id), fresh = el('div', ...children);
  if (fresh.innerHTML === target.innerHTML) return;
  const scrolled = target.firstElementChild?.scrollLeft;
  target.replaceChildren(...fresh.childNodes);
  if (scrolled) target.firstElementChild.scrollLeft = scrolled;
}

// table sets the first so many columns to the left.
export function table(head, rows, left = 1) {
  const row = (tag, cells) => el('tr', cells.map((cell, i) => el(i < left ? `${tag}.left` : tag, cell)));
  return el('div.scroll', el('table', head && row('th', head), rows.map(cells => row('td', cells))));
}

export const hint = text => el('p.hint', text);

export function signed(x, format = fixed) {
  if (x && !/[1-9]/.test(format(x))) x = 0; // what rounds to nothing has no sign
  return el(x > 0 ? 'span.up' : x < 0 ? 'span.down' : 'span', (x > 0 ? '+' : '') + format(x));
}

export function bar(share) {
  const filled = el('i');
  filled.style.width = `${(100 * share).toFixed(0)}%`;
  return el('span.bar', filled);
}
