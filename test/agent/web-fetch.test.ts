import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { isPublicAddress } from "../../src/agent/public-address.js";
import { webFetchTool } from "../../src/agent/tools/web-fetch.js";
import { rig } from "./rig.js";

async function site(pages) {
  const visits = [];
  const server = createServer((request, response) => {
    visits.push(request.url);
    const [status, headers, body] = pages[request.url] ?? [404];
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { port: server.address().port, visits };
}

const fetchWith = (admits, url) => webFetchTool(admits).run({ url }, { signal: new AbortController().signal });

test("only addresses of the open internet are public", () => {
  const special =
    "0.0.0.0 10.1.2.3 100.64.0.1 127.8.8.8 169.254.1.1 172.31.255.255 192.168.0.1 224.0.0.1 255.255.255.255";
  const specialV6 = ":: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001:db8::1 nonsense";
  expect(`${special} ${specialV6}`.split(" ").filter(isPublicAddress)).toEqual([]);
  expect(["1.2.3.4", "172.32.0.1", "100.128.0.1", "2600::1"].every(isPublicAddress)).toBe(true);
});

test("WebFetch is off unless allowed, and then refuses a private server however it is named", async () => {
  const { use } = await rig();
  const { port, visits } = await site({});
  const calls = ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"].map((host) => [
    "WebFetch",
    { url: `http://${host}:${port}/` },
  ]);
  expect((await use(calls, { policy: "full-access" }))[0]).toContain("WebFetch is not available");
  expect(await use(calls, { allowTools: ["WebFetch"] })).toEqual(
    Array(4).fill(expect.stringContaining("private address")),
  );
  expect(visits).toEqual([]);
});

test("it follows redirects, turns HTML into text, and checks every hop", async () => {
  const html = "<script>hidden()</script><p>Fish &amp; chips</p>";
  const { port, visits } = await site({
    "/moved": [302, { location: "/page" }],
    "/page": [200, { "content-type": "text/html" }, html],
    "/circle": [302, { location: "/circle" }],
    "/scheme": [302, { location: "file:///nothing" }],
    "/image": [200, { "content-type": "image/png" }, "x"],
  });
  const at = (path) => `http://127.0.0.1:${port}${path}`;
  let hops = 0;
  await expect(fetchWith(() => hops++ === 0, at("/moved"))).rejects.toThrow("private address");
  expect(visits).toEqual(["/moved"]);

  expect(await fetchWith(() => true, `http://localhost:${port}/moved`)).toBe("Fish & chips");
  for (const [path, problem] of [
    ["/circle", "redirected"],
    ["/scheme", "Only http"],
    ["/image", "not text"],
    ["/gone", "404"],
  ]) {
    await expect(fetchWith(() => true, at(path))).rejects.toThrow(problem);
  }
});
