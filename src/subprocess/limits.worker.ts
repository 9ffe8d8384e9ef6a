// Kills the subprocess once it passes its limits. This runs on a thread of its own, since the reader never yields.
import { MOST_MEGABYTES, MOST_SECONDS } from "./index.ts";

setInterval(() => {
  const tooMuch = process.memoryUsage.rss() > MOST_MEGABYTES * 1e6 || performance.now() > MOST_SECONDS * 1000;
  if (tooMuch) process.kill(process.pid, "SIGKILL");
}, 10);
