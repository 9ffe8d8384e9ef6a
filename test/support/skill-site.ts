import { afterAll, afterEach, beforeAll } from "bun:test";
import { SiteTabs } from "../../src/browser/fetch/index.ts";
import { systemClock } from "../../src/clock.ts";
import { worded } from "../../src/messages/index.ts";
import { type CallOptions, type Skill, SkillCaller } from "../../src/skills/index.ts";
import { never } from "./basics.ts";
import { testBrowsers } from "./browser.ts";
import { skillWith } from "./skills.ts";

type Route = (request: Request) => Response | Promise<Response>;

export const html = (body: string, headers = {}) =>
  new Response(`<!doctype html>${body}`, { headers: { "content-type": "text/html", ...headers } });

/** One Chromium for a test file, and sites on loopback that end with each test. */
export function skillSites(options: () => Parameters<typeof testBrowsers>[0] = () => ({})) {
  const servers: Bun.Server<unknown>[] = [];
  const world = { env: {} } as {
    env: Record<string, string>;
    parts: Awaited<ReturnType<typeof testBrowsers>>;
    siteTabs: SiteTabs;
    caller: SkillCaller;
  };
  beforeAll(async () => {
    world.parts = await testBrowsers(options());
    world.siteTabs = new SiteTabs(world.parts);
    world.caller = new SkillCaller({ siteTabs: world.siteTabs, clock: systemClock, env: world.env });
  });
  afterEach(() => {
    world.siteTabs.close();
    for (const server of servers.splice(0)) server.stop(true);
  });
  afterAll(() => world.parts.close());

  let sites = 0;
  /** Each site has a host of its own, since cookies ignore ports. */
  function site(routes: Record<string, Route>) {
    const requests: { path: string; method: string; headers: Headers; body: string }[] = [];
    const server = Bun.serve({
      port: 0,
      hostname: "127.0.0.1",
      async fetch(request) {
        const path = new URL(request.url).pathname;
        requests.push({ path, method: request.method, headers: request.headers, body: await request.clone().text() });
        return routes[path]?.(request) ?? (path === "/" ? html("Home") : new Response(null, { status: 404 }));
      },
    });
    servers.push(server);
    const url = `http://site${++sites}.localhost:${server.port}`;
    const where = { profile: "default", site: url, signal: never };
    return {
      url,
      server,
      options: where,
      to: (path: string) => requests.filter((request) => request.path === path),
      skill: (api: object = {}, rest: object = {}) => skillWith({ baseUrl: url, ...api }, rest),
      call: (skill: Skill, args = {}, more: Partial<CallOptions> = {}): Promise<any> =>
        world.caller.call(skill, args, { ...where, ...more }).then(inEnglish),
    };
  }
  return { world, site };
}

function inEnglish(outcome: any) {
  if (outcome.kind === "ok") return outcome;
  return { ...outcome, message: worded(outcome.message), ...(outcome.remedy && { remedy: worded(outcome.remedy) }) };
}
