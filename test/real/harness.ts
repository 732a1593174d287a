import { onTestFinished } from "vitest";
import type { Responder } from "../support/model-service/service.js";
import { openSandbox, type Sandbox } from "./sandbox.js";

/** A sandbox that is closed when the current test ends. */
export async function sandbox(respond?: Responder): Promise<Sandbox> {
  const box = await openSandbox(respond);
  onTestFinished(() => box.close());
  return box;
}
