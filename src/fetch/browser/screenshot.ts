// A picture of one screen of a rendered page, sized for a vision model.

import type { CDPSession, Page, Request } from 'playwright-core';
import { sleep } from '../../core/abort.js';
import { WebError } from '../../core/errors.js';
import { type EncodedImage, JPEG_QUALITIES, MAX_PICTURE_SIDE } from '../../core/image.js';
import { type Notice, notice } from '../../core/notice.js';
import type { Span } from '../../core/page-text.js';
import { pluralize } from '../../core/text.js';
import { type Framing, MAX_QUOTES, QUOTE_LENGTH, type ScreenPlace, scrollToPlace } from './screenshot-scripts.js';

export interface ScreenshotRequest extends ScreenPlace {
  /** By default PNG if that is within `maxBytes`, and JPEG otherwise. A PNG that was asked for has no limit. */
  format?: 'png' | 'jpeg';
  maxBytes: number;
}

export interface Screenshot {
  image: EncodedImage;
  notices: Notice[];
  /** The first words of each piece of text in the picture, in order. The site chose them. */
  quotes: string[];
  /** For a page of a PDF, where its text lies. */
  span?: Span;
}

/** Gives undefined if the selector matches nothing visible. `deadline` is on the `performance` clock. */
type TakeScreenshot = (deadline: number, signal: AbortSignal) => Promise<Screenshot | undefined>;

/** A desktop layout, at a size whose 16 px text a model can still read after scaling it down. */
const WINDOW = { width: 1280, height: 1200 };
/** The window grows to this width for a wide table or diagram. Past it, text would shrink too far. */
const MAX_WINDOW_WIDTH = 2200;
/** Less overflow than this is a margin or a shadow. */
const NOTABLE_HIDDEN_WIDTH = 24;
const SHRINK = 0.8;

const POLL_MILLISECONDS = 25;
/** A lazy loader gets this long after a scroll, or after the last response, to ask for more. */
const QUIET_MILLISECONDS = 150;
const LOADING_MILLISECONDS = { least: 1000, most: 6000 };
/** Charts draw themselves over about a second. */
const ANIMATION_MILLISECONDS = 1500;
const DRAWN_REQUESTS = new Set(['image', 'font', 'stylesheet']);
const DATA_REQUESTS = new Set(['document', 'script', 'xhr', 'fetch']);

const STILL_LOADING = notice(
  'screenshot_incomplete',
  'Some images or fonts had not loaded when the picture was taken.',
);
const CUT_AT_SIDE = notice(
  'screenshot_incomplete',
  'The content is wider than the picture, which leaves out one side. Give a `selector` for an element on that side.',
);
const PLACE_MISSING = notice(
  'screenshot_place_missing',
  'The section or #fragment was not found among what the browser shows, so the picture starts at the top.',
);

/** Call before navigating, and call the result once the page has settled. */
export async function prepareScreenshot(page: Page, request: ScreenshotRequest): Promise<TakeScreenshot> {
  const { format, maxBytes, ...place } = request;
  const watchLoading = watchRequests(page);
  const [session] = await Promise.all([page.context().newCDPSession(page), page.setViewportSize(WINDOW)]);

  return async (deadline, signal) => {
    const { least, most } = LOADING_MILLISECONDS;
    const loadedBy = Math.min(performance.now() + most, Math.max(deadline, performance.now() + least));
    const loaded = watchLoading(loadedBy, signal);
    let framing = await frame(page, place);
    if (framing.screens === 0) return undefined;
    if (framing.hiddenWidth > NOTABLE_HIDDEN_WIDTH) {
      // A centred column moves right by half of what the window gains.
      const width = Math.min(MAX_WINDOW_WIDTH, WINDOW.width + framing.hiddenWidth * (place.selector ? 2 : 1));
      await page.setViewportSize({ ...WINDOW, width });
      framing = await frame(page, place);
    }
    // What a scroll loads can move the place or lengthen the page, so the place is sought again until it stays.
    let [isLoaded, hasMoved] = [false, false];
    do {
      const before = framing;
      isLoaded = await loaded();
      framing = await frame(page, place);
      hasMoved = framing.y !== before.y || framing.screen !== before.screen || framing.quotes[0] !== before.quotes[0];
    } while (hasMoved && performance.now() < loadedBy);
    if (framing.screens === 0 || framing.width < 1 || framing.height < 1) return undefined;
    if ((place.screen ?? 1) > framing.screens) throw noSuchScreen(place, framing);

    const png = await captureStill(session, framing, signal);
    const fits = format === 'png' || (!format && byteLength(png) <= maxBytes);
    const notices = [
      ...positionNotices(place, framing),
      ...(framing.isPlaceMissing ? [PLACE_MISSING] : []),
      ...(framing.hiddenWidth > NOTABLE_HIDDEN_WIDTH ? [CUT_AT_SIDE] : []),
      ...(isLoaded ? [] : [STILL_LOADING]),
    ];
    return { image: fits ? png : await captureJpeg(session, framing, maxBytes), notices, quotes: framing.quotes };
  };
}

/** The page's scripts can choose what `scrollToPlace` returns, so each field is made a number, or a short text. */
async function frame(page: Page, place: ScreenPlace): Promise<Framing> {
  const given = Object(await page.evaluate(scrollToPlace(place)));
  const whole = (name: keyof Framing, most = Number.MAX_SAFE_INTEGER): number =>
    Math.min(Math.round(Number(given[name])) || 0, most);
  const quotes: unknown[] = Array.isArray(given.quotes) ? given.quotes.slice(0, MAX_QUOTES) : [];
  return {
    x: whole('x'),
    y: whole('y'),
    width: whole('width', MAX_WINDOW_WIDTH),
    height: whole('height', WINDOW.height),
    screen: whole('screen'),
    screens: whole('screens'),
    matches: whole('matches'),
    hiddenWidth: whole('hiddenWidth'),
    isPlaceMissing: whole('isPlaceMissing'),
    quotes: quotes.map((quote) => String(quote).slice(0, QUOTE_LENGTH)),
  };
}

/**
 * Tracks a tab's images, fonts and style sheets. Calling the result adds the data that is asked for from then on, as
 * earlier data requests that are still open are long polls. It gives a wait, which is false if a picture missed `until`.
 */
function watchRequests(page: Page): (until: number, signal: AbortSignal) => () => Promise<boolean> {
  const open = new Set<Request>();
  let tracksData = false;
  const isDrawn = (request: Request): boolean => DRAWN_REQUESTS.has(request.resourceType());
  page.on('request', (request) => {
    if (isDrawn(request) || (tracksData && DATA_REQUESTS.has(request.resourceType()))) open.add(request);
  });
  page.on('requestfinished', (request) => open.delete(request));
  page.on('requestfailed', (request) => open.delete(request));

  return (until, signal) => {
    tracksData = true;
    return async () => {
      // Lazy loading starts with the next frame that is drawn, which is late on a busy machine.
      const drawn = page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
      await Promise.race([drawn.catch(() => {}), sleep(LOADING_MILLISECONDS.least, signal)]);
      let busyAt = performance.now();
      while (performance.now() < Math.min(until, busyAt + QUIET_MILLISECONDS)) {
        await sleep(POLL_MILLISECONDS, signal);
        if (open.size > 0) busyAt = performance.now();
      }
      return ![...open].some(isDrawn);
    };
  };
}

/** Captures until two pictures in a row are the same, since a script's animation cannot be skipped to its end. */
async function captureStill(session: CDPSession, framing: Framing, signal: AbortSignal): Promise<EncodedImage> {
  const until = performance.now() + ANIMATION_MILLISECONDS;
  let [earlier, latest]: [EncodedImage | undefined, EncodedImage] = [undefined, await capture(session, framing)];
  while (earlier?.base64 !== latest.base64 && performance.now() < until) {
    await sleep(2 * POLL_MILLISECONDS, signal);
    [earlier, latest] = [latest, await capture(session, framing)];
  }
  return latest;
}

/** Lowers the quality first and the size last, since small text survives the first better. */
async function captureJpeg(session: CDPSession, framing: Framing, maxBytes: number): Promise<EncodedImage> {
  for (let tries = 0; ; tries++) {
    const step = Math.min(tries, JPEG_QUALITIES.length - 1);
    const image = await capture(session, framing, JPEG_QUALITIES[step], SHRINK ** (tries - step));
    if (byteLength(image) <= maxBytes) return image;
  }
}

/** A JPEG if `quality` is given, and otherwise a PNG. */
async function capture(
  session: CDPSession,
  { x, y, width, height }: Framing,
  quality?: number,
  shrink = 1,
): Promise<EncodedImage> {
  const format = quality ? 'jpeg' : 'png';
  const clip = { x, y, width, height, scale: Math.min(1, MAX_PICTURE_SIDE / Math.max(width, height)) * shrink };
  const { data } = await session.send('Page.captureScreenshot', { format, quality, clip });
  return { mimeType: `image/${format}`, base64: data };
}

function byteLength({ base64 }: EncodedImage): number {
  return Buffer.byteLength(base64, 'base64');
}

function subjectOf({ selector }: ScreenPlace, { matches }: Framing): string {
  return !selector ? 'the page' : matches > 1 ? `the ${matches} matching elements` : 'the element';
}

function positionNotices(place: ScreenPlace, framing: Framing): Notice[] {
  const { screen, screens, isPlaceMissing } = framing;
  if (screens === 1) return [];
  const isBetween = (place.heading || place.fragment) && !isPlaceMissing && screen < screens;
  const shown = `The picture ${isBetween ? 'starts in' : 'shows'} screen ${screen} of ${screens} of ${subjectOf(place, framing)}`;
  const next =
    screen < screens ? `. For the next, repeat the call with \`section\` "screen ${screen + 1}".` : ', the last.';
  return [notice('screenshot_part', shown + next, { screen, screens })];
}

function noSuchScreen(place: ScreenPlace, framing: Framing): WebError {
  const cause = `There is no screen ${place.screen}: ${pluralize(framing.screens, 'screen')} can be shown of ${subjectOf(place, framing)}`;
  return new WebError('invalid_input', `${cause}. Give a lower number in \`section\`.`);
}
