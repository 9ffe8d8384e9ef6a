import { answers } from "./answers.ts";
import { consoleSections } from "./console-pages.ts";
import { browser } from "./browser.ts";
import { cards } from "./cards.ts";
import { chat } from "./chat.ts";
import { consolePages } from "./console.ts";
import { files } from "./files.ts";
import { history } from "./history.ts";
import { jobCards } from "./job-cards.ts";
import { jobPages } from "./job-pages.ts";
import { learning } from "./learning.ts";
import { liveView } from "./live-view.ts";
import { locale } from "./locale.ts";
import { model } from "./model.ts";
import { offers } from "./offers.ts";
import { plans } from "./plans.ts";
import { records } from "./records.ts";
import { resources } from "./resources.ts";
import { rows } from "./rows.ts";
import { spreadsheets } from "./spreadsheets.ts";
import { texts } from "./texts.ts";
import { timed } from "./timed.ts";
import { unattended } from "./unattended.ts";

export const CATALOGUE = {
  ...answers,
  ...browser,
  ...cards,
  ...consoleSections,
  ...chat,
  ...consolePages,
  ...files,
  ...jobCards,
  ...jobPages,
  ...learning,
  ...liveView,
  ...model,
  ...offers,
  ...locale,
  ...plans,
  ...history,
  ...records,
  ...resources,
  ...rows,
  ...spreadsheets,
  ...texts,
  ...timed,
  ...unattended,
};

export type Code = keyof typeof CATALOGUE;
