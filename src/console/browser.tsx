/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import type { BrowserStatus } from "../browser/connection/index.ts";
import type { RelayStatus } from "../browser/relay/index.ts";
import { CONSOLE } from "../chat/index.ts";
import type { Say } from "../tools/wording/index.ts";
import { FormValues, handleForm } from "./form.ts";
import { callerOf, type Env, type Visit } from "./parts.ts";
import { Badge, Heading, Item, ListSection } from "./ui/blocks.tsx";
import { Action } from "./ui/controls.tsx";
import { page } from "./ui/page.tsx";

export async function openLiveView(
  c: Visit,
  request: { url: string; profile?: string; job?: string },
): Promise<Response> {
  const { parts } = c.var;
  const link = await parts.logins.link({ ...callerOf(parts), ...request, returnTo: c.req.path });
  const { pathname, hash } = new URL(link);
  return c.redirect(pathname + hash, 303);
}

function extensionLine({ pairedAt, connected, sharedTabs }: RelayStatus, say: Say): string {
  if (connected) return say("browserPage.shares", { count: sharedTabs });
  return pairedAt ? say("browserPage.paired") : say("browserPage.unpaired");
}

interface ProfileProps {
  status: BrowserStatus;
  /** The address of the chat's tab in this profile. */
  chatTab?: string;
  relay: RelayStatus;
  say: Say;
}

function ProfileItem({ status, chatTab, relay, say }: ProfileProps) {
  const { id, mode, address, connected, version, tabs } = status;
  const own = mode === "lazy_local";
  const browser = say("browserPage.mode", { mode });
  const lines = [
    address ? say("browserPage.at", { browser, address }) : browser,
    mode === "extension_relay" && extensionLine(relay, say),
    connected && [version, say("browserPage.tabs", { count: tabs })].filter(Boolean).join(" · "),
    chatTab && say("browserPage.chatTab", { url: chatTab }),
  ];
  const [on, off] = own
    ? [say("browserPage.running"), say("browserPage.stopped")]
    : [say("browserPage.connected"), say("browserPage.notConnected")];
  const [start, stop] = own
    ? [say("browserPage.start"), say("console.stop")]
    : [say("browserPage.connect"), say("browserPage.disconnect")];
  const confirm = say("browserPage.askToStop");
  return (
    <Item id={`profile-${id}`} title={id} lines={lines}>
      <Badge tone={connected ? "good" : "plain"}>{connected ? on : off}</Badge>
      <Action verb={connected ? "stop" : "start"} values={{ profile: id }} confirm={connected ? confirm : undefined}>
        {connected ? stop : start}
      </Action>
    </Item>
  );
}

async function browserPage(c: Visit, problem?: string, form = new FormValues()): Promise<Response> {
  const { browsers, tabs, marks } = c.var.parts;
  const { say } = c.var;
  const statuses = await Promise.all(browsers.profiles.list().map(({ id }) => browsers.status(id)));
  return page(
    c,
    { title: say("section.browser"), section: "browser", live: true, problem },
    <>
      <Heading title={say("section.browser")} about={say("browserPage.about")} />
      <ul id="profiles" class="list">
        {statuses.map((status) => (
          <ProfileItem
            status={status}
            chatTab={tabs.currentUrl(CONSOLE, status.id)}
            relay={browsers.relay.status()}
            say={say}
          />
        ))}
      </ul>
      <section id="login">
        <h2>{say("browserPage.signIn")}</h2>
        <form method="post" class="card">
          <input type="hidden" name="verb" value="login" />
          <p class="quiet">{say("browserPage.password")}</p>
          <div class="actions">
            <input
              type="url"
              name="url"
              value={form.text("url")}
              required
              aria-label={say("library.address")}
              placeholder="https://shop.example.com/admin"
            />
            <button type="submit" class="primary">
              {say("browserPage.open")}
            </button>
          </div>
        </form>
      </section>
      <ListSection
        id="grants"
        title={say("browserPage.grants")}
        none={say("browserPage.noGrants")}
        items={marks.grants().map(({ id, profile }) => (
          <Item id={`site-${profile}-${id}`} title={id} lines={[say("browserPage.profile", { profile })]}>
            <Action verb="revoke" values={{ site: id }}>
              {say("browserPage.askAgain")}
            </Action>
          </Item>
        ))}
      />
    </>,
  );
}

export function browserRoutes(): Hono<Env> {
  return new Hono<Env>()
    .get("/browser", (c) => browserPage(c))
    .post("/browser", (c) => {
      const { browsers, marks } = c.var.parts;
      return handleForm(
        c,
        {
          start: (form) => browsers.get(form.text("profile")),
          stop: (form) => browsers.stop(form.text("profile")),
          login: (form) => openLiveView(c, { url: form.text("url") }),
          revoke: (form) => marks.revoke(form.text("site")),
        },
        (problem, form) => browserPage(c, problem, form),
      );
    });
}
