import { join } from "node:path";
import { expect, test } from "vitest";
import { calling, rig } from "./rig.js";

const LOOKS = [
  ["Read", { file_path: "notes/mine.md" }],
  ["Read", { file_path: ".envrc" }],
  ["Grep", { pattern: "." }],
];

function furnish(box) {
  box.env.XDG_CONFIG_HOME = join(box.project, "../settings");
  box.write("code.ts", "public\n");
  for (const path of ["notes/mine.md", ".envrc"]) box.write(path, "PRIVATE\n");
}

test("an agent cannot reach what the user's usual excludes file ignores", async () => {
  const { box, use } = await rig();
  furnish(box);
  box.write("../settings/git/ignore", "notes/\n.envrc\n");
  const refused = expect.stringContaining("ignored by git");
  expect(await use(LOOKS)).toEqual([refused, refused, "code.ts:1:public"]);
});

test("a seat cannot reach what the file named by core.excludesFile ignores", async () => {
  const { box, service, seat } = await rig((request) => (request.toolResults.length > 0 ? "Seen." : calling(...LOOKS)));
  furnish(box);
  box.write("../excludes", "notes/\n.envrc\n");
  box.write("../settings/git/config", "[core]\nexcludesFile = ../excludes\n");
  box.config([seat(), seat({ id: "other" })]);
  await box.json(["consult", "Why?", "--workspace", ".", "--rounds", "1"]);
  const sent = service.requests.map(({ raw }) => raw).join();
  expect(sent).toContain("code.ts:1:public");
  expect(sent).not.toContain("PRIVATE");
});
