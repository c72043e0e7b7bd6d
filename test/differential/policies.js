// Puts whole policies to the API server, and to Plimsoll as its webhook.
import { FIXTURES, REQUESTS, warningPolicies } from './cases/matching.js';
import { PARAMS, RULES, subjectsOf, VALIDATIONS } from './cases/validations.js';
import { boundToCase } from './documents.js';
import { loads } from './expressions.js';
import { inTurn, pathOf, verdictOf } from './oracle.js';

export const compareLoading = async (oracle, documents) => {
  const answers = await inTurn(documents, (document) => oracle.tryToCreate(document));
  return { native: answers.every(({ status }) => status === 201), plimsoll: loads(documents) !== undefined };
};

export const storeFixtures = (oracle) => oracle.store(...FIXTURES, ...PARAMS);

function send({ plane }, { create, of, method = 'POST', sub, query = 'dryRun=All', body = create, user }) {
  const target = create ? { ...create, metadata: { ...create.metadata, name: '' } } : of;
  const path = [pathOf(target).replace(/\/$/, ''), sub].filter(Boolean).join('/');
  const headers = {
    ...(method === 'PATCH' && { 'content-type': 'application/merge-patch+json' }),
    ...(user && { 'impersonate-user': user, 'impersonate-group': 'system:masters' }),
  };
  return plane.api(`${path}?${query}`, { method, body, headers });
}

/** The verdict of each side on each request, in which every policy that matched has left a warning. */
export const compareMatching = (oracle, round) =>
  oracle.both(warningPolicies(round), Object.entries(REQUESTS), async (request) =>
    verdictOf(await send(oracle, request)),
  );

export function compareValidations(oracle) {
  const documents = Object.entries(VALIDATIONS).flatMap(([name, [spec, ...bindings]]) =>
    boundToCase(name, { rules: RULES, ...spec }, ...bindings),
  );
  const cases = Object.keys(VALIDATIONS).map((name) => [name, subjectsOf(name)]);
  return oracle.both(documents, cases, (subjects) =>
    inTurn(subjects, async (subject) => verdictOf(await oracle.tryToCreate(subject))),
  );
}
