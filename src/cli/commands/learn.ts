import type { Command } from "commander";

export function addLearnCommand(_skills: Command): void {}
