import { InputError } from "../../src/errors.ts";
import { answerWith } from "../../src/subprocess/index.ts";

await answerWith(async (what: string, bytes: Uint8Array) => {
  if (what === "refuse") throw new InputError("It is wrong.");
  if (what === "crash") process.exit(3);
  for (const kept = []; what === "swell"; ) kept.push(new Uint8Array(2 ** 24).fill(1));
  return { text: new TextDecoder().decode(bytes), token: process.env.PINCER_PARENT_SECRET };
});
