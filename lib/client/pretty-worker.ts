import beautify from 'js-beautify';
import { prettyForm, type Syntax } from './message-text.ts';
import { prettyJson } from './pretty-json.ts';

const LAYOUT = { indent_size: 2 };

const FORMATTERS: Record<Syntax, (text: string) => string | undefined> = {
  json: (text) => prettyJson(text, Infinity),
  form: prettyForm,
  html: (text) => beautify.html(text, { ...LAYOUT, extra_liners: [] }),
  xml: (text) => beautify.html(text, { ...LAYOUT, extra_liners: [], inline: [] }),
  javascript: (text) => beautify.js(text, LAYOUT),
  css: (text) => beautify.css(text, LAYOUT),
};

addEventListener('message', ({ data: { text, syntax } }: MessageEvent<{ text: string; syntax: Syntax }>) => {
  postMessage(FORMATTERS[syntax](text));
});
