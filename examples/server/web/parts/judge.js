import { h } from '../lib/dom.js';
import { hint } from '../lib/layout.js';
import { app } from '../lib/state.js';

/** What the judge in use is known to get wrong, if anything. */
export const judgeLimits = () =>
  app.status.judgeLimits && hint(app.status.judgeLimits, ' ', h('a', { href: '#/models' }, 'Use a model'));
