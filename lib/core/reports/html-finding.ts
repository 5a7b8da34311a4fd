import type { Stretch } from '../findings/excerpt.ts';
import { factList, listItems, paragraphs, placeList, severityBadge } from './html-parts.ts';
import { type Content, type Markup, markup } from './markup.ts';
import type { ReportEvidence, ReportFinding, ReportRetest } from './report.ts';
import * as say from './wording.ts';

function stretch({ text, marked, omitted }: Stretch): Content {
  if (marked) return markup`<mark>${text}</mark>`;
  return omitted ? markup`<i>${text}</i>` : text;
}

function message(label: string, stretches: readonly Stretch[]): Markup {
  return markup`<div class="message"><span>${label}</span><pre>${stretches.map(stretch)}</pre></div>\n`;
}

function evidence(item: ReportEvidence, roles: say.RoleNames): Markup {
  const { role, note = '', exchange } = item;
  const messages = exchange && [message('Request', exchange.request), message('Response', exchange.response)];
  return markup`<figure class="evidence">
<figcaption><b>${roles[role]}:</b> ${say.evidenceCaption(item)}${paragraphs(note)}</figcaption>
${messages ?? markup`<p class="message">${say.LOST_EXCHANGE}</p>`}</figure>\n`;
}

function retest({ at, verdict, reason, evidence: items }: ReportRetest): Markup {
  return markup`<h4>Retest of ${say.moment(at)}: <span class="verdict">${verdict}</span></h4>
${paragraphs(reason)}${items.map((item) => evidence(item, say.RETEST_ROLES))}`;
}

export function findingArticle(finding: ReportFinding): Markup {
  const { id, title, severity, description, steps, remedy, instances } = finding;
  return markup`<article id="${id}">
<header class="${severity}"><h3><span class="id">${id}</span> ${title}</h3>${severityBadge(severity)}</header>
${say.isDraft(finding) && markup`<p class="notice">${say.DRAFT_NOTICE}</p>`}
${factList(say.findingFacts(finding))}
${description && markup`<h4>Description</h4>${paragraphs(description)}`}
${steps.length > 0 && markup`<h4>Steps to reproduce</h4><ol class="steps">${listItems(steps)}</ol>`}
${remedy && markup`<h4>Remedy</h4>${paragraphs(remedy)}`}
${instances.length > 0 && markup`<h4>Instances</h4>${placeList(instances)}`}
${finding.moreInstances && markup`<p>${say.MORE_INSTANCES}</p>`}
<h4>Evidence</h4>
${finding.evidence.map((item) => evidence(item, say.ROLES))}${finding.retests.map(retest)}</article>\n`;
}
