import { sha256 } from '@noble/hashes/sha2.js';
import { severityChart } from './html-chart.ts';
import { findingArticle } from './html-finding.ts';
import { factList, listItems, paragraphs, placeList, severityBadge } from './html-parts.ts';
import { STYLE } from './html-style.ts';
import { type Content, type Markup, markup } from './markup.ts';
import type { Report, ReportFinding } from './report.ts';
import * as say from './wording.ts';

interface Section {
  title: string;
  content: Content;
  startsPage?: boolean;
}

function overviewRow(finding: ReportFinding): Markup {
  const { id, title, host, severity } = finding;
  return markup`<tr><td>${id}</td><td><a href="#${id}">${title}</a><small>${host}</small></td>
<td>${severityBadge(severity)}</td><td>${say.standing(finding)}</td></tr>\n`;
}

function summary(report: Report): Content {
  const head = ['ID', 'Finding', 'Severity', 'Status'].map((name) => markup`<th scope="col">${name}</th>`);
  return [
    say.summary(report).map((paragraph) => markup`<p>${paragraph}</p>\n`),
    severityChart(report),
    report.findings.length > 0 &&
      markup`<table><thead><tr>${head}</tr></thead><tbody>${report.findings.map(overviewRow)}</tbody></table>`,
  ];
}

function scope(report: Report): Markup {
  const { scope: rules, authorisation } = report.engagement;
  const items = rules.map(({ effect, text }) => markup`<b>${say.SCOPE_EFFECTS[effect]}</b> <span>${text}</span>`);
  return markup`${items.length > 0 ? markup`<ul class="places">${listItems(items)}</ul>` : markup`<p>${say.NO_SCOPE}</p>`}
${authorisation && markup`<h3>Authorisation</h3>${paragraphs(authorisation)}`}
<h3>Rules of engagement</h3>${factList(say.ruleFacts(report))}`;
}

function coverage(report: Report): Markup {
  return markup`<h3>What was tested</h3><ul>${listItems(say.tested(report))}</ul>
<h3>What was not tested</h3><ul>${listItems(say.untested(report))}</ul>`;
}

function appendix(report: Report): Section[] {
  const { passiveChecks } = report.coverage;
  const content = say.routeGroups(report).map(({ title, routes }) => markup`<h3>${title}</h3>${placeList(routes)}`);
  if (passiveChecks.length > 0)
    content.push(markup`<h3>Passive checks</h3><ul class="checks">${listItems(passiveChecks)}</ul>`);
  return content.length > 0 ? [{ title: 'Appendix', content, startsPage: true }] : [];
}

function contentSecurityPolicy(): string {
  const style = sha256(new TextEncoder().encode(STYLE)).toBase64();
  return `default-src 'none'; style-src 'sha256-${style}'; base-uri 'none'; form-action 'none'`;
}

export function writeHtml(report: Report): string {
  const { name } = report.engagement;
  const sections: Section[] = [
    { title: 'Executive summary', content: summary(report) },
    { title: 'Scope', content: scope(report) },
    { title: 'Coverage', content: coverage(report) },
    ...say
      .findingGroups(report)
      .map(({ title, findings }) => ({ title, content: findings.map(findingArticle), startsPage: true })),
    ...appendix(report),
  ];
  const contents = sections.map(({ title }, index) => markup`<a href="#section-${index + 1}">${title}</a>`);
  const body = sections.map(
    ({ title, content, startsPage }, index) =>
      markup`<section id="section-${index + 1}"${startsPage && markup` class="new-page"`}>
<h2><span class="id">${index + 1}</span> ${title}</h2>\n${content}</section>\n`,
  );
  return markup`<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentSecurityPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Sidescope">
<title>${name}: ${say.REPORT_TITLE}</title>
<style>${{ html: STYLE }}</style>
</head>
<body>
<header class="cover">
<p class="classification">Confidential</p>
<h1>${name}</h1>
<p class="subtitle">${say.REPORT_TITLE}</p>
${factList(say.coverFacts(report))}
<nav aria-label="Contents"><ol>${listItems(contents)}</ol></nav>
</header>
<main>
${body}</main>
</body>
</html>
`.html;
}
