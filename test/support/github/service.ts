// A GitHub with one pull request, for the real gh. It listens on a Unix socket, through which gh's http_unix_socket
// setting sends the requests for every host, so none can reach the network.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const TOKENS = {
  user: { login: "maintainer", type: "User" },
  author: { login: "author", type: "User" },
  reader: { login: "reader", type: "User", isReadOnly: true },
  workflow: { login: "github-actions[bot]", type: "Bot" },
};
const NUMBER = 7;
const MAX_BODY_CHARS = 65_536;
const NOT_FOUND = [404, { message: "Not Found" }];
const FORBIDDEN = [403, { message: "Resource not accessible by integration" }];

/** Whether a hunk's header covers this line of the new file. */
function isInDiff(files, { path, line, side = "RIGHT" }) {
  const patch = files.find(({ filename }) => filename === path)?.patch ?? "";
  const hunks = [...patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))? @@/gm)];
  return side === "RIGHT" && hunks.some(([, start, count = 1]) => line >= +start && line < +start + +count);
}

function findObjection(pull, { event, commit_id, body, comments = [] }) {
  const files = pull.listFiles();
  if (!["COMMENT", "APPROVE", "REQUEST_CHANGES"].includes(event)) return "The review would be left pending";
  if (commit_id && !pull.listCommits().some(({ sha }) => sha === commit_id))
    return "The commitOID is not part of the pull request";
  const bodies = [body, ...comments.map((comment) => comment.body)];
  if (bodies.some((text) => !text)) return "Body can't be blank";
  if (bodies.some((text) => text.length > MAX_BODY_CHARS)) return "Body is too long (maximum is 65536 characters)";
  return comments.every((comment) => isInDiff(files, comment)) ? undefined : "Line could not be resolved";
}

function selectPage(items, url) {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const page = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(page + 1));
  const headers = page * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return [200, items.slice((page - 1) * size, page * size), headers];
}

export async function startGitHub(socket: string, pull, host = "github.com") {
  const address = `https://${host}/shop/till/pull/${NUMBER}`;
  const github = {
    address,
    reviews: [],
    comments: [],
    /** Each as "METHOD /path?query". */
    requests: [],
    /** May answer a request first, with [status, body]. */
    intercept: (_request: string, _body) => undefined,
  };

  function createReview(user, { comments = [], ...fields }) {
    const objection = findObjection(pull, { comments, ...fields });
    if (objection) return [422, { message: "Unprocessable Entity", errors: [objection] }];
    const review = { ...fields, user, html_url: `${address}#pullrequestreview-${github.reviews.length + 1}` };
    github.reviews.push(review);
    github.comments.push(...comments.map((comment) => ({ ...comment, user, html_url: `${address}#discussion_r1` })));
    return [200, review];
  }

  function findPullRequest({ owner, repo, pr_number }) {
    if (`${owner}/${repo}#${pr_number}` === `shop/till#${NUMBER}`)
      return [200, { data: { repository: { pullRequest: { url: address, number: NUMBER, id: "PR_1" } } } }];
    const message = `Could not resolve to a PullRequest with the number of ${pr_number}.`;
    return [200, { data: { repository: { pullRequest: null } }, errors: [{ type: "NOT_FOUND", message }] }];
  }

  function answer(method, url, user, body) {
    const path = url.pathname.replace(/^\/api(?:\/v3)?/, "");
    if (url.host !== (host === "github.com" ? "api.github.com" : host)) return NOT_FOUND;
    if (!user) return [401, { message: "Bad credentials" }];
    if (path === "/graphql") return findPullRequest(body.variables);
    if (path === "/user") return user.type === "Bot" ? FORBIDDEN : [200, user];
    const [, route = "", rest] =
      /^\/repos\/shop\/till\/(contents|git\/blobs|compare|pulls\/7\b)\/?(.*)$/i.exec(path) ?? [];
    if (method === "POST")
      return rest !== "reviews" ? NOT_FOUND : user.isReadOnly ? FORBIDDEN : createReview(user, body);
    const lists = {
      files: pull.listFiles,
      commits: pull.listCommits,
      reviews: () => github.reviews,
      comments: () => github.comments,
    };
    if (route === "pulls/7" && lists[rest]) return selectPage(lists[rest](), url);
    const found = {
      "pulls/7": () => ({ ...pull.describe(), html_url: address }),
      "git/blobs": () => pull.readBlob(rest),
      contents: () => pull.readContents(decodeURIComponent(rest), url.searchParams.get("ref")),
      compare: () => ({ merge_base_commit: { sha: pull.findMergeBase(...rest.split("...")) } }),
    }[route]?.();
    return found ? [200, found] : NOT_FOUND;
  }

  const server = createServer(async (request, response) => {
    const line = `${request.method} ${request.url}`;
    const body = request.method === "POST" ? await json(request) : undefined;
    const user = TOKENS[request.headers.authorization?.split(" ")[1]];
    const url = new URL(request.url, `https://${request.headers.host}`);
    github.requests.push(line);
    const [status, value, headers] = github.intercept(line, body) ?? answer(request.method, url, user, body);
    response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
    response.end(JSON.stringify(value));
  });
  await once(server.listen(socket), "listening");
  onTestFinished(() => void server.close());
  return github;
}
