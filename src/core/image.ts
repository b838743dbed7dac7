/** A picture as a model is given it. */
export interface EncodedImage {
  mimeType: string;
  base64: string;
}

/** As base64 this is 1 MB, the most that some MCP clients take in one result. */
export const MAX_IMAGE_BYTES = 750_000;
/** Vision models scale down a picture with a longer side than this. */
export const MAX_PICTURE_SIDE = 1568;
/** Tried in turn until a picture is within its limit. */
export const JPEG_QUALITIES = [85, 65, 45];
