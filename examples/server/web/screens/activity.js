import { getPages } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { clock } from '../lib/format.js';
import { byDay, empty, heading, hint, pagesShown, showMore, split, tag } from '../lib/layout.js';

const kinds = {
  run: ['Ran', 'good'],
  run_failed: ['Failed', 'bad'],
  blocked: ['Blocked', 'bad'],
  blocked_absolute: ['Always blocked', 'bad'],
  approval_pending: ['Asked you', 'warn'],
  approval_approved: ['Approved', 'good'],
  approval_denied: ['Denied'],
  approval_used: ['Approval used'],
  approval_expired: ['Expired'],
  policy_changed: ['Rules changed'],
};

const isAction = (kind) => /^(blocked|approval)/.test(kind);

const entryView = ({ kind, summary, reason, at }) =>
  split(
    [h('p', isAction(kind) ? h('code', summary) : summary, tag(...(kinds[kind] ?? [kind]))), reason && hint(reason)],
    hint(clock(at)),
  );

export default {
  path: 'activity',
  title: 'Activity',
  icon: 'history',
  keywords: 'log runs blocks audit',
  load: () => getPages('activity', 'activity', pagesShown()),
  view: (list) => [
    heading('Activity', 'Every run, approval and block.'),
    list.items.length === 0 &&
      empty(
        'Nothing has happened yet',
        'Routines that run, and whatever your assistant is asked about or refused, are listed here.',
      ),
    byDay(list.items, entryView),
    showMore(list),
  ],
};
