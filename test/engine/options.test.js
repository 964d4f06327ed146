import { expect, test } from 'vitest';
import { diff } from '../../index.ts';

test.each([
  [{ keys: 'id' }, 'there is no option "keys". Did you mean "key"?'],
  [{ shared_columns: true }, 'Did you mean "sharedColumns"?'],
  [{ key: { name: 'a', nulls: { toString: false } } }, 'cannot be "{ toString: false }"'],
  [{ memory: Object.create(null) }, 'Give a size such as'],
  [{ compare: '' }, '"compare" must be a list of names'],
  [{ equalNull: 'false' }, '"equalNull" must be true or false'],
])('%o is refused when the operator is made', (options, message) => {
  expect(() => diff(options)).toThrow(message);
});
