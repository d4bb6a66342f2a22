import assert from 'node:assert/strict';
import {
  api,
  comeBack,
  context,
  dropMail,
  eventually,
  expectRefusals,
  gone,
  inspect,
  onScreen,
  page,
  press,
  region,
  rowOf,
  see,
  server,
  step,
  token,
  visit,
  zoneAt,
} from './harness.mjs';

const wish = page.getByRole('textbox', { name: 'What do you want to hear about?' });
const mail = 'From: Ops <ops@air.example>\nSubject: New time\n\nYour flight has changed and now leaves at 09:15.\n';

await step('a visitor is asked for the token, and a wrong one is named', async () => {
  expectRefusals(401);
  await page.goto(server);
  await page.getByLabel('Token').fill('a guess');
  await press('Sign in');
  await see("That is not this server's token.");
  await inspect('sign-in');
  await page.getByLabel('Token').fill(` ${server}/?token=${token} `);
  await page.keyboard.press('Enter');
  await onScreen('What do you want to hear about?');
});

await step('the time zone comes from the browser', async () => {
  const { timeZone } = await api('GET', 'checkin');
  assert.equal(timeZone, await page.evaluate(() => Intl.DateTimeFormat().resolvedOptions().timeZone));
  await inspect('first-run');
});

await step('an example is tried on sample mail, with the word judge’s limits', async () => {
  await press('sample mail');
  await see('First say what you want to hear about.');
  await press('Tell me if my flight changes');
  await press('sample mail');
  await see('A change to your trip to Lisbon');
  await see('matched by its words alone');
  await inspect('first-run-trial');
  assert.deepEqual((await api('GET', 'checkin/told')).told, []);
});

await step('it is tried on a mail that is chosen or dropped', async () => {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('an .eml file')]);
  await chooser.setFiles({ name: 'chosen.eml', mimeType: 'message/rfc822', buffer: Buffer.from(mail) });
  await see('From chosen.eml, you would have heard about');
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'dropped.eml'));
    return transfer;
  }, mail);
  await wish.dispatchEvent('drop', { dataTransfer });
  await see('From dropped.eml, you would have heard about');
});

await step('keeping it says what is watched, and asks about quiet hours', async () => {
  await wish.press('Enter');
  await see('Now watching');
  await inspect('kept');
  await press('Yes, wake me');
  await gone('May it wake you');
  assert.deepEqual(
    (await api('GET', 'standing-orders')).orders.map((order) => [order.text, order.wake]),
    [['Tell me if my flight changes', true]],
  );
});

await step('a sample becomes the first notice, with why', async () => {
  await press('Send a sample mail');
  await see('you asked “Tell me if my flight changes”', region('Told you'));
  await press('Look now');
  await see('All caught up.');
});

await step('news arrives by itself as text, and what is being typed is left alone', async () => {
  const subject = '<img src=x onerror=alert(1)><b>Gate</b> &amp; time';
  await wish.fill('Tell me when Anna');
  await wish.evaluate((box) => box.setSelectionRange(5, 7));
  dropMail('markup', '"<i>Air</i>" <ops@air.example>', subject, 'Your flight has changed: it leaves from gate 12.');
  const { title } = await eventually(
    async () => (await api('GET', 'checkin/told')).told.at(-2) ?? assert.fail('not told yet'),
  );
  assert.match(title, /<img src=x/);
  await see(title, region('Told you'));
  assert.equal(await page.locator('main').locator('img, b, i').count(), 0);
  assert.deepEqual(
    await page.evaluate(() => ['value', 'selectionStart', 'selectionEnd'].map((name) => document.activeElement[name])),
    ['Tell me when Anna', 5, 7],
  );
  await visit('trail', 'Why wasn’t I told?');
  await see(title);
  assert.equal(await page.locator('main').locator('img, b, i').count(), 0);
});

await step('Forget takes a notice off the list, and keeps the focus in the page', async () => {
  await visit('told', 'Told you');
  await press('Forget', rowOf('Gate'));
  await gone('Gate');
  assert.equal((await api('GET', 'checkin/told')).told.length, 1);
  assert.ok(await page.evaluate(() => document.querySelector('main').contains(document.activeElement)));
});

await step('a server out of reach is said to be, until it is back', async () => {
  expectRefusals('ERR_INTERNET_DISCONNECTED');
  await context.setOffline(true);
  await comeBack();
  await see('The server cannot be reached.');
  await see('A change to your trip to Lisbon');
  await context.setOffline(false);
  await comeBack();
  await gone('The server cannot be reached.');
});

await step('a traveller is offered the zone of the device', async () => {
  const { timeZone } = await api('GET', 'checkin');
  await api('PUT', 'checkin', { timeZone: zoneAt(15) });
  await comeBack();
  await page.getByRole('button', { name: /^Use .* time$/ }).click();
  await gone('This device is on');
  assert.equal((await api('GET', 'checkin')).timeZone, timeZone);
});

await context.close();
