// Every screen, in the order of the menu. A screen is { path, title, icon, keywords, load, view }:
// load asks the server for its data, and view draws that.

import activity from './activity.js';
import approvals from './approvals.js';
import connections from './connections.js';
import doctor from './doctor.js';
import home from './home.js';
import memory from './memory.js';
import models from './models.js';
import more from './more.js';
import orders from './orders.js';
import routines from './routines.js';
import settings from './settings.js';
import told from './told.js';
import trail from './trail.js';

export const groups = [
  { screens: [home, told, orders, trail] },
  { title: 'Assistant', screens: [memory, routines, approvals, activity] },
  { title: 'Set-up', screens: [connections, models, doctor, settings] },
];

export const screens = groups.flatMap((group) => group.screens);

/** The tabs on a phone. */
export const tabs = [home, told, orders, memory, more];

/** Reads an address such as #/told/ID or #/trail?q=words. */
export function screenAt(hash) {
  const [place, search] = hash.split('?');
  const [, path = '', id = ''] = place.split('/');
  return {
    screen: [...screens, more].find((screen) => screen.path === path) ?? home,
    id,
    query: new URLSearchParams(search),
  };
}
