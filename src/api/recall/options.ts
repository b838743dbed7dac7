import {
  BYTE_LIMIT_OPTION,
  MAX_LENGTH_OPTION,
  type OptionSpecs,
  QUERY_OPTION,
  URL_OPTION,
} from '../../core/options/specs.js';
import { KEEP_OPTIONS } from '../crawl/options.js';

const SITE_OPTION = { type: 'string', description: 'A host, URL prefix or package', max: URL_OPTION.max } as const;

export const RECALL_OPTIONS = {
  query: { ...QUERY_OPTION, description: 'Wordings, with " | " between', required: true },
  site: SITE_OPTION,
  maxLength: MAX_LENGTH_OPTION,
  byteLimit: BYTE_LIMIT_OPTION,
} as const satisfies OptionSpecs;

export const INDEX_ADD_OPTIONS = KEEP_OPTIONS;

export const INDEX_FOLDER_OPTIONS = {
  dir: { type: 'string', description: 'A folder that crawl --out wrote', required: true, max: 4096 },
} as const satisfies OptionSpecs;

export const INDEX_REFRESH_OPTIONS = {
  site: SITE_OPTION,
  forceRemove: KEEP_OPTIONS.forceRemove,
} as const satisfies OptionSpecs;

export const INDEX_REMOVE_OPTIONS = { site: { ...SITE_OPTION, required: true } } as const satisfies OptionSpecs;
