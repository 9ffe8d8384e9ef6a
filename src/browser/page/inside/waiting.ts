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

function observe(listener: () => void): MutationObserver {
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

/** Resolves once a whole frame has passed with no change, or after `mostMs` on a page that never rests. */
export async function rest(mostMs: number): Promise<void> {
  const end = performance.now() + mostMs;
  let changed = false;
  const observer = observe(() => {
    changed = true;
  });
  do {
    changed = false;
    await nextFrame();
    await nextTask();
  } while (changed && performance.now() < end);
  observer.disconnect();
}
