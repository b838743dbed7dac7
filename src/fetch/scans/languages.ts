// Which of tesseract's languages a document is read in.

export interface LanguageChoice {
  /** Taken from the installed codes, so that no document's or caller's text becomes an argument. */
  codes: string[];
  /** The wanted languages that have no data. A document's language goes by the name that `Intl` gives it. */
  missing: string[];
}

/** Tesseract names Chinese by its script. */
const CHINESE: Record<string, string> = { Hans: 'chi_sim', Hant: 'chi_tra' };

function toLocale(tag: string): Intl.Locale | undefined {
  try {
    return new Intl.Locale(tag.trim().replaceAll('_', '-'));
  } catch {
    return undefined;
  }
}

function forDocument(installed: string[], tag: string): LanguageChoice {
  const locale = toLocale(tag);
  const name =
    locale?.language && new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(locale.language);
  if (!locale || !name) return { codes: [], missing: [] };
  const language = locale.language.replace(/^n[bn]$/, 'no');
  // `Intl` turns a three-letter code, as tesseract has them, into the two-letter one.
  const code = installed.find((each) =>
    language === 'zh'
      ? each === CHINESE[locale.maximize().script ?? '']
      : each.length === 3 && toLocale(each)?.language === language,
  );
  return code ? { codes: [code], missing: [] } : { codes: [], missing: [name] };
}

/** The `ocrLanguages` setting, or else the language that the document states. Where neither is installed, English. */
export function chooseLanguages(installed: string[], configured: string[], stated = ''): LanguageChoice {
  const wanted = [...new Set(configured.flatMap((each) => each.toLowerCase().split('+')))];
  const find = (code: string): string | undefined => installed.find((each) => each.toLowerCase() === code);
  const { codes, missing } =
    wanted.length > 0
      ? { codes: wanted.flatMap((code) => find(code) ?? []), missing: wanted.filter((code) => !find(code)) }
      : forDocument(installed, stated);
  if (codes.length > 0) return { codes, missing };
  return find('eng') ? { codes: ['eng'], missing } : { codes: [], missing: [...new Set([...missing, 'English'])] };
}
