import { get, getPages, path, post, put, remove } from '../lib/api.js';
import { action, button, feedback, form, input, submit, toggle } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { count, sentence, spelledOut, when } from '../lib/format.js';
import {
  card,
  empty,
  facts,
  heading,
  hint,
  pagesShown,
  row,
  rows,
  section,
  setting,
  showMore,
  split,
  tag,
} from '../lib/layout.js';
import { confirmSheet } from '../lib/sheet.js';
import { app } from '../lib/state.js';
import { answer, morningNote } from '../parts/morning-note.js';

const origins = { person: 'You wrote this', learning: 'Learned', assistant: 'From your assistant' };
const kinds = {
  learned: 'Learned',
  replaced: 'Replaced',
  merged: 'Merged',
  reworded: 'Reworded',
  setAside: 'Set aside',
};
const atFirst = 20;

const whole = async (list, field) => (await getPages(list, field, Infinity, { limit: 1000 })).items;

async function load() {
  const [note, memories, held, never, changes, settings, { runs }, { skips }] = await Promise.all([
    get('digest'),
    whole('memory', 'memories'),
    whole('memory/held', 'held'),
    whole('memory/never-again', 'never'),
    getPages('memory/changes', 'changes', pagesShown()),
    get('memory/settings'),
    get('memory/tidy/runs?limit=1'),
    get('learning/skips'),
  ]);
  return { note, memories: memories.reverse(), held, never, changes, settings, lastRun: runs[0], skips };
}

function show(state) {
  Object.assign(app.local, state);
  app.paint();
}

const heldView = (change) => [
  h('p.quote', spelledOut(change.after)),
  change.before.map((text) => hint(`It would replace “${text}”.`)),
  hint(sentence(change.reason)),
  row(
    action(change.id, 'Keep it', () => answer(change, 'keep')),
    action(change.id, 'Decline', () => answer(change, 'undo')),
  ),
  feedback(change.id),
];

function memoryView({ id, text, origin, quote, uses }) {
  const forget = () =>
    confirmSheet('Forget this?', `“${text}” will be removed, and not learned again.`, 'Forget', () =>
      remove(path`memory/${id}`),
    );
  return split(
    [
      h('p.prose', text),
      facts(origins[origin] + (quote ? ` from “${quote}”` : ''), uses > 0 && `used ${count(uses, 'time')}`),
    ],
    button('Forget', forget, 'quiet'),
  );
}

function remembered(memories, asked) {
  const words = app.local.words ?? asked;
  const found = memories.filter(({ text }) => text.toLowerCase().includes(words.trim().toLowerCase()));
  const most = app.local.most ?? atFirst;
  return section(
    'What is remembered',
    memories.length > 0 && hint(count(memories.length, 'memory', 'memories')),
    form(
      'remember',
      (data) => post('memory', { text: data.get('text') }),
      h(
        'div.inline',
        input('text', '', { required: true, placeholder: 'A fact about you', 'aria-label': 'Something to remember' }),
        submit('remember', 'Remember'),
      ),
      feedback('remember'),
    ),
    (memories.length > atFirst || asked || app.local.words != null) &&
      h('input', {
        type: 'search',
        value: words,
        placeholder: 'Search memories',
        'aria-label': 'Search memories',
        oninput: ({ target }) => show({ words: target.value }),
      }),
    found.length > 0
      ? rows(found.slice(0, most), memoryView)
      : empty(
          words ? 'No memory has those words' : 'Nothing yet',
          'Lasting facts that you tell your assistant gather here. You can also write one above.',
        ),
    found.length > most && row(button('Show more', () => show({ most: most + 100 }))),
  );
}

const tidyOutcome = ({ changed, problem }) =>
  `${changed ? count(changed, 'change') : 'nothing to change'}.${problem ? ` ${sentence(problem)}` : ''}`;

function switches(settings, lastRun) {
  const line = (name, label, explanation) =>
    h(
      'li.stack.tight',
      setting(
        label,
        explanation,
        toggle(name, label, settings[name], (on) => put('memory/settings', { [name]: on })),
      ),
      feedback(name),
    );
  return h(
    'ul.card.rows',
    line(
      'learning',
      'Learn from conversations',
      app.about.models.lite
        ? 'Only from your own words. Secrets and instructions are never kept.'
        : 'This needs a model, and none is set up.',
    ),
    line('tidyUp', 'Tidy up each night', 'Repeats are merged between 02:00 and 05:00. Every change can be undone.'),
    h(
      'li.stack.tight',
      split(
        hint(lastRun ? `Last tidied ${when(lastRun.at)}: ${tidyOutcome(lastRun)}` : 'Not tidied yet.'),
        action('tidy', 'Tidy up now', () => post('memory/tidy')),
      ),
      feedback('tidy'),
    ),
  );
}

const changeView = (change) => [
  split(
    [
      h(
        change.state === 'undone' ? 'p.undone' : 'p',
        change.state === 'forgotten' ? 'Something that you have since forgotten' : change.after,
      ),
      change.before.map((text) => hint(`Was “${text}”`)),
      facts(kinds[change.kind], when(change.at)),
    ],
    change.state === 'undone' && tag('Undone'),
    ['applied', 'kept'].includes(change.state) && action(change.id, 'Undo', () => answer(change, 'undo'), 'quiet'),
  ),
  feedback(change.id),
];

const neverView = ({ id, text, apart }) => [
  split(
    apart?.length ? `Left as written: “${apart.join('”, “')}”` : text,
    action(`never ${id}`, 'Allow again', () => remove(path`memory/never-again/${id}`), 'quiet'),
  ),
  feedback(`never ${id}`),
];

const skipView = ({ characters, chat, reason, at }) => [
  h('p', sentence(reason)),
  facts(count(characters, 'character'), `in ${chat}`, when(at)),
];

const folded = (summary, items, view, ...after) =>
  h(
    'details',
    h('summary', summary),
    h('div.stack.tight', items.length > 0 ? rows(items, view) : card(hint('Nothing here.')), ...after),
  );

const view = ({ note, memories, held, never, changes, settings, lastRun, skips }, { query }) => [
  heading('Memory', 'What your assistant knows about you.'),
  morningNote(note, 'in the record below'),
  held.length > 0 &&
    section(
      'For you to decide',
      null,
      hint('These are used nowhere unless you keep them.'),
      rows(held.toReversed(), heldView),
    ),
  remembered(memories, query.get('q') ?? ''),
  section(
    'Learning and tidying',
    null,
    switches(settings, lastRun),
    folded('The record of changes', changes.items, changeView, showMore(changes)),
    folded(`Never again (${never.length})`, never, neverView),
    skips.length > 0 && folded(`Words that went unread (${skips.length})`, skips, skipView),
  ),
];

export default {
  path: 'memory',
  title: 'Memory',
  icon: 'bookmark',
  keywords: 'morning note learning tidy-up undo never again',
  refreshEvery: 15_000,
  load,
  view,
};
