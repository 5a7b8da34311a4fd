import { text as readText } from 'node:stream/consumers';
import axe from 'axe-core';
import { expect } from 'vitest';

/** Fails on what axe rates serious or critical, in both colour schemes. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  for (const [colorScheme, options] of Object.entries({ dark: { runOnly: ['color-contrast'] }, light: {} })) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      (given) => globalThis.axe.run({ ...given, resultTypes: ['violations'] }),
      options,
    );
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
}

export async function downloadedBy(button) {
  const [file] = await Promise.all([button.page().waitForEvent('download'), button.click()]);
  return readText(await file.createReadStream());
}

export async function chooseFile(button, name, content) {
  const [chooser] = await Promise.all([button.page().waitForEvent('filechooser'), button.click()]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
}

/** Pastes or drops text, as a file if it has a name. */
export function transfer(target, type: 'paste' | 'drop', text, name?) {
  return target.evaluate(
    (element, given) => {
      const data = new DataTransfer();
      if (given.name) data.items.add(new File([given.text], given.name));
      else data.setData('text/plain', given.text);
      const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      element.dispatchEvent(new (given.type === 'paste' ? ClipboardEvent : DragEvent)(given.type, options));
    },
    { type, text, name },
  );
}

/** A view that has no room for its tab is in the menu. */
export async function showView(page, name) {
  const tab = page.getByRole('tablist', { name: 'Views' }).getByRole('tab', { name, includeHidden: true });
  await tab.waitFor({ state: 'attached' });
  if (await tab.isVisible()) return tab.click();
  await page.getByRole('button', { name: 'More views' }).click();
  await page.getByRole('menuitem', { name }).click();
}
