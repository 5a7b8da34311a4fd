export type PointKind = 'path' | 'query' | 'header' | 'cookie' | 'form' | 'json' | 'xml' | 'multipart';

/** A value in a request that can be changed on its own. */
export interface InsertionPoint {
  /** Such as `query:q` or `json:user.name`. It is the same in the masked request and in the real one. */
  id: string;
  kind: PointKind;
  name: string;
  /** As the application reads it, with the encoding of its place undone. */
  value: string;
}

export interface Insertion {
  point: string;
  value: string;
  /** Writes the value as it is, without the encoding of its place. In JSON, it takes the place of the quotes too. */
  raw?: boolean;
  /** Added to the name of a query or form field, as in `[$ne]`. */
  nameSuffix?: string;
}
