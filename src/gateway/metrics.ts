import type { Parts } from "./parts.ts";

const JOB_STATES = ["queued", "planned", "scheduled", "running", "paused", "done", "cancelled", "failed"] as const;
const ROW_STATES = ["pending", "done", "failed", "skipped", "unknown"] as const;

/** Prometheus text. Every figure is read at the scrape, so nothing is counted twice or lost at a restart. */
export async function metricsText({
  jobs,
  browsers,
  channels,
  chat,
  schedules,
}: Pick<Parts, "jobs" | "browsers" | "channels" | "chat" | "schedules">): Promise<string> {
  const { Gauge, Registry } = await import("prom-client");
  const registry = new Registry();
  const gauge = (name: string, help: string, label: string, values: (readonly [string, number])[]): void => {
    const metric = new Gauge({ name, help, labelNames: [label], registers: [registry] });
    for (const [labelValue, value] of values) metric.labels(labelValue).set(value);
  };
  const single = (name: string, help: string, value: number): void =>
    new Gauge({ name, help, registers: [registry] }).set(value);

  const totals = jobs.totals();
  const profiles = await Promise.all(browsers.profiles.list().map(({ id }) => browsers.status(id)));
  gauge(
    "pincer_jobs",
    "Jobs by state.",
    "state",
    JOB_STATES.map((state) => [state, totals.jobs[state] ?? 0]),
  );
  gauge(
    "pincer_rows",
    "Rows of all jobs, by state.",
    "state",
    ROW_STATES.map((state) => [state, totals.rows[state]]),
  );
  gauge(
    "pincer_browser_connected",
    "1 where the profile's browser is connected.",
    "profile",
    profiles.map(({ id, connected }) => [id, +connected]),
  );
  gauge(
    "pincer_browser_tabs",
    "Open tabs.",
    "profile",
    profiles.map(({ id, tabs }) => [id, tabs]),
  );
  gauge(
    "pincer_channel_up",
    "1 where the channel works.",
    "channel",
    [...channels].map(([name, channel]) => [name, +channel.status().ok]),
  );
  single(
    "pincer_messages_undelivered",
    "Messages that wait for a platform, or were refused.",
    chat.outbox.undelivered(),
  );
  single(
    "pincer_schedules_in_trouble",
    "Schedules whose last run had a problem.",
    schedules.list().filter(({ last }) => last?.problem).length,
  );
  single("process_resident_memory_bytes", "Resident memory of the gateway.", process.memoryUsage.rss());
  single("process_uptime_seconds", "Time since the gateway started.", process.uptime());
  return registry.metrics();
}
