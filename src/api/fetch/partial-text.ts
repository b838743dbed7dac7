import type { NoticeCode } from '../../core/notice-codes.js';

/**
 * The notices which say that a text is not the live page, or not all of it. A later part and a diff repeat them, since
 * either would look whole without.
 */
export const PARTIAL_TEXT_NOTICES: readonly string[] = [
  'actions_unfinished',
  'archived_copy',
  'broken_pages',
  'broken_parts',
  'click_stopped',
  'closed_tabs',
  'diff_omitted',
  'garbled_text',
  'items_missing',
  'load_more_stopped',
  'missing_character_map',
  'more_items',
  'more_unreachable',
  'not_rendered',
  'ocr_text',
  'offline_copy',
  'reader_failed',
  'render_incomplete',
  'scanned_pages',
  'stale_copy',
  'styles_unread',
  'truncated_file',
] satisfies NoticeCode[];
