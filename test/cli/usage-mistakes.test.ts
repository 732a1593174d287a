import { expect, test } from "vitest";
import { buildProgram } from "../../src/cli/program.js";
import { explainMistake } from "../../src/cli/usage-mistakes.js";

test.each([
  [["show"], /^Usage: superbrain show \[options\] <id>\n {2}id: .*"last"\nSee: superbrain show --help$/],
  [["dismiss", "F3"], /<id> <finding> \[reason\]/],
  [["consult", "which", "store"], /in quotes/],
  [["Which store?"], /superbrain consult "your question"/],
  [["reveiw"], /^See: superbrain --help$/],
  [["consult", "Why?", "--model=opus"], /^In place of --model, use --seat /],
  [["review", "--seat", "codex", "-f", "a.js"], /^In place of -f, use --path <glob>.\nSee/],
  [["agent", "Fix it", "--sandbox", "read-only"], /use --policy/],
  [["thread", "start", "a", "--policy", "read-only"], /use --sandbox <mode>.\nSee: superbrain thread start --help$/],
])("%j is told what to type", async (args, hint) => {
  const program = buildProgram();
  const error = await program.parseAsync(args, { from: "user" }).catch((thrown) => thrown);
  expect(explainMistake(error, program, args).hint).toMatch(hint);
});
