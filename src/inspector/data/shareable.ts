import { tmpdir } from "node:os";
import { findHomeFolder } from "../../base/home.js";
import type { Host } from "../../base/host.js";
import { stateFolder } from "../../base/state-folder.js";
import { escapeRegExp } from "../../privacy/patterns.js";
import { createMasker } from "../../privacy/secrets.js";
import type { JournalEntry } from "../../runs/journal.js";
import { maskedCopy } from "../../runs/journal-masking.js";
import { readJournal } from "../../runs/journal-reader.js";
import type { StoredRun } from "../../runs/run-reader.js";
import type { RunUpdate } from "../messages.js";

/** Fields are picked, not dropped, so that one added to the header later stays private. */
function publicHeader({ header, audit }: StoredRun): StoredRun["header"] {
  const { id, kind, question, quorum, planned_rounds, request, skipped, masked, blind, follows, scripted } = header;
  const { baseline, seats, chair, attachments, images, notes, same_default_model, peer_word } = header;
  const { review, gate, earlier_findings, rounds_auto, default_seats, table, effort } = header;
  const citedPaths = new Set([...(audit.findings ?? []), ...(audit.fixed ?? [])].map(({ path }) => path));
  return {
    ...{ id, kind, question, quorum, planned_rounds, skipped, notes, masked, blind, follows, scripted },
    // A short baseline, such as one of the choices, could be guessed from its hash.
    baseline: baseline && (audit.verdict ? baseline : { ...baseline, sha256: "" }),
    ...{
      images,
      same_default_model,
      peer_word,
      review,
      gate,
      earlier_findings,
      rounds_auto,
      default_seats,
      table,
      effort,
    },
    request: request && { ...request, files: undefined, paths: undefined, exclude: undefined },
    seats: seats.map(({ hash, ...seat }) => seat),
    chair: chair && { ...chair, hash: undefined },
    // The prompts show what the seats read of them. A finding is shown beside its code.
    attachments: attachments?.map(({ diff, ...file }) =>
      diff && citedPaths.has(file.path) ? { ...file, diff } : { ...file, text: "" },
    ),
  };
}

/** An entry with only what the page shows of it, or nothing. */
function publicPart(entry: JournalEntry, run: StoredRun): JournalEntry[] {
  switch (entry.type) {
    case "run_started":
      return [{ ...entry, run: publicHeader(run) }];
    case "run_resumed":
      return [{ ...entry, chair: entry.chair && { ...entry.chair, hash: undefined }, chair_spec: undefined }];
    case "call_progress":
      // Both of these carry the vendor's session ids.
      if (entry.event.type === "request") return [{ ...entry, event: { ...entry.event, detail: undefined } }];
      return entry.event.type === "started" ? [] : [entry];
    case "call_finished":
      return [{ ...entry, result: { ...entry.result, session_id: undefined, diagnostics: undefined } }];
    case "baseline_opened":
      return run.audit.verdict ? [entry] : [];
    default:
      return [entry];
  }
}

/** Replaces the folders that identify this machine and its user, wherever a text names them. */
function createFolderHider(workspace: string | undefined, host: Host): (text: string) => string {
  const folders: [string | undefined, string][] = [
    [workspace, "."],
    [stateFolder(host), "$SUPERBRAIN_HOME"],
    [findHomeFolder(host), "~"],
    [host.env.TMPDIR || tmpdir(), "$TMPDIR"],
    [host.cwd, "."],
  ];
  const placeholders = new Map(
    folders.toReversed().flatMap(([folder = "", placeholder]): [string, string][] => {
      const path = folder.replace(/[\\/]+$/, "");
      // "/tmp" and "C:" identify nobody, and an answer may well discuss them.
      return /^(?:\/tmp|[a-z]:|)$/i.test(path) ? [] : [[path, placeholder]];
    }),
  );
  const longestFirst = [...placeholders.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(`(?<![\\w.-])(?:${longestFirst.map(escapeRegExp).join("|")})(?![\\w-])`, "g");
  return (text) => text.replace(pattern, (path) => placeholders.get(path) ?? path);
}

/** A run as it may leave this machine. Secrets are masked again, since the environment may know more of them by now. */
export function prepareForSharing(run: StoredRun, host: Host): RunUpdate {
  const mask = createMasker(host.env);
  const hideFolders = createFolderHider(run.header.workspace, host);
  const entries = run.entries.flatMap((entry) => publicPart(entry, run));
  return {
    entries: maskedCopy(entries, (text, options) => mask(hideFolders(text), options)),
    owner_alive: run.audit.status === "running",
    damaged_lines: readJournal(run.folder).damagedLines,
  };
}
