import { readFileSync } from "node:fs";

const read = (name, file) => readFileSync(new URL(`../fixtures/replies/${name}/${file}`, import.meta.url), "utf8");

/** Three seats that give a model's recorded replies, with the points' ids changed to those that a run gives them. */
export function recordedTable(name) {
  const points = [...read(name, "points.txt").matchAll(/^(P\d+): (.*)/gm)].map(([, id, text]) => ({ id, text }));
  const texts = points.map(({ text }) => text).sort();
  const ids = new Map(points.map(({ id, text }) => [id, `P${texts.indexOf(text) + 1}`]));
  const script = (number) => ({
    rounds: [
      { text: read(name, `s${number}-1.md`) },
      // The recorded prompt asked for one closing line more than ours does.
      {
        text: read(name, `s${number}-2.md`)
          .replace(/^SAME COURSE AS.*\n/m, "")
          .replace(/\bP\d+\b/g, (id) => ids.get(id) ?? id),
      },
    ],
  });
  return { ann: script(1), bob: script(2), cyd: script(3) };
}
