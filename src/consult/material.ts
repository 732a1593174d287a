import { UsageError } from "../base/errors.js";
import { OPTIONS, wordHint } from "../base/hint.js";
import type { Host } from "../base/host.js";
import { grouped } from "../base/text.js";
import type { Request } from "../config/request-schema.js";
import type { MaterialInput } from "../material/gather.js";
import { type Image, MAX_REQUEST_CHARS, type Material } from "../material/material.js";
import type { MaterialSource, RunHeader } from "../runs/header.js";

/** The material that a follow-up or the demo starts with. */
export type CarriedMaterial = Pick<RunHeader, "attachments" | "skipped" | "notes" | "material_source"> & {
  images?: Image[];
};

type Given = Pick<MaterialInput, "diff" | "stdin" | "root" | "forbidden" | "baselineSha256" | "mask">;
type PlannedMaterial = Omit<Material, "folder" | "changeSha256"> & { source: MaterialSource | undefined };

/** Counts characters as people do: an emoji is one. */
function countRequestChars({ question, context, constraints, choices, output_schema }: Request): number {
  const text = [question, context, constraints, choices, JSON.stringify(output_schema)].flat().join("");
  return text.length - (text.match(/[\ud800-\udbff]/g)?.length ?? 0);
}

function refuseLongRequest(size: number, limit: number): void {
  if (size <= limit) return;
  const raise = `, or add --max-request-chars ${size} (limits.max_request_chars in the config)`;
  throw new UsageError(
    "bad_request",
    `The request has ${grouped(size)} characters, and the limit is ${grouped(limit)}.`,
    `Shorten it${size <= MAX_REQUEST_CHARS ? raise : ""}.`,
  );
}

/** Gathers what a request names, and fits it into the limit together with what is carried. */
export async function planMaterial(
  request: Request,
  given: Given,
  limit: number,
  carried: CarriedMaterial,
  host: Host,
): Promise<PlannedMaterial> {
  const { files = [], staged, paths, exclude, encoding } = request;
  const { attachments = [], images = [], skipped = [], notes = [], material_source: earlierSource } = carried;
  const usedChars = countRequestChars(request);
  if (files.length === 0 && given.diff === undefined && !staged) {
    if (paths?.length) {
      const hint = wordHint`Add ${OPTIONS.diff}, ${OPTIONS.staged} or ${OPTIONS.files}. To send a file or a folder, name it with ${OPTIONS.files}.`;
      throw new UsageError(
        "bad_usage",
        "--path chooses among the files of a diff or a folder, and there is none.",
        hint,
      );
    }
    refuseLongRequest(usedChars, limit);
    return { attachments, images, skipped, notes, masked: [], warnings: [], source: earlierSource };
  }

  const { gatherMaterial } = await import("../material/gather.js");
  const earlier = { attachments, images, folder: earlierSource?.folder };
  const budget = { chars: limit, usedChars };
  const selection = { staged, paths, exclude, encoding };
  const { folder, changeSha256, ...material } = await gatherMaterial(
    { ...given, ...selection, files, earlier, budget, takesImages: true },
    host,
  );

  const asked = { cwd: host.cwd, diff: given.diff, ...selection, baseline_sha256: given.baselineSha256 };
  const change = changeSha256 ? { ...asked, sha256: changeSha256 } : earlierSource?.change;
  const sentPaths = new Set([...material.attachments, ...material.images].map(({ path }) => path));
  const sentTexts = new Set(material.attachments.map(({ text }) => text));
  const unchanged = new Set(attachments.filter(({ text }) => sentTexts.has(text)).map(({ path }) => path));
  const isNew = (path: string, list: { path: string }[]): boolean => !list.some((entry) => entry.path === path);
  return {
    ...material,
    skipped: [
      ...skipped.filter(({ path }) => !sentPaths.has(path) && isNew(path, material.skipped)),
      ...material.skipped,
    ],
    notes: [...notes.filter(({ path }) => unchanged.has(path) && isNew(path, material.notes)), ...material.notes],
    source: { folder, change },
  };
}
