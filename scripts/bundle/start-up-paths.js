// The ways a process starts, each as its steps, and each step as the modules that it loads. The bundle has few chunks on
// these paths. They only shape the chunks: a step that is missing here costs a few more files, and changes no behaviour.

const path = (...steps) => steps.map((step) => [step].flat().map((module) => `src/${module}.ts`));

const POOL = ['core/workers/pool', 'formats/warm-converter'];
const FETCH = ['api/runtime', 'api/fetch/fetch'];

export const MAIN_PATHS = [
  path('cli/main', POOL, ['cli/run-program', 'cli/program', 'cli/commands/fetch'], FETCH),
  path('cli/main', POOL, ['cli/run-program', 'cli/commands/serve', 'mcp/stdio'], FETCH),
  path(
    'cli/main',
    'recall/thread-client',
    ['cli/run-program', 'cli/program', 'cli/commands/recall'],
    ['api/runtime', 'api/recall/recall'],
  ),
  path('index', FETCH),
];

export const THREAD_PATHS = [path('core/workers/thread', 'formats/convert', 'read/read'), path('recall/thread')];
