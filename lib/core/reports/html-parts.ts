import type { Severity } from '../findings/finding.ts';
import { type Content, type Markup, markup } from './markup.ts';
import { type Fact, SEVERITY_NAMES } from './wording.ts';

export function factList(facts: readonly Fact[]): Markup {
  return markup`<dl>${facts.map(([label, value]) => markup`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>\n`;
}

export function listItems(items: readonly Content[]): Markup[] {
  return items.map((item) => markup`<li>${item}</li>\n`);
}

export function placeList(places: readonly { method: string; url: string }[]): Markup {
  const items = places.map(({ method, url }) => markup`<b>${method}</b> <span>${url}</span>`);
  return markup`<ul class="places">${listItems(items)}</ul>\n`;
}

export function paragraphs(text: string): Markup[] {
  return text
    .split(/\n{2,}/)
    .filter((paragraph) => paragraph.trim() !== '')
    .map((paragraph) => markup`<p class="written">${paragraph}</p>\n`);
}

export function severityBadge(severity: Severity): Markup {
  return markup`<span class="badge ${severity}">${SEVERITY_NAMES[severity]}</span>`;
}
