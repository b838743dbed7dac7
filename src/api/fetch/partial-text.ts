/** The notices which say that a text is not the live page, or not all of it. Both a later part and a diff repeat them. */
export const PARTIAL_TEXT_NOTICES = [
  'archived_copy',
  'offline_copy',
  'reader_failed',
  'items_missing',
  'scanned_pages',
  'ocr_text',
  'actions_unfinished',
  'load_more_stopped',
];
