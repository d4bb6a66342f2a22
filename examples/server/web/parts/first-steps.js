// What is left between a first order and a notification on a phone.

import { path, post } from '../lib/api.js';
import { action, button, feedback, linkButton } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { hint, row, rows, section } from '../lib/layout.js';
import { app } from '../lib/state.js';
import { look } from './checkin.js';
import { pushObstacle, turnOnPush } from './push.js';

async function sendSample(samples) {
  for (const { text } of app.orders.filter((order) => order.state === 'on' && order.kind === 'tell')) {
    const { matches } = await post('standing-orders/try/samples', { text });
    const sample = samples.find(({ title }) => title === matches[0]?.title);
    if (!sample) continue;
    await post(path`samples/${sample.id}/deliver`);
    return look();
  }
  throw new Error(`No sample fits your orders. To see one arrive, also keep “${samples[0].order}”.`);
}

const steps = ({ connections, samples }) =>
  [
    {
      scope: 'channel',
      name: 'Choose where to be told',
      done: app.status.channels.length > 0,
      text: pushObstacle() || 'In this browser, or on your phone with ntfy, Telegram and others.',
      controls: [
        !pushObstacle() && action('channel', 'Turn on notifications', turnOnPush),
        linkButton('Use my phone', '#/connections?add=ntfy'),
      ],
    },
    samples.canDeliver && {
      scope: 'sample',
      name: 'See a notice arrive',
      done: app.orders.some((order) => order.told > 0),
      text: 'A made-up mail goes into this server’s own inbox, and is treated like any other.',
      controls: [action('sample', 'Send a sample mail', () => sendSample(samples.samples))],
    },
    {
      scope: 'source',
      name: 'Connect your mail or calendar',
      done:
        !samples.canDeliver ||
        connections.some((each) => each.role === 'source' && (!each.fixed || each.kind !== 'maildir')),
      text: 'Google, any IMAP mailbox, calendars, notes and feeds. They are only ever read.',
      controls: [linkButton('Connect a source', '#/connections')],
    },
  ].filter(Boolean);

const stepView = ({ name, done, text, controls, scope }) =>
  h(
    done ? 'div.step.done' : 'div.step',
    h('span.mark', done && icon('check')),
    h(
      'div.stack.tight',
      h('p.strong', name, done && h('span.unseen', ' (done)')),
      !done && [hint(text), row(controls)],
      feedback(scope),
    ),
  );

function putAway() {
  localStorage.firstSteps = 'put away';
  app.paint();
}

export function firstSteps(data) {
  const all = steps(data);
  if (localStorage.firstSteps || all.every((step) => step.done)) return null;
  return section('Finish setting up', button('Put away', putAway, 'quiet'), rows(all, stepView));
}
