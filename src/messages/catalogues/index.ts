import { answers } from "./answers.ts";
import { browser } from "./browser.ts";
import { cards } from "./cards.ts";
import { chat } from "./chat.ts";
import { commands } from "./commands.ts";
import { consoleWords } from "./console.ts";
import { consolePages } from "./console-pages.ts";
import { files } from "./files.ts";
import { history } from "./history.ts";
import { jobCards } from "./job-cards.ts";
import { jobPages } from "./job-pages.ts";
import { learning } from "./learning.ts";
import { liveView } from "./live-view.ts";
import { locale } from "./locale.ts";
import { model } from "./model.ts";
import { notices } from "./notices.ts";
import { offers } from "./offers.ts";
import { plans } from "./plans.ts";
import { questions } from "./questions.ts";
import { records } from "./records.ts";
import { resources } from "./resources.ts";
import { rows } from "./rows.ts";
import { sites } from "./sites.ts";
import { spreadsheets } from "./spreadsheets.ts";
import { texts } from "./texts.ts";
import { timed } from "./timed.ts";
import { unattended } from "./unattended.ts";

export const CATALOGUE = {
  ...answers,
  ...browser,
  ...cards,
  ...chat,
  ...commands,
  ...consoleWords,
  ...consolePages,
  ...files,
  ...history,
  ...jobCards,
  ...jobPages,
  ...learning,
  ...liveView,
  ...locale,
  ...model,
  ...notices,
  ...offers,
  ...plans,
  ...questions,
  ...records,
  ...resources,
  ...rows,
  ...sites,
  ...spreadsheets,
  ...texts,
  ...timed,
  ...unattended,
};

export type Code = keyof typeof CATALOGUE;
