import { expect, test } from "vitest";
import { sandbox } from "../../support/sandbox.js";

const LIST = { stdout: 'A banner\n[{"name":"notes"},{"name":"notes.v2"}]' };

async function withListing(list: object, form: object) {
  const box = sandbox();
  const executable = box.install("lister");
  box.config([
    { ...box.seat("lister", { commands: { list } }), executable, args: [], per_name: { list_args: ["list"], ...form } },
    box.seat("alpha"),
  ]);
  const { json } = await box.json(["consult", "Q", "--rounds", "1"]);
  return { box, round: json.seats[0].rounds[0], args: box.calls("lister").map(({ args }) => args) };
}

test("per_name adds its arguments for each name", async () => {
  const { args } = await withListing(LIST, { args: ["--off", "{name}"] });
  expect(args).toEqual([["--off", "notes", "--off", "notes.v2"]]);
});

test("per_name with an entry joins the names into one argument, and adds none for no names", async () => {
  const form = { entry: "{name_json}=off", args: ["--set", "{{entries}}"] };
  expect((await withListing(LIST, form)).args).toEqual([["--set", '{"notes"=off,"notes.v2"=off}']]);
  expect((await withListing({ stdout: "[]" }, form)).args).toEqual([[]]);
});

test.each([{ ...LIST, exit: 1 }, { stdout: "notes: open sesame" }])(
  "a seat whose listing fails is not started, and the listing is not stored: %j",
  async (list) => {
    const { box, round, args } = await withListing(list, { args: ["--off", "{name}"] });
    expect(round.error.message).toContain("cannot be started");
    expect(args).toEqual([]);
    expect(box.stored()).not.toMatch(/notes\.v2|open sesame/);
  },
);

test("a variant that replaces the workspace route says that it could not read", async () => {
  const box = sandbox();
  const commands = { "--version": { stdout: "kimi, version 1.9\n" } };
  box.install("kimi", { format: "kimi-jsonl", rejects: ["-p"], commands });
  box.config(["kimi", box.seat("alpha")]);
  const { json } = await box.json(["consult", "Q", "--rounds", "1", "--workspace", "."]);
  expect(json.seats[0].rounds[0]).toMatchObject({
    ok: true,
    warnings: expect.arrayContaining([expect.stringContaining("could not read")]),
  });
});
