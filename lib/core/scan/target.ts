import { z } from 'zod';

const point = z.object({
  id: z.string(),
  kind: z.enum(['path', 'query', 'header', 'cookie', 'form', 'json', 'xml', 'multipart']),
  name: z.string(),
  /** What probes are built on. It is empty where the real value is a secret. */
  value: z.string(),
  /** `ambient` is sent to every route, as a cookie is. `doubtful` is a path segment that may be no value at all. */
  role: z.enum(['input', 'ambient', 'doubtful']),
});
export type Point = z.infer<typeof point>;

/** One sample of a route, and where it takes input. All of it is masked. */
export const target = z.object({
  /** The recorded exchange that probes are made from. */
  id: z.int(),
  origin: z.string(),
  /** `GET /orders/{id}` */
  route: z.string(),
  writes: z.boolean(),
  /** It is sent as a visitor, so that it can neither end nor replace anyone's session. */
  signsIn: z.boolean(),
  /** It carries a CSRF token. */
  guarded: z.boolean(),
  points: z.array(point),
  /** Fragments with which its page has been shown, each with its `#`. */
  fragments: z.array(z.string()),
});
export type Target = z.infer<typeof target>;

const PLACES: Record<Point['kind'], string> = {
  path: 'path segment',
  query: 'parameter',
  header: 'header',
  cookie: 'cookie',
  form: 'field',
  json: 'JSON field',
  xml: 'XML field',
  multipart: 'field',
};

/** `parameter q` */
export function describePoint({ kind, name, id }: Point): string {
  return `${PLACES[kind]} ${(kind === 'path' ? id.slice('path:'.length) : name).slice(0, 60)}`;
}

export function isNumeric({ value }: Point): boolean {
  return /^-?\d+(?:\.\d+)?$/.test(value);
}
