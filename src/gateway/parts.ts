import { Agent, hasModel } from "../agent/index.ts";
import { Browsers } from "../browser/connection/index.ts";
import { SiteTabs } from "../browser/fetch/index.ts";
import { AddressGuard } from "../browser/guard/index.ts";
import { Logins } from "../browser/live/index.ts";
import { Tabs } from "../browser/tabs/index.ts";
import { LocalChannel } from "../channels/local/index.ts";
import { type Channel, Chat, People, PlanLinks } from "../chat/index.ts";
import type { Clock } from "../clock.ts";
import type { Environment, Home } from "../config/home.ts";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { DataStore } from "../datastore/index.ts";
import type { Db } from "../db/index.ts";
import { History } from "../jobs/history/index.ts";
import { Hooks } from "../jobs/hooks/index.ts";
import { type AskModel, Automations, Events, Jobs, RecipeStore } from "../jobs/index.ts";
import { Schedules } from "../jobs/schedules/index.ts";
import { Exports } from "../jobs/sheets/index.ts";
import { Learner } from "../learn/learner.ts";
import { ResourceStore } from "../resources/index.ts";
import { SkillCaller, SkillStore } from "../skills/index.ts";
import {
  Approvals,
  CellQuestions,
  ConversationFiles,
  Dispatcher,
  FirstEdits,
  Library,
  Locales,
  SiteMarks,
  type ToolParts,
} from "../tools/index.ts";
import type { Listener } from "./listener.ts";
import type { Token } from "./token.ts";

/** What exists before the parts are built. */
interface Basics {
  env: Environment;
  home: Home;
  settings: Settings;
  clock: Clock;
  log: Log;
  db: Db;
  token: Token;
  listener: Listener;
  /** Telegram and Slack, where they are set up and the gateway is not passive. */
  platforms: readonly Channel[];
}

/** Every part of a gateway. Code that uses them names the few that it needs, with `Pick`. */
export interface Parts extends Basics, ToolParts {
  siteTabs: SiteTabs;
  sites: SkillCaller;
  events: Events;
  logins: Logins;
  dispatcher: Dispatcher;
  agent: Agent;
  people: People;
  planLinks: PlanLinks;
  channels: ReadonlyMap<string, Channel>;
  chat: Chat;
}

/** Builds every layer, from the bottom up. Nothing starts here. */
export function buildParts(basics: Basics): Parts {
  const { db, clock, settings, listener } = basics;
  const { timezone, server, telegram, slack } = settings;

  const skills = new SkillStore(db, clock);
  const browsers = new Browsers(basics);
  const guard = new AddressGuard({
    allowHosts: () => [...settings.browser.allowHosts, ...skills.importedHosts()],
    ownPorts: () => listener.ports,
    publicUrl: server.publicUrl,
  });
  const siteTabs = new SiteTabs({ ...basics, browsers });
  const sites = new SkillCaller({ ...basics, siteTabs });
  const locales = new Locales(db, settings);
  const logins = new Logins({ ...basics, browsers, guard, locales, baseUrl: () => server.publicUrl ?? listener.url });

  const events = new Events(db, clock, basics.log);
  const askModel: AskModel = (conversation, ...question) => agent.consult({ conversation }, ...question);
  const jobs = new Jobs({
    ...basics,
    sites,
    events,
    timezone,
    askModel: hasModel(settings.model) ? askModel : undefined,
  });
  const allowed = [
    ...telegram.allowedUsers.map((id) => `telegram:${id}`),
    ...slack.allowedUsers.map((id) => `slack:${id}`),
  ];
  const people = new People(db, clock, allowed);
  const isOperator = (person: string): boolean => people.roleOf(person) === "operator";
  const unattended = { ...basics, jobs, events, timezone, isOperator };
  const [schedules, hooks] = [new Schedules(unattended), new Hooks(unattended)];
  const automations = new Automations(unattended, schedules, hooks);
  const library = new Library(db, skills, new ResourceStore(db), new RecipeStore(db), automations);

  const tools: ToolParts = {
    ...basics,
    timezone,
    locales,
    browsers,
    guard,
    library,
    jobs,
    tabs: new Tabs({ ...basics, browsers, guard }),
    exports: new Exports(db, clock),
    datastore: new DataStore(db, clock),
    schedules,
    hooks,
    history: new History({ db, events }, () => library.resources.list().map(({ resource }) => resource)),
    approvals: new Approvals(db, clock),
    questions: new CellQuestions(db, clock),
    marks: new SiteMarks(db),
    files: new ConversationFiles(db, clock),
    firstEdits: new FirstEdits({ db, clock, jobs }),
    publicUrl: () => server.publicUrl ?? listener.servingUrl,
    nameOf: (person) => people.nameOf(person),
    browse: (...task) => agent.browse(...task),
    learner: new Learner({ sites, read: (...call) => jobs.read(...call), browsers, guard, clock }),
    consult: async (...question) => (agent.available ? agent.consult(...question) : undefined),
  };
  const dispatcher = new Dispatcher(tools);
  const agent: Agent = new Agent({
    ...basics,
    toolbox: dispatcher,
    timezoneOf: (person) => locales.of(person).timezone,
  });

  const all = [new LocalChannel("terminal", false), new LocalChannel("web", true), ...basics.platforms];
  const inputs = {
    ...basics,
    ...tools,
    events,
    agent,
    dispatcher,
    logins,
    people,
    planLinks: new PlanLinks({ ...basics, jobs, publicUrl: server.publicUrl }),
    channels: new Map<string, Channel>(all.map((channel) => [channel.name, channel])),
  };
  return { ...inputs, siteTabs, sites, chat: new Chat({ ...inputs, turnsPerMinute: settings.chat.turnsPerMinute }) };
}
