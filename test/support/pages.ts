import { AddressGuard } from "../../src/browser/guard/index.ts";
import { Tabs } from "../../src/browser/tabs/index.ts";
import { type ActionContext, describeAction, parseAction, runAction } from "../../src/tools/browser/index.ts";
import { never } from "./basics.ts";
import { type Mode, testBrowsers } from "./browser.ts";

type Route = string | ((request: Request) => Response | Promise<Response>);

export const html = (body: string, init: ResponseInit = {}) =>
  new Response(`<!doctype html><meta charset="utf-8">${body}`, {
    ...init,
    headers: { "content-type": "text/html", ...init.headers },
  });

/** The ref on the first line of a snapshot that holds `words`. */
export function refIn(text: string, words: string): string {
  const ref = text
    .split("\n")
    .find((line) => line.includes(words) && line.includes("[ref="))
    ?.match(/\[ref=(e\d+)\]/)?.[1];
  if (!ref) throw new Error(`No ref for ${words} in:\n${text}`);
  return ref;
}

/** An admin table with a link, a field and a button in each row. */
export function adminTable(rows: number): string {
  const row = (n: number) =>
    `<tr><td><input type="checkbox" aria-label="Select"><td>SKU-${1000 + n}<td><a href="/p/${n}">Product ${n}</a><td>$${n}.99<td>${n % 7}
     <td><button onclick="note.textContent = 'Editing ${n}'">Edit</button>`;
  return `<title>Products</title><h1>Products</h1><input id="q" aria-label="Search"><p id="note"></p>
    <table><thead><tr><th><th>SKU<th>Name<th>Price<th>Stock<th></thead>${Array.from({ length: rows }, (_, n) => row(n + 1)).join("")}</table>`;
}

/** A real Chromium, a loopback server for pages that tests write, and the actions as a caller uses them. */
export async function testPages(mode?: Mode) {
  const parts = await testBrowsers({ mode });
  const routes = new Map<string, Route>();
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch(request) {
      const route = routes.get(new URL(request.url).pathname);
      if (route === undefined) return html("Not found", { status: 404 });
      return typeof route === "string" ? html(route) : route(request);
    },
  });
  const site = `http://127.0.0.1:${server.port}`;
  const guard = new AddressGuard({ allowHosts: () => ["127.0.0.1"], ownPorts: () => [] });
  const tabs = new Tabs({ ...parts, guard, limits: { element: 15_000, action: 30_000 } });

  /** Returns the path that it is served at. */
  function serve(route: Route, path = `/page-${routes.size}`) {
    routes.set(path, route);
    return path;
  }

  function caller(
    conversation: string,
    { guarded = false, limits, ...overrides }: Partial<ActionContext> & { guarded?: boolean; limits?: object } = {},
  ) {
    const set = (limits ? new Tabs({ ...parts, guard, limits }) : tabs).of(conversation, "default", { guarded });
    const context: ActionContext = {
      tabs: set,
      home: parts.home,
      signal: never,
      screenshot: false,
      browse: () => Promise.reject(new Error("No model")),
      uploadable: (path) => path,
      ...overrides,
    };
    const run = async (action: string, args: object = {}) => runAction(parseAction({ action, ...args }), context);
    const text = async (action: string, args?: object) => (await run(action, args)).text;
    return {
      set,
      run,
      text,
      /** The message of the error that the action has to end in. */
      error: (action: string, args?: object) =>
        run(action, args).then(
          (result) => Promise.reject(new Error(`${action} did not fail: ${result.text}`)),
          (error: Error) => error.message,
        ),
      open: (route: Route) => text("navigate", { url: site + serve(route) }),
      value: async (script: string): Promise<any> => (await run("evaluate", { script })).data,
      describe: async (action: string, args: object = {}) => describeAction(parseAction({ action, ...args }), set),
    };
  }

  return {
    ...parts,
    ...caller("test:1"),
    caller,
    /** For actions that have to fail: it waits next to no time for an element. */
    hasty: caller("test:hasty", { limits: { element: 200, action: 30_000 } }),
    tabs,
    serve,
    site,
    /** The same server as another site, whose frames Chrome puts in another process. */
    otherSite: `http://localhost:${server.port}`,
    async close() {
      await parts.close();
      await server.stop(true);
    },
  };
}

export type TestPages = Awaited<ReturnType<typeof testPages>>;
