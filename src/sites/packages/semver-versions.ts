import semver from 'semver';

/**
 * The version that `wanted` means: itself if it is whole, and otherwise the highest in its range. A pre-release is
 * chosen only if the range names one, or no release fits. Cargo's commas and Go's `v` are understood.
 */
export function pickSemver(versions: string[], wanted = 'latest'): string | undefined {
  const valid = versions.filter((version) => semver.valid(version));
  if (semver.valid(wanted)) return valid.find((version) => semver.eq(version, wanted));
  const range = /^(?:latest|stable)$/i.test(wanted) ? '*' : wanted.replaceAll(',', ' ');
  const highest = (includePrerelease: boolean): string | null =>
    semver.maxSatisfying(valid, range, { includePrerelease });
  return highest(false) ?? highest(true) ?? undefined;
}
