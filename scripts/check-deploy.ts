// Checks the Dockerfile, the compose file and the systemd unit without a Docker engine: it lints them, and replays
// the image's steps in a fresh debootstrap root. Needs root, debootstrap, docker-compose and systemd-analyze.
import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";

const PROJECT = join(import.meta.dir, "..");
const scratch = mkdtempSync(join(tmpdir(), "pincer-image-"));
const root = join(scratch, "root");
const image = { user: "root", folder: "/", env: [] as string[], exec: {} as Record<string, string[]> };

/** The mounts live in a namespace of the command's own, so none outlives it. */
function inside(command: string[], env: string[] = []): string[] {
  const mounts = `mount --bind "$0" "$0" && mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev"`;
  // Chrome's sandbox cannot make a user namespace under a plain chroot.
  const enter = `cd "$0" && pivot_root . mnt && exec "$@"`;
  const home = image.user === "root" ? "/root" : `/home/${image.user}`;
  const variables = ["PATH=/usr/local/bin:/usr/sbin:/usr/bin", `HOME=${home}`, ...image.env, ...env];
  const asUser = ["setpriv", `--reuid=${image.user}`, `--regid=${image.user}`, "--init-groups"];
  const start = ["env", "-i", "-C", image.folder, ...variables, ...command];
  return ["unshare", "--mount", "sh", "-c", `${mounts} && ${enter}`, root, ...asUser, ...start];
}

async function replay(keyword: string, rest: string): Promise<void> {
  const words = rest.split(/\s+/);
  if (keyword === "FROM") {
    await $`debootstrap --variant=minbase ${/^debian:([a-z]+)/.exec(rest)?.[1]} ${root}`.quiet();
    // The host's trusted certificates, for a network that has a proxy.
    cpSync("/etc/ssl/certs/ca-certificates.crt", join(root, "host-certificates.crt"));
  } else if (keyword === "RUN") {
    await $`${inside(["sh", "-c", rest], ["NODE_EXTRA_CA_CERTS=/host-certificates.crt"])}`.quiet();
  } else if (keyword === "COPY" && words[0] === `--from=oven/bun:${Bun.version}`) {
    cpSync(process.execPath, join(root, words[2] ?? ""));
  } else if (keyword === "COPY") {
    await $`cp -r ${words.slice(0, -1)} ${join(root, image.folder, words.at(-1) ?? "")}`.cwd(PROJECT);
  } else if (keyword === "WORKDIR") {
    image.folder = rest;
    mkdirSync(join(root, rest), { recursive: true });
  } else if (keyword === "USER") image.user = rest;
  else if (keyword === "ENV") image.env.push(...words);
  else if (rest.endsWith("]")) image.exec[keyword] = JSON.parse(rest.slice(rest.indexOf("[")));
  else if (keyword !== "VOLUME" && keyword !== "EXPOSE") throw new Error(`Cannot replay ${keyword}.`);
}

async function serves(env: string[], check: () => Promise<unknown>): Promise<void> {
  const { ENTRYPOINT = [], CMD = [], HEALTHCHECK = [] } = image.exec;
  const gateway = Bun.spawn(inside([...ENTRYPOINT, ...CMD], ["PINCER_HOST=127.0.0.1", ...env]));
  try {
    await $`${inside([...HEALTHCHECK, "--retry", "30", "--retry-connrefused", "--retry-delay", "1"])}`;
    await check();
  } finally {
    gateway.kill("SIGTERM");
  }
  if ((await gateway.exited) !== 0) throw new Error("The gateway did not stop cleanly.");
}

try {
  await $`bun x dockerfile-utils@0.16.3 lint ${join(PROJECT, "Dockerfile")}`.cwd(scratch);
  await $`systemd-analyze verify ${join(PROJECT, "deploy/pincer.service")}`;
  cpSync(join(PROJECT, "deploy"), join(scratch, "deploy"), { recursive: true });
  await Bun.write(join(scratch, "deploy/.env"), "PINCER_DOMAIN=pincer.example.com\n");
  const { services } = await $`docker-compose config --format json`.cwd(join(scratch, "deploy")).json();

  const steps = (await Bun.file(join(PROJECT, "Dockerfile")).text()).replaceAll("\\\n", "");
  for (const [step, keyword = "", rest = ""] of steps.matchAll(/^([A-Z]+) (.*)$/gm)) {
    console.log(step.slice(0, 100));
    await replay(keyword, rest);
  }
  await $`${inside(["pincer", "demo", "--yes"])}`;
  await $`${inside(["sh", "-c", "fc-list :lang=zh | grep -q . && fc-list | grep -q Emoji"])}`;

  const chrome = Bun.spawn(inside([...services.chrome.entrypoint, ...services.chrome.command]), { stderr: "ignore" });
  try {
    await $`${inside([...services.chrome.healthcheck.test.slice(1), "--retry", "30", "--retry-connrefused"])}`.quiet();
    const cdp = [`PINCER_CDP_URL=${services.pincer.environment.PINCER_CDP_URL}`];
    await serves(cdp, () => $`${inside(["pincer", "browser", "navigate", "http://127.0.0.1:19001/healthz"])}`);
  } finally {
    chrome.kill();
    await chrome.exited;
  }
  console.log("The image, the compose file and the unit passed.");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
