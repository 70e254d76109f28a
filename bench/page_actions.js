// What the benchmarks do to the editor's page, on either host.

/** @typedef {Awaited<ReturnType<typeof import("./bare_tab.js").openBareTab>>} Tab */

export const FRAMES = 120;

/**
 * In the page: waits until something matches, and that frame is painted.
 * @param {string} selector
 */
export async function painted(selector) {
  const began = performance.now();
  do {
    await new Promise(requestAnimationFrame);
    if (performance.now() - began > 60_000) {
      throw new Error(`${selector} never appeared`);
    }
  } while (!document.querySelector(selector));
  await new Promise((done) => setTimeout(done));
}

/**
 * In the page: scrolls the list, or moves the held pointer, at every frame, and checks that the page followed.
 * @param {number} frames
 * @param {{x: number, y: number}} [held]
 */
export async function framesASecond(frames, held) {
  const [tree, canvas, pivotX] = [".tree", ".viewport", '[aria-label="Pivot X"]'].map((each) =>
    document.querySelector(each),
  );
  const look = () => (held ? pivotX.value : tree.textContent);
  const before = look();
  await new Promise(requestAnimationFrame);
  const began = await new Promise(requestAnimationFrame);
  let now = began;
  for (let frame = 1; frame <= frames; frame++) {
    if (held) {
      canvas.dispatchEvent(
        new PointerEvent("pointermove", { clientX: held.x + frame, clientY: held.y + frame }),
      );
    } else {
      tree.scrollTop += 100;
    }
    now = await new Promise(requestAnimationFrame);
  }
  if (look() === before) {
    throw new Error("the page did not follow");
  }
  return (1000 * frames) / (now - began);
}

/**
 * Drags from the canvas's middle, which is where a sprite's unset pivot stands.
 * @param {Tab} tab
 * @param {() => Promise<unknown>} [onceHeld]
 */
export async function dragRate(tab, onceHeld) {
  const held = await tab.run(() => {
    dispatchEvent(new KeyboardEvent("keydown", { key: "2" }));
    const { x, y, width, height } = document.querySelector(".viewport").getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
  await tab.run(painted, ".facts:not([hidden])");
  const button = (/** @type {string} */ type) =>
    tab.send("Input.dispatchMouseEvent", { type, ...held, button: "left", clickCount: 1 });
  await button("mousePressed");
  await onceHeld?.();
  const rate = await tab.run(framesASecond, FRAMES, held);
  await button("mouseReleased");
  await tab.run(painted, ".pivoted");
  return rate;
}

/**
 * In the page.
 * @param {number} value
 */
export function setPadding(value) {
  const input = Object.assign(document.querySelector('[aria-label="Padding"]'), { value });
  ["input", "change"].forEach((type) => input.dispatchEvent(new Event(type)));
}
