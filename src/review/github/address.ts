import * as z from "zod";
import { UsageError } from "../../base/errors.js";
import { clip } from "../../base/text.js";
import type { PullRequest } from "../../runs/findings/schema.js";
import { type GhCaller, runGh } from "./gh.js";

type PullRequestAddress = Omit<PullRequest, "head">;

/** As copied from a browser, so it may go on to a tab or a comment. */
const ADDRESS =
  /^(?:https?:\/\/)?(?:www\.)?(\w[\w.-]*\/\w[\w.-]*\/(?!\.+\/)[\w.-]+)\/pull\/([1-9]\d{0,9})(?:[/?#].*)?$/i;

export function parseAddress(text: string): PullRequestAddress {
  const [, repository, number] = ADDRESS.exec(text) ?? [];
  if (repository) return { repository, number: Number(number), url: `https://${repository}/pull/${number}` };
  const hint = "Give its number, such as 12, or its URL, such as https://github.com/OWNER/NAME/pull/12.";
  throw new UsageError("bad_usage", `${JSON.stringify(clip(text, 200))} is not a pull request.`, hint);
}

/** gh knows which of a clone's remotes is meant, and on which host. */
async function findInThisRepository(number: string, caller: GhCaller): Promise<PullRequestAddress> {
  const request = { args: ["pr", "view", number, "--json", "url"], doing: `find pull request ${number}` };
  const [found] = await runGh(request, z.object({ url: z.string() }), caller);
  return parseAddress(found?.url ?? "");
}

/** A confined caller may not use the user's login to read other repositories. */
export async function resolveAddress(
  given: string | number,
  isConfined: boolean,
  caller: GhCaller,
): Promise<PullRequestAddress> {
  const text = String(given).trim();
  if (/^#?[1-9]\d{0,9}$/.test(text)) return findInThisRepository(text.replace("#", ""), caller);
  const address = parseAddress(text);
  if (!isConfined) return address;
  const own = await findInThisRepository(String(address.number), caller);
  if (own.url.toLowerCase() === address.url.toLowerCase()) return own;
  const hint = `Ask the user to run: superbrain review --pr ${address.url}`;
  throw new UsageError("refused", `${address.url} is not in the root folder's repository.`, hint);
}
