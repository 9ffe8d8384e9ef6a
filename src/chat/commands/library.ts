import { InputError } from "../../errors.ts";
import type { Hook } from "../../jobs/hooks/index.ts";
import type { Schedule } from "../../jobs/schedules/index.ts";
import { type Language, message, type Text } from "../../messages/index.ts";
import { riskOf } from "../../skills/index.ts";
import { oneLine, sayIn, unattendedLine } from "../../tools/wording/index.ts";
import type { WorkContext } from "../parts.ts";
import { type CallParts, callTool } from "../results.ts";
import { type Command, commandIn } from "./command.ts";

type LibraryParts = CallParts & Pick<WorkContext, "library" | "schedules" | "hooks" | "channels">;

const MOST_LISTED = 40;

function listed(lines: string[], whenEmpty: Text, language: Language): Text {
  const more =
    lines.length > MOST_LISTED ? [sayIn(language)("list.andMore", { count: lines.length - MOST_LISTED })] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].join("\n") || whenEmpty;
}

function unattended({ schedules, hooks, cards, locales, caller }: LibraryParts): Text {
  const { language, timezone } = locales.of(caller.person);
  const line = (item: Schedule | Hook): string =>
    unattendedLine(item, timezone, item.last?.job !== undefined && cards.reportIsMissing(item.last.job), language);
  const none = message("schedules.none");
  return listed([...schedules.list(), ...hooks.list()].map(line), none, language);
}

export const libraryCommands: Command<LibraryParts>[] = [
  {
    name: "schedules",
    usage: "[pause|resume|remove ID]",
    description: message("command.schedules"),
    async run(context, args) {
      const [action, id] = args.split(/\s+/);
      if (!action) return unattended(context);
      if (!id) throw new InputError(message("chat.schedulesUsage"));
      const result = await callTool(context, "automate", { action, id });
      return result.status === "done" ? (result.said ?? result.text) : undefined;
    },
  },
  {
    name: "recipes",
    description: message("command.recipes"),
    run(context) {
      const lines = context.library.usableRecipes().map(({ id, inputs, description = "" }) => {
        const usage = inputs.map(({ name }) => ` ${name}=…`).join("");
        return `${commandIn(context, "run")} ${id}${usage} – ${oneLine(description, 120)}`;
      });
      return listed(lines, message("recipes.none"), context.locales.of(context.caller.person).language);
    },
  },
  {
    name: "skills",
    usage: "[WORDS]",
    description: message("command.skills"),
    run({ library: { skills }, locales, caller }, words) {
      const { language } = locales.of(caller.person);
      const say = sayIn(language);
      const found = words ? skills.search(words) : skills.list();
      const lines = found.map(
        (skill) => `${skill.id} (${say("details.risk", { risk: riskOf(skill) })}) – ${oneLine(skill.description, 80)}`,
      );
      return listed(lines, message("chat.noSkill"), language);
    },
  },
];
