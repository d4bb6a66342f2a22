// The one dialog. The browser keeps the focus inside it, and gives it back on closing.

import { action, button, feedback, form, submit } from './controls.js';
import { h, patch } from './dom.js';
import { icon } from './icons.js';
import { row } from './layout.js';
import { outcomes } from './state.js';

const dialog = document.getElementById('sheet');
let view = null;

/** Opens the dialog. Its body is a view, drawn again with the rest of the page. */
export function openSheet(title, body, look = '') {
  closeSheet();
  outcomes.delete('sheet');
  view = () => [
    h('div.stack', h('h2', { id: 'sheet-title' }, title), body()),
    button(icon('close'), closeSheet, 'quiet.close', { 'aria-label': 'Close' }),
  ];
  dialog.className = look;
  patch(dialog, view());
  dialog.showModal();
}

export function closeSheet() {
  dialog.close();
  dialog.replaceChildren();
}

export const sheetIsOpen = () => dialog.open;

export function paintSheet() {
  if (dialog.open) patch(dialog, view());
}

// A task may outlast its sheet, and must not close a later one.
const closing = (task) => async (data) => {
  const own = view;
  await task(data);
  if (view === own) closeSheet();
};

/** Opens a form, which closes once its task succeeds. */
export const formSheet = (title, verb, task, fields) =>
  openSheet(title, () =>
    form('sheet', closing(task), fields(), feedback('sheet'), row(submit('sheet', verb), button('Cancel', closeSheet))),
  );

/** Asks before a task that cannot be taken back. */
export const confirmSheet = (title, text, verb, task) =>
  openSheet(title, () => [
    h('p', text),
    feedback('sheet'),
    row(button('Cancel', closeSheet), action('sheet', verb, closing(task), 'danger')),
  ]);
