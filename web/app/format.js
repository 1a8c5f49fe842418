// The data that web/page.c writes, and how it is unpacked. Texts are numbers into `Run.texts`.

/**
 * @typedef {object} Run
 * @property {number} version
 * @property {{name: string, lines: string[]}[]} files
 * @property {Key[]} keys
 * @property {string} output
 * @property {{text: string, at: FrameAddress | null, thread: number, byThread: boolean, cell: string}[]} places
 * @property {Finding[]} findings
 * @property {ClipData[]} clips
 * @property {string[]} texts
 * @property {string} schedule
 * @property {number} warpSize
 * @property {number} launches
 * @property {number} blocks in all launches
 * @property {string} traceName
 */

/** @typedef {{action: string, forwards: number, backwards: number, keys: string, help: string}} Key */
/** @typedef {{clip: number, frame: number}} FrameAddress */

/**
 * @typedef {object} Finding
 * @property {string} headline
 * @property {string} severity
 * @property {{file: number, line: number, name: string, text: string, label: string}[]} locations
 * @property {string} note
 * @property {string} help
 * @property {FrameAddress | null} at
 * @property {number[]} threads at fault
 * @property {string} cell at fault, by name; or ''
 */

/**
 * One block of one launch.
 * @typedef {object} ClipData
 * @property {number} launch from 1
 * @property {number} launchOfKernel the same among that kernel's launches
 * @property {string} kernel
 * @property {string} heading "scan<<<2,8>>>"
 * @property {number} block
 * @property {string} blockName
 * @property {number[]} grid
 * @property {number[]} size of a block
 * @property {number} barriers
 * @property {SheetData[]} sheets the threads' states, their next lines, variables, then arrays
 * @property {number[][]} events each is kind, thread, sheet, cell, text, then for each source how
 *   many events earlier it is
 * @property {Frame[]} frames
 */

/**
 * An array, or a variable across the threads. Only an array has more than a name and a space.
 * @typedef {object} SheetData
 * @property {string} name
 * @property {'thread' | 'shared' | 'global' | 'constant'} space
 * @property {'strip' | 'rows' | 'folded' | 'table'} [form]
 * @property {number} [length]
 * @property {number} [width] cells in a row; 0 for a strip
 * @property {number} [firstIndex]
 * @property {string} [memory] the same for the same memory, in every clip
 * @property {string} [origin] who wrote what no frame wrote
 * @property {number[]} [rows] those that the page holds
 * @property {number[]} [columns] likewise
 * @property {string[]} [rowNames]
 * @property {string[]} [columnNames]
 * @property {string[]} [owners] by column of a strip: "halo", "block 1" or ''
 */

/**
 * The block has just run one line. A *position* counts among the cells that the page holds.
 * @typedef {object} Frame
 * @property {'start' | 'line' | 'barrier' | 'end'} kind
 * @property {number} file
 * @property {number} line
 * @property {number} barriers reached so far
 * @property {string} iteration
 * @property {string} round "offset = 2"
 * @property {string} sentence
 * @property {boolean} followsGap
 * @property {boolean} exchanges
 * @property {boolean} isAtomic
 * @property {number[]} threads that ran it
 * @property {string[]} sentences one for each of them
 * @property {number[][]} changes each is a sheet, then pairs of a step in position and a text
 * @property {number[][]} hardware each is a sheet, then triples: position, text, whether it differs
 * @property {number} events how many the clip has had by its end
 */

export const READ = 0;
export const WRITE = 1;
export const STATE_SHEET = 0;
export const NEXT_LINE_SHEET = 1;

/**
 * @param {string} base64
 * @returns {Promise<Run>}
 */
export async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'))).json();
}
