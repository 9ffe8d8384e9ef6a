import { runProgram } from "./cli/index.ts";
import { buildProgram } from "./program.ts";

await runProgram(buildProgram(), process.argv.slice(2));
