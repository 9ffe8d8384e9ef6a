import { z } from "zod";
import { procedure } from "../../http/procedures.ts";
import { message } from "../../messages/index.ts";
import type { Parts } from "../parts.ts";
import { cliCaller, id, nothing, profile } from "./shared.ts";

const role = z.enum(["operator", "viewer"]);

export function accessProcedures(
  parts: Pick<Parts, "people" | "marks" | "chat" | "logins" | "browsers" | "listener" | "publicUrl">,
) {
  const { people, marks, chat, logins, browsers } = parts;
  const dismiss = async (id: string): Promise<void> => {
    chat.dismiss(id);
    await logins.close(({ person }) => person === id);
  };
  return {
    "people.pair": procedure(z.object({ code: z.string(), role }), ({ code, role }) => {
      const person = people.pair(code, role);
      chat.outbox.say(person.conversation, message("chat.paired", { role }));
      return person;
    }),
    "people.list": procedure(nothing, () => people.list()),
    "people.role": procedure(id.extend({ role }), async ({ id, role }) => {
      const demoted = role === "viewer" && people.roleOf(id) === "operator";
      const person = people.setRole(id, role);
      if (demoted) await dismiss(id);
      return person;
    }),
    "people.revoke": procedure(id, async ({ id }) => {
      people.revoke(id);
      await dismiss(id);
    }),
    "logins.link": procedure(z.object({ url: z.string(), profile }), ({ url, profile }) =>
      logins.link({ ...cliCaller(parts, profile), url }),
    ),
    "relay.code": procedure(nothing, () => ({
      ...browsers.relay.newCode(),
      address: parts.listener.relayUrl ?? parts.publicUrl(),
    })),
    "relay.revoke": procedure(nothing, () => browsers.relay.revoke()),
    "sites.list": procedure(nothing, () => marks.grants()),
    "sites.revoke": procedure(id, ({ id }) => marks.revoke(id)),
  };
}
