import { cpSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Copies from build/ to dist/ the declaration files that index.d.ts reaches. */
export function copyPublicTypes() {
  const files = new Set(['index.d.ts']);
  for (const file of files) {
    cpSync(join('build', file), join('dist', file));
    const imports = readFileSync(join('build', file), 'utf8').matchAll(/(?:from |import ?\(?)['"](\.[^'"]*)\.js['"]/g);
    for (const [, path] of imports) files.add(join(dirname(file), `${path}.d.ts`));
  }
}
