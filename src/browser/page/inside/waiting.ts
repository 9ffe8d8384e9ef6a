/** A frame that is not painted gets no animation frames. */
const LONGEST_FRAME = 50;

export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve());
    setTimeout(resolve, LONGEST_FRAME);
  });
}

function nextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

function observe(listener: MutationCallback): MutationObserver {
  const observer = new MutationObserver(listener);
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  return observer;
}

/** Resolves at the next change of the document, or after `mostMs`, for changes that no observer sees. */
export function nextChange(mostMs: number): Promise<void> {
  return new Promise<void>((resolve) => {
    const finish = (): void => {
      observer.disconnect();
      clearTimeout(timer);
      resolve();
    };
    const observer = observe(finish);
    const timer = setTimeout(finish, mostMs);
  }).then(nextFrame);
}

/** The sum of the next frame and timer ids. All worlds share those, so it shows whether the page has asked for any. */
function nextCallbackIds(): number {
  const [frame, timer] = [requestAnimationFrame(() => {}), window.setTimeout(() => {})];
  cancelAnimationFrame(frame);
  clearTimeout(timer);
  return frame + timer;
}

const changesOnlyText = ({ type, addedNodes, removedNodes }: MutationRecord): boolean =>
  type !== "attributes" && [...addedNodes, ...removedNodes].every((node) => node instanceof Text);

/** Tells, once, whether the input that was last announced has left nothing for a later frame. */
let isOver: (() => boolean) | undefined;

/** Input is about to be given. If the page only changes words in reply, there will be no frame to wait for. */
export function announceInput(): void {
  isOver?.();
  let isPlain = true;
  const observer = observe((records) => {
    isPlain &&= records.every(changesOnlyText);
    if (!isPlain) observer.disconnect();
  });
  const before = nextCallbackIds();
  isOver = () => {
    observer.disconnect();
    isOver = undefined;
    return isPlain && nextCallbackIds() === before + 2;
  };
}

/**
 * Lets the page finish what it has put off in reply to the announced input. Most put off nothing, and cost no frame.
 */
export async function afterInput(): Promise<void> {
  await afterMessages();
  // Announcing again keeps the short way open for `rest`.
  if (isOver?.()) return announceInput();
  await nextFrame();
  await nextTask();
}

let downloads = 0;
globalThis.navigation?.addEventListener("navigate", ({ downloadRequest }) => {
  if (downloadRequest !== null) downloads++;
});

/**
 * Resolves once a whole frame has passed with no change, or after `mostMs` on a page that never rests. Gives the
 * number of downloads that the page has asked for since the last time, which Chrome itself tells only later.
 */
export async function rest(mostMs: number): Promise<number> {
  const end = performance.now() + mostMs;
  if (isOver) await afterMessages();
  let changed = !isOver?.();
  const observer = observe(() => {
    changed = true;
  });
  while (changed) {
    changed = false;
    await nextFrame();
    await nextTask();
    if (performance.now() > end) break;
  }
  observer.disconnect();
  const asked = downloads;
  downloads = 0;
  return asked;
}

/** Frameworks put off work by posting themselves a message. */
function afterMessages(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  }).finally(() => port1.close());
}
