import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { rowdiff } from '../support/command.js';
import { folder } from '../support/files.js';
import { AFTER, BEFORE, csv, reportOn } from './support.js';

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((dir) => ['chromium', 'chromium-browser'].map((name) => join(dir, name)))
  .find(existsSync);
const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

test('Chromium is on the PATH', ({ skip }) => {
  skip(!executablePath && !process.env.CI, 'install Chromium to test the HTML report');
  expect(executablePath).toBeDefined();
});

describe.runIf(executablePath)('in Chromium', () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: [...OFFLINE, '--no-first-run'] });
  });
  afterAll(() => browser?.close());

  /** Opens a page offline. It must load nothing else, and log no error. */
  async function open(path, options) {
    const page = await browser.newPage({ offline: true, ...options });
    const url = pathToFileURL(path).href;
    const troubles = [];
    page.on('request', (request) => request.url() !== url && troubles.push(request.url()));
    for (const event of ['console', 'pageerror', 'dialog']) page.on(event, (what) => troubles.push(String(what)));
    onTestFinished(async () => {
      await page.close();
      expect(troubles).toEqual([]);
    });
    await page.goto(url);
    return page;
  }

  async function openReport(before, after, options) {
    const path = folder()('report.html');
    writeFileSync(path, await (await reportOn(before, after)).toHtml());
    return open(path, options);
  }

  const keys = (page) => page.locator('#rows tbody th').allTextContents();

  test('the command writes a page with counts, bars, and old and new values', async () => {
    const path = folder({ 'a.csv': BEFORE, 'b.csv': AFTER });
    expect(rowdiff('diff a.csv b.csv -k id -o report.html', { cwd: path() }).status).toBe(1);
    const page = await open(path('report.html'));
    const texts = (selector) => page.locator(selector).allTextContents();
    expect(await texts('.counts li')).toEqual(['1 added', '1 removed', '2 changed', '1 identical']);
    const widths = await page.locator('.bar rect').evaluateAll((bars) => bars.map((bar) => bar.getBBox().width));
    expect(widths.map((width) => (width / widths[0]).toFixed(1))).toEqual(['1.0', '0.5', '0.5']);
    expect(await texts('#rows del')).toEqual(['10.50', 'old', 'Desk', 'empty']);
    expect(await texts('#rows ins')).toEqual(['12.25', 'empty', 'desk', 'new']);
    expect(await texts('#sample')).toEqual([]);
  });

  test('filters by column, type and text with the keyboard alone', async () => {
    const page = await openReport(BEFORE, AFTER);
    const press = async (...names) => {
      for (const name of names) await page.keyboard.press(name);
      return keys(page);
    };
    expect(await press('Tab', 'Tab', 'Tab', 'Enter')).toEqual(['1']);
    expect(await press('Enter')).toEqual(['1', '2', '3', '5']);
    expect(await press('Tab', 'Tab', 'Space')).toEqual(['1', '2', '3']);
    expect(await press('/', 'S', 'O')).toEqual(['3']);
    expect(await press('x')).toEqual([]);
    expect(await page.getByRole('status').textContent()).toBe('No row matches');
  });

  test('states its sample beside exact totals, and turns pages', async () => {
    const rows = (value) => csv('id,v', 20_000, (id) => `${100_000 + id},${value}`);
    const page = await openReport(rows('a'), rows('b'));
    expect(await page.locator('#sample').textContent()).toContain('1,000 of 20,000 changed');
    await page.getByRole('button', { name: 'Next' }).press('Enter');
    expect(await page.getByRole('status').textContent()).toBe('101–200 of 1,000');
    expect((await keys(page))[0]).toBe('100100');
  });

  test('markup in names, keys and values stays text', async () => {
    const name = '"><img src=x onerror=alert(1)>';
    const [old, now] = ['</script><script>alert(2)</script>', '<!--<script><b>&amp;</b>'];
    const rows = (id, value, spelled) => [
      { id: '<u>', [name]: value },
      { id: 'x', [name]: spelled },
      { id, [`<s>${id}`]: '</style>' },
    ];
    const page = await openReport(rows('y', old, '1.0'), rows('z', now, '1'));
    expect(await page.locator('img, u, s').count()).toBe(0);
    expect(await page.locator('.chart button').allTextContents()).toEqual([name]);
    expect(await page.locator('#rows .pair').first().locator('del, ins').allTextContents()).toEqual([old, now]);
    expect(await page.locator('.example').textContent()).toBe(`${old} → ${now}`);
  });

  test.each([
    ['light', 'rgb(255, 255, 255)'],
    ['dark', 'rgb(17, 21, 27)'],
  ])('follows the %s scheme, and fits a phone', async (colorScheme, background) => {
    const page = await openReport(BEFORE, AFTER, { colorScheme, viewport: { width: 360, height: 640 } });
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
