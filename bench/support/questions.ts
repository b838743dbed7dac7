import { readFileSync } from 'node:fs';

/** Each manual's folder under the unpacked `usr/share` of its Debian package. */
export const SITE_FOLDERS = {
  python: 'doc/python3.11/html',
  postgresql: 'doc/postgresql-doc-15/html',
  sqlite: 'doc/sqlite3',
  'debian-ja': 'debian-reference',
  django: 'doc/python-django-doc/html',
  apache: 'doc/apache2-doc/manual/en',
  git: 'doc/git-doc',
  buildbot: 'doc/buildbot/html',
  gnuplot: 'doc/gnuplot/htmldocs',
  octave: 'doc/octave/octave.html',
  kerberos: 'doc/krb5-doc',
} as const;

/** A Sphinx manual links each page's source, which in an index would answer every question twice. */
export const PAGE_SOURCES = ['**/_sources/**', '**/_downloads/**'];

export type SiteName = keyof typeof SITE_FOLDERS;

/** A model-labelled question, and a few words of the passage that answers it. */
export interface Question {
  site: SiteName;
  /** Relative to the site's folder. */
  page: string;
  query: string;
  answer: string;
  /** Ranking is never tuned on these. */
  heldOut?: boolean;
}

/** A model-labelled question that is put to a whole manual. */
export interface SiteQuestion {
  site: SiteName;
  /** `plain` avoids the manual's terms, `keyword` uses them, and `none` has no answer on that site. */
  kind: 'plain' | 'mixed' | 'keyword' | 'none';
  query: string;
  /** Two more, written without a look at the site. */
  wordings: string[];
  /** A few words of each passage that answers it. */
  answers: string[];
  /** The pages that hold one, relative to the site's folder. */
  pages: string[];
}

type SetName = 'first' | 'more' | 'heldOut' | 'littleKnown' | 'littleKnownHeldOut';

/** The weights are fitted on `first` and `more`. `littleKnown` is for tuning too; nothing is tuned on a held-out set. */
export function siteQuestionSets(): Record<SetName, SiteQuestion[]> {
  return {
    first: loadQuestions('site-questions'),
    more: loadQuestions('site-questions-more'),
    heldOut: loadQuestions('site-questions-held-out'),
    littleKnown: loadQuestions('site-questions-little-known'),
    littleKnownHeldOut: loadQuestions('site-questions-little-known-held-out'),
  };
}

export function withWordings({ query, wordings }: SiteQuestion): string {
  return [query, ...wordings].join(' | ');
}

/** The ways to ask a question. */
export const STYLES = { typed: ({ query }: SiteQuestion): string => query, wordings: withWordings };

export function questionSets(): Record<string, Question[]> {
  const more = loadQuestions<Question>('more-questions');
  return {
    'questions.json': loadQuestions('questions'),
    'more-questions.json, tuned on': more.filter(({ heldOut }) => !heldOut),
    'more-questions.json, held out': more.filter(({ heldOut }) => heldOut),
  };
}

function loadQuestions<Kind>(name: string): Kind[] {
  return JSON.parse(readFileSync(new URL(`../data/${name}.json`, import.meta.url), 'utf8'));
}

type Answered = Pick<Question, 'answer'> | Pick<SiteQuestion, 'answers'>;

/** Whether `result` holds an answer, once both are lower-cased and reduced to letters and digits. */
export function holdsAnswer(result: string, question: Answered): boolean {
  const text = reduced(result);
  return ('answer' in question ? [question.answer] : question.answers).some((answer) => text.includes(reduced(answer)));
}

/** A reader sees past link targets, so they cost tokens but do not hide an answer. */
export function shows(markdown: string, question: Answered): boolean {
  return holdsAnswer(markdown.replace(/\]\([^\s)]*(?: "[^"]*")?\)/g, ''), question);
}

function reduced(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');
}
