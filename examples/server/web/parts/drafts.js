import { change, path, remove } from '../lib/api.js';
import { action, feedback } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { callout, facts, row } from '../lib/layout.js';
import { app } from '../lib/state.js';

export const powerLabel = (order) => order.power && callout('warn', h('p', app.about.powerLabel));

function draft(order) {
  const address = path`standing-orders/${order.id}`;
  async function keep() {
    app.local.keptId = (await change(address, { state: 'on' })).id;
  }
  return h(
    'article.card.draft.stack.tight',
    { key: order.id },
    facts('Your assistant suggests', order.origin.chat && `from ${order.origin.chat}`),
    h('p.quote', order.text),
    powerLabel(order),
    row(
      action(order.id, 'Keep it', keep, 'primary'),
      action(order.id, 'Not now', () => remove(address)),
    ),
    feedback(order.id),
  );
}

/** The orders that the assistant has suggested, which do nothing until they are kept. */
export const drafts = () => app.orders.filter((order) => order.state === 'draft').map(draft);
