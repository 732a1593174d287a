import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "vitest";

export const fixturePath = (path) => fileURLToPath(new URL(`../fixtures/${path}`, import.meta.url));
export const readFixture = (path) => readFileSync(fixturePath(path), "utf8");

const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

/** Replaces whatever differs between runs, machines and dates. */
export function normalise(text: string, box): string {
  return text
    .replaceAll(box.root, "<root>")
    .replaceAll(process.execPath, "<node>")
    .replace(/<root>\/tmp\/[\w.-]+/g, "<temp>")
    .replace(/\b\d{8}-\d{6}-[a-z\d]{6}\b/g, "<run>")
    .replace(/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/g, "<uuid>")
    .replace(/\b(th|q|r)_[\da-f]{4,}\b/g, "<id>")
    .replace(/(SUPERBRAIN_PROCESS=)\S+/g, "$1<id>")
    .replace(/(Bearer |_TOKEN=)[\w-]{20,}/g, "$1<token>")
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?Z?)?/g, "<time>")
    .replace(/("(\w+_ms|pid|median|p90)": ?)[\d.]+/g, (_, key) => `${key}0`)
    .replace(/("hash": ?")[\da-f]{64}/g, "$1<hash>")
    .replace(/\b\d+\.\d s\b/g, "<duration>")
    .replace(/127\.0\.0\.1:\d+/g, "127.0.0.1:<port>")
    .replaceAll(`"version":"${version}"`, '"version":"<version>"');
}

/** A mismatch is soft, so that one run shows every snapshot that has changed. */
export function matchSnapshot(name: string, text: string, box) {
  return expect.soft(`${normalise(text, box).trimEnd()}\n`).toMatchFileSnapshot(`snapshots/${name}.txt`);
}

/** Runs a command and pins its exit code and what it prints on stdout. */
export async function pinCommand(name: string, box, args: string[], options = {}) {
  const { exitCode, stdout } = await box.run(args, options);
  await matchSnapshot(name, `exit ${exitCode}\n\n${stdout}`, box);
}
