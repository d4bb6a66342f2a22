import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { clock, count, longDate } from '../lib/format.js';
import { callout, empty, heading, rows, section } from '../lib/layout.js';
import { app } from '../lib/state.js';
import { checkInCard } from '../parts/checkin.js';
import { composer } from '../parts/composer.js';
import { drafts } from '../parts/drafts.js';
import { firstSteps } from '../parts/first-steps.js';
import { morningNote } from '../parts/morning-note.js';
import { noticeView } from '../parts/notice.js';

let samples;

async function load() {
  samples ??= await get('samples');
  const [{ told }, { months }, { connections }, note] = await Promise.all(
    ['checkin/told?all=true&limit=5', 'spending', 'connections', 'digest'].map((each) => get(each)),
  );
  return { told, month: months[0], connections, samples, note };
}

function greeting() {
  const hour = parseInt(clock(Date.now()), 10);
  if (hour < 4 || hour >= 18) return 'Good evening';
  return hour < 12 ? 'Good morning' : 'Good afternoon';
}

const approvalsWaiting = () =>
  app.approvals.length > 0 &&
  callout(
    'warn',
    h(
      'p',
      'Your assistant is waiting on you. ',
      h('a', { href: '#/approvals' }, `See ${count(app.approvals.length, 'request')}`),
    ),
  );

// On a narrow screen the check-in card is far down, so its bad news is repeated at the top.
function trouble() {
  const { state, reason, sources } = app.status;
  if (!['off', 'needs-you', 'held'].includes(state) && sources.every((source) => source.ok)) return null;
  return h(
    'div.narrow-only',
    callout(
      'warn',
      h(
        'p',
        reason,
        ' ',
        state === 'off' ? h('a', { href: '#/settings' }, 'Settings') : h('a', { href: '#/doctor' }, 'See the fix'),
      ),
    ),
  );
}

const latest = (told) =>
  section(
    'Told you',
    told.length > 0 && h('a', { href: '#/told' }, 'See all'),
    told.length > 0
      ? rows(told, noticeView)
      : empty('Nothing yet', 'When something matches an order, you will find it here, with why.'),
  );

// Both forms of the screen hold the box in the same place, so it keeps the focus when one becomes the other.
function view(data) {
  const first = data.told.length === 0 && app.orders.every((order) => order.state === 'draft');
  return h(
    first ? 'div.home.first' : 'div.home',
    first
      ? heading(
          'What do you want to hear about?',
          'Say it as you would to a friend. You will be told once, with why, and otherwise left in peace.',
        )
      : heading(greeting(), longDate(Date.now())),
    h(
      'div.column',
      composer(first && samples.samples.map((sample) => sample.order)),
      !first && trouble(),
      approvalsWaiting(),
      drafts(),
      morningNote(data.note.short, h('a', { href: '#/memory' }, 'under Memory')),
      !first && [firstSteps(data), latest(data.told)],
    ),
    !first && checkInCard(data.month),
  );
}

export default { path: '', title: 'Home', icon: 'home', keywords: 'check-in status look now new order', load, view };
