import { crc32, deflateSync } from "node:zlib";

function chunk(type: string, data: Buffer): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** A black PNG, made heavier by `padding` bytes that viewers pass over. */
export function drawPng(width: number, height = 2, padding = 0): Buffer {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", header),
    ...(padding > 0 ? [chunk("paDd", Buffer.alloc(padding))] : []),
    chunk("IDAT", deflateSync(Buffer.alloc((width + 1) * height))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Each is 3 pixels by 2. */
export const IMAGES = {
  png: drawPng(3),
  jpeg: Buffer.from(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAP//////////////////////////////////////////////////////////////////////////////////////wAALCAACAAMBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAf/EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AH//Z",
    "base64",
  ),
  gif: Buffer.from("R0lGODdhAwACAIEAAFpaWgAAAAAAAAAAACwAAAAAAwACAAAIBgABCBwYEAA7", "base64"),
  webp: Buffer.from("UklGRh4AAABXRUJQVlA4TBEAAAAvAkAAAAdQrWpVq/+BiOh/AAA=", "base64"),
};

export function toDataUrl(type: string, data: Buffer): string {
  return `data:image/${type};base64,${data.toString("base64")}`;
}

/** The images in a request's user messages, as data URLs, whatever its protocol. */
export function listSentImages({ body }): string[] {
  return (body.messages ?? body.input)
    .flatMap(({ role, content }) => (role === "user" && Array.isArray(content) ? content : []))
    .flatMap(({ source, image_url }) =>
      source ? `data:${source.media_type};base64,${source.data}` : (image_url?.url ?? image_url ?? []),
    );
}
