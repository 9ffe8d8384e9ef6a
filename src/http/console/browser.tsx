/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import type { BrowserStatus } from "../../browser/connection/index.ts";
import { CONSOLE } from "../../chat/index.ts";
import { act, Typed } from "./form.ts";
import { type ConsoleParts, callerOf, type Env, type Visit } from "./parts.ts";
import { Badge, Heading, Item, several } from "./ui/blocks.tsx";
import { Action } from "./ui/controls.tsx";
import { page } from "./ui/page.tsx";

const MODES = {
  lazy_local: "Pincer's own Chrome, started at first use",
  direct_cdp: "A running Chrome",
  extension_relay: "Your Chrome, through the extension",
};

export async function openLiveView(
  c: Visit,
  request: { url: string; profile?: string; job?: string },
): Promise<Response> {
  const { parts } = c.var;
  const link = await parts.logins.link({ ...callerOf(parts), ...request, returnTo: c.req.path });
  const { pathname, hash } = new URL(link);
  return c.redirect(pathname + hash, 303);
}

function extensionLine({ browsers }: ConsoleParts): string {
  const { pairedAt, connected, sharedTabs } = browsers.relay.status();
  if (connected) return `The extension is connected, and shares ${several(sharedTabs, "tab")}.`;
  return pairedAt ? "The extension is paired, but not connected." : "No extension is paired. Run pincer extension.";
}

function ProfileItem({ status, parts }: { status: BrowserStatus; parts: ConsoleParts }) {
  const { id, mode, address, connected, version, tabs } = status;
  const current = parts.tabs.currentUrl(CONSOLE, id);
  const own = mode === "lazy_local";
  const lines = [
    [MODES[mode], address].filter(Boolean).join(" at "),
    mode === "extension_relay" && extensionLine(parts),
    connected && [version, several(tabs, "tab")].filter(Boolean).join(" · "),
    current && `The chat's tab is on ${current}`,
  ];
  const [on, off] = own ? ["Running", "Stopped"] : ["Connected", "Not connected"];
  const [start, stop] = own ? ["Start", "Stop"] : ["Connect", "Disconnect"];
  const confirm = "Pincer's tabs close, and a job that runs there pauses. Go on?";
  return (
    <Item id={`profile-${id}`} title={id} lines={lines}>
      <Badge tone={connected ? "good" : "plain"}>{connected ? on : off}</Badge>
      <Action verb={connected ? "stop" : "start"} values={{ profile: id }} confirm={connected ? confirm : undefined}>
        {connected ? stop : start}
      </Action>
    </Item>
  );
}

async function browserPage(c: Visit, problem?: string, typed = new Typed()): Promise<Response> {
  const { parts } = c.var;
  const { browsers, marks } = parts;
  const statuses = await Promise.all(browsers.profiles.list().map(({ id }) => browsers.status(id)));
  const grants = marks.grants();
  return page(
    c,
    { title: "Browser", section: "browser", live: true, problem },
    <>
      <Heading title="Browser" about="Each profile is a browser with logins of its own." />
      <ul id="profiles" class="list">
        {statuses.map((status) => (
          <ProfileItem status={status} parts={parts} />
        ))}
      </ul>
      <section id="login">
        <h2>Sign in to a site</h2>
        <form method="post" class="card">
          <input type="hidden" name="verb" value="login" />
          <p class="quiet">You type your password into a live view of Pincer's browser. The model never sees it.</p>
          <div class="actions">
            <input
              type="url"
              name="url"
              value={typed.text("url")}
              required
              aria-label="The site's address"
              placeholder="https://shop.example.com/admin"
            />
            <button type="submit" class="primary">
              Open
            </button>
          </div>
        </form>
      </section>
      <section id="grants">
        <h2>Always allowed</h2>
        <ul class="list">
          {grants.length === 0 && (
            <li class="quiet">No site. Pincer asks before its first click or keystroke on each.</li>
          )}
          {grants.map(({ id, profile }) => (
            <Item id={`site-${profile}-${id}`} title={id} lines={[`Profile ${profile}`]}>
              <Action verb="revoke" values={{ site: id }}>
                Ask again
              </Action>
            </Item>
          ))}
        </ul>
      </section>
    </>,
  );
}

export function browserRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/browser", (c) => browserPage(c))
    .post("/browser", (c) => {
      const { browsers, marks } = c.var.parts;
      return act(
        c,
        {
          start: (typed) => browsers.get(typed.text("profile")),
          stop: (typed) => browsers.stop(typed.text("profile")),
          login: (typed) => openLiveView(c, { url: typed.text("url") }),
          revoke: (typed) => marks.revoke(typed.text("site")),
        },
        (problem, typed) => browserPage(c, problem, typed),
      );
    });
}
