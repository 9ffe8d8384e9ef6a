import { z } from "zod";
import { CONSOLE } from "../../chat/index.ts";
import { InputError } from "../../errors.ts";
import { procedure } from "../../http/procedures.ts";
import type { Hook } from "../../jobs/hooks/index.ts";
import type { Schedule, Unattended } from "../../jobs/schedules/index.ts";
import { unattendedLine } from "../../tools/wording/index.ts";
import type { Parts } from "../parts.ts";
import { cliCaller, id, nothing, profile, recipeRequest, recipeSource, workOf } from "./shared.ts";

const request = recipeRequest.extend({
  recipe: recipeSource.optional(),
  prompt: z.string().optional(),
  profile,
  chat: z
    .string()
    .regex(
      /^(telegram|slack|terminal|web):\S+$/,
      "must be a conversation such as telegram:12345; /status there shows it",
    )
    .default(CONSOLE),
  limits: z.object({ maxRows: z.number(), maxChange: z.number().optional() }).optional(),
  quiet: z.boolean().optional(),
});

async function specOf(
  parts: Pick<Parts, "browsers" | "library" | "tabs">,
  asked: z.output<typeof request>,
): Promise<Unattended> {
  const { recipe, prompt, chat, limits, quiet } = asked;
  if ((recipe === undefined) === (prompt === undefined)) throw new InputError("Give either a recipe or --prompt.");
  const caller = cliCaller(parts, asked.profile);
  const work = recipe === undefined ? { prompt: prompt ?? "" } : await workOf(parts, { ...asked, recipe }, caller);
  const auto = limits && { approver: caller.person, limits };
  return { work, conversation: chat, asker: caller.person, profile: caller.profile, auto, quiet };
}

export function unattendedProcedures(
  parts: Pick<Parts, "schedules" | "hooks" | "chat" | "timezone" | "publicUrl" | "browsers" | "library" | "tabs">,
) {
  const { schedules, hooks, chat, timezone } = parts;
  const view = <Item extends Schedule | Hook>(
    item: Item,
  ): { json: Item & { reportMissing: boolean }; line: string } => {
    const reportMissing = item.last?.job !== undefined && chat.cards.reportIsMissing(item.last.job);
    return { json: { ...item, reportMissing }, line: unattendedLine(item, timezone, reportMissing) };
  };
  const withUrl = <Item extends Hook>(hook: Item): Item & { url: string } => ({
    ...hook,
    url: parts.publicUrl() + hook.path,
  });
  return {
    "schedules.list": procedure(nothing, () => schedules.list().map(view)),
    "schedules.add": procedure(request.extend({ cron: z.string(), timezone: z.string().optional() }), async (asked) =>
      view(schedules.add({ ...(await specOf(parts, asked)), cron: asked.cron, timezone: asked.timezone })),
    ),
    "schedules.pause": procedure(id, ({ id }) => view(schedules.pause(id))),
    "schedules.resume": procedure(id, ({ id }) => view(schedules.resume(id))),
    "schedules.remove": procedure(id, ({ id }) => schedules.remove(id)),
    "hooks.list": procedure(nothing, () => hooks.list().map(withUrl).map(view)),
    "hooks.add": procedure(
      request.extend({ secret: z.string().optional(), map: z.string().optional() }),
      async (asked) =>
        view(withUrl(hooks.add({ ...(await specOf(parts, asked)), secret: asked.secret, map: asked.map }))),
    ),
    "hooks.pause": procedure(id, ({ id }) => view(withUrl(hooks.pause(id)))),
    "hooks.resume": procedure(id, ({ id }) => view(withUrl(hooks.resume(id)))),
    "hooks.remove": procedure(id, ({ id }) => hooks.remove(id)),
  };
}
