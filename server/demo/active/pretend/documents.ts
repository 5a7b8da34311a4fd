import { RE2JS } from 're2js';
import type { Options } from 'sift/lib/core.js';
import * as sift from 'sift/lib/index.js';

const MAX_QUERY_LENGTH = 500;

/** Matches in linear time, so that no pattern can stall the process. */
function $regex(pattern: string, owner: unknown, options: Options): sift.EqualsOperation<unknown> {
  const compiled = RE2JS.compile(pattern);
  return new sift.EqualsOperation((value: unknown) => compiled.matcher(String(value)).find(), owner, options);
}

/** `$where` is left out, because it runs JavaScript. */
const { $eq, $ne, $gt, $gte, $lt, $lte, $in, $nin, $exists, $not, $and, $or, $nor, $type, $options } = sift;
const operations = {
  $eq,
  $ne,
  $gt,
  $gte,
  $lt,
  $lte,
  $in,
  $nin,
  $exists,
  $not,
  $and,
  $or,
  $nor,
  $type,
  $options,
  $regex,
};

/** Finds documents with MongoDB's query language, and throws on a query that it cannot read. */
export function find<Document>(documents: Document[], query: Record<string, unknown>): Document[] {
  if (JSON.stringify(query).length > MAX_QUERY_LENGTH) throw new Error('The query is too long.');
  const matches = sift.createQueryTester<unknown>(query, { operations });
  return documents.filter((document) => matches(document));
}
