import type { Environment } from "../../base/host.js";
import { nameImageFile } from "../../material/material.js";
import type { TurnExtras } from "../backend.js";
import { buildImageBlock } from "../images.js";
import { fill } from "../launch/template.js";
import type { CliSeat } from "../schemas/cli.js";

/** What a launch needs in order to carry a turn's images and cache mark. */
export interface PromptDelivery {
  args: string[];
  env: Record<string, string>;
  /** For the seat's folder, in Base64 by name. */
  imageFiles: Record<string, string>;
  /** Set where the program reads the turn as content blocks. */
  buildInput?: (prompt: string) => string;
}

export function takesImages({ images, image_args, block_input, prompt_transport }: CliSeat): boolean {
  return images !== false && (image_args !== undefined || (block_input !== undefined && prompt_transport === "stdin"));
}

/** Anthropic's content blocks. Images come first, as its models read them best that way. */
function buildBlocks(prompt: string, { images = [], sharedChars = 0 }: TurnExtras): object[] {
  const shared = { type: "text", text: prompt.slice(0, sharedChars), cache_control: { type: "ephemeral" } };
  return [
    ...images.map(buildImageBlock),
    ...(sharedChars > 0 ? [shared] : []),
    { type: "text", text: prompt.slice(sharedChars) },
  ];
}

/**
 * Anthropic refuses a fifth mark, and marks whose lifetimes are out of order, so ours is safe only as the sole one. A
 * program with tools needs its own marks more, and a user who has switched them off wants none.
 */
function chooseCacheVariables(
  seat: CliSeat,
  inherited: Environment,
  hasTools: boolean,
): PromptDelivery["env"] | undefined {
  const variables = seat.block_input?.cache_env;
  const isSwitchedOff = Object.keys(variables ?? {}).some((name) => seat.env?.[name] ?? inherited[name]);
  return hasTools || isSwitchedOff ? undefined : variables;
}

export function planDelivery(
  seat: CliSeat,
  extras: TurnExtras,
  inherited: Environment,
  hasTools: boolean,
): PromptDelivery {
  const { image_args, block_input } = seat;
  const { images = [], sharedChars } = extras;
  // Codex shows the model each path, so they are relative: the folder's name differs between the rounds.
  const files = (image_args ? images : []).map(({ media_type, data }, index): [string, string] => [
    nameImageFile(`image-${index + 1}`, media_type),
    data,
  ]);
  const args = files.flatMap(([image]) => (image_args ?? []).map((arg) => fill(arg, { image })));
  const delivery = { args, env: {}, imageFiles: Object.fromEntries(files) };

  const cacheEnv = sharedChars ? chooseCacheVariables(seat, inherited, hasTools) : undefined;
  const inBlocks = { images: image_args ? [] : images, sharedChars: cacheEnv && sharedChars };
  const needsBlocks = cacheEnv !== undefined || inBlocks.images.length > 0;
  if (!block_input || seat.prompt_transport !== "stdin" || !needsBlocks) return delivery;
  return {
    ...delivery,
    args: [...args, ...(block_input.args ?? [])],
    env: cacheEnv ?? {},
    buildInput: (prompt) => fill(block_input.stdin, { blocks_json: JSON.stringify(buildBlocks(prompt, inBlocks)) }),
  };
}

/** Whether a program that was started for one delivery can take the other. */
export function isSameLaunch(one: PromptDelivery, other: PromptDelivery): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
