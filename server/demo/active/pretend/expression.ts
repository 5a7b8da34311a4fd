import jsep from 'jsep';

type Value = string | number | boolean;
export type Variables = ReadonlyMap<string, string>;

const OPERATORS: Record<string, (left: Value, right: Value) => Value> = {
  '+': (a, b) => (typeof a === 'string' || typeof b === 'string' ? `${a}${b}` : Number(a) + Number(b)),
  '-': (a, b) => Number(a) - Number(b),
  '*': (a, b) => Number(a) * Number(b),
  '/': (a, b) => Number(a) / Number(b),
  '%': (a, b) => Number(a) % Number(b),
  '**': (a, b) => Number(a) ** Number(b),
  '<': (a, b) => a < b,
  '>': (a, b) => a > b,
  '==': (a, b) => String(a) === String(b),
  '!=': (a, b) => String(a) !== String(b),
  '&&': (a, b) => a && b,
  '||': (a, b) => a || b,
};

/** Works out literals, variables and operators. There are no calls and no members, so it reaches nothing else. */
export function evaluate(source: string, variables: Variables = new Map()): Value {
  function valueOf(node: jsep.Expression): Value {
    if (is(node, 'Literal')) return typeof node.value === 'object' ? '' : node.value;
    if (is(node, 'Identifier')) return variables.get(node.name) ?? '';
    if (is(node, 'ConditionalExpression')) return valueOf(valueOf(node.test) ? node.consequent : node.alternate);
    if (is(node, 'UnaryExpression') && node.operator === '!') return !valueOf(node.argument);
    if (is(node, 'UnaryExpression')) return operate(node.operator, 0, Number(valueOf(node.argument)));
    if (is(node, 'BinaryExpression')) return operate(node.operator, valueOf(node.left), valueOf(node.right));
    throw new Error(`Unexpected ${node.type}`);
  }
  return valueOf(jsep(source));
}

function operate(operator: string, left: Value, right: Value): Value {
  const apply = OPERATORS[operator];
  if (!apply) throw new Error(`Unexpected ${operator}`);
  return apply(left, right);
}

function is<Type extends jsep.ExpressionType>(
  node: jsep.Expression,
  type: Type,
): node is Extract<jsep.CoreExpression, { type: Type }> {
  return node.type === type;
}
