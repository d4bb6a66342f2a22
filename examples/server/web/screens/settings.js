import { get, post, put, request } from '../lib/api.js';
import { action, button, feedback, fileButton, menu } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { browserZone, count, duration, wallClock } from '../lib/format.js';
import { heading, section, setting } from '../lib/layout.js';
import { confirmSheet } from '../lib/sheet.js';
import { app, outcomes } from '../lib/state.js';
import { checkInSwitch, editQuietHours, previewsSwitch, quietHours } from '../parts/checkin.js';

const line = (scope, name, explanation, control) =>
  h('li.stack.tight', setting(name, explanation, control), feedback(scope));

function numberMenu(name, label, usual, describe) {
  const values = [...new Set([...usual, app.status[name]])].sort((a, b) => a - b);
  return menu(
    name,
    label,
    values.map((n) => [n, describe(n)]),
    app.status[name],
    (value) => put('checkin', { [name]: Number(value) }),
  );
}

function zoneMenu() {
  const { timeZone } = app.status;
  const zones = [...new Set([timeZone, browserZone(), 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();
  return menu(
    'timeZone',
    'Time zone',
    zones.map((zone) => [zone, zone.replaceAll('_', ' ') || 'Not set']),
    timeZone,
    (zone) => put('checkin', { timeZone: zone }),
  );
}

async function download() {
  const href = URL.createObjectURL(
    new Blob([JSON.stringify(await get('backup'), null, 2)], { type: 'application/json' }),
  );
  h('a', { href, download: `checkins-${wallClock(Date.now()).slice(0, 10)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const askToRestore = (file) =>
  confirmSheet(
    'Restore this backup?',
    `Your orders and settings will be replaced by those in ${file.name}. Nothing will be told again.`,
    'Restore',
    async () => {
      const { warnings } = await post('backup', file);
      outcomes.set('restore', { text: ['Restored.', ...(warnings ?? [])].join(' ') });
    },
  );

const view = () => [
  heading('Settings', 'Changes are saved as you make them.'),
  section(
    'Looking',
    null,
    h(
      'ul.card.rows',
      line('on', 'Check-in', 'While it is off, nothing is watched for your orders.', checkInSwitch('on')),
      line(
        'everyMinutes',
        'Look every',
        'A plain match is told at once, without waiting for this.',
        numberMenu('everyMinutes', 'Look every', [15, 30, 60, 120, 240], duration),
      ),
      line('timeZone', 'Time zone', 'For quiet hours, routines and the month’s spending.', zoneMenu()),
    ),
  ),
  section(
    'Telling',
    null,
    h(
      'ul.card.rows',
      line(
        'quiet',
        'Quiet hours',
        'Only orders that may wake you make a sound.',
        button(quietHours(app.status), editQuietHours, 'plain', {
          'aria-label': `Quiet hours: ${quietHours(app.status)}`,
        }),
      ),
      line(
        'previews',
        'Previews',
        'Without them, a notification says only that there is news.',
        previewsSwitch('previews'),
      ),
      line(
        'dailyLimit',
        'Sounds in a day',
        'Past this, news is listed and sent silently.',
        numberMenu('dailyLimit', 'Sounds in a day', [0, 3, 6, 12, 24, 50, 100], (n) =>
          n ? count(n, 'sound') : 'None',
        ),
      ),
    ),
  ),
  section(
    'Your data',
    null,
    h(
      'ul.card.rows',
      line(
        'backup',
        'Back up',
        'Orders, settings, notices, memories and spending, as readable JSON. It holds no passwords.',
        action('backup', 'Download', download),
      ),
      line(
        'restore',
        'Restore',
        'From a backup made here or on another server.',
        fileButton('restore', 'Choose a file', '.json,application/json', askToRestore),
      ),
      line(
        'session',
        'This browser',
        'You will need the token to sign in again.',
        action('session', 'Sign out', () => request('POST', '/sign-out')),
      ),
    ),
  ),
];

export default {
  path: 'settings',
  title: 'Settings',
  icon: 'sliders',
  keywords: 'quiet hours previews time zone interval sounds backup restore sign out',
  view,
};
