import { z } from "zod";
import { InputError } from "../errors.ts";
import { callsOf } from "../jobs/recipe/schema.ts";
import { callsOfResource } from "../resources/index.ts";
import { bindingMatches, hostsOf, isWrite, type Skill } from "../skills/index.ts";
import type { Caller, Surroundings } from "./call.ts";
import { builtInTools } from "./definitions/index.ts";
import { skillTool } from "./definitions/skill.ts";
import type { ToolParts } from "./parts.ts";
import { filterSchema, type Offered, outlineOf, recipeSchemaFor } from "./resource-outlines.ts";
import { defineTool, type Tool } from "./tool.ts";
import { oneLine } from "./wording/index.ts";

const MOST_OFFERED = 30;
/** About 1,500 tokens. */
const LONGEST_OUTLINES = 6000;
const MOST_FOUND = 8;
const MOST_SEARCHES_KEPT = 500;

/** Which tools there are, and which of them a conversation is offered. */
export class Catalogue {
  readonly #parts: Pick<ToolParts, "library" | "tabs" | "jobs" | "locales">;
  readonly #builtIn: Tool[];
  readonly #search: Tool;
  /** The skills that each conversation found last. One that is forgotten can still be called. */
  readonly #found = new Map<string, string[]>();

  constructor(parts: ToolParts) {
    this.#parts = parts;
    this.#builtIn = builtInTools(parts);
    this.#search = defineTool({
      name: "find_skills",
      description: "Search the skills that are not among your tools. Those found become tools.",
      input: z.object({ query: z.string().min(1) }),
      prepare: (input) => input,
      risk: () => ({ kind: "none" }),
      run: ({ query }, { caller }) => ({ text: this.#find(caller, query) }),
    });
  }

  get(name: string): Tool {
    const builtIn = [...this.#builtIn, this.#search].find((tool) => tool.name === name);
    if (builtIn) return builtIn;
    const skill = this.#parts.library.skills.find(name);
    if (!skill) throw new InputError(`There is no tool or skill "${oneLine(name, 80)}".`);
    return skillTool(this.#parts, skill);
  }

  offered(caller: Caller): Tool[] {
    const { skills, others } = this.#skills(caller);
    const search = others > 0 ? [this.#search] : [];
    const { shown } = this.#resources(caller);
    const declaring = (tool: Tool, properties: object): Tool => ({
      ...tool,
      parameters: { ...tool.parameters, properties: { ...Object(tool.parameters.properties), ...properties } },
    });
    const builtIn = this.#builtIn.flatMap((tool) => {
      if (tool.name === "plan_batch") return declaring(tool, { recipe: recipeSchemaFor(shown) });
      if (tool.name === "export_or_import" && shown.length === 0) return [];
      if (tool.name !== "query_resource") return tool;
      return shown.length > 0 ? declaring(tool, { filter: filterSchema(shown) }) : [];
    });
    return [...builtIn, ...search, ...skills.map((skill) => skillTool(this.#parts, skill))];
  }

  surroundings(caller: Caller): Surroundings {
    const { skills, others, page } = this.#skills(caller);
    const recipes = this.#parts.library.usableRecipes();
    const { shown, rest } = this.#resources(caller);
    return {
      page,
      resources: shown.map((offered) => outlineOf(offered)),
      otherResources: rest.map(({ ref }) => ref),
      skills: skills.map((skill) => ({ id: skill.id, hosts: hostsOf(skill), writes: isWrite(skill) })),
      otherSkills: others,
      recipes: recipes.map(({ id, description = "", inputs }) => ({
        id,
        description: oneLine(description, 160),
        inputs: inputs.map(({ name }) => name),
      })),
    };
  }

  /** Chooses the resources that the prompt outlines. The current site's come first, as only so many fit. */
  #resources({ conversation, profile }: Caller): { shown: Offered[]; rest: Offered[] } {
    const { tabs, library } = this.#parts;
    const page = tabs.currentUrl(conversation, profile);
    const isHere = ({ list }: Offered): number => Number(page !== undefined && bindingMatches(list, page));
    const all = library.resources.list().flatMap((saved) => {
      const list = library.skills.find(saved.resource.list.skill);
      return list ? { ...saved, list } : [];
    });
    let length = 0;
    const fitting = all
      .toSorted((a, b) => isHere(b) - isHere(a))
      .filter((offered, at) => {
        length += outlineOf(offered).length;
        return at === 0 || length <= LONGEST_OUTLINES;
      });
    return { shown: all.filter((one) => fitting.includes(one)), rest: all.filter((one) => !fitting.includes(one)) };
  }

  /** The skills that a resource stands in for: its own, and those that its toolkit's recipes make the same calls with. */
  #behindResources(): Set<string> {
    const { resources, recipes } = this.#parts.library;
    const calls = resources
      .list()
      .flatMap(({ resource, toolkit }) => [
        ...callsOfResource(resource),
        ...(toolkit ? recipes.list(toolkit).flatMap(callsOf) : []),
      ]);
    return new Set(calls.map(([, { skill }]) => skill));
  }

  #skills({ conversation, profile, allSkills }: Caller): { skills: Skill[]; others: number; page?: string } {
    const page = this.#parts.tabs.currentUrl(conversation, profile);
    const all = this.#parts.library.skills.list();
    const behind = allSkills ? new Set() : this.#behindResources();
    const own = all.filter(({ id }) => !behind.has(id));
    if (all.length <= MOST_OFFERED && own.length === all.length) return { skills: all, others: 0, page };
    const found = (this.#found.get(conversation) ?? []).flatMap((id) => all.find((skill) => skill.id === id) ?? []);
    const ofSite = own.filter((skill) => own.length < MOST_OFFERED || (page && bindingMatches(skill, page)));
    // One fewer than the most, as the search takes a place too.
    const skills = [...new Set([...found, ...ofSite])].slice(0, MOST_OFFERED - 1);
    return { skills, others: all.length - skills.length, page };
  }

  #find({ conversation }: Caller, query: string): string {
    const skills = this.#parts.library.skills.search(query, MOST_FOUND);
    const ids = new Set([...skills.map(({ id }) => id), ...(this.#found.get(conversation) ?? [])]);
    this.#found.delete(conversation);
    this.#found.set(conversation, [...ids].slice(0, 2 * MOST_FOUND));
    const [oldest] = this.#found.keys();
    if (oldest && this.#found.size > MOST_SEARCHES_KEPT) this.#found.delete(oldest);
    const lines = skills.map(({ id, description }) => `${id}: ${oneLine(description, 160)}`);
    return lines.join("\n") || "No skill matches. Try other words.";
  }
}
