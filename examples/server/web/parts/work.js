import { capital } from '../lib/format.js';

export const tiers = [
  ['lite', 'Lite'],
  ['medium', 'Medium'],
  ['high', 'High'],
];

const names = {
  checkin: 'The check-in',
  tidy_up: 'The nightly tidy-up',
  'routine.morning_routine_today': 'Today’s plan',
  'routine.morning_routine_journal': 'Yesterday’s journal',
  'message.dm': 'Direct message',
  'agent.dm_task': 'Agent task from a message',
  'dashboard.docs_qa': 'Questions about documents',
};

/** A process key in words. */
export const workName = (key) => names[key] ?? capital(key.replace(/^routine\.(custom\.)?/, '').replace(/[._-]/g, ' '));
