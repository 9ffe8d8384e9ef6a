import type { CostlyTexts } from "../jobs/index.ts";
import type { Language } from "../messages/index.ts";
import type { Question } from "./policy.ts";
import { oneLine, sayIn } from "./wording/index.ts";

export function questionAboutCost({ count, tokens, instructions }: CostlyTexts, language: Language): Question {
  const say = sayIn(language);
  const lines = [...instructions.map((instruction) => `“${oneLine(instruction, 300)}”`), say("texts.askNote")];
  return { title: say("texts.ask", { count, tokens }), level: "safe", lines };
}
