import { WebError } from '../../core/errors.js';
import { formatPackageName } from './names.js';
import type { PackageContext, PackageRef } from './types.js';

const NEAREST_EACH_WAY = 3;
/** A version of this form cannot carry a registry's own words into a message. */
export const PLAIN_VERSION = /^v?\d[\w.+!-]{0,79}$/;

function byNumbers(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

export function noSuchPackage({ ref, api }: Pick<PackageContext, 'ref' | 'api'>): WebError {
  const name = formatPackageName({ ...ref, version: undefined });
  const message = `${api.base.host} has no package ${name}. Check its spelling, or search for it.`;
  return new WebError('http_status', message, { status: 404 });
}

/** Lists the versions on each side of the one that was asked for, and the newest. `versions` may be in any order. */
export function noSuchVersion(ref: PackageRef, versions: string[], latest?: string): WebError {
  const wanted = /\d[\w.!-]*/.exec(ref.version ?? '')?.[0] ?? '';
  const plain = versions.filter((version) => PLAIN_VERSION.test(version));
  const releases = plain.filter((version) => !isPrerelease(version));
  const bare = (version: string): string => version.replace(/^v/, '');
  const sorted = (releases.length === 0 || isPrerelease(wanted) ? plain : releases).sort((a, b) =>
    byNumbers(bare(a), bare(b)),
  );
  const above = wanted ? sorted.findIndex((version) => byNumbers(bare(version), wanted) > 0) : -1;
  const at = above < 0 ? sorted.length : above;
  const nearest = sorted.slice(Math.max(0, at - NEAREST_EACH_WAY), at + NEAREST_EACH_WAY);
  const newest = latest && PLAIN_VERSION.test(latest) ? `; the latest is ${latest}` : '';
  const advice =
    nearest.length > 0 ? `Give one of the nearest: ${nearest.join(', ')}${newest}.` : 'It lists none: check the name.';
  const name = formatPackageName({ ...ref, version: undefined });
  return new WebError('http_status', `${name} has no version ${ref.version ?? 'to give'}. ${advice}`, { status: 404 });
}

function isPrerelease(version: string): boolean {
  return /\d[-._]?(?!x\b|post)[a-z]|\d-\d/i.test(version.replace(/\+.*/, ''));
}
