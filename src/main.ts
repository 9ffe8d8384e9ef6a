import { createProgram, runProgram } from "./cli/index.ts";
import { addDemoCommand } from "./demo/command.ts";

const program = createProgram();
addDemoCommand(program);
await runProgram(program, process.argv.slice(2));
