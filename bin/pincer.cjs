#!/usr/bin/env node
// Starts Pincer, as npm installs it, on the Bun that came with the package.
const { spawn } = require("node:child_process");
const { statSync } = require("node:fs");
const { dirname, join } = require("node:path");

const root = join(__dirname, "..");
// Until its install script has run, bun/bin/bun.exe is a short placeholder.
const SMALLEST_BUN = 1_000_000;

function findBun() {
  const manifest = require.resolve("bun/package.json");
  const paths = [dirname(manifest)];
  const musl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
  const build = `@oven/bun-${process.platform}-${process.arch === "arm64" ? "aarch64" : process.arch}${musl ? "-musl" : ""}`;
  const installed = join(paths[0], "bin/bun.exe");
  if (statSync(installed, { throwIfNoEntry: false })?.size > SMALLEST_BUN) return installed;
  return require.resolve(`${build}/bin/bun`, { paths });
}

function fail(error) {
  const cause = error.message.split("\n")[0];
  console.error(`Bun did not start (${cause}). Install Pincer again, with its optional dependencies.`);
  process.exit(1);
}

try {
  const bun = findBun();
  // Without --config, Bun would run the preloads of whatever folder the caller is in.
  const args = [`--config=${join(root, "bunfig.toml")}`, join(root, "src/main.ts"), ...process.argv.slice(2)];
  process.execve?.(bun, [bun, ...args]);

  const child = spawn(bun, args, { stdio: "inherit" }).on("error", fail);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    // A terminal sends Ctrl-C to both processes, and a second one would cut the rows in flight short.
    process.on(signal, () => (signal === "SIGINT" && process.stdin.isTTY) || child.kill(signal));
  }
  child.on("exit", (code, signal) => process.exit(code ?? 128 + require("node:os").constants.signals[signal]));
} catch (error) {
  fail(error);
}
