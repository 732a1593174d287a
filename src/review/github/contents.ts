// Files as they stand on GitHub. They come as Base64, since gh alters or refuses raw text with control characters.
import * as z from "zod";
import { MAX_WHOLE_FILE_BYTES } from "../../material/change/git-diff.js";
import { encodePath } from "../formats/markdown-text.js";
import { type Api, ignoreStatus } from "./api.js";

const blobSchema = z.object({ size: z.number(), content: z.string() });
const fileSchema = z.object({ type: z.literal("file"), sha: z.string(), size: z.number(), content: z.string() });
/** A folder, a submodule or a broken link is no file. */
const entrySchema = fileSchema.nullable().catch(null);
export type RemoteFile = z.infer<typeof fileSchema>;

/** Undefined if it is too large, or is a submodule's commit. */
export async function readBlob(api: Api, id: string): Promise<Buffer | undefined> {
  const blob = await api.get(`git/blobs/${encodePath(id)}`, blobSchema).catch(ignoreStatus(404, 422));
  return blob && blob.size <= MAX_WHOLE_FILE_BYTES ? Buffer.from(blob.content, "base64") : undefined;
}

export async function findFile(api: Api, commit: string, path: string): Promise<RemoteFile | undefined> {
  return (
    (await api.get(`contents/${encodePath(path)}?ref=${commit}`, entrySchema).catch(ignoreStatus(404))) ?? undefined
  );
}

/** Over 1 MB, a file's entry comes without its content. */
export async function readFile(api: Api, { sha, size, content }: RemoteFile): Promise<Buffer | undefined> {
  if (content || size === 0) return Buffer.from(content, "base64");
  return size <= MAX_WHOLE_FILE_BYTES ? readBlob(api, sha) : undefined;
}
