// The form for a source or a channel, drawn from the server's description of its kind.

import { path, post, put } from '../lib/api.js';
import { field, input } from '../lib/controls.js';
import { hint } from '../lib/layout.js';
import { formSheet } from '../lib/sheet.js';
import { run } from '../lib/state.js';

const guides = {
  ntfy: 'Install the ntfy app on your phone and subscribe to the topic below, which was made up just now. Then add it here.',
  imap: 'Mail is only read. Nothing is marked as read, moved or sent.',
  telegram: 'Make a bot with @BotFather and send it a message. The chat id is your own Telegram user id.',
  slack: 'Make an incoming webhook for a channel in Slack, and paste its address.',
  discord: 'In the channel’s settings, open Integrations, make a webhook and paste its address.',
};

const randomTopic = () =>
  `checkins-${Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => 'abcdefghjkmnpqrstuvwxyz23456789'[n % 31]).join('')}`;

export async function testConnection({ id, role }) {
  const { ok, error } = await post(path`connections/${id}/test`);
  if (!ok) throw new Error(`The test failed: ${error}`);
  return role === 'source' ? 'It can be read.' : 'A test notice was sent.';
}

function box({ name, label, hint: help, required, secret }, value) {
  // A secret address or topic stays readable, so that a person can check what they pasted.
  const masked = secret && /password|token|secret/.test(name);
  return field(
    required ? label : `${label} (optional)`,
    input(name, value, {
      required,
      type: masked ? 'password' : 'text',
      autocomplete: masked ? 'new-password' : 'off',
      autocapitalize: 'off',
      spellcheck: 'false',
    }),
    help,
  );
}

/** Adds a connection of a kind, or changes the one that is given, and then tests it. */
export function editConnection(kind, existing) {
  const values = existing?.fields ?? (kind.name === 'ntfy' ? { topic: randomTopic() } : {});
  async function save(data) {
    const fields = Object.fromEntries(kind.fields.map(({ name }) => [name, data.get(name)]));
    const saved = await (existing
      ? put(path`connections/${existing.id}`, { fields })
      : post('connections', { kind: kind.name, name: data.get('connectionName'), fields }));
    run(saved.id, 'Test', () => testConnection(saved));
  }
  formSheet(
    existing ? `Change ${existing.names[0]}` : kind.label,
    existing ? 'Save and test' : 'Add and test',
    save,
    () => [
      existing
        ? kind.fields.some((each) => each.secret) && hint('Secrets are never shown again, so enter each one afresh.')
        : guides[kind.name] && hint(guides[kind.name]),
      kind.fields.map((each) => box(each, values[each.name])),
      !existing && field('Name (optional)', input('connectionName'), 'What to call it here, if you have more than one'),
    ],
  );
}
