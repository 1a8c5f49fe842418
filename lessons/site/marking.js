// Marks a typed prediction by the rules of lessons/course/marking.c. A test holds both to the
// cases in tests/course/predictions.txt.
'use strict';

/** @typedef {{number: number, margin: number}} Quantity An undefined value is NaN. */

const UNDEFINED_WORDS = (
  'undefined uninitialized uninitialised unknown unwritten unset garbage junk rubbish random ' +
  'anything whatever'
).split(' ');
const NUMBER_WORDS = (
  'zero,none,no,false one,once,true two,twice three four five six seven eight nine ten eleven twelve'
)
  .split(' ')
  .map((words) => words.split(','));

const NUMBER = String.raw`-?(?:0x[0-9a-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)`;
// A number or a fraction; a word with any index after it; or a `?` that follows neither.
const TOKEN = new RegExp(
  String.raw`(${NUMBER})(?:/(\d+\.?\d*))?|([a-z]\w*)(?:\[[^\]]*)?|(?<![a-z0-9])\?`,
  'g',
);

/**
 * @param {string} text
 * @returns {Quantity[]}
 */
function readValues(text) {
  return [...text.toLowerCase().matchAll(TOKEN)].flatMap(([, digits, divisor, word]) => {
    if (digits) {
      const sign = digits.startsWith('-') ? -1 : 1;
      const decimals = /\.(\d+)/.exec(digits)?.[1].length;
      const number = (sign * Number(digits.replace(/^-/, ''))) / Number(divisor ?? 1);
      return [{ number, margin: decimals ? 0.5 * 10 ** -decimals : 0 }];
    }
    if (!word || UNDEFINED_WORDS.includes(word)) return [{ number: NaN, margin: 0 }];
    const number = NUMBER_WORDS.findIndex((words) => words.includes(word));
    return number < 0 ? [] : [{ number, margin: 0 }];
  });
}

/**
 * @param {string} prediction
 * @param {Quantity[]} wanted
 */
function hasValues(prediction, wanted) {
  const given = readValues(prediction);
  return (
    given.length === wanted.length &&
    wanted.every(({ number, margin }, i) =>
      Number.isNaN(number)
        ? Number.isNaN(given[i].number)
        : Math.abs(given[i].number - number) <= margin,
    )
  );
}

/** @param {string} text */
function plainWords(text) {
  const words = text.toLowerCase().replaceAll('z', 's').match(/[a-z0-9]+/g) ?? [];
  return ` ${words.join(' ')} `;
}

/* exported predictionIsRight */
/**
 * @param {string} prediction
 * @param {string} answer
 * @returns {boolean}
 */
function predictionIsRight(prediction, answer) {
  if (!new RegExp(String.raw`^(?:[\s,?]|${NUMBER})*$`, 'i').test(answer)) {
    const given = plainWords(prediction);
    return / not? /.test(given) ? given === plainWords(answer) : given.includes(plainWords(answer));
  }
  const result = prediction.slice(prediction.lastIndexOf('=') + 1);
  const joined = result.replace(/(?<=\d)[, _'](?=\d{3}(?!\d))/g, '');
  const wanted = readValues(answer);
  return hasValues(result, wanted) || hasValues(joined, wanted);
}
