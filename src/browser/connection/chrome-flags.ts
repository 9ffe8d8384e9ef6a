export const WINDOW = { width: 1280, height: 800 };

/** With these, Chrome itself calls no host: only pages do. */
const QUIET = [
  "--disable-quic",
  "--no-first-run",
  "--no-default-browser-check",
  "--no-pings",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-domain-reliability",
  "--disable-sync",
  "--disable-features=AutofillServerCommunication,NetworkTimeServiceQuerying,OptimizationHints,Translate,MediaRouter",
];

export function chromeFlags(headless: boolean): string[] {
  return [
    ...QUIET,
    `--window-size=${WINDOW.width},${WINDOW.height}`,
    ...(headless ? ["--disable-gpu"] : []),
    // Chrome has no sandbox for root, and refuses to start unless that is acknowledged.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
}
