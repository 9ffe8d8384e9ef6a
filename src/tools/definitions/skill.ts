import { z } from "zod";
import { mask } from "../../config/mask.ts";
import {
  buildRequest,
  checkArguments,
  extentOf,
  extract,
  isWrite,
  needsApproval,
  parametersSchema,
  type Skill,
  siteOf,
} from "../../skills/index.ts";
import type { ToolParts } from "../parts.ts";
import { defineTool, type Tool } from "../tool.ts";
import { fieldsOf, hostOf, sayIn } from "../wording/index.ts";

export function skillTool({ tabs, jobs, locales }: Pick<ToolParts, "tabs" | "jobs" | "locales">, offered: Skill): Tool {
  return defineTool({
    name: offered.id,
    description: offered.description || offered.name,
    input: z.record(z.string(), z.unknown()),
    parameters: parametersSchema(offered),
    prepare: (args, { caller }) => ({
      skill: offered,
      args: checkArguments(offered, args),
      site: siteOf(offered, tabs.currentUrl(caller.conversation, caller.profile)),
    }),
    async risk({ skill, args, site }, { caller }) {
      // A write is only planned here. Its job is what gets approved.
      if (isWrite(skill) || !needsApproval(skill)) return { kind: "none" };
      const { method, url } = await buildRequest(skill, args, { site });
      const say = sayIn(locales.in(caller.conversation).language);
      const title = say("job.onSite", { title: skill.name, site: hostOf(site) });
      return { kind: "ask", question: { title, level: "safe", lines: [`${method} ${url}`], fields: fieldsOf(args) } };
    },
    async run({ skill, args, site }, { caller: { conversation, person, profile }, signal }) {
      if (isWrite(skill)) {
        const job = await jobs.planCall({ skill, args, site, conversation, asker: person, profile });
        return { job, waived: !needsApproval(skill) };
      }
      const reply = await jobs.read(skill, args, { profile, site, signal });
      // An extractor may rename a token's field, and a csv reply has named fields only afterwards.
      const value = mask(extract(skill, mask(reply.data))) ?? null;
      return { value, extent: extentOf(skill, args, reply), read: site };
    },
  });
}
