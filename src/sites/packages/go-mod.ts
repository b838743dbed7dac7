/** What a go.mod file says. */
export interface GoMod {
  go?: string;
  /** The text after `Deprecated:` in the comment on the module's line. */
  deprecated?: string;
  requires: { path: string; version: string; isIndirect: boolean }[];
  retractions: { low: string; high: string; reason?: string }[];
}

export function parseGoMod(text: string): GoMod {
  const mod: GoMod = { requires: [], retractions: [] };
  let block: { verb: string; comments: string[] } | undefined;
  let above: string[] = [];
  for (const line of text.split('\n')) {
    const at = line.indexOf('//');
    const words = (at < 0 ? line : line.slice(0, at)).match(/[()]|[^\s"`[\](),]+/g) ?? [];
    const comments = at < 0 ? above : [...(words.length > 0 ? above : []), line.slice(at + 2).trim()];
    if (words.length === 0) {
      // A blank line parts a comment from the directive below it.
      if (at < 0) above = [];
      else above.push(...comments);
      continue;
    }
    above = [];
    if (words[0] === ')') block = undefined;
    else if (words[1] === '(') block = words[2] === ')' ? undefined : { verb: words[0] as string, comments };
    else if (block) addDirective(mod, [block.verb, ...words], comments.length > 0 ? comments : block.comments);
    else addDirective(mod, words, comments);
  }
  return mod;
}

function addDirective(mod: GoMod, [verb, first = '', second]: string[], comments: string[]): void {
  const comment = comments.join('\n');
  if (verb === 'go') mod.go = first;
  if (verb === 'module') mod.deprecated = /(?:^|\n\n)Deprecated: *(.*?)(?:\n\n|$)/s.exec(comment)?.[1];
  if (verb === 'retract') mod.retractions.push({ low: first, high: second ?? first, reason: comment || undefined });
  if (verb === 'require' && second) {
    mod.requires.push({ path: first, version: second, isIndirect: /^indirect(?:;|$)/.test(comments.at(-1) ?? '') });
  }
}
