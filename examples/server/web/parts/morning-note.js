// What learning and the nightly tidy-up did, each line with Undo.

import { path, post } from '../lib/api.js';
import { action, feedback } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { split, tag } from '../lib/layout.js';

/** Answers a change or a held memory with undo or keep. */
export const answer = ({ id, from }, choice) =>
  post(from === 'tidy' ? 'memory/tidy/answer' : 'learning/answer', { id, answer: choice });

const lineView = (line) =>
  h(
    'li.stack.tight',
    { key: line.id },
    split(
      h(line.undone ? 'p.undone' : 'p', line.text),
      line.undone ? tag('Undone') : action(`note ${line.id}`, 'Undo', () => answer(line, 'undo'), 'quiet'),
    ),
    feedback(`note ${line.id}`),
  );

/** Draws the note or its short form, if there is one. `rest` says where to find the lines that it leaves out. */
export const morningNote = (note, rest) =>
  note?.lines?.length > 0 &&
  h(
    'section.card.note.stack.tight',
    { 'aria-label': note.title },
    split(
      h('h2.named', icon('moon'), note.title),
      action('note', 'Put away', () => post(path`digest/dismiss?newest=${note.lines[0].id}`), 'quiet'),
    ),
    h('ul.stack.tight', note.lines.map(lineView)),
    note.more > 0 && h('p.hint', `And ${note.more} more, `, rest, '.'),
    feedback('note'),
  );
