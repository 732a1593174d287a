import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { currentHost } from "../../src/base/host.js";
import { findProgram } from "../../src/process/executable.js";
import { MODEL_FILES, toGguf } from "./gguf.js";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const cache = resolve(process.env.SUPERBRAIN_TEST_MODELS || ".cache/model");

async function llamaServer() {
  const prefix = join(cache, "llama.cpp");
  const installed = join(prefix, "bin/llama-server");
  const found = existsSync(installed) ? installed : findProgram("llama-server", currentHost())?.path;
  if (found) return found;
  if (!findProgram("micromamba", currentHost()))
    throw new Error("Put llama-server on PATH, or micromamba, which can fetch it.");
  await execa("micromamba", ["create", "--yes", "--prefix", prefix, "--channel", "conda-forge", "llama.cpp=*=cpu*"]);
  return installed;
}

async function modelFile() {
  const path = join(cache, "smollm2-135m-instruct.gguf");
  if (existsSync(path)) return path;
  const downloads = join(cache, "downloads");
  mkdirSync(downloads, { recursive: true });
  for (const name of MODEL_FILES) {
    const response = await fetch(
      `${process.env.HF_ENDPOINT || "https://huggingface.co"}/${MODEL}/resolve/main/${name}`,
    );
    if (!response.ok) throw new Error(`Cannot download ${name} of ${MODEL}: HTTP ${response.status}`);
    writeFileSync(join(downloads, name), Buffer.from(await response.arrayBuffer()));
  }
  writeFileSync(join(downloads, "draft"), toGguf(downloads));
  renameSync(join(downloads, "draft"), path);
  rmSync(downloads, { recursive: true });
  return path;
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** llama.cpp's server with a small open model. It decodes greedily, and is kept from repeating itself for ever. */
export async function startLlama() {
  const [program, model, port] = await Promise.all([llamaServer(), modelFile(), freePort()]);
  const decoding = ["--temp", "0", "--repeat-penalty", "1.2", "--threads", "1"];
  const args = [
    "--model",
    model,
    "--host",
    "127.0.0.1",
    "--port",
    String(port),
    "--ctx-size",
    "8192",
    "--parallel",
    "1",
  ];
  const server = execa(program, [...args, ...decoding], { reject: false });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    const ended = await Promise.race([server, sleep(200)]);
    if (ended) throw new Error(`llama-server did not start:\n${ended.stderr}`);
  }
  return {
    url,
    async close() {
      server.kill();
      await server;
    },
  };
}
