import { runProgram } from "./cli/index.ts";
import { programFor } from "./program.ts";

const { program, args } = await programFor(process.argv.slice(2), process.env);
await runProgram(program, args);
