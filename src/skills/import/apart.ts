import { join } from "node:path";
import { readApart } from "../../apart/index.ts";
import type { readSkillFile } from "./index.ts";

/** `readSkillFile`, at no risk to the gateway. */
export const importFile: typeof readSkillFile = (bytes, name, options) =>
  readApart<typeof readSkillFile>(join(import.meta.dir, "apart.script.ts"), name, bytes, name, options);
