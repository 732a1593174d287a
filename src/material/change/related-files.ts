import { posix } from "node:path";
import type { ChangedFile } from "./change.js";

const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__)\//;
const TEST_AFFIX = /^test[_-]|[._-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$/;

function isTest(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_AFFIX.test(posix.parse(path).name);
}

/** What a file and its test have in common: `pay` for pay.ts, pay.test.ts, test_pay.py and PayTest.java. */
function findSubject(path: string): string {
  return posix.parse(path).name.replace(TEST_AFFIX, "").toLowerCase();
}

/** Of the files with a test's subject, the one with most folder names in common with it. */
function findCode(test: string, candidates: string[]): string | undefined {
  const folders = new Set(test.split("/").slice(0, -1));
  let best: { path: string; shared: number } | undefined;
  for (const path of candidates) {
    const shared = path.split("/").filter((name) => folders.has(name)).length;
    if (!best || shared > best.shared) best = { path, shared };
  }
  return best?.path;
}

export interface FileGroup {
  /** Of the code, which decides the group's folder. */
  path: string;
  files: ChangedFile[];
}

/** Each file with its changed tests, in the order of the paths. */
export function groupWithTests(files: ChangedFile[]): FileGroup[] {
  const codeBySubject = new Map<string, string[]>();
  const append = <Item>(map: Map<string, Item[]>, key: string, item: Item): void => {
    if (!map.get(key)?.push(item)) map.set(key, [item]);
  };
  for (const { path } of files) if (!isTest(path)) append(codeBySubject, findSubject(path), path);
  const groups = new Map<string, ChangedFile[]>();
  for (const file of files.toSorted((a, b) => Number(isTest(a.path)) - Number(isTest(b.path)))) {
    const code = isTest(file.path) ? findCode(file.path, codeBySubject.get(findSubject(file.path)) ?? []) : undefined;
    append(groups, code ?? file.path, file);
  }
  return [...groups.keys()].sort().map((path) => ({ path, files: groups.get(path) ?? [] }));
}
