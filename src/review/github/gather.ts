// Reads a pull request through GitHub's API alone, so it needs no clone and changes none.

import { join } from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import { UsageError } from "../../base/errors.js";
import { FILE_FILTERS, type Hint, STEPS, wordHint } from "../../base/hint.js";
import type { Host } from "../../base/host.js";
import { findRepository } from "../../base/repository.js";
import { clip, counted, grouped } from "../../base/text.js";
import type { Change, Commit } from "../../material/change/change.js";
import type { ChangeCollector } from "../../material/change/collector.js";
import { COMMITS_PATH } from "../../material/change/commits.js";
import { type ChangeOptions, createCollector } from "../../material/change/gather.js";
import { badMaterial } from "../../material/collection.js";
import { isWithin, resolveRealPath } from "../../material/paths.js";
import type { Masker } from "../../privacy/secrets.js";
import type { PullRequest } from "../../runs/findings/schema.js";
import { GUIDELINE_FILES, type Guidelines } from "../guidelines.js";
import { parseAddress, resolveAddress } from "./address.js";
import { type Api, openApi } from "./api.js";
import { findFile, readFile } from "./contents.js";
import { addFile, needsDownload } from "./files.js";
import { commitIdSchema, listPullFiles, type Pull, type PullFile, readPull } from "./pull.js";

/** GitHub lists no more of a pull request's files. */
const MAX_LISTED_FILES = 3000;
/** A workflow's token may make 1,000 requests an hour. */
const MAX_DOWNLOADS = 400;
const CONCURRENT_DOWNLOADS = 6;
const DESCRIPTION_CHARS = 4000;

const commitSchema = commitIdSchema.extend({
  commit: z.object({ message: z.string() }),
  parents: z.array(z.unknown()),
});
const comparisonSchema = z.object({ merge_base_commit: commitIdSchema });

function refuseSize(count: number, limit: number, number: number, otherwise: Hint | string = ""): void {
  if (count <= limit) return;
  const message = `Pull request ${number} has ${counted(count, "file")} to read, and the limit is ${grouped(limit)}.`;
  throw badMaterial(
    message,
    wordHint`Review it in a clone: gh pr checkout ${String(number)}, then ${STEPS.review}.${otherwise}`,
  );
}

async function readGuidelines(api: Api, commit: string): Promise<Guidelines | undefined> {
  for (const path of GUIDELINE_FILES) {
    const file = await findFile(api, commit, path);
    const bytes = file && (await readFile(api, file));
    if (bytes) return { path, bytes };
  }
  return undefined;
}

/** The title and the description go before the commits' messages. */
async function readMessages(api: Api, number: number, { title, body }: Pull): Promise<Commit[]> {
  const commits = (await api.list(`pulls/${number}/commits`, commitSchema)).filter(({ parents }) => parents.length < 2);
  return [
    { id: `#${number}`, message: `${title}\n\n${body ?? ""}` },
    ...commits.map(({ sha, commit }) => ({ id: sha, message: commit.message })),
  ];
}

function addMessages(change: Change, messages: Commit[], mask: Masker): void {
  for (const { id, message } of messages) {
    const { text, found } = mask(message.replaceAll("\r\n", "\n").trim());
    change.commits.push({ id, message: clip(text, DESCRIPTION_CHARS) });
    change.masked.push(...found.map((secret) => ({ where: COMMITS_PATH, ...secret })));
  }
}

function admitFiles(files: PullFile[], collector: ChangeCollector, root: string | undefined): PullFile[] {
  const inside = files.filter(({ filename }) => !root || isWithin(root, join(collector.rules.top, filename)));
  if (inside.length < files.length) collector.skip("..", "is outside the root folder, so its changes are left out");
  return inside.filter(({ filename, previous_filename }) =>
    collector.admit({ path: filename, oldPath: previous_filename }),
  );
}

function refuseEmptyPull({ files, skipped: [first] }: Change, url: string): void {
  if (files.length > 0) return;
  if (!first) throw badMaterial(`${url} changes no file.`, "Check the number.");
  const message = `Nothing in ${url} can be sent (${first.path} ${first.reason}).`;
  throw badMaterial(message, wordHint`Check the number, and any patterns of ${FILE_FILTERS}.`);
}

export async function gatherPullRequest(
  given: string | number,
  options: ChangeOptions,
  host: Host,
): Promise<{ change: Change; branch: string; guidelines: Guidelines | undefined; pullRequest: PullRequest }> {
  const root = options.root === undefined ? undefined : resolveRealPath(options.root);
  const top = findRepository(host.cwd);
  const address = await resolveAddress(given, root !== undefined, { host });
  const { number } = address;
  const api = openApi(address, { host });
  const pull = await readPull(api, number);
  const head = pull.head.sha;
  refuseSize(pull.changed_files, MAX_LISTED_FILES, number);
  const [files, messages, comparison, guidelines] = await Promise.all([
    listPullFiles(api, number),
    readMessages(api, number, pull),
    api.get(`compare/${pull.base.sha}...${head}?per_page=1`, comparisonSchema),
    root === undefined || isWithin(root, top) ? readGuidelines(api, pull.base.sha) : undefined,
  ]);
  // The list of files is of whatever the head is at that moment.
  if ((await readPull(api, number)).head.sha !== head) {
    throw new UsageError("busy", `${address.url} got a new commit while it was being read.`, "Try again.");
  }

  const collector = createCollector(top, options, host);
  const wanted = admitFiles(files, collector, root);
  const downloads = wanted.filter((file) => needsDownload(file, options.encoding)).length;
  refuseSize(downloads, MAX_DOWNLOADS, number, wordHint` Or choose files with ${FILE_FILTERS}.`);
  const reading = { api, collector, mergeBase: comparison.merge_base_commit.sha };
  const limit = pLimit(CONCURRENT_DOWNLOADS);
  await limit.map(wanted, (file) => addFile(file, reading)).finally(limit.clearQueue);
  const change = { ...collector.finish(), base: reading.mergeBase, head };
  refuseEmptyPull(change, address.url);
  addMessages(change, messages, options.mask);
  // GitHub's own spelling, so that --again finds the review however the address was typed.
  return { change, branch: pull.head.ref, guidelines, pullRequest: { ...parseAddress(pull.html_url), head } };
}
