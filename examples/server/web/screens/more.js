// On a phone, the screens that have no tab.

import { h } from '../lib/dom.js';
import { heading } from '../lib/layout.js';
import { screenLink } from '../parts/shell.js';
import { groups, tabs } from './index.js';

export default {
  path: 'more',
  title: 'More',
  icon: 'menu',
  view: () => [
    heading('More'),
    groups.map((group) =>
      h(
        'div.card.menu',
        group.screens.filter((screen) => !tabs.includes(screen)).map((screen) => screenLink(screen)),
      ),
    ),
  ],
};
