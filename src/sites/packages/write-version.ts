import { notice } from '../../core/notice.js';
import { oneLine } from '../../core/text.js';
import { codeSpan } from '../../markdown/escape.js';
import { autolink, dayOf, factLine, type ReaderDocument } from '../document.js';
import type { PackageRef, PackageVersion } from './types.js';

const MAX_FACT = 1000;
const MAX_REQUIREMENTS = 500;

const NO_README = notice('no_readme', 'The registry has no README for this version. Try its docs or repository.');

/** The facts first, then the README. Requirements come before it too, or a long README would push them to a later part. */
export function describeVersion(asked: PackageRef, found: PackageVersion): ReaderDocument {
  const { name, version, latest, description, licence, runtime, withdrawals = [], readme, notices = [] } = found;
  const date = dayOf(found.date);
  const links = Object.entries({ Repository: found.repository, Docs: found.docs, Homepage: found.homepage }).filter(
    ([, url], at, all) => autolink(url) && all.findIndex(([, other]) => other === url) === at,
  );
  const hasReadme = Boolean(readme?.markdown?.trim() || readme?.html?.trim());
  return {
    title: `${name} ${version}`,
    metadata: { date },
    intro: [
      factLine(
        `Version ${version}${asked.version && asked.version !== version ? ` (resolved from ${asked.version})` : ''}`,
        date && `published ${date}`,
        latest && (latest === version ? 'the latest' : `the latest is ${latest}`),
        licence && `licence: ${oneLine(licence, 200)}`,
        runtime && `requires ${oneLine(runtime, 200)}`,
      ),
      ...withdrawals.map(({ kind, reason }) =>
        `**This version is ${kind}${reason ? ':' : '.'}** ${factLine(oneLine(reason ?? '', MAX_FACT))}`.trim(),
      ),
      description && factLine(oneLine(description, MAX_FACT)),
      links.map(([label, url]) => `- ${label}: ${autolink(url)}`).join('\n'),
      ...Object.entries(found.requirements ?? {}).map(([label, list]) => writeList(label, list)),
    ],
    sections: [...(hasReadme ? [{ heading: 'README', ids: ['readme'], ...readme }] : []), ...(found.sections ?? [])],
    notices: hasReadme || notices.some(({ code }) => code === NO_README.code) ? notices : [...notices, NO_README],
  };
}

function writeList(label: string, list: string[]): string {
  const shown = list.slice(0, MAX_REQUIREMENTS).map((each) => codeSpan(oneLine(each, MAX_FACT)));
  const rest = list.length > shown.length ? `, and ${list.length - shown.length} more` : '';
  return list.length > 0 ? `${factLine(label)}: ${shown.join(', ')}${rest}` : '';
}
