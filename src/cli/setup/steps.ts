import type { Settings } from "../../config/settings.ts";
import type { VARIABLES } from "../../config/variables.ts";
import { type Finding, serviceChecks } from "../../gateway/checks.ts";
import { timeIn } from "../../tools/wording/index.ts";

export type Variable = keyof typeof VARIABLES;
export type Answers = Partial<Record<Variable, string>>;

export interface Question {
  variable: Variable;
  text: string;
  /** What an empty answer means while nothing is set. */
  empty: string;
  secret?: boolean;
  /** The earlier answer is forgotten when this one changes, so that one server's key never goes to another. */
  belongsTo?: Variable;
  when?(answers: Answers): unknown;
}

/** Settings that are asked for, checked and saved together. */
export interface Step {
  id: string;
  questions: Question[];
  /** Not asked for, but saved from the environment with the answers, which were checked against them. */
  companions?: Variable[];
  check(settings: Settings): Promise<Finding[]>;
}

export const STEPS: Step[] = [
  {
    id: "model",
    questions: [
      { variable: "OPENAI_BASE_URL", text: "The model server's address", empty: "OpenAI" },
      { variable: "OPENAI_API_KEY", text: "Its API key", empty: "none", secret: true, belongsTo: "OPENAI_BASE_URL" },
      {
        variable: "OPENAI_MODEL",
        text: "The model's name",
        empty: "the provider's default",
        belongsTo: "OPENAI_BASE_URL",
        when: (answers) => answers.OPENAI_BASE_URL || answers.OPENAI_API_KEY,
      },
    ],
    companions: ["PINCER_MODEL_PROVIDER", "PINCER_MODEL_API"],
    check: serviceChecks.model,
  },
  {
    id: "telegram",
    questions: [
      { variable: "TELEGRAM_BOT_TOKEN", text: "Telegram bot token, from @BotFather", empty: "none", secret: true },
    ],
    companions: ["TELEGRAM_API_ROOT", "TELEGRAM_WEBHOOK_URL"],
    check: serviceChecks.telegram,
  },
  {
    id: "slack",
    questions: [
      { variable: "SLACK_BOT_TOKEN", text: "Slack bot token, xoxb-…", empty: "none", secret: true },
      {
        variable: "SLACK_APP_TOKEN",
        text: "Slack app token for Socket Mode, xapp-…",
        empty: "HTTP instead",
        secret: true,
        belongsTo: "SLACK_BOT_TOKEN",
        when: (answers) => answers.SLACK_BOT_TOKEN,
      },
      {
        variable: "SLACK_SIGNING_SECRET",
        text: "Slack signing secret",
        empty: "none",
        secret: true,
        belongsTo: "SLACK_BOT_TOKEN",
        when: (answers) => answers.SLACK_BOT_TOKEN && !answers.SLACK_APP_TOKEN,
      },
    ],
    companions: ["SLACK_API_URL"],
    check: serviceChecks.slack,
  },
  {
    id: "timezone",
    questions: [
      {
        variable: "PINCER_TIMEZONE",
        text: "Time zone for dates and schedules",
        empty: Intl.DateTimeFormat().resolvedOptions().timeZone,
      },
    ],
    check: async ({ timezone }) => [
      { id: "timezone", state: "ok", text: `It is ${timeIn(timezone, Date.now())} in ${timezone}.` },
    ],
  },
  {
    id: "address",
    questions: [
      { variable: "PINCER_PUBLIC_URL", text: "Public address, for sign-in links and webhooks", empty: "none" },
    ],
    check: serviceChecks.address,
  },
];
