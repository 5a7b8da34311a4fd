const CWES = {
  'reflected-xss': 79,
  'stored-xss': 79,
  'dom-xss': 79,
  'sql-injection': 89,
  'nosql-injection': 943,
  'template-injection': 1336,
  'command-injection': 78,
  'path-traversal': 22,
  'open-redirect': 601,
  'header-injection': 113,
  'cors-trust': 942,
  'jwt-unverified': 347,
  'server-side-request': 918,
};

type Place = 'query' | 'path' | 'fragment' | 'form' | 'json' | 'cookie' | 'header';
type Need = 'sign-in' | 'state change' | 'callback';

export interface PlantedFlaw {
  class: keyof typeof CWES;
  cwe: number;
  method: string;
  /** Where the input is sent. A segment that varies is written `:name`. */
  path: string;
  place: Place;
  parameter: string;
  /** `state change` stands for any method but GET. */
  needs: Need[];
  /** The page on which stored input appears. */
  shownAt?: string;
}

function flaw(
  kind: PlantedFlaw['class'],
  route: string,
  place: Place,
  parameter: string,
  ...needs: Need[]
): PlantedFlaw {
  const [method = '', path = ''] = route.split(' ');
  if (method !== 'GET') needs.push('state change');
  return { class: kind, cwe: CWES[kind], method, path, place, parameter, needs };
}

/** What a crawl and an audit from the home page should find on the shop, and not on its twin. */
export const PLANTED_FLAWS: readonly PlantedFlaw[] = [
  flaw('reflected-xss', 'GET /shop/find', 'query', 'q'),
  flaw('reflected-xss', 'GET /shop/sizes', 'query', 'chest'),
  flaw('reflected-xss', 'GET /shop/campaigns/:name', 'path', 'name'),
  { ...flaw('stored-xss', 'POST /shop/reviews', 'form', 'review'), shownAt: '/shop/reviews' },
  { ...flaw('stored-xss', 'PUT /api/shop/trail-name', 'json', 'nickname', 'sign-in'), shownAt: '/shop/club' },
  flaw('dom-xss', 'GET /shop/guides', 'fragment', ''),
  flaw('dom-xss', 'GET /shop/welcome', 'query', 'from'),
  flaw('sql-injection', 'GET /shop/products', 'query', 'category'),
  flaw('sql-injection', 'GET /shop/items/:id', 'path', 'id'),
  flaw('sql-injection', 'GET /shop/nearby', 'cookie', 'region'),
  flaw('sql-injection', 'POST /api/shop/stock', 'json', 'product'),
  flaw('nosql-injection', 'GET /api/shop/trails', 'query', 'level'),
  flaw('nosql-injection', 'POST /api/shop/gift-cards/balance', 'json', 'code'),
  flaw('template-injection', 'GET /shop/gift-note', 'query', 'message'),
  flaw('template-injection', 'POST /shop/engraving', 'form', 'wording'),
  flaw('command-injection', 'GET /shop/parcels', 'query', 'number'),
  flaw('command-injection', 'GET /api/shop/forecast', 'header', 'X-Store'),
  flaw('command-injection', 'POST /shop/labels', 'form', 'owner', 'sign-in'),
  flaw('path-traversal', 'GET /shop/leaflets', 'query', 'file'),
  flaw('path-traversal', 'GET /shop/policies/:name', 'path', 'name'),
  flaw('open-redirect', 'GET /shop/banner', 'query', 'to'),
  flaw('open-redirect', 'POST /shop/region', 'form', 'back'),
  flaw('header-injection', 'GET /shop/price-list', 'query', 'name'),
  flaw('header-injection', 'GET /shop/aisles/:name', 'path', 'name'),
  flaw('cors-trust', 'GET /api/shop/basket', 'header', 'Origin'),
  flaw('cors-trust', 'GET /api/shop/rewards', 'header', 'Origin', 'sign-in'),
  flaw('jwt-unverified', 'GET /api/shop/saved', 'header', 'Authorization'),
  flaw('jwt-unverified', 'GET /shop/compare/table', 'cookie', 'compare_pass'),
  flaw('server-side-request', 'GET /shop/photos', 'query', 'url', 'callback'),
  flaw('server-side-request', 'POST /api/shop/stock-alerts', 'json', 'webhook', 'sign-in', 'callback'),
];

/** Planted for the passive checks. An audit that reports them too is right, and one that does not has missed nothing. */
export const PASSIVE_FLAWS: readonly PlantedFlaw[] = [
  flaw('reflected-xss', 'GET /search', 'query', 'q', 'sign-in'),
  flaw('cors-trust', 'GET /api/profile', 'header', 'Origin', 'sign-in'),
];

/** Whether a report of this weakness, at this path without its query, is about the flaw. */
export function isReportOf({ cwe, path, shownAt }: PlantedFlaw, report: { cwe: number; path: string }): boolean {
  const [fixedPart = '', varying] = path.split(':');
  const isThere = varying ? report.path.startsWith(fixedPart) : report.path === path || report.path === shownAt;
  return isThere && report.cwe === cwe;
}
