import type { VNode } from 'preact';
import { capitalised, FINDING_TONES } from '../../lib/client/words.ts';
import type { Severity } from '../../lib/core/findings/finding.ts';
import './findings.css';

export function SeverityLabel({ severity }: { severity: Severity }): VNode {
  return <span class={`severity ${severity}`}>{capitalised(severity)}</span>;
}

/** A finding's status, or a retest's verdict. */
export function FindingWord({ word }: { word: keyof typeof FINDING_TONES }): VNode {
  return <span class={`status ${FINDING_TONES[word]}`}>{capitalised(word)}</span>;
}
