import { InputError } from "../../errors.ts";

/** A fault that shows in one row but is the recipe's or the file's: it ends the plan, where another would skip the row. */
export class Refusal extends InputError {}
