// The examples and the declarations, as a user gets them: through the package's name and its built bundle.
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { packagePath } from "../../src/base/package.js";
import { calling, inTurn, rig } from "./rig.js";

const writing = (file_path) => ["Write", { file_path, content: "Text" }];

const EXAMPLES = {
  "compare.mjs": [() => '{"language": "Go"}', "one: Go\ntwo: Go"],
  "consult.mjs": [() => "ANSWER: SQLite", "complete { SQLite: 2 }"],
  "custom-tool.mjs": [
    inTurn(calling(["count_stock", { product: "lamp" }]), "Yes."),
    'The tool said: {"count":12}\nYes.',
  ],
  "guarded-edit.mjs": [
    inTurn(calling(writing("main.go"), writing("OVERVIEW.md")), "Written.", "Nothing."),
    "Refused Write: Change only Markdown files.\nadd OVERVIEW.md\nNothing.",
  ],
};

// The bot needs gh, so test/real/pull-request.test.ts runs it.
const names = readdirSync(packagePath("examples")).filter((name) => name !== "pull-request-bot.mjs");

test.each(names)("examples/%s", async (name) => {
  const [respond, printed] = EXAMPLES[name];
  const { box, seat } = await rig(respond);
  box.config([seat({ id: "one" }), seat({ id: "two", api: "anthropic" })]);
  const options = { cwd: box.project, env: box.env, extendEnv: false };
  expect((await execa(process.execPath, [packagePath("examples", name), "one", "two"], options)).stdout).toBe(printed);
});

test("the declarations stand on their own, and type a tool's input from its schema", async () => {
  const { box } = await rig();
  mkdirSync(join(box.project, "node_modules"));
  symlinkSync(packagePath(), join(box.project, "node_modules/superbrain"));
  symlinkSync(packagePath("node_modules/zod"), join(box.project, "node_modules/zod"));
  box.write("tsconfig.json", { compilerOptions: { strict: true, module: "nodenext", noEmit: true, types: [] } });
  box.write(
    "use.mts",
    `import { consult, createAgent, defineTool, listRuns, readRun, renderDigest, threads } from "superbrain";
     import * as z from "zod";
     const input = z.object({ n: z.number() });
     const tool = defineTool({ name: "a", description: "", input, run: ({ n }) => n.toFixed() });
     const ok: boolean = (await createAgent({ seat: "claude", tools: [tool], hooks: { Stop() {} } }).run("Go")).ok;
     for await (const entry of consult("Why?")) entry.seq.toFixed();
     const raw = defineTool({ name: "c", description: "", inputSchema: { type: "object" }, run: ({ n }) => n });
     createAgent({ model: "gpt-5.5", tools: [tool, raw, { name: "d", description: "", input, run: (given) => given }] });
     for (const { id } of (await listRuns({ kind: "review" })).runs) renderDigest(await readRun(id)).trim();
     (await threads.wait("t", { timeout: 1 })).turn?.text.trim();
     // @ts-expect-error
     threads.start("t", "Go", { sandbox: "none" });
     // @ts-expect-error
     defineTool({ name: "b", description: "", input, run: ({ n }) => n.trim() });`,
  );
  const { stdout, exitCode } = await execa(process.execPath, [packagePath("node_modules/typescript/bin/tsc")], {
    cwd: box.project,
    reject: false,
  });
  expect([stdout, exitCode]).toEqual(["", 0]);
});
