export { LEFT_OUT } from "./controls.ts";
export { Events, type PincerEvent } from "./events.ts";
export type { Counts, Job, JobState, Limits, PauseCause, Preview, Row, RowState, Trigger } from "./job.ts";
export { hasEnded } from "./job.ts";
export { Jobs } from "./jobs.ts";
export { type Bundle, bundleOf, checkRecipe } from "./recipe/bundle.ts";
export { checkInputs } from "./recipe/inputs.ts";
export { parseRecipe, type Recipe, recipeSchema } from "./recipe/schema.ts";
export { RecipeStore } from "./recipe/store.ts";
