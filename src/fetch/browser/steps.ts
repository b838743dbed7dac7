import type { ScreenshotRequest } from './screenshot.js';

/** What a caller asks to have done to a page before it is read. */
export interface PageActions {
  /** Labels or CSS selectors, pressed in order. */
  click?: string[];
  /** The most times to scroll to the end or press "load more", after the clicks. */
  loadMore?: number;
}

/** What a browser does besides loading a URL. Plain data with no secret in it, since all of it is part of a rendering's key. */
export interface RenderSteps {
  actions?: PageActions;
  /** `actions` were asked for on an origin where clicks are refused, so they come to less. */
  onlyScrolls?: true;
  /** The URL answers 404 with an app's shell, as a static host does for the app's deep links. */
  acceptsNotFound?: true;
  screenshot?: ScreenshotRequest;
}

/** Names a rendering, in the cache and among those in flight. */
export function renderingKey(url: string, steps: RenderSteps): string {
  const json = JSON.stringify(steps);
  return json === '{}' ? url : `${url} ${json}`;
}
