import type { Parts } from "../parts.ts";

/** Resumes the jobs that paused for a logout, oldest first, once a person has signed in to their site. */
export function resumeAfterLogin({ jobs, logins }: Pick<Parts, "jobs" | "logins">): void {
  logins.onDone(({ profile, url, job }) => {
    const site = URL.parse(url)?.origin;
    const waiting = jobs
      .list({ states: ["paused"] })
      .filter((paused) => paused.pausedFor === "login" && paused.profile === profile);
    for (const paused of waiting.reverse()) if (paused.id === job || paused.site === site) jobs.resume(paused.id);
  });
}
