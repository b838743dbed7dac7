import { ApiProvider } from './api-provider.js';
import type { ChosenProvider } from './call-provider.js';
import type { ServiceName } from './catalog.js';
import { type Choice, chooseProviders, isProvider } from './choice.js';
import { moduleProvider } from './custom.js';
import { notConfigured } from './endpoint.js';
import { FailoverProvider } from './failover.js';
import { BraveProvider } from './providers/brave.js';
import { EXA } from './providers/exa.js';
import { KAGI } from './providers/kagi.js';
import { KEENABLE } from './providers/keenable.js';
import { PARALLEL } from './providers/parallel.js';
import { SearxngProvider } from './providers/searxng.js';
import { SERPER } from './providers/serper.js';
import { TavilyProvider } from './providers/tavily.js';
import type { ProviderOptions, SearchProvider, SearchSetting } from './types.js';

const BUILT_IN: Record<ServiceName, (options: ProviderOptions) => SearchProvider> = {
  brave: (options) => new BraveProvider(options),
  tavily: (options) => new TavilyProvider(options),
  searxng: (options) => new SearxngProvider(options),
  parallel: (options) => new ApiProvider(PARALLEL, options),
  keenable: (options) => new ApiProvider(KEENABLE, options),
  exa: (options) => new ApiProvider(EXA, options),
  serper: (options) => new ApiProvider(SERPER, options),
  kagi: (options) => new ApiProvider(KAGI, options),
};

/** The providers that `setting` or the environment chooses, as one failover list. It may be empty. */
export function createProviders(setting: SearchSetting | undefined): FailoverProvider {
  return new FailoverProvider(
    chooseProviders(setting).flatMap((choice): readonly ChosenProvider[] => {
      const provider = instantiate(choice);
      return provider instanceof FailoverProvider ? provider.members : [{ provider, options: choice.options }];
    }),
  );
}

function instantiate(choice: Choice): SearchProvider {
  switch (choice.kind) {
    case 'built-in':
      return BUILT_IN[choice.name](choice.options);
    case 'object':
      return choice.provider;
    case 'module':
      return moduleProvider(choice.path, choice.options);
    case 'invalid':
      return {
        name: choice.name,
        isConfigured: () => false,
        whyNotConfigured: () => choice.reason,
        search: () => Promise.reject(notConfigured(choice.reason)),
      };
  }
}

/**
 * The provider that `setting` chooses; with none, `WEBTRAWL_SEARCH`, and then the first that has its key or URL.
 * Undefined if that provider is unknown or cannot be used now. Does no I/O.
 */
export function resolveProvider(setting?: SearchSetting): SearchProvider | undefined {
  const list = createProviders(setting);
  if (!list.isConfigured()) return undefined;
  if (isProvider(setting)) return setting;
  // A custom provider stays in its list, which holds its options and times it.
  const [first, ...others] = list.members;
  return first?.provider instanceof ApiProvider && others.length === 0 ? first.provider : list;
}
