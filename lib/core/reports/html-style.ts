export const STYLE = `
:root {
  color-scheme: light dark;
  --paper: light-dark(#fff, #1f2023);
  --panel: light-dark(#f6f7f9, #28292d);
  --line: light-dark(#dfe2e7, #3b3d43);
  --ink: light-dark(#1d1f23, #e4e5e9);
  --muted: light-dark(#5a606b, #a4a8b1);
  --accent: light-dark(#0b57d0, #a8c7fa);
  --mono: ui-monospace, 'SF Mono', Menlo, Consolas, 'Liberation Mono', monospace;
  font: 15px/1.55 -apple-system, 'Segoe UI', Roboto, 'Noto Sans', 'Liberation Sans', sans-serif;
  print-color-adjust: exact;
}
.critical { --tone: light-dark(#861338, #ff8fb1); }
.high { --tone: light-dark(#b3261e, #f5a39c); }
.medium { --tone: light-dark(#855200, #f3c164); }
.low { --tone: var(--accent); }
.info { --tone: var(--muted); }

* { box-sizing: border-box; }
body { max-width: 58rem; margin: 0 auto; padding: 3.5rem 1.5rem; background: var(--paper); color: var(--ink); overflow-wrap: anywhere; }
h1, h2, h3, h4 { line-height: 1.25; break-after: avoid; }
h1 { margin: 0; font-size: 2.6rem; letter-spacing: -0.02em; }
h2 { margin: 3rem 0 1rem; padding-bottom: 0.45rem; border-bottom: 2px solid var(--accent); font-size: 1.5rem; }
h3 { margin: 1.6rem 0 0.5rem; font-size: 1.1rem; }
h4 { margin: 1.3rem 0 0.35rem; font-size: 1rem; }
p, ul, ol { margin: 0.5rem 0; }
ul, ol { padding-left: 1.5rem; }
li { margin: 0.2rem 0; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
figure { margin: 0; }
.id { margin-right: 0.35em; color: var(--muted); font-weight: 500; }
.written, .steps li { white-space: pre-wrap; }
.badge { display: inline-block; padding: 0.1rem 0.55rem; border: 1px solid var(--tone); border-radius: 3px; background: var(--tone); color: var(--paper); font-size: 0.8rem; font-weight: 600; white-space: nowrap; }
.notice { padding: 0.4rem 0.75rem; border: 1.5px dashed var(--muted); border-radius: 3px; font-weight: 600; break-after: avoid; }
.verdict { color: var(--ink); }

dl { margin: 0.6rem 0; break-inside: avoid; }
dl div { display: grid; grid-template-columns: 9.5rem 1fr; padding: 0.3rem 0; border-bottom: 1px solid var(--line); }
dt { color: var(--muted); }
dd { margin: 0; }

.cover { padding-top: 2rem; border-top: 8px solid var(--accent); }
.classification { margin: 0 0 1.5rem; color: var(--accent); font-size: 0.8rem; font-weight: 700; letter-spacing: 0.14em; text-transform: uppercase; }
.subtitle { margin: 0.5rem 0 2rem; color: var(--muted); font-size: 1.4rem; }
nav { margin-top: 2rem; }

.chart { margin: 1.4rem 0; padding: 0.9rem 1.1rem; border: 1px solid var(--line); border-radius: 4px; break-inside: avoid; }
.chart figcaption { margin-bottom: 0.5rem; font-weight: 600; }
svg { display: block; width: 100%; overflow: visible; }
svg text { fill: var(--ink); font-size: 13px; dominant-baseline: central; }
svg .name { font-weight: 600; }
svg rect { fill: var(--tone); stroke: var(--tone); stroke-width: 1.5; }
svg .hollow { fill: none; stroke-dasharray: 4 3; }

table { width: 100%; border-collapse: collapse; font-size: 0.93rem; }
th, td { padding: 0.4rem 1rem 0.4rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: baseline; overflow-wrap: normal; }
th { border-color: var(--muted); color: var(--muted); font-weight: 600; }
td:nth-child(2) { width: 55%; overflow-wrap: anywhere; }
td small { display: block; color: var(--muted); }
tr { break-inside: avoid; }

.places { padding: 0; list-style: none; font: 0.83rem/1.5 var(--mono); }
.places li { display: flex; gap: 0.75rem; break-inside: avoid; }
.places b { flex: none; min-width: 8ch; max-width: 30%; }
.checks { columns: 18rem; font-size: 0.9rem; }

article { margin: 1.5rem 0 3rem; }
article header { display: flex; gap: 1rem; align-items: baseline; justify-content: space-between; padding: 0.7rem 0.9rem; border-left: 5px solid var(--tone); background: var(--panel); break-inside: avoid; break-after: avoid; }
article h3 { margin: 0; font-size: 1.2rem; }
article dl { display: grid; grid-template-columns: 1fr 1fr; column-gap: 1.5rem; font-size: 0.93rem; }
article dl div { grid-template-columns: 6.5rem 1fr; }
article dl div:nth-child(n + 5) { grid-column: 1 / -1; }

.evidence { margin: 0.7rem 0; border: 1px solid var(--line); border-radius: 4px; }
.evidence figcaption { padding: 0.45rem 0.8rem; font-size: 0.9rem; break-inside: avoid; break-after: avoid; }
.evidence p { margin: 0; }
.message { padding: 0.5rem 0.8rem; border-top: 1px solid var(--line); background: var(--panel); }
.message > span { display: block; color: var(--muted); font-size: 0.7rem; font-weight: 700; letter-spacing: 0.08em; text-transform: uppercase; break-after: avoid; }
pre { margin: 0.2rem 0 0; font: 0.8rem/1.5 var(--mono); white-space: pre-wrap; tab-size: 2; orphans: 4; widows: 4; }
pre i { margin: 0 0.2em; padding: 0 0.3em; border: 1px dashed var(--muted); border-radius: 3px; color: var(--muted); }
mark { background: light-dark(#ffe98a, #5f4d08); color: inherit; font-weight: 700; text-decoration: underline; }

@media screen and (max-width: 40rem) {
  h1 { font-size: 1.9rem; }
  article dl { display: block; }
  dl div { grid-template-columns: 7rem 1fr; }
  body { padding: 1.5rem 1rem; }
  thead { position: absolute; clip-path: inset(50%); }
  tr { display: grid; grid-template-columns: 2.6rem auto 1fr; padding: 0.4rem 0; border-bottom: 1px solid var(--line); }
  td { padding: 0.1rem 0.6rem 0.1rem 0; border: 0; }
  td:first-child { grid-row: span 2; }
  td:nth-child(2) { grid-column: span 2; width: auto; }
}

@page {
  margin: 18mm 17mm 20mm;
  @bottom-left { content: 'Confidential'; color: #5a606b; font: 8pt system-ui, sans-serif; }
  @bottom-right { content: 'Page ' counter(page) ' of ' counter(pages); color: #5a606b; font: 8pt system-ui, sans-serif; }
}
@page :first {
  @bottom-left { content: none; }
  @bottom-right { content: none; }
}
@media print {
  :root { color-scheme: light; font-size: 10pt; }
  body { max-width: none; padding: 0; }
  .cover { padding-top: 55mm; break-after: page; }
  .subtitle, nav { margin-block: 0.5rem 20mm; }
  nav { margin: 15mm 0 0; }
  .new-page { break-before: page; }
  .new-page h2, section:first-child h2 { margin-top: 0; }
}
`;
