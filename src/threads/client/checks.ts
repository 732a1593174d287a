import { UsageError } from "../../base/errors.js";
import type { Host } from "../../base/host.js";
import { counted, grouped } from "../../base/text.js";
import { checked, wrapValue } from "../../config/check.js";
import { createMasker } from "../../privacy/secrets.js";
import { isInsideSeat } from "../../process/environment.js";
import {
  type GivenSettings,
  type ThreadSettings,
  tagsSchema,
  threadNameSchema,
  threadSettingsSchema,
} from "../../seats/session/thread.js";
import { checkAbilities, type ThreadBackend } from "../choice.js";

const MAX_PROMPT_CHARS = 8_000_000;

export function checkedName(name: string): string {
  return checked(threadNameSchema, wrapValue(name, "The thread's name", "bad_usage"));
}

export function checkedTags(tags: string[]): string[] {
  return [...new Set(checked(tagsSchema, wrapValue(tags, "The tags", "bad_usage")))];
}

export function checkPrompt(prompt: string): void {
  if (!prompt.trim()) throw new UsageError("bad_usage", "The prompt is empty.", "Say what the thread should do.");
  if (prompt.length > MAX_PROMPT_CHARS) {
    const size = counted(prompt.length, "character");
    throw new UsageError(
      "bad_usage",
      `The prompt has ${size}.`,
      `Send at most ${grouped(MAX_PROMPT_CHARS)}; a thread can read files itself.`,
    );
  }
}

export function refuseInsideSeat(host: Host): void {
  if (isInsideSeat(host))
    throw new UsageError("refused", "A seat cannot use threads.", "Answer from the message alone.");
}

export function checkedSettings(given: GivenSettings, backend: ThreadBackend, host: Host): ThreadSettings {
  const settings = checked(threadSettingsSchema, wrapValue(given, "The thread's settings", "bad_usage"));
  checkAbilities(backend, settings);
  return { ...settings, instructions: settings.instructions && createMasker(host.env)(settings.instructions).text };
}
