// `warpstep site`, read in a real browser as a student would.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from './browser.js';

const warpstep = process.env.WARPSTEP ?? 'build/warpstep';
const folder = mkdtempSync(join(tmpdir(), 'warpstep-site-'));
const site = join(folder, 'site');
const HOSTILE = '</script><img src=x onerror="document.title=1">';
const errors = [];
let browser, page;

function writeCourse() {
  const lesson = join(folder, 'my #1');
  mkdirSync(lesson);
  writeFileSync(join(lesson, 'program.cu'), `// ${HOSTILE}\nint main() {}\n`);
  writeFileSync(
    join(lesson, 'lesson.md'),
    `<!-- lesson format=2 -->\n# Mine\n\n\`${HOSTILE}\` [here](javascript:alert(1))\n\n` +
      `\`\`\`figure ${HOSTILE}\na --> b - 1/8\n\`\`\`\n`,
  );
  const track = join(folder, 'week.track');
  writeFileSync(track, 'format 1\ntitle A week\nlesson shared-memory\nlesson my #1\n');
  return track;
}

before(async () => {
  execFileSync(warpstep, ['site', writeCourse(), '-o', site]);
  browser = await launchBrowser();
  page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(pathToFileURL(join(site, 'index.html')).href);
  await page.getByRole('link', { name: 'Shared memory and barriers' }).click();
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

const section = (heading) => page.locator('section', { hasText: heading });

test('a prediction is marked, and moves the replay to its answer', async () => {
  const tiles = section('A tile for each block');
  await tiles.scrollIntoViewIfNeeded();
  assert.match(await tiles.locator('iframe').getAttribute('src'), /block=0,end$/);
  assert.equal(await tiles.getByText('a tile of its own').isVisible(), false);
  await tiles.getByRole('textbox').fill('garbage');
  await page.keyboard.press('Enter');
  assert.equal(await tiles.locator('output').textContent(), 'Right.');
  assert.ok(await tiles.getByText('a tile of its own').isVisible());
  const replay = tiles.locator('iframe[src$="block=1,start"]').contentFrame();
  await replay.locator('#sentence', { hasText: /block 1/i }).waitFor();
});

test('a wrong choice is told the right one', async () => {
  const arrival = section('Everyone must arrive');
  await arrival.getByLabel('only counts arrivals').check();
  await arrival.getByRole('button', { name: 'Check' }).click();
  assert.equal(await arrival.locator('output').textContent(), 'Not quite: the answer is 2.');
});

test('a Think question has no form, and an exercise no solution', async () => {
  assert.equal(await section('no barrier for the whole grid').locator('form').count(), 0);
  assert.match(await section('Exercise: Rank the values').textContent(), /The starter/);
  assert.doesNotMatch(await section('Exercise: Rank the values').textContent(), /__syncthreads/);
});

test('the page marks as the terminal does', async () => {
  const lines = readFileSync('tests/course/predictions.txt', 'utf8').split('\n');
  for (const line of lines.filter((each) => each && !each.startsWith('#'))) {
    const [mark, answer, typed] = line.split('|');
    const isRight = await page.evaluate(
      ([given, wanted]) => globalThis.predictionIsRight(given, wanted),
      [typed, answer],
    );
    assert.equal(isRight, mark === 'right', line);
  }
});

test("a teacher's text stays text, and a figure is drawn", async () => {
  await page.getByRole('link', { name: 'Next: Mine' }).first().click();
  assert.equal(await page.locator('figcaption').textContent(), HOSTILE);
  assert.equal(await page.locator('main img, main a').count(), 0);
  assert.deepEqual(await page.locator('svg text').allTextContents(), ['a', 'b', '-', '1/8']);
  assert.deepEqual(errors, []);
});

test('a folder with other files in it is left alone', () => {
  const { status, stderr } = spawnSync(warpstep, ['site', 'halo', '-o', folder]);
  assert.equal(status, 2);
  assert.match(String(stderr), /holds other files/);
});
