// Stands in for `node:process`. Importing that reads every getter on it, and so opens stdin and loads its modules.
export default globalThis.process;
