import { Argument, type Command } from "commander";
import { handler } from "../session.ts";

export function addAccessCommands(program: Command): void {
  program
    .command("pair <code>")
    .description("let in the person who was given this code")
    .option("--viewer", "they may ask, read and propose, but not approve")
    .action(
      handler(async (session, code: string, { viewer }: { viewer?: boolean }) => {
        const person = await session.call("people.pair", { code, role: viewer ? "viewer" : "operator" });
        session.output.result(person, `Paired ${person.name} (${person.id}) as ${person.role}.`);
      }),
    );

  const people = program.command("people").description("who may use the bot");
  people
    .command("list")
    .description("list everyone who has access")
    .action(
      handler(async (session) => {
        const all = await session.call("people.list", {});
        session.output.list(
          all,
          ({ id, name, role, allowedBy }) => [id, name, role, `by ${allowedBy}`],
          "Nobody has access yet.",
        );
      }),
    );
  people
    .command("role <id>")
    .description("change someone's role")
    .addArgument(new Argument("<role>").choices(["operator", "viewer"]))
    .action(
      handler(async (session, id: string, role: "operator" | "viewer") =>
        session.output.result(await session.call("people.role", { id, role }), `${id} is now ${role}.`),
      ),
    );

  const sites = program.command("sites").description("where Pincer may always click and type");
  sites
    .command("list")
    .description("list the sites that are always allowed")
    .action(
      handler(async (session) =>
        session.output.list(
          await session.call("sites.list", {}),
          ({ id, profile }) => [id, profile],
          "No site is always allowed.",
        ),
      ),
    );

  for (const [group, kind] of [
    [people, "people"],
    [sites, "sites"],
  ] as const) {
    group
      .command("revoke <id>")
      .description("take it back")
      .action(
        handler(async (session, id: string) => {
          await session.call(`${kind}.revoke`, { id });
          session.output.result({ id, revoked: true }, `Revoked ${id}.`);
        }),
      );
  }
}
