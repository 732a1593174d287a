import { join } from "node:path";
import * as z from "zod";
import { findHomeFolder } from "../../../base/home.js";
import type { Host } from "../../../base/host.js";
import { readJsonLines } from "../../../base/json-lines.js";
import { isAlive, readProcessStat } from "../../../process/identity.js";
import { lenient } from "../../parsing/content.js";
import { type LiveSession, listNames, type TranscriptEntry, type TranscriptFormat } from "../../session/transcript.js";

const words = lenient(z.string());
const flag = lenient(z.boolean());

const lineSchema = z.object({
  type: z.enum(["user", "assistant", "custom-title"]),
  timestamp: words,
  cwd: words,
  customTitle: words,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  origin: lenient(z.object({ kind: z.string() })),
  message: lenient(
    z.object({
      content: z.union([z.string(), z.array(z.object({ type: z.string(), text: words }))]),
      model: words,
      stop_reason: words,
    }),
  ),
});

const cardSchema = z.object({
  pid: z.int().positive(),
  procStart: words,
  sessionId: z.string(),
  status: words,
  messagingSocketPath: words,
});

/** Claude files its slash commands, their output and its editor's notes as the user's messages. */
const OWN_MARKUP = /^\s*<(command-|local-command-|bash-|ide_|system-reminder|task-notification)/;
const INTERRUPTION = "[Request interrupted by user";

function findHome(host: Host): string {
  return host.env.CLAUDE_CONFIG_DIR || join(findHomeFolder(host), ".claude");
}

function readEntry(value: unknown): TranscriptEntry | undefined {
  const line = lineSchema.safeParse(value).data;
  if (!line || line.isSidechain) return undefined;
  if (!line.message) return { name: line.customTitle };
  const { content, model, stop_reason } = line.message;
  const texts = typeof content === "string" ? [content] : content.flatMap(({ text }) => text ?? []);
  const facts = { at: line.timestamp, cwd: line.cwd };
  if (line.type === "assistant") {
    const answer = texts.join("") || undefined;
    if (line.isApiErrorMessage) return { ...facts, answer, ending: "failed" };
    return { ...facts, answer, model, ending: stop_reason === "end_turn" ? "completed" : undefined };
  }
  const prompt = texts.filter((text) => !OWN_MARKUP.test(text)).join("\n");
  if (prompt.startsWith(INTERRUPTION)) return { ...facts, ending: "cancelled" };
  const isSaid = !line.isCompactSummary && (!line.isMeta || line.origin?.kind === "peer");
  return { ...facts, prompt: (isSaid && prompt) || undefined };
}

/** Each running Claude keeps a card, which stays behind if it is killed. */
function listLive(host: Host): Map<string, LiveSession> {
  const folder = join(findHome(host), "sessions");
  const live = new Map<string, LiveSession>();
  for (const name of listNames(folder).filter((each) => /^\d+\.json$/.test(each))) {
    const card = cardSchema.safeParse(readJsonLines(join(folder, name)).values[0]).data;
    if (!card || !isAlive(card.pid)) continue;
    const started = readProcessStat(card.pid)?.started;
    if (started !== undefined && (card.procStart ?? started) !== started) continue;
    live.set(card.sessionId, { isBusy: card.status === "busy", inbox: card.messagingSocketPath });
  }
  return live;
}

export const claudeTranscripts: TranscriptFormat = {
  listFiles(host) {
    const projects = join(findHome(host), "projects");
    return listNames(projects).flatMap((project) =>
      listNames(join(projects, project)).flatMap((name) => {
        const id = /^([\da-f-]{36})\.jsonl$/.exec(name)?.[1];
        return id ? [{ id, path: join(projects, project, name) }] : [];
      }),
    );
  },
  readEntry,
  listLive,
};
