import { expect, test } from "vitest";
import { drawPng, IMAGES } from "../../support/images.js";
import { project } from "../project.js";

const gather = (files, input) => project(files).gather({ takesImages: true, ...input });

test.each(Object.entries(IMAGES))("a %s is known by its content, whatever its name", async (type, data) => {
  const { images, attachments } = await gather({ "shot.txt": data }, { files: ["shot.txt"] });

  expect(attachments).toEqual([]);
  expect(images).toMatchObject([
    { path: "shot.txt", media_type: `image/${type}`, width: 3, height: 2, data: data.toString("base64") },
  ]);
});

test.each(Object.entries(IMAGES))("a %s that was cut short is refused", async (_type, data) => {
  await expect(gather({ cut: data.subarray(0, -9) }, { files: ["cut"] })).rejects.toThrow("damaged or incomplete");
});

test("an image can come on standard input", async () => {
  expect((await gather({}, { files: ["-"], stdin: IMAGES.webp })).images).toMatchObject([{ path: "stdin" }]);
});

test.each([
  [["ui"], []],
  [["ui/**"], []],
  [["ui/*.png"], ["ui/a.png"]],
  [["ui/*.{ts,gif,png}"], ["ui/a.png", "ui/b.gif"]],
  [["ui", "ui/a.png"], ["ui/a.png"]],
  [["ui/a.png", "./ui/a.png", "ui"], ["ui/a.png"]],
])("%j sends the images %j, and lists only the others as left out", async (files, sent) => {
  const { images, skipped } = await gather(
    { "ui/a.png": IMAGES.png, "ui/b.gif": IMAGES.gif, "ui/c.ts": "x" },
    { files },
  );

  expect(images.map(({ path }) => path)).toEqual(sent);
  const unasked = files.some((name) => /^ui(\/\*\*)?$/.test(name)) ? ["ui/a.png", "ui/b.gif"] : [];
  expect(skipped).toEqual(
    unasked
      .filter((path) => !sent.includes(path))
      .map((path) => ({ path, reason: "is an image, which is sent only when named" })),
  );
});

const many = (count, data) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.png`, data]));

test.each([
  ["bytes", () => ({ "a.png": drawPng(3, 2, 3_750_000) }), "a.png", "more than 3,750,000 bytes"],
  ["pixels", () => ({ "a.png": drawPng(2, 8001) }), "a.png", "2 × 8,001 pixels, and the limit is 8,000 a side"],
  ["count", () => many(21, IMAGES.png), "*.png", "more than 20 images"],
  ["total", () => many(6, drawPng(3, 2, 3_500_000)), "*.png", "more than 20,000,000 bytes of images"],
  ["range", () => ({ "a.png": IMAGES.png }), "a.png:1-2", "cannot take a range of lines"],
])("a refusal names the limit: %s", async (_limit, files, entry, message) => {
  await expect(gather(files(), { files: [entry] })).rejects.toThrow(message);
});

test("an agent is refused an image in true words", async () => {
  await expect(gather({ "a.png": IMAGES.png }, { files: ["a.png"], takesImages: false })).rejects.toThrow(
    "a.png is an image, and only a consultation can send one.",
  );
});
