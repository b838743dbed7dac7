/** With `screenshot`, the number in a `section` such as "screen 2", which names a part of the picture and no heading. */
export function screenNumber({ screenshot, section }: { screenshot?: boolean; section?: string }): number | undefined {
  const digits = screenshot && /^\s*screen\s*(\d{1,9})(?:\s*(?:of|\/)\s*\d+)?\s*$/i.exec(section ?? '')?.[1];
  return digits ? Number(digits) : undefined;
}
