import { type Command, Option } from "commander";
import { homeOf } from "../../../config/home.ts";
import type { ResultOf } from "../../../gateway/client.ts";
import { findGateway } from "../../../gateway/connect.ts";
import { handler, type Session, YES } from "../../session.ts";

type Status = ResultOf<"browser.status">;

function cells({ id, mode, address, connected, version, tabs }: Status): (string | undefined)[] {
  return [id, connected ? "running" : "stopped", mode, address, version, connected ? `tabs: ${tabs}` : undefined];
}

async function showStatus(session: Session, procedure: "browser.start" | "browser.status"): Promise<void> {
  const status = await session.call(procedure, { profile: session.options.profile });
  session.output.result(status, cells(status).filter(Boolean).join(" · "));
}

async function stop({ env, options, output }: Session): Promise<void> {
  const gateway = await findGateway(homeOf(env));
  const { stopped = false } = (await gateway?.call("browser.stop", { profile: options.profile })) ?? {};
  output.result({ stopped }, stopped ? "The browser has stopped." : "The browser was not running.");
}

async function create(session: Session, id: string, url?: string, options: Record<string, string> = {}): Promise<void> {
  const profile = await session.call("profiles.create", { id, cdpUrl: url ?? options.cdpUrl ?? options.cdp });
  session.output.result(profile, `Made the profile ${id}. Use it with --profile ${id}.`);
}

export function addProfileCommands(browser: Command): void {
  const plain = (name: string, description: string): Command =>
    browser.command(name).description(description).usage(" ");
  plain("start", "start the browser, or connect to it").action(
    handler((session) => showStatus(session, "browser.start")),
  );
  plain("stop", "close the browser; of one that Pincer did not start, only Pincer's tabs").action(handler(stop));
  plain("status", "say whether the browser runs").action(handler((session) => showStatus(session, "browser.status")));

  const profiles = plain("profiles", "list the profiles, each a browser with logins of its own").action(
    handler(async (session) => session.output.list(await session.call("profiles.list", {}), cells, "")),
  );
  profiles
    .command("create <name> [url]")
    .usage("<name>")
    .description("make a profile")
    .option("--cdp-url <url>", "the address of a running Chrome to use; Pincer starts its own if absent")
    .addOption(new Option("--cdp <url>").hideHelp())
    .action(handler(create));
  profiles
    .command("delete <name>")
    .usage("<name>")
    .description("delete a profile and its logins; a Chrome at a CDP address is only forgotten")
    .addOption(new Option(...YES).hideHelp())
    .action(
      handler(async (session, id: string) => {
        await session.call("profiles.delete", { id });
        session.output.result({ id, deleted: true }, `Deleted the profile ${id}.`);
      }),
    );
  profiles
    .command("reset [name]")
    .usage("[name]")
    .description("delete a profile's logins, and keep the profile")
    .addOption(new Option(...YES).hideHelp())
    .action(
      handler(async (session, id: string = session.options.profile ?? "default") => {
        await session.call("profiles.reset", { id });
        session.output.result({ id, reset: true }, `The profile ${id} is logged out of every site.`);
      }),
    );
}
