// `warpstep replay` as a user meets it: pages opened from files, compared with the terminal.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from './browser.js';

const SCAN = 'lessons/11-block-sums/program.cu';
const HALO = 'lessons/08-halo/program.cu';
const HOMEWORK = 'tests/screens/programs/homework.cu';
const PREFIX = 'tests/screens/programs/prefix.cu';

const folder = mkdtempSync(join(tmpdir(), 'warpstep-'));
const complaints = [];
let browser;
let page;

const warpstep = (...words) =>
  spawnSync(process.env.WARPSTEP ?? 'build/warpstep', words, { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C.UTF-8' } });

let pages = 0;
function write(...words) {
  const path = join(folder, `${pages++}.html`);
  const { status, stderr } = warpstep('replay', ...words, '-o', path);
  assert.ok(status <= 1, stderr);
  return pathToFileURL(path).href;
}

async function open(address) {
  await page.goto('about:blank');
  await page.goto(address);
  await page.waitForSelector('body[data-ready]');
}

async function press(keys) {
  for (const key of keys) await page.keyboard.press(key);
}

const textOf = (selector) => page.textContent(selector);
const sentence = () => textOf('#sentence');
/** The values in the last stage of an array that is drawn so far. */
const cells = (name, frame = page) => frame.locator(`.stage[data-name="${name}"]`).last().locator('.values text').allTextContents();
const arrows = async (weight) => (await page.getAttribute(`.head.${weight}`, 'd')).split('M').length - 1;

/** What the terminal's debugger has in an array after the same keys. */
function printed(file, keys, expression, ...words) {
  const { stdout } = warpstep('step', file, ...words, '--keys', keys, '--print', expression);
  return stdout.trim().split('\n').at(-1).match(/[^{}, ]+/g);
}

function assertTerminalSays(text, file, keys, ...words) {
  const screen = warpstep('step', file, ...words, '--size', '200x30', '--keys', keys).stdout;
  assert.ok(screen.replace(/\s+/g, ' ').includes(text), `"${text}" is not in:\n${screen}`);
}

async function clickCell(name, index) {
  const box = await page.locator(`.stage[data-name="${name}"]`).last().locator('.values text').nth(index).boundingBox();
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
}

before(async () => {
  browser = await launchBrowser();
  page = await browser.newPage({ viewport: { width: 1280, height: 900 }, reducedMotion: 'reduce' });
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => /^(file|data|blob|about):/.test(request.url()) || complaints.push(request.url()));
});

afterEach(() => assert.deepEqual(complaints.splice(0), []));

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

const scan = write(SCAN);

test('the scan has the values and the sentences of the terminal, both ways', async () => {
  await open(scan);
  let pressed = '';
  for (const keys of [']]]', ']sssss', 'SS', 'nn]', '[[', 'b', 'N']) {
    await press(keys);
    pressed += keys;
    assert.deepEqual(await cells('tile'), printed(SCAN, pressed, 'tile'), pressed);
    assertTerminalSays(await sentence(), SCAN, pressed);
  }
});

test('a cell says who wrote it from what, through a local and across launches', async () => {
  await open(`${scan}#barrier=5`);
  assert.equal(await arrows('present'), 12);
  await clickCell('tile', 4);
  assert.match(await textOf('#inspector'), /^tile\[4\] = 10Written by thread 4 on line 19, fromtile\[2\] = 3tile\[4\] = 7/);
  await press('w');
  assert.equal(await sentence(), 'Thread 4 adds left (3) to tile[4] (7), making 10.');
  await open(`${scan}#launch=2,block=1,out[15]`);
  assert.match(await textOf('#inspector'), /Written by thread 7 of block 0 in launch 1 on line 24/);
  await open(`${scan}#in[3]`);
  assert.match(await textOf('#inspector'), /Written by the host, with cudaMemcpy at program.cu:\d+/);
});

test('a moment has a link, and can be saved for a slide', async () => {
  await open(scan);
  for (const button of ['barrier', 'barrier', 'thread', 'thread', 'thread', 'thread-back']) await page.click(`#${button}`);
  await page.keyboard.press('ArrowRight');
  await page.waitForURL(/cell=/);
  const [address, figure] = [page.url(), await page.innerHTML('#figure')];
  await open(address);
  assert.equal(await page.innerHTML('#figure'), figure);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('#save')]);
  const slide = await page.evaluate(
    (text) => new DOMParser().parseFromString(text, 'image/svg+xml').querySelector('svg > title').textContent,
    readFileSync(await download.path(), 'utf8'),
  );
  assert.equal(slide, await sentence());
  await open(`${scan}#block=9,%`);
  assert.match(await sentence(), /does not hold "block=9,%"/);
});

test('it plays to the end, in a frame on a phone in the dark', async () => {
  const course = join(folder, 'course.html');
  const source = readFileSync(new URL(scan), 'utf8').replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  writeFileSync(course, `<iframe sandbox="allow-scripts" width="340" height="600" srcdoc="${source}"></iframe>`);
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.goto(pathToFileURL(course).href);
  const frame = page.frameLocator('iframe');
  await frame.locator('body[data-ready]').waitFor();
  await frame.locator('#barrier').click();
  await press('l+++p');
  await frame.locator('#sentence', { hasText: 'and with it add_sums' }).waitFor();
  assert.deepEqual(await cells('out', frame), '0 1 3 6 10 15 21 28 36 45 55 66 78 91 105 28 ?'.split(' '));
  assert.deepEqual(await frame.locator('html').evaluate((root) => [root.dataset.theme, root.scrollWidth <= root.clientWidth]), ['dark', true]);
  await page.emulateMedia({ colorScheme: 'light' });
});

test('a halo is named, and its cells come from the next block', async () => {
  await open(`${write(HALO)}#barrier=1`);
  assert.deepEqual(await cells('tile'), printed(HALO, ']', 'tile'));
  assert.match(await textOf('.stage[data-name="tile"]'), /halo/);
  await clickCell('tile', 9);
  assert.match(await textOf('#inspector'), /thread 1 .*in\[9\] = 9/);
  await press(['Escape', ']']);
  assert.deepEqual(await cells('sum'), (await cells('out')).slice(0, 8));
  assert.deepEqual((await cells('sum')).slice(7), printed(HALO, ']]', 'out[7]'));
});

test('a product shows its tiles, and the row and column of one thread', async () => {
  const place = 'product block (1,1) thread=(1,2) line=26 k=3';
  await open(write(HOMEWORK, '--at', place));
  await press('n');
  const pool = printed(HOMEWORK, 'n', 'pool', '--at', place);
  assert.deepEqual([...await cells('left_tile'), ...await cells('right_tile')], pool);
  assert.deepEqual([(await cells('sum'))[9]], printed(HOMEWORK, 'n', 'sum', '--at', place));
  assert.equal(await sentence(), 'Thread (1,2) reads left_tile[11] (1) and right_tile[13] (-2), and sets sum to 16.');
  assert.equal(await arrows('focus'), 4); // each matrix to its tile, and each tile to the sum
  await press('!');
  assert.match(await textOf('#source [aria-current]'), /float push/);
});

test('a race opens at its finding, with the cell and the threads marked', async () => {
  await open(write(PREFIX, '-DRACY'));
  assert.match(await sentence(), /^error\[race\]: thread 1 reads stage\[0\]/);
  assertTerminalSays(await sentence(), PREFIX, 'c', '-DRACY');
  assert.deepEqual(await cells('stage'), printed(PREFIX, 'c', 'stage', '-DRACY'));
  assert.equal(await page.locator('#figure path.fault').count(), 1);
  assert.deepEqual(await page.locator('#threads .faulty').allTextContents(), ['0!', '1!']);
  assert.match(await textOf('#findings'), /help: /);
});

test('a trace stands under the rows that it recorded, and its differences are marked', async () => {
  const trace = join(folder, 'other.trace');
  warpstep('run', PREFIX, '--trace', trace, '--', 'other');
  await open(`${write(PREFIX, '--hardware', trace)}#barrier=1`);
  assert.deepEqual(await page.locator('.trace text').allTextContents(), ['trace: 1 ≠', '0', '0.5', '≠9', '1.5', '2', '2.5']);
});

test('a million threads make a small page that says what it leaves out; markup stays text', async () => {
  const markup = '</script><img src=x onerror=alert(1)>"\'&amp;';
  const source = join(folder, '<i>"&.cu');
  writeFileSync(source, `#include <cstdio>
__global__ void fill(int *x) { // ${markup}
    int i = blockIdx.x * 64 + threadIdx.x;
    x[i] = i;
}
int main() { int *x; cudaMalloc(&x, 4 << 20); fill<<<1 << 14, 64>>>(x); puts(R"(${markup})"); }
`);
  const address = write(source, '--check-budget', '20000');
  assert.ok(readFileSync(new URL(address)).length < 400000);
  await open(`${address}#block=16383,end,x[1048575]`);
  assert.match(await textOf('#inspector'), /^x\[1048575\] = 1048575Written by thread 63/);
  assert.match(await textOf('#contents'), /holds 3 of the run's 16,384 blocks/);
  assert.ok((await textOf('#source')).includes(markup));
  assert.equal(await textOf('#output pre'), `${markup}\n`);
  assert.equal(await page.locator('img, i').count(), 0);
});

test('only an earlier page is replaced', () => {
  const own = join(folder, 'index.html');
  writeFileSync(own, '<p>My course</p>');
  for (const [path, message] of [[own, /is not a page that replay wrote/], [PREFIX, /source file/], [folder, /no plain file/]]) {
    const { status, stderr } = warpstep('replay', PREFIX, '-o', path);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.equal(readFileSync(own, 'utf8'), '<p>My course</p>');
  assert.equal(warpstep('replay', SCAN, '-o', new URL(scan).pathname).status, 0);
  assert.match(warpstep('replay', SCAN, '--at', 'block=7', '-o', join(folder, 'none.html')).stderr, /blocks go from 0 to 1/);
});
