/**
 * The library as a command line.
 *
 * - main.ts is the process: its signals and its exit. run-program.ts turns errors into exit statuses. With no arguments
 *   it serves MCP, and never loads program.ts.
 * - program.ts declares the commands, and flags.ts makes a flag of each option and setting.
 * - run-command.ts reads the settings, and runs one file of `commands/`, which prints through context.ts.
 */
