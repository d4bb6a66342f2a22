// What an assistant would have left on a server, for the scripts that need some history.

import assert from 'node:assert/strict';
import { api, assistant, eventually } from './harness.mjs';

/** Has four things learned from a conversation. */
export async function learn() {
  const said = [
    'I live in Ghent now.',
    'I prefer aisle seats on long flights.',
    'My sister is called Noor.',
    'I am training for a half marathon.',
  ];
  await assistant('POST', 'learning/conversations', {
    id: 'chat',
    messages: said.map((text) => ({ role: 'user', text })),
  });
  await eventually(async () => assert.equal((await api('GET', 'digest')).lines.length, 4));
}

/** Has a memory held for the person, because it carries a command. */
export async function hold(text) {
  assert.ok((await assistant('POST', 'memory', { text })).held, text);
}

export const askToRun = (command) => assistant('POST', 'guard/request', { tool: 'shell', command });
