import { z } from "zod";
import { InputError } from "../errors.ts";
import { bindingMatches, hostsOf, isWrite, type Skill } from "../skills/index.ts";
import type { Caller, Surroundings } from "./call.ts";
import { builtInTools } from "./definitions/index.ts";
import { skillTool } from "./definitions/skill.ts";
import type { ToolParts } from "./parts.ts";
import { defineTool, type Tool } from "./tool.ts";
import { oneLine } from "./wording/index.ts";

const MOST_OFFERED = 30;
const MOST_FOUND = 8;
const MOST_SEARCHES_KEPT = 500;

/** Which tools there are, and which of them a conversation is offered. */
export class Catalogue {
  readonly #builtIn: Tool[];
  readonly #search: Tool;
  /** The skills that each conversation found last. One that is forgotten can still be called. */
  readonly #found = new Map<string, string[]>();

  constructor(private readonly parts: ToolParts) {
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
    const skill = this.parts.library.skills.find(name);
    if (!skill) throw new InputError(`There is no tool or skill "${oneLine(name, 80)}".`);
    return skillTool(this.parts, skill);
  }

  offered(caller: Caller): Tool[] {
    const { skills, others } = this.#skills(caller);
    const search = others > 0 ? [this.#search] : [];
    return [...this.#builtIn, ...search, ...skills.map((skill) => skillTool(this.parts, skill))];
  }

  surroundings(caller: Caller): Surroundings {
    const { skills, others, page } = this.#skills(caller);
    const recipes = this.parts.library.usableRecipes();
    return {
      page,
      skills: skills.map((skill) => ({ id: skill.id, hosts: hostsOf(skill), writes: isWrite(skill) })),
      otherSkills: others,
      recipes: recipes.map(({ id, description = "", inputs }) => ({
        id,
        description: oneLine(description, 160),
        inputs: inputs.map(({ name }) => name),
      })),
    };
  }

  #skills({ conversation, profile }: Caller): { skills: Skill[]; others: number; page?: string } {
    const page = this.parts.tabs.currentUrl(conversation, profile);
    const all = this.parts.library.skills.list();
    if (all.length <= MOST_OFFERED) return { skills: all, others: 0, page };
    const found = (this.#found.get(conversation) ?? []).flatMap((id) => all.find((skill) => skill.id === id) ?? []);
    const ofSite = page ? all.filter((skill) => bindingMatches(skill, page)) : [];
    // One fewer than the most, as the search takes a place too.
    const skills = [...new Set([...found, ...ofSite])].slice(0, MOST_OFFERED - 1);
    return { skills, others: all.length - skills.length, page };
  }

  #find({ conversation }: Caller, query: string): string {
    const skills = this.parts.library.skills.search(query, MOST_FOUND);
    const ids = new Set([...skills.map(({ id }) => id), ...(this.#found.get(conversation) ?? [])]);
    this.#found.delete(conversation);
    this.#found.set(conversation, [...ids].slice(0, 2 * MOST_FOUND));
    const [oldest] = this.#found.keys();
    if (oldest && this.#found.size > MOST_SEARCHES_KEPT) this.#found.delete(oldest);
    const lines = skills.map(({ id, description }) => `${id}: ${oneLine(description, 160)}`);
    return lines.join("\n") || "No skill matches. Try other words.";
  }
}
