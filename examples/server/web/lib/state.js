// What the page knows, and the one way that a press changes anything: run.

import { h, patch } from './dom.js';

/** What every screen shares. app.js keeps it fresh, and fills in paint and refresh. */
export const app = {
  /** From the server: about, status, orders and pending approvals. */
  about: null,
  status: null,
  orders: [],
  approvals: [],
  /** The current screen's own state, which is dropped on leaving it. */
  local: {},
  /** Draws the page from what is known. */
  paint() {},
  /** Asks the server again, then draws. */
  async refresh() {},
};

const running = new Set();

/** The outcome of the last task in each scope, as { text, failed }. */
export const outcomes = new Map();

export const isRunning = (scope, name) => running.has(`${scope} ${name}`);

/**
 * Runs a task, unless it is running already, and refreshes the page. Its error, or the string
 * that it returns, is shown by the feedback of its scope.
 */
export async function run(scope, name, task) {
  if (isRunning(scope, name)) return;
  running.add(`${scope} ${name}`);
  outcomes.delete(scope);
  app.paint();
  const outcome = await attempt(task);
  await app.refresh();
  if (outcome) outcomes.set(scope, outcome);
  running.delete(`${scope} ${name}`);
  app.paint();
}

async function attempt(task) {
  try {
    const text = await task();
    return typeof text === 'string' ? { text } : null;
  } catch (error) {
    return { text: error.message, failed: true };
  }
}

let toastTimer;

/** Says for a moment what happened, where the thing that it happened to has left the screen. */
export function toast(text) {
  const element = document.getElementById('toast');
  patch(element, h('p', text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => patch(element, null), 6000);
}
