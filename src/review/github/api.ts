import type * as z from "zod";
import type { PullRequest } from "../../runs/findings/schema.js";
import { type GhCaller, GitHubError, runGh } from "./gh.js";

/** GitHub's REST API. A path starts at the repository, or at the API's root if it starts with a slash. */
export interface Api {
  get<Schema extends z.ZodType>(path: string, schema: Schema): Promise<z.output<Schema>>;
  /** The items of every page. */
  list<Schema extends z.ZodType>(path: string, item: Schema): Promise<z.output<Schema>[]>;
  post<Schema extends z.ZodType>(path: string, body: object, schema: Schema): Promise<z.output<Schema>>;
}

export function openApi({ repository, url }: Pick<PullRequest, "repository" | "url">, caller: GhCaller): Api {
  const [hostname = "", owner, name] = repository.split("/");
  const buildArgs = (path: string, filter: string): string[] => {
    const endpoint = path.startsWith("/") ? path.slice(1) : `repos/${owner}/${name}/${path}`;
    return ["api", endpoint, "--hostname", hostname, "--jq", filter];
  };
  const takeOnly = <Value>([value]: Value[]): Value => {
    if (value === undefined) throw new GitHubError("unsupported", "GitHub's answer is empty.", "Try again.");
    return value;
  };
  const doing = `read ${url}`;
  return {
    get: async (path, schema) => takeOnly(await runGh({ args: buildArgs(path, "."), doing }, schema, caller)),
    list: (path, item) =>
      runGh({ args: [...buildArgs(`${path}?per_page=100`, ".[]"), "--paginate"], doing }, item, caller),
    post: async (path, body, schema) => {
      const args = [...buildArgs(path, "."), "--method", "POST", "--input", "-"];
      return takeOnly(await runGh({ args, doing: `post to ${url}`, input: JSON.stringify(body) }, schema, caller));
    },
  };
}

/** For `catch`: undefined in place of a refusal with one of these statuses. */
export function ignoreStatus(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (error instanceof GitHubError && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  };
}
