import { stat } from "node:fs/promises";
import * as z from "zod";
import { findImageFormat, type ImageContent, readImage } from "../../material/read/image.js";
import { readChunks, Unsendable, withSource } from "../../material/read/source.js";
import type { Workspace } from "../../material/workspace.js";
import type { Tool } from "../../seats/loop/tool.js";

const inputSchema = z.object({ file_path: z.string().min(1) });

/** Undefined for anything else, of which Read then says what is wrong. */
async function loadImage(workspace: Workspace, name: string): Promise<ImageContent | undefined> {
  const path = await workspace.locate(name);
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return undefined;
    return await withSource(readChunks(path), stats.size, async (source) => {
      const format = findImageFormat(source);
      return format && readImage(source, format);
    });
  } catch (error) {
    if (error instanceof Unsendable) throw new Error(`${name} ${error.message}.`);
    return undefined;
  }
}

/** Read, for a model that can see. */
export function withImages(read: Tool, workspace: Workspace): Tool {
  return {
    ...read,
    description: `${read.description} It also shows you a PNG, JPEG, GIF or WebP image.`,
    async run(input, context) {
      const name = inputSchema.safeParse(input).data?.file_path;
      const image = name === undefined ? undefined : await loadImage(workspace, name);
      if (!image) return read.run(input, context);
      context.attach?.({ media_type: image.media_type, data: image.data });
      return `${name} is an image of ${image.width} × ${image.height} pixels. If it does not follow, read it again.`;
    },
  };
}
