/** A stored record. The model knows it only as `{{secret:ID}}`. */
export interface Secret {
  id: number;
  value: string;
  /** Where or how it was first found, for the tester: `cookie sid`, `field password`, `JWT`, `added by hand`. */
  label: string;
  /** False once the tester has called it a false match. */
  masked: boolean;
  /** Whether it is masked wherever it appears. A short or plain value is masked only in a credential's position. */
  byValue: boolean;
  /** Where the target or the tester's own browsing has used it. Egress resolves its handle only to these. */
  uses: SecretUse[];
}

export interface SecretUse {
  origin: string;
  /** `cookie sid`, `header x-api-key`, `bearer`, `field csrf`, `query key`; or `response` when it was only handed out. */
  place: string;
}
