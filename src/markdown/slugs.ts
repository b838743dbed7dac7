/** The ids that GitHub gives to headings. A repeated one gains `-1`, `-2`. */
export function headingSlugs(names: string[]): string[] {
  const repeats = new Map<string, number>();
  return names.map((name) => {
    const slug = name
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-');
    const earlier = repeats.get(slug) ?? 0;
    repeats.set(slug, earlier + 1);
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}
