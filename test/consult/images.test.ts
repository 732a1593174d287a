import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { consult } from "../../dist/index.js";
import { rig } from "../agent/rig.js";
import { connect } from "../mcp/client.js";
import { drawPng, IMAGES, listSentImages, toDataUrl } from "../support/images.js";

const SHOT = drawPng(40, 30);
const SENT = toDataUrl("png", SHOT);

/** A seat on each protocol, and one whose model takes no images. */
async function openTable() {
  const { box, service, seat } = await rig(() => "Fine.");
  box.config([
    seat({ id: "ann", label: "Ann", api: "anthropic", model: "ann" }),
    seat({ id: "bob", label: "Bob", api: "openai", model: "bob" }),
    seat({ id: "cat", label: "Cat", model: "cat", images: false }),
  ]);
  box.write("shot.png", SHOT);
  /** By seat, the images of each request since the last look. */
  const takeImages = () => {
    const requests = service.requests.splice(0);
    const listImages = (id) => requests.filter(({ model }) => model === id).map(listSentImages);
    return { ann: listImages("ann"), bob: listImages("bob"), cat: listImages("cat") };
  };
  return { box, service, takeImages };
}

test("an image reaches both protocols in both rounds and the chair; a seat that takes none is told", async () => {
  const { box, service, takeImages } = await openTable();

  const { stdout, stderr } = await box.run(["consult", "Wrong?", "-f", "shot.png", "--chair", "ann"]);

  for (const { model, lastUserText } of service.requests)
    expect(lastUserText).toMatch(model === "cat" ? /1 image, left out .*"shot.png"/ : /comes with 1 image.*"shot.png"/);
  expect(takeImages()).toEqual({ ann: [[SENT], [SENT], [SENT]], bob: [[SENT], [SENT]], cat: [[], []] });
  for (const told of [stdout, stderr.slice(0, stderr.indexOf(": asked"))]) {
    expect(told).toMatch(/Not masked: an image .*shot\.png/);
    expect(told).toContain("Not sent to cat, which cannot take images: shot.png");
  }
  expect(box.audit().files).toMatchObject([
    { kind: "image", path: "shot.png", width: 40, height: 30, sent_to: ["ann", "bob"], not_sent_to: ["cat"] },
  ]);
  expect(box.stored()).not.toContain(SHOT.toString("base64"));
});

test("a detached run, its resume and its follow-up send the image as it first was", async () => {
  const { box, service, takeImages } = await openTable();
  service.respond = ({ model }) => (model === "bob" ? { status: 401 } : "Fine.");
  const { stdout: id } = await box.run(["consult", "Wrong?", "-f", "shot.png", "--detach"]);
  await box.run(["wait", id]);
  expect(takeImages()).toMatchObject({ ann: [[SENT], [SENT]], bob: [[SENT]] });

  box.write("shot.png", IMAGES.png);
  box.write("more.gif", IMAGES.gif);
  service.respond = () => "Fine.";
  await box.run(["resume", id]);
  expect(takeImages()).toEqual({ ann: [], bob: [[SENT], [SENT]], cat: [] });

  const { json } = await box.json(["follow-up", id, "And now?", "-f", "more.gif", "--rounds", "1"]);
  expect(takeImages().ann).toEqual([[toDataUrl("gif", IMAGES.gif), SENT]]);
  expect(json.warnings).toContainEqual(expect.stringContaining("shot.png as sent before"));

  rmSync(join(box.state, "runs", json.id, "images"), { recursive: true });
  const { json: preview } = await box.json(["follow-up", json.id, "Now?", "-f", "shot.png", "--dry-run"]);
  expect(preview.files).toMatchObject([{ path: "shot.png", width: 3 }]);
  expect(preview.skipped).toEqual([{ path: "more.gif", reason: expect.stringContaining("no longer has") }]);
  expect(preview.seats.map(({ prompt }) => prompt.includes("left out"))).toEqual([false, false, true]);
});

test("a dry run's estimate counts an image only for the seats that get it", async () => {
  const { box } = await openTable();
  box.write("shot.png", drawPng(1000, 750));

  const { json } = await box.json(["consult", "Wrong?", "-f", "shot.png", "--dry-run"]);

  const [ann, , cat] = json.estimate.seats;
  expect(ann.input_tokens - cat.input_tokens).toBe(2000);
});

test("the library and MCP send an image that a request's files name", async () => {
  const { box, takeImages } = await openTable();
  const request = { question: "Wrong?", files: ["shot.png"] };

  await consult(request, { cwd: box.project, env: box.env, rounds: 1 });
  const { text } = await (await connect(box)).call("consult", { ...request, rounds: 1 });

  expect(takeImages()).toEqual({ ann: [[SENT], [SENT]], bob: [[SENT], [SENT]], cat: [[], []] });
  expect(text).toContain("Not masked");
});

test("a model that refuses an image fails with the fix, and a chair that joins later is named", async () => {
  const { box, service, takeImages } = await openTable();
  service.respond = ({ model }) => (model === "bob" ? { status: 400, message: "unknown variant image_url" } : "Fine.");
  const request = { question: "Wrong?", files: ["shot.png"] };

  const { seats } = await consult(request, { cwd: box.project, env: box.env, rounds: 1 });
  takeImages();
  const { json } = await box.json(["synthesize", "last", "--chair", "cat:ann"]);
  expect(seats[1].rounds[0].error.hint).toContain('"images": false');
  expect(json.warnings).toContain("Cat (ann) cannot take images, so these are left out: shot.png");
  expect(takeImages().ann).toEqual([[]]);
});

test("a user's own seat gets each image as a file that its image_args name, also when it starts early", async () => {
  const { box } = await rig();
  const own = box.seat("own", { format: "claude-json" }, { image_args: ["--attach", "{image}"], early_start: {} });
  box.config([own, box.seat("plain")]);
  const files = [box.write("a.png", SHOT), box.write("--b.jpg", IMAGES.jpeg)];

  await consult({ question: "Wrong?", files }, { cwd: box.project, env: box.env });

  const launch = {
    args: ["--attach", "image-1.png", "--attach", "image-2.jpeg"],
    files: { "image-1.png": SHOT.toString(), "image-2.jpeg": IMAGES.jpeg.toString() },
  };
  expect(box.calls("own")).toMatchObject([launch, launch]);
  expect(box.calls("plain").map(({ files, prompt }) => [files, prompt.includes("2 images, left out")])).toEqual([
    [{}, true],
    [{}, true],
  ]);
});

test("an agent gets an excerpt with its own line numbers", async () => {
  const { box, service, agent } = await rig();
  box.write("a.txt", "one\ntwo\nthree\nfour\n");

  await agent().run({ instruction: "Look.", files: ["a.txt:2-3"] });

  expect(service.requests[0].lastUserText).toMatch(/FILE a\.txt \(excerpt\) \w+>>>\n2\| two\n3\| three\n<<</);
});
