import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

export const SHELL = '<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>';
export const ARTICLE = {
  heading: 'Tide tables',
  paragraphs: Array.from(
    { length: 6 },
    (_, n) => `Paragraph ${n} explains how the moon pulls the sea up and down twice a day.`,
  ),
};

const SOURCE = `
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

function App() {
  const [article, setArticle] = useState();
  useEffect(() => void fetch('/article.json').then((reply) => reply.json()).then(setArticle), []);
  if (!article) return <p>Loading…</p>;
  return <>
    <nav><a href="/second">Second page</a></nav>
    <main><h1>{article.heading}</h1>{article.paragraphs.map((text) => <p key={text}>{text}</p>)}</main>
  </>;
}
createRoot(document.getElementById('root')).render(<App />);`;

/** The minified production bundle of a JSX program. */
export function bundle(source) {
  return buildSync({
    stdin: { contents: source, loader: 'jsx', resolveDir: fileURLToPath(new URL('.', import.meta.url)) },
    jsx: 'automatic',
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles[0].contents;
}

export const send = (type, body) => (_request, response) => response.writeHead(200, { 'content-type': type }).end(body);

/** The routes of a production React build whose data arrives `delay` milliseconds after it asks. */
export function reactApp(delay) {
  return {
    '/': send('text/html', SHELL),
    '/app.js': send('text/javascript', bundle(SOURCE)),
    '/article.json': (...parts) => setTimeout(send('application/json', JSON.stringify(ARTICLE)), delay, ...parts),
  };
}
