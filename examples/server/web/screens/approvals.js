import { get, path, post, put } from '../lib/api.js';
import { action, feedback, field, form, input, menu, submit } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { spelledOut, when } from '../lib/format.js';
import { empty, facts, heading, hint, row, rows, section, setting, split, tag } from '../lib/layout.js';
import { app, toast } from '../lib/state.js';
import { workName } from '../parts/work.js';

const wishes = {
  shell: 'Run a command',
  read: 'Read a file',
  write: 'Write a file',
  'routine.create': 'Create a routine',
};
const states = {
  approved: ['Approved', 'good'],
  used: ['Approved and used', 'good'],
  denied: ['Denied'],
  expired: ['Expired'],
};
const modes = [
  ['safe', 'Safe'],
  ['allow', 'Allow'],
];

async function load() {
  const [{ approvals }, policy] = await Promise.all([get('approvals?limit=20'), get('guard')]);
  return { answered: approvals.filter((approval) => approval.state !== 'pending'), policy };
}

// A person approves exactly this, so nothing is cut or hidden.
function exactly({ command, path: file, dir, input: rest }) {
  const text = [command, file, dir && `in ${dir}`, rest && JSON.stringify(rest, null, 2)].filter(Boolean).join('\n');
  return text && h('pre', spelledOut(text));
}

const title = ({ tool }) => wishes[tool.toLowerCase()] ?? `Use ${tool}`;

function pendingView({ id, action: wanted, reason, at, expiresAt }) {
  const answer = (approve) => async () => {
    await post(path`approvals/${id}`, { approve });
    toast(approve ? 'Approved, for this once.' : 'Denied.');
  };
  return [
    h(
      'div',
      h('h3', title(wanted)),
      facts(wanted.key && workName(wanted.key), wanted.backend, `Asked ${when(at)}`, `expires ${when(expiresAt)}`),
    ),
    exactly(wanted),
    hint(reason),
    row(action(id, 'Approve once', answer(true), 'primary'), action(id, 'Deny', answer(false))),
    feedback(id),
  ];
}

const answeredView = ({ action: wanted, state, at }) => [
  split(h('h3', title(wanted), tag(...states[state])), hint(when(at))),
  exactly(wanted),
];

const saveDenied = (data) =>
  put('guard', {
    deny: data
      .get('deny')
      .split(/[\s,]+/)
      .filter(Boolean),
  }).then(() => 'Saved.');

const rules = (policy) =>
  h(
    'ul.card.rows',
    h(
      'li.stack.tight',
      setting(
        'Mode',
        policy.mode === 'allow'
          ? 'It asks only about what the guard cannot read.'
          : 'It asks before anything that is not known to be read-only.',
        menu('mode', 'Mode', modes, policy.mode, (mode) => put('guard', { mode })),
      ),
      feedback('mode'),
    ),
    h(
      'li',
      form(
        'deny',
        saveDenied,
        h(
          'div.inline',
          field(
            'Tools that it may never use',
            input('deny', policy.deny?.join(', ') ?? '', { placeholder: 'Such as shell, write' }),
          ),
          submit('deny', 'Save', 'plain'),
        ),
        feedback('deny'),
      ),
    ),
  );

export default {
  path: 'approvals',
  title: 'Approvals',
  icon: 'shield',
  keywords: 'guard permissions safe allow mode deny',
  load,
  view: ({ answered, policy }) => [
    heading('Approvals', 'An approval is for exactly what is shown, and is good once.'),
    // Oldest first, so that a new request never slides under a finger on its way to Approve.
    app.approvals.length > 0
      ? section('Waiting for you', null, rows(app.approvals.toReversed(), pendingView))
      : empty('Nothing is waiting', 'When your assistant needs your say, its request appears here.'),
    section(
      'What your assistant may do',
      null,
      rules(policy),
      hint(
        'Recursive deletes, sudo, secret files and the check-in’s own data are blocked in both modes. No order or memory changes that.',
      ),
    ),
    answered.length > 0 && section('Earlier', null, rows(answered, answeredView)),
  ],
};
