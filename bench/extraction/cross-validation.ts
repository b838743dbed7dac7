import { extract } from '../../build/html/extract.js';
import { Model, useModel } from '../../build/html/main-content/model.js';
import { domainOf, foldOf, type LabelledPage, type SnippetPage } from '../../training/corpus.js';
import { examplesOf } from '../../training/examples.js';
import { train } from '../../training/train.js';
import type { Converter } from './contenders.js';

export const FOLDS = 10;
const SEED = 1;

/** Trains once for each fold of the sites. The converter is `extract` under a model that has not seen the page's site. */
export function crossValidate(wcxb: LabelledPage[], multilingual: SnippetPage[]): Converter {
  const foldFor = (domain: string): number => foldOf(domain, FOLDS, 'validation');
  const examples = examplesOf(wcxb, multilingual);
  const models = new Map<number, Model>();
  for (const fold of new Set(examples.map(({ domain }) => foldFor(domain)))) {
    const others = examples.filter(({ domain }) => foldFor(domain) !== fold);
    models.set(fold, new Model(train(others, SEED).model));
  }
  return (html, url) => {
    useModel(models.get(foldFor(domainOf(url))));
    try {
      return extract(html, { url }).markdown;
    } finally {
      useModel(undefined);
    }
  };
}
