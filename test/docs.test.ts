import { expect, test } from "bun:test";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { $, Glob } from "bun";
import type { Command } from "commander";
import { parse, quote } from "shell-quote";
import { loadSettings } from "../src/config/settings.ts";
import { VARIABLES } from "../src/config/variables.ts";
import { programFor } from "../src/program.ts";
import { ROOT, until } from "./support/basics.ts";
import { Pincer } from "./support/pincer.ts";
import { startTestShop } from "./support/shop.ts";

const PAGES = ["README.md", ...new Glob("docs/*.md").scanSync(ROOT)];
const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const blocks = (page: string, language: string) =>
  [...read(page).matchAll(/^ *```(\w*)\n(.*?)^ *```/gms)].flatMap(([, kind, body]) => (kind === language ? body : []));
const anchor = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

test.each(PAGES)("every link in %s leads somewhere", (page) => {
  const targets = [...read(page).matchAll(/(?:\]\(|src=")(?!https?:)([^)"\s]+)/g)].map(([, target]) => target);
  const broken = targets.filter((target) => {
    const [path, part] = target.split("#");
    const file = path ? join(dirname(page), path) : page;
    if (!existsSync(join(ROOT, file))) return true;
    return part && ![...read(file).matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchor(heading) === part);
  });
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("every command and flag that a page shows exists", async () => {
  await using pincer = new Pincer();
  const { program } = await programFor(["browser"], pincer.env);
  const lines = PAGES.filter((page) => !page.endsWith("reference.md")).flatMap((page) => [
    ...blocks(page, "sh")
      .join("")
      .matchAll(/(?<=^ *|scripts\/|=\S+ )pincer (?!pincer)(.*)/gm),
    ...read(page).matchAll(/`pincer ([^`]+)`/g),
  ]);
  const unknown = lines.flatMap(([line, rest]) => {
    const words = parse(rest).filter((word) => typeof word === "string");
    let command: Command | undefined = program;
    while (command?.commands.length && /^[a-z][\w-]*$/.test(words[0] ?? "")) {
      const name = words.shift();
      command = command.commands.find((sub) => [sub.name(), ...sub.aliases()].includes(name!));
    }
    const flags = ["--help", ...[...program.options, ...(command?.options ?? [])].map(({ long }) => long)];
    return command && words.every((word) => !/^--\w/.test(word) || flags.includes(word)) ? [] : line;
  });
  expect(lines.length).toBeGreaterThan(50);
  expect(unknown).toEqual([]);
});

test("the settings page has every variable and key, and its example loads", async () => {
  const names = Object.entries(VARIABLES).flat();
  expect(names.filter((name) => !read("docs/settings.md").includes(`\`${name}\``))).toEqual([]);
  await using pincer = new Pincer({ PINCER_TIMEZONE: "" });
  writeFileSync(pincer.home.settings, blocks("docs/settings.md", "json")[0]);
  expect(loadSettings(pincer.env)).toMatchObject({ timezone: "Europe/Berlin", browser: { allowHosts: ["shop.lan"] } });
});

test("the examples of schedules, webhooks and backups run as they are written", async () => {
  const shop = startTestShop();
  await using pincer = new Pincer();
  await pincer.serve();
  await pincer.use(shop);
  const shell = (script: string, env = {}) =>
    $`bash -ec ${`pincer() { ${quote(pincer.command())} "$@"; }\n${script}`}`
      .cwd(pincer.home.root)
      .env({ ...pincer.env, ...env })
      .text();
  const [add, deliver, mapped] = blocks("docs/schedules-and-webhooks.md", "sh");
  const before = shop.product(2).stock;
  const [, URL, SECRET] = /URL: (\S+)\nSecret.*: (\S+)/.exec(await shell(add))!;
  expect(JSON.parse(await shell(deliver, { URL, SECRET }))).toEqual({ job: "j1" });
  await until(() => shop.product(2).stock === before + 5);
  expect(await shell(mapped, { SHOPIFY_SECRET: "picked-by-the-sender" })).toContain("/hooks/h2");
  await shell(blocks("docs/running.md", "sh").at(-1)!);
  expect(existsSync(join(pincer.home.root, "pincer-copy.db"))).toBe(true);
  await shop.stop();
});
