export type PointKind = 'path' | 'query' | 'header' | 'cookie' | 'form' | 'json' | 'xml' | 'multipart';

/** A value in a request that can be changed on its own. */
export interface InsertionPoint {
  /** Such as `query:q`, `json:user.name` or, for a name's second use, `json:ids#2`. It comes from the masked request. */
  id: string;
  kind: PointKind;
  name: string;
  /** As the application reads it, with the encoding of its place undone. */
  value: string;
}

export interface Insertion {
  point: string;
  value: string;
  /**
   * Writes the value without the encoding of its place. In JSON, it takes the place of the quotes too. In a URL, what a
   * browser cannot send as it is still gets percent-encoded.
   */
  raw?: boolean;
  /** Added to the name of a query or form field, as in `[$ne]`. */
  nameSuffix?: string;
}
