// One entry of the told list. Its title, sender and note are a stranger's words.

import { path, post } from '../lib/api.js';
import { action, feedback } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { when } from '../lib/format.js';
import { facts, hint, tag } from '../lib/layout.js';
import { app, toast } from '../lib/state.js';

const kinds = { unchecked: ['Not checked', 'warn'], alert: ['From the check-in'], report: ['Routine'] };

async function forget(notice) {
  await post(path`checkin/told/${notice.id}/forget`);
  toast('Forgotten. You will not be told it again.');
  if (location.hash.endsWith(notice.id)) location.replace('#/told');
}

async function markUnwanted(notice) {
  const order = await post(path`checkin/told/${notice.id}/unwanted`);
  return `Noted as an example of what “${order.text}” should skip. You can take it back under Orders.`;
}

export function noticeView(notice) {
  const teachable = notice.kind === 'match' && app.orders.some((order) => order.id === notice.orderId);
  return h(
    'article.notice.stack.tight',
    h(
      'div',
      h(
        'h3',
        h('a', { href: path`#/told/${notice.id}` }, notice.title || 'No subject'),
        kinds[notice.kind] && tag(...kinds[notice.kind]),
      ),
      facts(notice.from, notice.source, when(notice.at), notice.silent && 'no sound'),
    ),
    notice.note && h('p.prose', notice.note),
    notice.notSent && hint(`Listed, and not sent: ${notice.notSent}`),
    notice.failed?.map((channel) => h('p.feedback.bad', `It did not reach ${channel.name}: ${channel.reason}`)),
    h('p.why', notice.why),
    h(
      'div.row.actions',
      notice.link?.startsWith('https://') &&
        h('a.button.quiet', { href: notice.link, target: '_blank', rel: 'noreferrer' }, 'Open the original'),
      teachable && action(notice.id, 'Not what I meant', () => markUnwanted(notice), 'quiet'),
      action(notice.id, 'Forget', () => forget(notice), 'quiet'),
    ),
    feedback(notice.id),
  );
}
