import { get, getPages } from '../lib/api.js';
import { linkButton } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { listOf } from '../lib/format.js';
import { byDay, card, empty, heading, hint, pagesShown, section, showMore } from '../lib/layout.js';
import { noticeView } from '../parts/notice.js';

async function load({ id, data }) {
  if (!id) return { list: await getPages('checkin/told', 'told', pagesShown(), { all: true }) };
  // A notice's text is read again from its source, so it is not asked for on every refresh.
  const notice = data?.notice ?? (await get(`checkin/told/${id}`).catch(backToList));
  return { notice };
}

// A summary and a test have ids that are not in the list.
function backToList(error) {
  if (error.status !== 404) throw error;
  location.replace('#/told');
}

const one = (notice) => [
  heading('Notice', null, linkButton('All notices', '#/told')),
  section(
    'What you were told',
    null,
    card(noticeView(notice), notice.delivered && hint(`Sent to ${listOf(notice.delivered)}.`)),
  ),
  notice.text && section('What it said', null, card(h('p.prose', notice.text))),
];

const all = (list) => [
  heading('Told you', 'The last 90 days, each thing once.', linkButton('Why wasn’t I told?', '#/trail')),
  list.items.length === 0 &&
    empty(
      'Nothing yet',
      'When something matches an order, you will find it here, with why.',
      linkButton('See your orders', '#/orders'),
    ),
  byDay(list.items, noticeView),
  showMore(list),
];

export default {
  path: 'told',
  title: 'Told you',
  icon: 'bell',
  keywords: 'notices notifications news history',
  load,
  view: ({ list, notice }) => (list ? all(list) : notice && one(notice)),
};
