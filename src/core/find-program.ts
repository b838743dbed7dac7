// Finds a program that the user has installed, such as a browser or tesseract.
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/** Where `command` would be in each folder of the PATH. A relative folder is skipped, since any download could be in it. */
export function onPath(command: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, command));
}

/** The folders in which Windows installs programs. */
export function windowsProgramFolders(): string[] {
  // MCP clients pass on only some variables, and PROGRAMFILES(X86), where Edge is, is not among them.
  const { LOCALAPPDATA, SYSTEMDRIVE = 'C:', PROGRAMFILES = join(SYSTEMDRIVE, '/Program Files') } = process.env;
  const x86 = [process.env['PROGRAMFILES(X86)'], `${PROGRAMFILES} (x86)`, join(SYSTEMDRIVE, '/Program Files (x86)')];
  return [LOCALAPPDATA, PROGRAMFILES, ...x86].flatMap((root) => root ?? []);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
