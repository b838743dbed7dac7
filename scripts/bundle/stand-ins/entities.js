// Stands in for `entities/decode`, which unpacks its table of names as it loads. esbuild defers a module that is
// reached through `require`, so a thread that meets no character reference never unpacks the table.
let decoder;

const deferred = (name) => (text) => {
  decoder ??= require('entities/decode');
  return decoder[name](text);
};

export const decodeHTML = deferred('decodeHTML');
export const decodeHTMLAttribute = deferred('decodeHTMLAttribute');
export const decodeHTMLStrict = deferred('decodeHTMLStrict');
