import envPaths from 'env-paths';

export function userFolders(): { cache: string; config: string; data: string } {
  return envPaths('webtrawl', { suffix: '' });
}
