import { get, path, remove } from '../lib/api.js';
import { action, button, feedback } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { listOf, sentence, when } from '../lib/format.js';
import { card, dot, facts, heading, hint, row, rows, section, setting, wideSplit } from '../lib/layout.js';
import { confirmSheet } from '../lib/sheet.js';
import { app } from '../lib/state.js';
import { editConnection, testConnection } from '../parts/connection-form.js';
import { connectGoogle } from '../parts/google.js';
import { pushObstacle, thisDevice, turnOnPush } from '../parts/push.js';

let kinds;

const kindNamed = (name) => kinds.find((kind) => kind.name === name);

async function load({ query }) {
  kinds ??= (await get('connection-kinds')).kinds;
  const asked = kindNamed(query.get('add'));
  if (asked) {
    query.delete('add');
    history.replaceState(null, '', '#/connections');
    editConnection(asked);
  }
  return get('connections');
}

function faultsOf({ role, names, device }) {
  if (device?.goneAt)
    return [{ error: 'Its notifications have ended. Turn them on again on that device, and remove this one.' }];
  return (role === 'source' ? app.status.sources : app.status.channels).filter(
    (health) => names.includes(health.name) && !health.ok,
  );
}

function details({ id, kind, fields, names, fixed, device }) {
  if (kind === 'google') return ['Google', listOf(names)];
  if (device)
    return [
      id === localStorage.device ? 'This device' : 'Notifications',
      device.ackedAt && `last showed one ${when(device.ackedAt)}`,
    ];
  return [kindNamed(kind)?.label, Object.values(fields)[0], fixed && 'set when the server starts'];
}

function connectionView(connection) {
  const { id, kind, fields, names, fixed, device } = connection;
  const name = fields.account ?? names[0];
  const faults = faultsOf(connection);
  const verb = kind === 'google' ? 'Disconnect' : 'Remove';
  const loss = connection.role === 'source' ? 'It will no longer be watched' : 'Notices will no longer go there';
  const askToRemove = () =>
    confirmSheet(`${verb} ${name}?`, `${loss}, and its secrets are deleted.`, verb, () =>
      remove(path`connections/${id}`),
    );
  return [
    wideSplit(
      [h('h3.named', dot(faults.length ? 'bad' : 'good'), h('span', name)), facts(...details(connection))],
      kind === 'google' &&
        action(
          id,
          'Reconnect',
          () => connectGoogle(fields.account),
          faults.some((fault) => fault.needsYou) ? 'primary' : 'quiet',
        ),
      !fixed && kindNamed(kind) && button('Change', () => editConnection(kindNamed(kind), connection), 'quiet'),
      !fixed && button(verb, askToRemove, 'quiet'),
      action(id, device ? 'Send a test' : 'Test', () => testConnection(connection)),
    ),
    [...new Set(faults.map((fault) => fault.error))].map((error) => h('p.feedback.bad', sentence(error))),
    feedback(id),
  ];
}

function group(title, role, connections, first) {
  const own = connections.filter((each) => each.role === role);
  return section(
    title,
    null,
    own.length > 0 && rows(own, connectionView),
    card(
      first,
      h(
        'div.stack.tight',
        hint(`Other ${role}s`),
        row(
          kinds
            .filter((kind) => kind.role === role)
            .map((kind) => button(kind.label, () => editConnection(kind), 'chip')),
        ),
      ),
    ),
  );
}

const google = () =>
  h(
    'div.stack.tight',
    wideSplit(
      [h('p.strong', 'Gmail and Google Calendar'), hint('Google is asked for read-only access.')],
      action('google', 'Connect Google', () => connectGoogle()),
    ),
    feedback('google'),
  );

const push = (connections) =>
  h(
    'div.stack.tight',
    thisDevice(connections)
      ? setting(
          'Notifications on this device',
          'They are on. For your phone, open this page there over HTTPS, or add ntfy or Telegram.',
        )
      : wideSplit(
          [
            h('p.strong', 'Notifications on this device'),
            hint(pushObstacle() || 'They come even when this page is closed.'),
          ],
          !pushObstacle() && action('push', 'Turn on notifications', turnOnPush),
        ),
    feedback('push'),
  );

export default {
  path: 'connections',
  title: 'Connections',
  icon: 'plug',
  load,
  keywords:
    'sources channels google gmail calendar imap notifications push phone telegram slack discord ntfy email webhook feed github notion',
  view: ({ connections }) => [
    heading('Connections', 'What is watched, and where you are told.'),
    group('Sources', 'source', connections, google()),
    group('Channels', 'channel', connections, push(connections)),
  ],
};
