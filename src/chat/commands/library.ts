import { InputError } from "../../errors.ts";
import type { Hook } from "../../jobs/hooks/index.ts";
import type { Schedule } from "../../jobs/schedules/index.ts";
import { message, type Text } from "../../messages/index.ts";
import { riskOf } from "../../skills/index.ts";
import { oneLine, unattendedLine } from "../../tools/wording/index.ts";
import type { Context } from "../parts.ts";
import { showResult } from "../turn.ts";
import { type Command, commandIn } from "./command.ts";

const MOST_LISTED = 40;

function listed(lines: string[], whenEmpty: Text): Text {
  const more = lines.length > MOST_LISTED ? [`… and ${lines.length - MOST_LISTED} more`] : [];
  return [...lines.slice(0, MOST_LISTED), ...more].join("\n") || whenEmpty;
}

function unattended({ schedules, hooks, cards, locales, caller }: Context): Text {
  const { language, timezone } = locales.of(caller.person);
  const line = (item: Schedule | Hook): string =>
    unattendedLine(item, timezone, item.last?.job !== undefined && cards.reportIsMissing(item.last.job), language);
  const none = 'Nothing is scheduled. Say, for example: "every Monday at 8, top up anything under 5".';
  return listed([...schedules.list(), ...hooks.list()].map(line), none);
}

export const libraryCommands: Command[] = [
  {
    name: "schedules",
    usage: "[pause|resume|remove ID]",
    description: "List the schedules and hooks, or change one",
    async run(context, args) {
      const [action, id] = args.split(/\s+/);
      if (!action) return unattended(context);
      if (!id) throw new InputError(message("chat.schedulesUsage"));
      const { dispatcher, caller, signal } = context;
      const result = await dispatcher.attempt(caller, "automate", { action, id }, { signal });
      showResult(context, result, false);
      return result.status === "done" ? result.text : undefined;
    },
  },
  {
    name: "recipes",
    description: "List the saved recipes",
    run(context) {
      const lines = context.library.usableRecipes().map(({ id, inputs, description = "" }) => {
        const usage = inputs.map(({ name }) => ` ${name}=…`).join("");
        return `${commandIn(context, "run")} ${id}${usage} – ${oneLine(description, 120)}`;
      });
      return listed(lines, "No recipe is saved yet. Ask for a change, then say: save that as a recipe.");
    },
  },
  {
    name: "skills",
    usage: "[WORDS]",
    description: "List or search the skills",
    run({ library: { skills } }, words) {
      const found = words ? skills.search(words) : skills.list();
      const lines = found.map((skill) => `${skill.id} (${riskOf(skill)}) – ${oneLine(skill.description, 80)}`);
      return listed(lines, message("chat.noSkill"));
    },
  },
];
