import { InputError } from "../../errors.ts";
import { checkSize } from "../../expressions/index.ts";
import { answerWith } from "../../subprocess/index.ts";
import { readImport } from "./read.ts";

await answerWith(async (...args: Parameters<typeof readImport>) => {
  const file = await readImport(...args);
  try {
    checkSize(file);
  } catch {
    throw new InputError(`The skills in ${args[1]} come to more than 20 MB. Import only the part that you need.`);
  }
  return file;
});
