import { get, path, put } from '../lib/api.js';
import { button, feedback, field, input, menu } from '../lib/controls.js';
import { h } from '../lib/dom.js';
import { capital, count, dollars, monthName } from '../lib/format.js';
import { callout, card, facts, heading, hint, rows, section, setting, split, tag } from '../lib/layout.js';
import { formSheet } from '../lib/sheet.js';
import { app } from '../lib/state.js';
import { spendingChart } from '../parts/spending.js';
import { tiers, workName } from '../parts/work.js';

async function load() {
  const [spending, { keys }] = await Promise.all([get('spending'), get('process-keys')]);
  // A key that is not listed, such as a custom routine's, is at the medium tier until it is given another.
  const unlisted = Object.keys(spending.months[0].byKey ?? {}).filter((key) => !keys.some((info) => info.key === key));
  return { ...spending, keys: [...keys, ...unlisted.map((key) => ({ key, tier: 'medium', configurable: true }))] };
}

function limit(name, explanation, setter, usd) {
  const save = (data) => put('checkin', { [setter]: data.get('usd') === '' ? null : Number(data.get('usd')) });
  const edit = () =>
    formSheet(name, 'Save', save, () =>
      field(
        'Dollars a month',
        input('usd', usd, { type: 'number', min: 0, step: 'any' }),
        'At the limit, work waits and nothing is lost. Leave it empty for no limit.',
      ),
    );
  const value = usd == null ? 'No limit' : `${dollars(usd)} a month`;
  return h('li', setting(name, explanation, button(value, edit, 'plain', { 'aria-label': `${name}: ${value}` })));
}

const offlineJudge = () =>
  callout(
    'warn',
    h('p', h('span.strong', 'The offline word judge is in use. '), app.status.judgeLimits),
    h(
      'p',
      'For a judge that understands, start the server with ',
      h('code', '-model openai:NAME'),
      ', ',
      h('code', 'anthropic:NAME'),
      ' or ',
      h('code', 'gemini:NAME'),
      '. A model on your own machine works too, through ',
      h('code', 'OPENAI_BASE_URL'),
      '.',
    ),
  );

const tierView = ({ key, label }) =>
  setting(
    label,
    {
      lite: 'The check-in, learning and other small jobs',
      medium: 'Plans, reviews and chat',
      high: 'Only what you send there',
    }[key],
    app.about.models[key] ? h('code', app.about.models[key]) : hint('No model'),
  );

function workView({ key, tier, configurable, locked, reactive }, total) {
  const control =
    configurable && !locked
      ? menu(key, `Tier of ${workName(key)}`, tiers, tier, (chosen) => put(path`process-keys/${key}`, { tier: chosen }))
      : tag(`${capital(tier)}, ${locked ? 'locked' : 'fixed'}`);
  const used = total
    ? [dollars(total.usd), count(total.calls, 'call'), count(total.inputTokens + total.outputTokens, 'token')]
    : [key];
  return [
    split([h('p.strong', workName(key)), facts(...used, reactive && 'not held by the limit')], control),
    feedback(key),
  ];
}

function view({ limits, months: [month, ...earlier], keys }) {
  const spent = month.byKey ?? {};
  const used = keys.filter(({ key }) => spent[key]).sort((a, b) => spent[b.key].usd - spent[a.key].usd);
  const work = (list) => rows(list, (info) => workView(info, spent[info.key]));
  return [
    heading('Models and cost', 'When nothing is new, the check-in asks no model and spends nothing.'),
    app.status.judge === 'words' && offlineJudge(),
    section(
      monthName(month.month),
      null,
      card(spendingChart(month), facts(count(app.status.looks, 'look'), count(app.status.questions, 'question'))),
      h(
        'ul.card.rows',
        limit(
          'Monthly limit',
          'For the check-in, routines and other unattended work.',
          'monthlyLimitUsd',
          limits.unattended,
        ),
        limit(
          'Learning limit',
          `For learning and the tidy-up, which have spent ${dollars(month.spent?.learning ?? 0)}.`,
          'learningLimitUsd',
          limits.learning,
        ),
      ),
    ),
    section(
      'Models',
      null,
      rows(
        tiers.map(([key, label]) => ({ key, label })),
        tierView,
      ),
    ),
    section(
      'Kinds of work',
      null,
      used.length > 0 && work(used),
      h(
        'details',
        h('summary', `${count(keys.length - used.length, 'kind')} with no cost this month`),
        work(keys.filter(({ key }) => !spent[key])),
      ),
    ),
    earlier.length > 0 &&
      section(
        'Earlier months',
        null,
        rows(
          earlier.map((each) => ({ ...each, key: each.month })),
          (each) => split(monthName(each.month), dollars(each.byDay.reduce((sum, usd) => sum + usd, 0))),
        ),
      ),
  ];
}

export default {
  path: 'models',
  title: 'Models and cost',
  icon: 'chart',
  keywords: 'spending limit money tier process keys judge',
  load,
  view,
};
