/** A picture as a model is given it. */
export interface EncodedImage {
  mimeType: string;
  base64: string;
}

/** As base64 this is 1 MB, the most that some MCP clients take in one result. */
export const MAX_IMAGE_BYTES = 750_000;
