import type { Browser } from 'playwright-core';
import { messageOf, WebError } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { findBrowser } from './find-browser.js';

const IDLE_MILLISECONDS = 30_000;
/** The time allowed for the browser to start. Playwright's default of three minutes would hold up every render. */
const LAUNCH_MILLISECONDS = 25_000;

/** The variables that a browser needs to start. The others may hold secrets, so it is not given them. */
const BROWSER_VARIABLES =
  /^(PATH|HOME|USER|LOGNAME|TMPDIR|TE?MP|TZ|LANG|LANGUAGE|LC_\w+|XDG_\w+_(HOME|DIRS?)|LD_LIBRARY_PATH|FONTCONFIG_(FILE|PATH)|CHROME_DEVEL_SANDBOX|SYSTEM(ROOT|DRIVE)|WINDIR|USERPROFILE|(LOCAL)?APPDATA|PROGRAM(DATA|FILES|FILES\(X86\)))$/i;

/** The variables that lead to the person's screen. */
const DISPLAY_VARIABLES = /^(DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|XDG_SESSION_TYPE)$/;

const FLAGS = [
  // The browser itself can resolve no name and its own proxy does not exist: only a page's proxy leads anywhere.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--proxy-server=http://nowhere.invalid:1',
  '--proxy-bypass-list=<-loopback>',
  // UDP would go around a proxy.
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--disable-background-networking',
  '--disable-domain-reliability',
  // Autofill sends a description of each form to the browser's maker. This flag gives it nowhere to send them.
  '--autofill-server-url=data:,',
  '--disable-gpu',
  '--js-flags=--max-old-space-size=1024',
];

/** Reading text needs no images or fonts. These flags hold for a whole browser, so screenshots have one of their own. */
const TEXT_ONLY_FLAGS = ['--blink-settings=imagesEnabled=false', '--disable-remote-fonts'];

/** One browser for all calls: started on first need, and closed when idle. */
export class SharedBrowser {
  #browser: Promise<Browser> | undefined;
  #users = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly browserPath: string | undefined,
    private readonly options: { loadsImages?: boolean } = {},
  ) {}

  async use<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
    clearTimeout(this.#idleTimer);
    this.#users++;
    try {
      return await work(await this.#started());
    } finally {
      if (--this.#users === 0) this.#idleTimer = setTimeout(() => void this.close(), IDLE_MILLISECONDS).unref();
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#idleTimer);
    const browser = this.#browser;
    this.#browser = undefined;
    await browser?.then((running) => running.close()).catch(() => {});
  }

  #started(): Promise<Browser> {
    if (this.#browser) return this.#browser;
    const starting = launchBrowser(findBrowser(this.browserPath), this.options);
    const forget = (): void => {
      if (this.#browser === starting) this.#browser = undefined;
    };
    starting.then((browser) => browser.once('disconnected', forget), forget);
    this.#browser = starting;
    return starting;
  }
}

/** Starts a browser with a temporary profile. One that `hasWindow` is for a person: it also opens pop-ups. */
export async function launchBrowser(
  executablePath: string,
  { loadsImages = false, hasWindow = false } = {},
): Promise<Browser> {
  const isPassed = (name: string): boolean =>
    BROWSER_VARIABLES.test(name) || (hasWindow && DISPLAY_VARIABLES.test(name));
  const { chromium } = await import('playwright-core');
  try {
    // It is driven over a pipe, so it exits with us even after kill -9.
    return await chromium.launch({
      executablePath,
      headless: !hasWindow,
      args: loadsImages ? FLAGS : [...FLAGS, ...TEXT_ONLY_FLAGS],
      timeout: LAUNCH_MILLISECONDS,
      // Chromium will not start as root with its sandbox on.
      chromiumSandbox: process.getuid?.() !== 0,
      ignoreDefaultArgs: hasWindow ? [] : ['--disable-popup-blocking'],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => isPassed(name))),
      // Signals belong to the program that we are part of.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  } catch (error) {
    const detail = messageOf(error);
    const cause = /sandboxing failed|no usable sandbox/i.test(detail)
      ? 'its sandbox is not available: allow user namespaces, or install its sandbox package'
      : oneLine(detail.split('\n', 1).join(), 160);
    throw new WebError(
      'not_configured',
      `The browser did not start (${cause}). Check it, or set browserPath to another.`,
      { cause: error },
    );
  }
}
