import { h } from '../lib/dom.js';
import { count, dollars } from '../lib/format.js';
import { facts, hint } from '../lib/layout.js';
import { judgeLimits } from './judge.js';

function verdict({ what, matches, checked }) {
  if (checked === 0) return `There was nothing in ${what} to try it on.`;
  return matches.length ? `From ${what}, you would have heard about:` : `Nothing in ${what} matches.`;
}

/** What an order would have told. `what` names the things that it was tried on. */
export const trialResult = (trial) =>
  h(
    'div.inset.stack.tight',
    { role: 'status' },
    hint(verdict(trial)),
    trial.matches.map((match) => h('div', h('p.strong', match.title), h('p', match.note), facts(match.from))),
    trial.failed?.map((source) => h('p.feedback.bad', `${source.name} could not be read: ${source.reason}`)),
    facts(
      `${count(trial.checked, 'thing')} checked`,
      trial.unchecked > 0 && `${trial.unchecked} more not checked`,
      trial.costUsd > 0 && `Cost ${dollars(trial.costUsd)}`,
      'Nobody was told',
    ),
    judgeLimits(),
  );
