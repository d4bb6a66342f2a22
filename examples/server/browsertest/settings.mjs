import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import {
  api,
  context,
  eventually,
  expectRefusals,
  inspect,
  onScreen,
  page,
  press,
  region,
  save,
  see,
  sheet,
  signIn,
  step,
  visit,
} from './harness.mjs';

const holds = (name, value) => eventually(async () => assert.deepEqual((await api('GET', 'checkin'))[name], value));

async function restore(buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Choose a file')]);
  await chooser.setFiles({ name: 'backup.json', mimeType: 'application/json', buffer });
  await press('Restore', sheet);
}

await step('the card changes quiet hours, previews and the switch', async () => {
  await api('POST', 'standing-orders', { text: 'Tell me if my flight changes' });
  await signIn();
  await press('Quiet hours: 22:00–07:00');
  await sheet.getByLabel('From').fill('23:30');
  await save();
  await holds('quiet', { from: '23:30', to: '07:00' });
  await page.getByRole('switch', { name: 'Previews', checked: true }).click();
  await holds('previews', false);
  await page.getByRole('switch', { name: 'Check-in' }).click();
  await see('The check-in is switched off.', region('The check-in'));
  await page.getByRole('switch', { name: 'Check-in', checked: false, disabled: false }).click();
  await see('Watching for 1 order.');
});

await step('a setting is saved as it is chosen', async () => {
  await visit('settings', 'Settings');
  await page.getByRole('combobox', { name: 'Look every' }).selectOption('2 hours');
  await holds('everyMinutes', 120);
  await page.reload();
  assert.equal(await page.getByRole('combobox', { name: 'Look every' }).inputValue(), '120');
});

await step('a backup is downloaded and restored, and a bad one is refused with the reason', async () => {
  const [download] = await Promise.all([page.waitForEvent('download'), press('Download')]);
  await api('PUT', 'checkin', { everyMinutes: 15 });
  expectRefusals(400);
  await restore(Buffer.from('not a backup'));
  await see('must be a JSON object', sheet);
  await press('Cancel', sheet);
  await restore(readFileSync(await download.path()));
  await see('Restored.');
  await holds('everyMinutes', 120);
});

await step('the doctor gives each finding its fix', async () => {
  await visit('doctor', 'Doctor');
  await see('Turn on notifications, or add a channel.');
  await press('Look again');
  await see('nothing has changed');
});

await step('without a model, screens say what is missing', async () => {
  await visit('models', 'Models and cost');
  await see('The offline word judge is in use.');
  await inspect('models-offline');
  await visit('routines', 'Routines');
  await see('none is set up');
  await visit('memory', 'Memory');
  await see('This needs a model');
  await inspect('memory-empty');
});

await step('signing out ends the session', async () => {
  expectRefusals(401);
  await visit('settings', 'Settings');
  await press('Sign out');
  await onScreen('Sign in');
});

await context.close();
