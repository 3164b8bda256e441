// What the parts of the benchmark share.

/** Opens `lab.js`, and gives a way to call it. */
export async function openLab(context) {
  await context.addInitScript(() => {
    // A message posted during a frame arrives once the main thread has laid that frame out and painted it.
    globalThis.painted = () =>
      new Promise((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve();
        requestAnimationFrame(() => port2.postMessage(0));
      });
  });
  const page = await context.newPage();
  await page.goto("bench/browser/lab.html");
  return (name, ...args) => page.evaluate(([name, args]) => lab[name](...args), [name, args]);
}
