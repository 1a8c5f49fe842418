// Measures replay pages: the largest of the lessons', and that of a 1024 by 1024 product.
// Fails if one is over its limit.
// usage: node bench/replay.js WARPSTEP
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../tests/web/browser.js';

const folder = mkdtempSync(join(tmpdir(), 'warpstep-'));
const path = join(folder, 'page.html');

function report(name, figure, unit, limit) {
  console.log(`${name}: ${figure.toFixed(unit === 'KB' ? 0 : 1)} ${unit} (limit ${limit})`);
  if (!(figure < limit)) process.exitCode = 1;
}

// Processor time is that of all cores and of the compiler, so a busy machine does not count.
function write(source) {
  rmSync(path, { force: true });
  const { stderr } = spawnSync('bash', ['-c', 'TIMEFORMAT="%R %U %S"; time "$@"', '-', process.argv[2], 'replay', source, '-o', path], { encoding: 'utf8' });
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { source, kilobytes: statSync(path).size / 1000, wall, processor: user + system };
}

// From the key to a finished layout, in the time of the page's own thread.
async function timeSteps() {
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: 'reduce' });
  const session = await page.context().newCDPSession(page);
  await page.goto(pathToFileURL(path).href);
  await page.waitForSelector('body[data-ready]');
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const used = async () => (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  const times = [];
  for (const key of 'nnnnnnnnnnssssssSSnnnnnnNN]]]]]]]]][[[nnnnnnNN]]]]') {
    const before = await used();
    await page.keyboard.press(key);
    await page.evaluate(() => new Promise(requestAnimationFrame));
    times.push((await used()) - before);
  }
  await browser.close();
  return times.sort((a, b) => a - b);
}

const lessons = readdirSync('lessons').map((name) => `lessons/${name}/program.cu`).filter(existsSync).map(write);
const largest = lessons.reduce((a, b) => (b.kilobytes > a.kilobytes ? b : a));
report(`the largest of ${lessons.length} lessons' pages (${largest.source})`, largest.kilobytes, 'KB', 500);

const product = write('bench/replay_product.cu');
report('the page of a 1024 by 1024 product', product.kilobytes, 'KB', 5000);
report(`writing it (${product.wall} s by the clock), in processor time`, product.processor, 's', 5);
const times = await timeSteps();
report('the median step', times[times.length >> 1], 'ms', 50);
report('the slowest step', times.at(-1), 'ms', 50);
rmSync(folder, { recursive: true });
