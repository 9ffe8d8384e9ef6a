export const WINDOW = { width: 1280, height: 800 };

/** Flags that keep Chrome itself from calling any host, so that only pages do. */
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
  // These two services have no off switch, so they get addresses that Chrome refuses to call.
  "--component-updater=url-source=data:,",
  "--gaia-url=http://127.0.0.1:0",
];

/**
 * Without these preferences, Chrome fetches a dictionary at the first keystroke, and has passwords checked for leaks.
 */
export const QUIET_PREFERENCES = {
  browser: { enable_spellchecking: false },
  spellcheck: { dictionaries: [], dictionary: "" },
  credentials_enable_service: false,
  profile: { password_manager_leak_detection: false },
};

export function chromeFlags(headless: boolean): string[] {
  return [
    ...QUIET,
    // A write is sent once by giving it a connection of its own, which rests on this.
    "--enable-features=PartitionConnectionsByNetworkIsolationKey",
    `--window-size=${WINDOW.width},${WINDOW.height}`,
    ...(headless ? ["--disable-gpu"] : []),
    // Chrome has no sandbox for root, and refuses to start unless that is acknowledged.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
}
