import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/sandbox.js";
import { listen, serve } from "./serve.js";

async function consulted(...questions) {
  const box = sandbox();
  box.table({ ash: {}, elm: {} });
  for (const question of questions) await box.run(["consult", question, "--rounds", "1"]);
  return box;
}

/** fetch would tidy the path and refuse to set Host. */
function statusOf(port, path, options = {}) {
  return new Promise((resolve, reject) => {
    request({ host: "127.0.0.1", port, path, ...options }, (response) => resolve(response.resume().statusCode))
      .on("error", reject)
      .end();
  });
}

const getJson = async (url) => (await fetch(url)).json();
const entriesOf = (events) => events.flatMap(({ entries = [] }) => entries);

test("only a GET with this launch's token and a loopback Host is served, and only packaged assets", async () => {
  const box = await consulted("Private?");
  const [{ url, port }, other] = await Promise.all([serve(box), serve(box)]);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\da-f]{32}\/$/);
  const base = new URL(url).pathname;

  for (const path of ["", "page.js", "page.css", "api/runs"]) expect(await statusOf(port, base + path)).toBe(200);
  for (const path of ["/", "/page.js", "/api/runs", `${new URL(other.url).pathname}api/runs`, `${base.slice(0, -2)}/`])
    expect(await statusOf(port, path), path).toBe(403);
  for (const host of ["rebound.example", `127.0.0.1.rebound.example:${port}`, "localhost.example"])
    expect(await statusOf(port, `${base}api/runs`, { headers: { host } }), host).toBe(403);
  expect(await statusOf(port, base, { headers: { host: "localhost:9000" } })).toBe(200);
  for (const method of ["POST", "PUT", "DELETE", "OPTIONS", "HEAD"])
    expect(await statusOf(port, `${base}api/runs`, { method }), method).toBe(405);
  for (const path of ["index.js", "..%2f..%2fpackage.json", `runs/${box.runIds()[0]}/audit.json`])
    expect(await statusOf(port, base + path), path).toBe(404);
  for (const path of ["api/runs?limit=0", "api/runs?status=odd", "api/runs/last/events?after=x"])
    expect(await statusOf(port, base + path), path).toBe(400);

  const { headers } = await fetch(url);
  expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors/);
  expect(headers.get("content-security-policy")).not.toContain("unsafe");
});

test("the list is searched, filtered and bounded, and names a run that it cannot read", async () => {
  const box = await consulted("Which database?", "该用哪个数据库？", "Which queue?");
  box.write(join(box.state, "runs", "20200101-000000-broken", "events.jsonl"), "nonsense\n");
  const { url } = await serve(box);
  const questions = async (query) => (await getJson(`${url}api/runs?${query}`)).runs.map((run) => run.question);

  expect(await questions("words=which")).toEqual(["Which queue?", "Which database?"]);
  expect(await questions("words=数据")).toEqual(["该用哪个数据库？"]);
  expect(await questions("status=failed")).toEqual([]);
  expect(await getJson(`${url}api/runs?limit=1`)).toMatchObject({
    runs: [{ question: "Which queue?", status: "complete" }],
    more: true,
    warnings: [expect.stringContaining("20200101-000000-broken")],
  });
});

test("a stream follows another process through its death, a resume and a verdict", async () => {
  const box = sandbox();
  box.table({ ash: {}, elm: { hang: true } });
  const consult = box.run(["consult", "Which?", "--rounds", "1"]);
  const { url } = await serve(box);
  await expect.poll(() => box.calls("elm")).toHaveLength(1);
  const events = await listen(`${url}api/runs/last/events`);
  await expect.poll(() => entriesOf(events).map(({ type }) => type)).toContain("call_finished");
  expect(events.at(-1).owner_alive).toBe(true);

  consult.kill("SIGKILL");
  await expect.poll(() => events.at(-1).owner_alive).toBe(false);
  box.script("elm", {});
  await box.run(["resume", "last"]);
  await box.run(["verdict", "last", "Go."]);
  await expect.poll(() => entriesOf(events)).toEqual(box.journal());
  expect(box.journal().at(-1).type).toBe("verdict");
});

test("a stream picks up after a sequence number, and Last-Event-ID wins over the query", async () => {
  const box = await consulted("Which?");
  const stream = `${(await serve(box)).url}api/runs/${box.runIds()[0]}/events?after=2`;
  const [fresh, reconnected] = [await listen(stream), await listen(stream, { "Last-Event-ID": "4" })];
  await expect.poll(() => entriesOf(fresh)).toEqual(box.journal().slice(2));
  await expect.poll(() => entriesOf(reconnected)).toEqual(box.journal().slice(4));
  expect(reconnected[0].id).toBe(String(box.journal().length));
});

test("a run that is missing, damaged, too new or removed says so", async () => {
  const box = await consulted("Which?");
  const folder = join(box.state, "runs", box.runIds()[0]);
  box.write(join(box.state, "runs", "20200101-000000-broken", "events.jsonl"), "nonsense\n");
  box.write(join(box.state, "runs", "20200101-000000-newer", "events.jsonl"), '{"type":"run_started","version":9}\n');
  const { url } = await serve(box);
  const problems = { gone: "No run has", "..%2f..": "No run has", broken: "damaged", newer: "journal format 9" };
  for (const [id, words] of Object.entries(problems)) {
    const events = await listen(`${url}api/runs/${id}/events`);
    await expect.poll(() => events).toMatchObject([{ event: "problem", message: expect.stringContaining(words) }]);
  }

  const events = await listen(`${url}api/runs/last/events`);
  appendFileSync(join(folder, "events.jsonl"), "nonsense\n");
  await expect.poll(() => events.at(-1)?.damaged_lines).toBe(1);
  rmSync(folder, { recursive: true });
  await expect.poll(() => events.at(-1).message).toBe("This run has been removed.");
});

test("a port that is in use or impossible is bad usage, and a signal frees the port despite an open stream", async () => {
  const box = await consulted("Which?");
  const { url, port, server } = await serve(box);
  expect(await box.json(["ui", "--port", String(port)])).toMatchObject({
    exitCode: 2,
    json: { error: { code: "busy" } },
  });
  expect((await box.run(["ui", "--port", "70000"])).exitCode).toBe(2);
  await listen(`${url}api/runs/last/events`);
  server.kill("SIGINT");
  expect((await server).exitCode).toBe(130);
  expect((await serve(box, ["--port", String(port)])).port).toBe(port);
});

test("--open hands the browser an address that holds no token and works once", async () => {
  const box = sandbox();
  const log = join(box.root, "opened");
  box.env.BROWSER = box.write(join(box.bin, "browser"), `#!/bin/sh\nprintf %s "$1" > "${log}"\n`, 0o755);
  const { url } = await serve(box, ["--open"]);
  await expect.poll(() => readFileSync(log, "utf8")).toContain("http://127.0.0.1");
  const given = readFileSync(log, "utf8");
  expect(url).not.toContain(given);
  expect((await fetch(given)).url).toBe(url);
  expect((await fetch(given)).status).toBe(403);
});

test("--open without a browser says so, and goes on serving", async () => {
  const { url, server } = await serve(sandbox(), ["--open"]);
  expect(await getJson(`${url}api/runs`)).toEqual({ runs: [], more: false, warnings: [] });
  server.kill();
  expect((await server).stderr).toContain("No browser could be started");
});

test("--demo streams a consultation, and leaves no history and no folder", async () => {
  const box = sandbox();
  const { url, server } = await serve(box, ["--demo"]);
  const { runs } = await getJson(`${url}api/runs`);
  expect(runs.map(({ kind }) => kind)).toEqual(["consultation", "review", "consultation"]);
  const events = await listen(`${url}api/runs/${runs[0].id}/events`);
  await expect.poll(() => entriesOf(events).at(-1)?.type).toBe("verdict");
  expect(entriesOf(events).filter(({ event }) => event?.type === "text").length).toBeGreaterThan(8);

  server.kill("SIGINT");
  await server;
  expect([existsSync(box.state), readdirSync(box.tmp), readdirSync(box.home)]).toEqual([false, [], []]);
});
