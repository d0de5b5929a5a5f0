// Runs a function on lists or trees of two sizes, and prints how its steps and its depth grow.

/** @typedef {{key: number, next?: Cell | null, left?: Cell | null, right?: Cell | null}} Cell */
/** @typedef {(size: number, key: (place: number) => number) => Cell | null} Maker */

const SIZES = [7, 128, 256];
const ENDLESS = 12_000_000;
let steps = 0;
let depth = 0;
let deepest = 0;

function tick() {
  if (++steps > ENDLESS) throw new RangeError("endless");
}

/**
 * The same function, which also notes how deep its calls go.
 * @param {(cell: Cell | null) => unknown} plain
 */
function deep(plain) {
  return (/** @type {Cell | null} */ cell) => {
    deepest = Math.max(deepest, ++depth);
    const result = plain(cell);
    depth--;
    return result;
  };
}

/** @type {Maker} */
const list = (size, key) => (size ? { key: key(size), next: list(size - 1, key) } : null);

/**
 * Makes trees in which a node has this many of its descendants on its left.
 * @param {(descendants: number) => number} share
 * @returns {Maker}
 */
function tree(share) {
  /** @type {Maker} */
  const make = (size, key) => {
    if (size === 0) return null;
    const left = share(size - 1);
    return { key: key(size), left: make(left, key), right: make(size - 1 - left, key) };
  };
  return make;
}

const lists = [list];
const trees = [
  tree(() => 0),
  tree((rest) => rest),
  tree((rest) => rest >> 1),
  tree((rest) => (rest % 2) * rest),
  tree((rest) => Math.min(rest, 1)),
  tree((rest) => Math.max(rest - 1, 0)),
];

/** @type {((place: number) => number)[]} */
const KEYS = [() => 1, () => 0, (place) => place % 2, (place) => 1 - (place % 2), (place) => Number(place > 1)];

/**
 * The most steps and the deepest call at one size, or null if some run does not end.
 * @param {Maker[]} shapes
 * @param {(cell: Cell | null) => unknown} run
 * @param {number} size
 */
function worst(shapes, run, size) {
  let most = [1, 1];
  for (const input of shapes.flatMap((make) => KEYS.map((key) => make(size, key)))) {
    steps = depth = deepest = 0;
    try {
      run(input);
    } catch (error) {
      // To ask null for a field only ends the run.
      if (error instanceof RangeError) return null;
    }
    most = [Math.max(most[0], steps), Math.max(most[1], deepest)];
  }
  return most;
}

/**
 * Prints NaN for code that never ends, and inf for code that ends only on small inputs.
 * @param {Maker[]} shapes
 * @param {(cell: Cell | null) => unknown} run
 */
function measure(shapes, run) {
  const [tiny, small, large] = SIZES.map((size) => worst(shapes, run, size));
  if (!tiny) console.log("NaN NaN");
  else if (!small || !large) console.log("inf 0");
  else console.log([0, 1].map((part) => Math.round(Math.log2(large[part] / small[part]))).join(" "));
}

Object.assign(globalThis, { tick, deep, lists, trees, measure });
