// What only a rendering needs. `Renderer` loads it with the first one, so that a plain fetch does not wait for it.
export { openBrowserProxy } from '../../net/browser-proxy.js';
export { BrowserLogin } from '../logins/browser-login.js';
export { load } from './load.js';
export { WATCH_ACTIVITY } from './page-scripts.js';
export { Traffic } from './traffic.js';
