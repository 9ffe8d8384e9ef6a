import { browser } from "./browser.ts";
import { cards } from "./cards.ts";
import { chat } from "./chat.ts";
import { consolePages } from "./console.ts";
import { files } from "./files.ts";
import { learning } from "./learning.ts";
import { locale } from "./locale.ts";
import { offers } from "./offers.ts";
import { plans } from "./plans.ts";
import { resources } from "./resources.ts";
import { rows } from "./rows.ts";
import { unattended } from "./unattended.ts";

export const CATALOGUE = {
  ...browser,
  ...cards,
  ...chat,
  ...consolePages,
  ...files,
  ...learning,
  ...offers,
  ...locale,
  ...plans,
  ...resources,
  ...rows,
  ...unattended,
};

export type Code = keyof typeof CATALOGUE;
