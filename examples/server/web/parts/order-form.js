import { change, path } from '../lib/api.js';
import { checkbox, field, input, select } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { duration, wallClock } from '../lib/format.js';
import { hint } from '../lib/layout.js';
import { formSheet } from '../lib/sheet.js';
import { app } from '../lib/state.js';

const kinds = [
  ['tell', 'Tell: news that I want'],
  ['may', 'May: work that I welcome'],
];

const read = (data) => ({
  text: data.get('text'),
  kind: data.get('kind'),
  wake: data.has('wake'),
  once: data.has('once'),
  until: data.get('until'),
  cooldownMinutes: Number(data.get('cooldown')),
  channels: data.getAll('channel').sort(),
});

export function editOrder(order) {
  const before = {
    ...order,
    until: order.until ? wallClock(order.until) : '',
    channels: [...(order.channels ?? [])].sort(),
  };
  const channels = [...new Set([...app.status.channels.map((channel) => channel.name), ...before.channels])];
  const cooldowns = [...new Set([0, 60, 240, 1440, 10080, order.cooldownMinutes])].sort((a, b) => a - b);

  // Only what was changed is sent, because a choice that is sent outranks the order's words from then on.
  function save(data) {
    const changed = Object.entries(read(data)).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name]),
    );
    return changed.length > 0 && change(path`standing-orders/${order.id}`, Object.fromEntries(changed));
  }

  formSheet('Change the order', 'Save', save, () => [
    field('In your words', h('textarea', { name: 'text', rows: 2, required: true }, order.text)),
    field('Kind', select(kinds, order.kind, { name: 'kind' })),
    h(
      'div',
      checkbox('It may wake me in quiet hours', 'wake', order.wake),
      checkbox('End it after the first news', 'once', order.once),
    ),
    h(
      'div.pair.wide',
      field('End it on (optional)', input('until', before.until, { type: 'datetime-local' })),
      field(
        'After news, stay silent for',
        select(
          cooldowns.map((n) => [n, n ? duration(n) : 'No time at all']),
          order.cooldownMinutes,
          { name: 'cooldown' },
        ),
      ),
    ),
    channels.length > 0 &&
      h(
        'fieldset',
        h('legend.label', 'Send its news only to'),
        channels.map((name) => checkbox(name, 'channel', before.channels.includes(name), name)),
        hint('With none ticked, it goes everywhere.'),
      ),
  ]);
}
