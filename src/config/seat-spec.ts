// A seat written as NAME[:MODEL][:EFFORT].
import { suggestion } from "../base/nearest.js";
import { type Effort, effortSchema } from "../seats/schemas/common.js";
import { HASHED_FIELDS, isCliSeat, type Seat } from "../seats/seat.js";
import { findModel } from "../seats/vendors/models.js";
import { type Document, type FieldPath, refusal } from "./check.js";
import { takesEffort } from "./effort.js";
import { checkSeat, extend, findBase, listSeatNames, trimNames } from "./seat-fields.js";

function takesModel(seat: Seat): boolean {
  if (!isCliSeat(seat)) return true;
  return JSON.stringify([seat.args, seat.arg_groups, seat.model_args, seat.env, seat.files]).includes("{model}");
}

function suggestSpec(spec: string, names: string[]): string {
  const words = spec.split(/[\s,;+]+/).filter(Boolean);
  if (words.length > 1 && words.every((word) => names.includes(word.split(":")[0] ?? "")))
    return `Name one seat at a time, as in: ${words.map((word) => `--seat ${word}`).join(" ")}`;
  const [, name = "", model] = /^([^/@= ]+)[/@= ]+(.+)$/.exec(spec) ?? [];
  if (names.includes(name)) return `Write it as ${name}:${model}`;
  const [first = ""] = spec.split(":");
  const known = findModel(first, {});
  const isModel = known && !names.includes(first.toLowerCase());
  return isModel ? `If that is a model, write it as ${known.backend}:${spec}` : suggestion(first, names);
}

/** Ollama's tags follow a colon and may be any word, so the last word stays in the name where the models are the user's own. */
function splitEffort(words: string[], seat: Seat): { model?: string; effort?: Effort } | undefined {
  const effort = effortSchema.safeParse(words.at(-1)).data;
  const isKnownService = seat.kind === "api" ? seat.base_url === undefined || seat.api_key_env !== undefined : true;
  const isOwnProgram = isCliSeat(seat) && seat.vendor === undefined && !takesEffort(seat);
  if (!effort || !isKnownService || isOwnProgram) return undefined;
  const model = words.slice(0, -1).join(":");
  return { ...(model && { model }), effort };
}

export function parseSeatSpec(spec: string, configured: readonly Seat[], document: Document, path: FieldPath): Seat {
  const refuse = (problem: string, hint: string): never => {
    throw refusal(document, path, problem, hint);
  };
  const [name = "", ...words] = spec.split(":");
  // The refusal of a flag already begins with the name.
  const subject = path.length === 0 && name === spec ? "" : `names "${name}", which `;
  const { fields, hashed } =
    findBase(name, configured) ??
    refuse(`${subject}is no preset or configured seat`, suggestSpec(spec, listSeatNames(configured)));
  const needsModel = fields.kind === "api" && fields.model === undefined;
  if (words.length === 0) {
    if (needsModel) refuse("needs a model", `Write it as ${name}:MODEL`);
    return { ...checkSeat(fields, document, path), [HASHED_FIELDS]: hashed };
  }

  const written = words.join(":").replace(/^:/, "");
  const id = `${name}-${written}`.replace(/[^\p{L}\p{N}._-]+/gu, "-").slice(0, 60);
  const whole = checkSeat(extend(fields, { id, model: written }), document, path);
  const changes = splitEffort(words, whole) ?? { model: written };
  if (needsModel && changes.model === undefined) refuse("needs a model", `Write it as ${name}:MODEL:${words.at(-1)}`);
  const seat = checkSeat(
    { ...extend(fields, { id, model: written }), model: fields.model, ...changes },
    document,
    path,
  );
  if (changes.model !== undefined && !takesModel(seat))
    refuse(
      `names a model, but ${name} has no way to pass one`,
      'Give the seat "model_args", such as ["--model", "{model}"].',
    );
  if (changes.effort && !takesEffort(seat))
    refuse(
      `names an effort, but ${name} has no way to pass one`,
      `Write it as ${[name, changes.model].filter(Boolean).join(":")}`,
    );
  // What was written is hashed, as in 0.1.0.
  return { ...seat, [HASHED_FIELDS]: trimNames(extend(hashed, { id, model: written })) };
}
