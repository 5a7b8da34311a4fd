import { type DocumentNode, Kind, parse, type TypeNode } from 'graphql/language';
import { GraphQLError } from 'graphql/error';
import type { Effort } from '../select/effort.ts';
import { type Fields, fieldsOf, listOf, type Reading, type Stated, textOf } from './loose.ts';

const ROOTS = { query: 'Query', mutation: 'Mutation', subscription: 'Subscription' };
const MAX_WRAPPERS = 10;

function stated(kind: string, field: string, returns: string, args: readonly { name: string; type: string }[]): Stated {
  return {
    method: 'POST',
    base: '',
    path: '',
    operation: `${kind} {${field}}`,
    summary: `returns ${returns}`,
    parameters: args.map(({ name, type }) => ({
      place: 'argument',
      name,
      type: type.replace(/!$/, ''),
      required: type.endsWith('!'),
    })),
  };
}

const reading = (operations: Stated[]): Reading => ({ format: 'GraphQL', operations, notes: new Set() });

function introspectedType(type: unknown, depth = 0): string {
  const { kind, name, ofType } = fieldsOf(type);
  if (name || depth > MAX_WRAPPERS) return textOf(name);
  const inner = introspectedType(ofType, depth + 1);
  return kind === 'LIST' ? `[${inner}]` : `${inner}${kind === 'NON_NULL' ? '!' : ''}`;
}

export function readIntrospection(schema: Fields, effort: Effort): Reading {
  const types = listOf(schema.types).map(fieldsOf);
  const operations = Object.entries(ROOTS).flatMap(([kind, usual]) => {
    const root = fieldsOf(schema[`${kind}Type`]).name ?? usual;
    const fields = listOf(types.find(({ name }) => name === root)?.fields).map(fieldsOf);
    return fields.map(({ name, type, args }) => {
      effort.spend(1 + listOf(args).length);
      const named = listOf(args)
        .map(fieldsOf)
        .map((argument) => ({ name: textOf(argument.name), type: introspectedType(argument.type) }));
      return stated(kind, textOf(name), introspectedType(type), named);
    });
  });
  return reading(operations);
}

function writtenType(type: TypeNode): string {
  if (type.kind === Kind.NAMED_TYPE) return type.name.value;
  return type.kind === Kind.LIST_TYPE ? `[${writtenType(type.type)}]` : `${writtenType(type.type)}!`;
}

function parseSchema(text: string): DocumentNode {
  try {
    return parse(text, { noLocation: true, maxTokens: 1_000_000 });
  } catch (cause) {
    // The parser's own message may quote the text.
    const line = cause instanceof GraphQLError ? cause.locations?.[0]?.line : undefined;
    throw new Error(`This GraphQL schema cannot be read${line ? ` at line ${line}` : ''}.`, { cause });
  }
}

export function readSchemaLanguage(text: string): Reading {
  const { definitions } = parseSchema(text);
  const renamed = definitions.flatMap((node) => ('operationTypes' in node ? (node.operationTypes ?? []) : []));
  const types = definitions.filter(
    (node) => node.kind === Kind.OBJECT_TYPE_DEFINITION || node.kind === Kind.OBJECT_TYPE_EXTENSION,
  );
  const operations = Object.entries(ROOTS).flatMap(([kind, usual]) => {
    const root = renamed.find(({ operation }) => operation === kind)?.type.name.value ?? usual;
    const fields = types.flatMap((type) => (type.name.value === root ? (type.fields ?? []) : []));
    return fields.map((field) => {
      const args = (field.arguments ?? []).map(({ name, type }) => ({ name: name.value, type: writtenType(type) }));
      return stated(kind, field.name.value, writtenType(field.type), args);
    });
  });
  return reading(operations);
}
