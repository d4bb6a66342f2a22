import { change, path, post, put } from '../lib/api.js';
import { checkbox, field, input, select } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { formSheet } from '../lib/sheet.js';
import { app } from '../lib/state.js';
import { tiers } from './work.js';

const weekdays = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

// Each is cron's last field, and its words.
const repeats = [
  ['*', 'Every day'],
  ['1-5', 'Every weekday'],
  ...weekdays.map((name, day) => [`${day}`, `Every ${name}`]),
];

// A cron expression as { days, time }, if it is as simple as that.
function simple(cron) {
  const [, minute, hour, days] = cron.match(/^(\d+) (\d+) \* \* (\*|1-5|[0-6])$/) ?? [];
  return days && { days, time: `${hour.padStart(2, 0)}:${minute.padStart(2, 0)}` };
}

/** A cron expression in words, where it is simple. */
export function schedule(cron) {
  const { days, time } = simple(cron) ?? {};
  return days ? `${new Map(repeats).get(days)} at ${time}` : cron;
}

function cronOf(data) {
  if (data.has('cron')) return data.get('cron');
  const [hour, minute] = data.get('time').split(':').map(Number);
  return `${minute} ${hour} * * ${data.get('days')}`;
}

// Returns a view, which remembers whether the person chose to write cron.
function taskFields(prompt, cron) {
  let { days = 'cron', time = '09:00' } = simple(cron) ?? {};
  function onchange({ target }) {
    days = target.value;
    app.paint();
  }
  return () => [
    field(
      'What should it do?',
      h(
        'textarea',
        { name: 'prompt', rows: 3, required: true, placeholder: 'List the bills that are due this week.' },
        prompt,
      ),
    ),
    h(
      'div.pair.wide',
      field('When', select([...repeats, ['cron', 'On a cron schedule']], days, { name: 'days', onchange })),
      days !== 'cron' && field('At', input('time', time, { type: 'time', required: true })),
      days === 'cron' && field('Cron', input('cron', cron, { required: true }), 'Minute, hour, day, month, weekday'),
    ),
  ];
}

const readTask = (data) => ({ prompt: data.get('prompt'), cron: cronOf(data) });

const choiceFields = ({ tier, tell }) => [
  field('Model tier', select(tiers, tier, { name: 'tier' })),
  checkbox('Tell me each result', 'tell', tell),
];

const readChoices = (data) => ({ tier: data.get('tier'), tell: data.has('tell') });

function slugOf(name) {
  const words = name
    .normalize('NFD')
    .replace(/[\p{M}'’]/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  if (!words) throw new Error('The name needs some letters from a to z, or digits.');
  return words.join('-');
}

export function addRoutine() {
  const task = taskFields('', '0 9 * * *');
  formSheet(
    'New routine',
    'Add it',
    (data) => post('routines', { slug: slugOf(data.get('title')), ...readTask(data), ...readChoices(data) }),
    () => [
      field('Name', input('title', '', { required: true, maxlength: 64 })),
      task(),
      choiceFields({ tier: 'medium', tell: true }),
    ],
  );
}

export function editRoutine(routine) {
  const task = routine.kind === 'custom' && taskFields(routine.prompt, routine.cron);
  formSheet(
    routine.title,
    'Save',
    (data) => change(path`routines/${routine.key}`, { ...(task && readTask(data)), ...readChoices(data) }),
    () => [task && task(), choiceFields(routine)],
  );
}

export function editTimes({ dayStart, hourlyMinutes, active }) {
  const time = (name, value) => input(name, value, { type: 'time', required: true });
  const save = (data) =>
    put('routines/settings', {
      dayStart: data.get('dayStart'),
      hourlyMinutes: Number(data.get('minutes')),
      active: { from: data.get('from'), to: data.get('to') },
    });
  formSheet('Routine times', 'Save', save, () => [
    field('The day starts at', time('dayStart', dayStart), 'The morning routine runs then'),
    field(
      'Minutes between hourly checks',
      input('minutes', hourlyMinutes, { type: 'number', min: 1, max: 1440, required: true }),
    ),
    h('div.pair', field('Check from', time('from', active.from)), field('Until', time('to', active.to))),
  ]);
}
