import { document, labelSelector, list, NOT_EMPTY, record, text, texts } from './parts.js';

export const exceptionSchema = document(
  'PolicyException',
  ['plimsoll.dev/v1'],
  record(
    {
      rules: list(
        'The rules to lift, each as policy/rule or policy/*. A pack stands for all its policies.',
        { type: 'string', pattern: '^[a-z0-9][-a-z0-9.]*/.+$' },
        NOT_EMPTY,
      ),
      match: record({
        namespaces: texts('Only objects in these namespaces.', NOT_EMPTY),
        names: texts('Only objects with these names.', NOT_EMPTY),
        kinds: texts('Only objects of these kinds.', NOT_EMPTY),
        objectSelector: labelSelector,
        users: texts('Only writes by these users, or by members of the groups.', NOT_EMPTY),
        groups: texts('Only writes by members of these groups, or by the users.', NOT_EMPTY),
      }),
      reason: text('Why the rules are lifted. It appears with every result.', { pattern: '\\S' }),
      expires: text('When the exception ends, such as 2030-01-31T18:00:00Z. A bare date means 00:00 UTC.'),
    },
    'rules',
    'match',
    'reason',
    'expires',
  ),
);
