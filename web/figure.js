// Draws the moment at which a replay page opens as SVG, with no browser. `make figure` uses it.
// usage: node web/figure.js PAGE.html WIDTH HEIGHT >FIGURE.svg
import { readFileSync } from 'node:fs';
import { momentAt } from '#address';
import { drawSlide } from '#figure';
import { unpack } from '#format';
import { Replay } from '#replay';
import { PALETTES } from '#svg';

const [page, width, height] = process.argv.slice(2);
const run = await unpack(readFileSync(page, 'utf8').match(/<script id="data"[^>]*>([^<]*)</)?.[1] ?? '');
const replay = new Replay(run);
const start = { clip: 0, frame: 0, shown: 0, thread: -1 };
const moment = momentAt(replay, run.places[0]?.text ?? '', start) ?? start;
const room = { width: Number(width), height: Number(height), showsValues: false };
console.log(drawSlide(replay.stages(moment.clip), moment, room, PALETTES.light));
