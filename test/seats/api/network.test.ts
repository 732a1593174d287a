import dns from "node:dns";
import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { createApiModel } from "../../../src/seats/api/model.js";
import { findProxy } from "../../../src/seats/api/proxy.js";
import { joinText } from "../../../src/seats/loop/model.js";
import { startModelService } from "../../support/model-service/service.js";

/** One request, with no retry to cover for it. */
async function ask(base_url, env) {
  const model = createApiModel({ api: "openai", model: "m", base_url }, env, 10_000);
  const request = { system: "", tools: [], messages: [{ role: "user", text: "Question" }] };
  const { parts, failure } = await model.ask(request, new AbortController().signal, () => {});
  return failure ?? joinText(parts);
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

/** An HTTP and a SOCKS5 proxy that send every connection to a model service, and note what they were asked. */
async function startProxies() {
  const service = await startModelService(() => "Answered.");
  onTestFinished(() => service.close());
  const { port } = new URL(service.url);
  const asked: string[] = [];
  const tunnel = (socket, greeting) => {
    socket.on("error", () => {}).write(greeting);
    socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
  };
  const http = createHttpServer().on("connect", ({ url, headers }, socket) => {
    asked.push(`http ${url}`);
    if (headers["proxy-authorization"]) socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
    else tunnel(socket, "HTTP/1.1 200 OK\r\n\r\n");
  });
  const socks = createServer(async (socket) => {
    const next = async () => (await once(socket, "data"))[0];
    const withLogin = (await next()).subarray(2).includes(2);
    socket.write(Buffer.of(5, withLogin ? 2 : 0));
    if (withLogin) {
      const login = await next();
      asked.push(`password ${login.subarray(3 + login[1])}`);
      socket.write(Buffer.of(1, 0));
    }
    asked.push(`socks ${(await next()).subarray(5, -2)}`);
    tunnel(socket, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
  });
  return { asked, port, http: await listen(http), socks: await listen(socks) };
}

/** Gives the name models.test these addresses, for the length of a test. */
function resolveTestHost(...addresses: string[]) {
  const { lookup } = dns;
  const found = addresses.map((address) => ({ address, family: 4 }));
  dns.lookup = (host, options, done) =>
    host === "models.test" ? process.nextTick(done, null, found) : lookup(host, options, done);
  onTestFinished(() => void Object.assign(dns, { lookup }));
}

const BY_HTTP = ["http models.test:80"];

test.each([
  ["a whole address", ({ http }) => ({ HTTP_PROXY: `http://${http}` }), BY_HTTP],
  ["host:port", ({ http }) => ({ HTTP_PROXY: http }), BY_HTTP],
  ["ALL_PROXY alone", ({ http }) => ({ ALL_PROXY: http }), BY_HTTP],
  ["an empty http_proxy beside it", ({ http }) => ({ http_proxy: "", HTTP_PROXY: http }), BY_HTTP],
  ["other hosts exempt", ({ http }) => ({ http_proxy: http, no_proxy: "els.test, 10.0.0.0/8" }), BY_HTTP],
  ["socks5h", ({ socks }) => ({ all_proxy: `socks5h://${socks}` }), ["socks models.test"]],
  [
    "a SOCKS login",
    ({ socks }) => ({ all_proxy: `socks5://me:p%40ss@${socks}` }),
    ["password p@ss", "socks models.test"],
  ],
])("a proxy is used, given %s", async (_, buildEnv, asked) => {
  const proxies = await startProxies();
  const warnings = [];
  const note = (warning) => warnings.push(warning);
  process.on("warning", note);
  onTestFinished(() => void process.off("warning", note));
  expect(await ask("http://models.test/v1", buildEnv(proxies))).toBe("Answered.");
  expect(warnings).toEqual([]);
  expect(proxies.asked).toEqual(asked);
});

test.each([
  ["models.test", { no_proxy: "", NO_PROXY: "other.example, .test" }],
  ["models.test", { NO_PROXY: "*" }],
  ["127.0.0.1", {}],
])("%s is reached directly, given %j", async (host, env) => {
  const { http, port, asked } = await startProxies();
  resolveTestHost("127.0.0.1");
  expect(await ask(`http://${host}:${port}/v1`, { HTTP_PROXY: http, ...env })).toBe("Answered.");
  expect(asked).toEqual([]);
});

test.each([
  ["https://a.example", { https_proxy: "a:1", HTTPS_PROXY: "b:1", ALL_PROXY: "c:1" }, "https_proxy"],
  ["https://a.example", { HTTP_PROXY: "a:1", ALL_PROXY: "c:1" }, "ALL_PROXY"],
  ["https://a.example", { HTTP_PROXY: "a:1" }, "HTTP_PROXY"],
  ["http://a.example", { HTTPS_PROXY: "a:1" }, undefined],
  ["http://10.1.2.3", { ALL_PROXY: "a:1", NO_PROXY: "x/y,10.0.0.0/99,10.0.0.0/8" }, undefined],
  ["http://11.1.2.3", { ALL_PROXY: "a:1", NO_PROXY: "10.0.0.0/8" }, "ALL_PROXY"],
  ["http://[fd00::1]", { ALL_PROXY: "a:1", NO_PROXY: "fd00::/8" }, undefined],
])("%s with %j takes its proxy from %s", (url, env, variable) => {
  expect(findProxy(new URL(url), env)?.variable).toBe(variable);
});

test.each([
  ["cannot be used", () => "socks4://me:hunter2@127.0.0.1:1"],
  ["refuses the login", (http) => `http://me:hunter2@${http}`],
])("a proxy that %s is named, without its password, and not tried again", async (_, buildValue) => {
  const failure = await ask("http://models.test/v1", { ALL_PROXY: buildValue((await startProxies()).http) });
  expect(failure).toMatchObject({ error: { code: "network" }, transient: false });
  expect(JSON.stringify(failure)).toContain("ALL_PROXY");
  expect(JSON.stringify(failure)).not.toContain("hunter2");
});

// Linux drops a handshake while the server's queue is full, and the client repeats it after a second.
test.runIf(process.platform === "linux")("a slow handshake with the first of two addresses connects", async () => {
  const server = execa(
    process.execPath,
    [
      "-e",
      `const reply = JSON.stringify({ choices: [{ message: { content: "Answered." } }] });
     const server = http.createServer((_, response) => response.end(reply));
     server.listen({ port: 0, host: "127.0.0.1", backlog: 1 }, () => {
       fs.writeSync(1, String(server.address().port));
       Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 800);
     });`,
    ],
    { reject: false },
  );
  onTestFinished(() => void server.kill());
  const port = Number(String(await once(server.stdout, "data")));
  const queued = [0, 1].map(() => connect(port, "127.0.0.1").on("error", () => {}));
  await Promise.all(queued.map((socket) => once(socket, "connect")));
  resolveTestHost("127.0.0.1", "127.0.0.2");

  expect(await ask(`http://models.test:${port}/v1`, {})).toBe("Answered.");
});
