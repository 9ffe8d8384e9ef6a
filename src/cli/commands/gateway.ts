import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { hasDisplay } from "../../config/display.ts";
import { homeOf } from "../../config/home.ts";
import { findGateway, untilStopped } from "../../gateway/connect.ts";
import { handler, type Session, YES } from "../session.ts";

async function serve({ env, output }: Session, { passive = false }: { passive?: boolean }): Promise<void> {
  const { serve } = await import("../../gateway/serve.ts");
  await serve(env, passive, (url) => output.result({ url }, `Pincer is listening on ${url}`));
  // A library's timer or socket must not keep a stopped gateway alive.
  process.exit();
}

async function stop({ env, output }: Session): Promise<void> {
  const home = homeOf(env);
  const gateway = await findGateway(home);
  await gateway?.call("gateway.stop", {});
  await untilStopped(home);
  output.result({ stopped: gateway !== undefined }, gateway ? "The gateway has stopped." : "No gateway is running.");
}

async function backup(session: Session, file?: string): Promise<void> {
  const stamp = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
  const path = resolve(file ?? `pincer-${stamp}.db`);
  await session.call("gateway.backup", { path });
  session.output.result({ path }, `The database is copied to ${path}`);
}

async function restore({ env, output }: Session, file: string): Promise<void> {
  const home = homeOf(env);
  const gateway = await findGateway(home);
  // One that an earlier command left in the background is nobody's to stop.
  const stopped = gateway?.address.passive && (await gateway.call("gateway.stop", { onlyIfIdle: true })).stopping;
  if (stopped) await untilStopped(home);
  const replaced = (await import("../../gateway/backup.ts")).restore(home, resolve(file), Date.now());
  const lines = [
    `${file} is restored. Its unfinished jobs wait for you: see pincer jobs list. No missed run is made up.`,
    replaced && `The database that it replaced is now ${replaced}`,
  ];
  output.result({ restored: true, replaced }, lines.filter(Boolean).join("\n"));
}

async function openConsole(session: Session, { local, open }: { local?: boolean; open: boolean }): Promise<void> {
  const { output, env } = session;
  const url = await session.call("console.link", { local });
  output.result({ url }, url);
  if (output.json || !session.hasTerminal) return;
  output.warn("This link signs one browser in. It works once, within five minutes.");
  const opener = Bun.which(process.platform === "darwin" ? "open" : "xdg-open");
  if (!open || !opener || !hasDisplay(env) || env.SSH_CONNECTION) return;
  Bun.spawn([opener, url], { stdio: ["ignore", "ignore", "ignore"], detached: true }).unref();
}

export function addGatewayCommands(program: Command): void {
  program
    .command("serve")
    .description("run the gateway: channels, schedules, hooks and jobs")
    .addOption(new Option("--passive").hideHelp())
    .action(handler(serve));
  program.command("stop").description("stop the gateway, after its rows in flight").action(handler(stop));
  program
    .command("console")
    .description("open the web console with a single-use sign-in link")
    .option("--no-open", "only print the link")
    .option("--local", "link to the gateway's own address, not to PINCER_PUBLIC_URL")
    .action(handler(openConsole));
  program.command("backup [file]").description("copy the database, also while it is in use").action(handler(backup));
  program
    .command("restore <file>")
    .description("put a backup in the database's place, and keep the old one beside it")
    .option(...YES)
    .action(handler(restore));
  program
    .command("revoke-token")
    .description("replace the gateway's token, which also signs every console out")
    .action(
      handler(async (session) => {
        await session.call("gateway.replaceToken", {});
        session.output.result(
          { revoked: true },
          `The old token no longer works. The new one is in ${homeOf(session.env).token}`,
        );
      }),
    );
  program
    .command("login <url>")
    .description("print a single-use link on which to sign in to a site")
    .action(
      handler(async (session, url: string) => {
        const link = await session.call("logins.link", { url, profile: session.options.profile });
        session.output.result({ url: link }, link);
      }),
    );
}
