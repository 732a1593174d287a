import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";

const VOTE = ["consult", "Ship it?", "--choice", "Ship", "--choice", "Block"];
const says = (...texts) => ({ rounds: texts.map((text) => ({ text })) });
const closing = (position, answer) => `POSITION: ${position}\nANSWER: ${answer}\nCONFIDENCE: high`;
const BLOCK = `The lock races.\n${closing("Not yet.", "B")}`;

test("reasoning stays in the record, and reaches no tally, peer or digest", async () => {
  const box = sandbox();
  const reply = `<think>My draft.\nANSWER: A</think>\n${BLOCK}`;
  box.table({ alpha: says(reply, reply), bravo: says(BLOCK, BLOCK), cosmo: says("<think>My draft.\nANSWER: A") });
  const { stdout } = await box.run(VOTE);
  const { seats, tally } = box.audit();
  expect(tally.map(({ counts }) => counts)).toEqual([{ Block: 2 }, { Block: 2 }]);
  expect(seats[0].rounds[0]).toMatchObject({ text: BLOCK, diagnostics: [expect.stringContaining("My draft.")] });
  expect(seats[2].rounds).toMatchObject([{ ok: false, error: { code: "empty_answer" } }]);
  expect(stdout + box.calls("bravo")[1].prompt).not.toContain("My draft.");
});

test("a round 2 reply that says nothing leaves the first answer to the tally, digest, chair and follow-up", async () => {
  const box = sandbox();
  const ship = `It is fine.\n${closing("Go.", "A")}`;
  box.table({ alpha: says(BLOCK, "I'll start by reading the files."), bravo: says(ship, ship, "A synthesis.") });
  const { stdout } = await box.run([...VOTE, "--chair", "bravo"]);
  const audit = box.audit();
  expect(audit).toMatchObject({ status: "complete", tally: [{}, { counts: { Block: 1, Ship: 1 }, abstained: [] }] });
  expect(audit.seats[0].rounds[1].warnings).toEqual([expect.stringContaining("none of the closing lines")]);
  expect(audit.chair.rounds[0].warnings).toBeUndefined();
  expect(stdout).toMatch(/Round 2.*Block.*Alpha/);
  expect(stdout).toContain("Alpha gave no view in round 2");
  const chairPrompt = box.calls("bravo")[2].prompt;
  await box.run(["follow-up", "last", "Why?", "--rounds", "1"]);
  for (const text of [stdout, chairPrompt, box.calls("alpha")[2].prompt]) {
    expect(text).toContain("The lock races.");
    expect(text).not.toContain("reading the files");
  }
});

test("a question about Peer A and Peer B keeps those words, since the seats get other labels", async () => {
  const box = sandbox();
  const subject = "Peer A sends the offer to Peer B";
  const first = `${subject}.\nPOSITION: ${subject}.`;
  const second = `${subject}.\nPOSITION: ${subject}, as Panelist A says.\nRANKING: Panelist B > Panelist A`;
  box.table({ alpha: says(first, second, "A synthesis."), bravo: says(first, second), cosmo: says(first, second) });
  const { stdout } = await box.run(["consult", "In WebRTC, who offers: Peer A or Peer B?", "--chair", "alpha"]);
  const { peers, ranking } = box.audit().seats[0].rounds[1];
  expect(peers.map(({ label }) => label)).toEqual(["Panelist A", "Panelist B"]);
  expect(ranking).toEqual(peers.map(({ seat }) => seat).reverse());
  expect(stdout).toMatch(new RegExp(`${subject}, as (Bravo|Cosmo) says`));
  expect(box.calls("alpha")[2].prompt.split(subject)).toHaveLength(7);

  await box.run(["follow-up", "last", "And the answer?"]);
  const [asked, revised] = box.calls("bravo").slice(2);
  expect(asked.prompt).toMatch(new RegExp(`${subject}, as Consultant [A-C] says`));
  expect(revised.prompt).toContain("<<<BEGIN Panelist A ");
});

test.each([
  [["codex", "codex"], "same model (their vendor's default)"],
  [["codex:gpt-5.5", "codex:gpt-5.5"], "same model (gpt-5.5)"],
  [["codex", "codex:gpt-5.5"], undefined],
])("the seats %j get the warning %s", async ([one, other], warning) => {
  const box = sandbox();
  box.install("codex", { format: "codex-jsonl" });
  const { json } = await box.json(["consult", "Q", "--rounds", "1", "--seat", one, "--seat", other]);
  expect(json.status).toBe("complete");
  expect(json.warnings).toEqual(warning ? [expect.stringContaining(warning)] : []);
});
