// Features are stored as 7-bit codes on one scale that suits both shares and counts.

function steps(from: number, to: number, step: number): number[] {
  return Array.from({ length: Math.round((to - from) / step) + 1 }, (_, index) => from + index * step);
}

const NEGATIVE = [1 / 64, 1 / 32, ...steps(1 / 16, 1 / 2, 1 / 16), 5 / 8, 3 / 4, 1, 1.5, 2, 3, 4, 6, 10, 20, 50, 200];
const POSITIVE = [
  ...[1, 2, 4, 6, 8, 12].map((parts) => parts / 512),
  ...steps(1 / 32, 31 / 32, 1 / 32),
  ...[1, 1.125, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, ...steps(4, 12, 1), 14, 16, 18, 20, 24, 28, 32, 36, 40, 48, 56, 64],
  ...[72, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512, 640, 768, 1024, 1280, 1536, 2048, 2560, 3072],
  ...[4096, 5120, 6144, 8192, 10_240, 12_288, 16_384, 24_576, 32_768, 65_536],
];
/** The value that each code stands for. Values are rounded toward zero. */
const VALUES = [...NEGATIVE.map((value) => -value).reverse(), 0, ...POSITIVE];
export const TOP_CODE = 127;

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

/** A float's sign, exponent and first five bits of mantissa. */
function leadingBits(value: number): number {
  float[0] = value;
  return (floatBits[0] as number) >>> 18;
}

const ZERO = NEGATIVE.length;
const CODES = new Uint8Array(1 << 14).fill(ZERO);
for (const [index, value] of POSITIVE.entries()) CODES.fill(ZERO + 1 + index, leadingBits(value), leadingBits(-0));
for (const [index, value] of NEGATIVE.entries()) CODES.fill(ZERO - 1 - index, leadingBits(-value));

export function encodeFeature(value: number): number {
  return CODES[leadingBits(value)] as number;
}

export function decodeFeature(code: number): number {
  return VALUES[code] ?? 0;
}

/** A column for each feature and a row for each block, stored column by column. */
export class FeatureMatrix {
  /** The length of a column: the rows, rounded up to a multiple of four. */
  readonly stride: number;
  readonly codes: Uint8Array;
  /** The same memory, four rows at a time. */
  readonly quads: Int32Array;

  constructor(
    readonly rows: number,
    readonly columns: number,
  ) {
    this.stride = (rows + 3) & ~3;
    this.codes = new Uint8Array(this.stride * columns);
    this.quads = new Int32Array(this.codes.buffer);
  }

  code(column: number, row: number): number {
    return this.codes[column * this.stride + row] as number;
  }
}
