// The many URLs of one Discourse topic, and the few under which a crawl reads it.

/** Of one request, and of one `?page=`. */
export const POSTS_PER_REQUEST = 20;
/** For one call. They fit in a forum's limit of 50 requests in 10 seconds. */
export const MAX_REQUESTS = 45;

/** A slug is never all digits, so /t/57/3 is post 3 of topic 57. */
export const TOPIC_PATH =
  /^(?<folder>(?:\/[^/]+){0,3}?)\/t\/(?:(?!\d+\/)(?<slug>[^/]+)\/)?(?<topic>\d+)(?:\/(?<post>\d+|last))?\/?$/;

/** Counts from 1. */
export function pageNumber(url: URL): number {
  return Math.max(1, Number.parseInt(url.searchParams.get('page') ?? '', 10) || 1);
}

/**
 * A crawl reads a topic in parts of `MAX_REQUESTS` pages, each of which links to the next. So the URL of a part's first
 * page stays, and any other stands for the topic's own. `newSlug` replaces the URL's.
 */
export function topicCrawlUrl(url: URL, newSlug?: string): URL | undefined {
  const groups = TOPIC_PATH.exec(url.pathname)?.groups;
  if (!groups) return undefined;
  const slug = newSlug ?? groups.slug;
  const page = pageNumber(url);
  const query = page > 1 && page % MAX_REQUESTS === 1 ? `?page=${page}` : '';
  return new URL(`${url.origin}${groups.folder}/t/${slug ? `${slug}/` : ''}${groups.topic}${query}`);
}
