// Ctrl-K: finds screens, orders, notices and memories by their words.

import { get, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { closeSheet, openSheet } from '../lib/sheet.js';
import { app } from '../lib/state.js';
import { screens } from '../screens/index.js';

const shown = 12;
const fold = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
const entry = (kind, picture, title, hash, more = '') => ({
  kind,
  picture,
  title,
  hash,
  words: fold(`${title} ${more}`),
});

const entriesAtHand = () => [
  ...screens.map((screen) => entry('', screen.icon, screen.title, `#/${screen.path}`, screen.keywords)),
  ...app.orders.map((order) => entry('Order', 'list', order.text, '#/orders')),
];

// What cannot be fetched is left out: the page already says when the server is out of reach.
async function fetchEntries() {
  const [{ told = [] }, { memories = [] }] = await Promise.all(
    ['checkin/told?all=true&limit=1000', 'memory'].map((list) => get(list).catch(() => ({}))),
  );
  return [
    ...told.map((notice) =>
      entry('Notice', 'bell', notice.title, path`#/told/${notice.id}`, `${notice.from} ${notice.note}`),
    ),
    ...memories.map((memory) => entry('Memory', 'bookmark', memory.text, path`#/memory?q=${memory.text}`)),
  ];
}

function search(entries, query) {
  const words = fold(query).split(/\s+/);
  const named = (each) => Number(fold(each.title).startsWith(fold(query)));
  const found = entries
    .filter((each) => words.every((word) => each.words.includes(word)))
    .sort((a, b) => named(b) - named(a));
  const trail = query && entry('', 'question', `Search all that was found for “${query}”`, path`#/trail?q=${query}`);
  return [...found.slice(0, shown), ...(trail ? [trail] : [])];
}

export async function openFinder() {
  let entries = entriesAtHand();
  let query = '';
  let active = 0;

  function go({ hash }) {
    closeSheet();
    location.hash = hash;
  }
  function oninput({ target }) {
    [query, active] = [target.value.trim(), 0];
    app.paint();
  }
  function onkeydown(event) {
    const found = search(entries, query);
    const step = { ArrowDown: 1, ArrowUp: found.length - 1, Enter: 0 }[event.key];
    if (step === undefined || event.isComposing) return;
    event.preventDefault();
    active = (active + step) % found.length;
    if (event.key === 'Enter') return go(found[active]);
    app.paint();
    document.getElementById(`found-${active}`).scrollIntoView({ block: 'nearest' });
  }
  const option = (each, index) =>
    h(
      'li',
      { id: `found-${index}`, role: 'option', 'aria-selected': index === active, onclick: () => go(each) },
      icon(each.picture),
      h('span', each.title),
      h('span.hint', each.kind),
    );

  openSheet(
    'Find',
    () => [
      h('input', {
        role: 'combobox',
        placeholder: 'Find a screen, an order, a notice…',
        autocomplete: 'off',
        oninput,
        onkeydown,
        'aria-label': 'Find',
        'aria-expanded': true,
        'aria-controls': 'found',
        'aria-activedescendant': `found-${active}`,
      }),
      h('ul', { id: 'found', role: 'listbox', 'aria-label': 'Results' }, search(entries, query).map(option)),
    ],
    'finder',
  );
  entries = [...entries, ...(await fetchEntries())];
  app.paint();
}
