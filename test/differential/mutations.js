// Stores objects under MutatingAdmissionPolicies, in the API server and in Plimsoll as its webhook.
import { parseJson } from '../../src/json/codec.js';
import { eventually } from '../support/processes.js';
import { MUTATIONS, RULES } from './cases/mutations.js';
import { bound, boundToCase, namespace } from './documents.js';
import { pathOf, verdictOf } from './oracle.js';

/** Each side writes to a namespace of its own, and the two are alike. */
export const LABS = ['native', 'plimsoll'].map((side) => namespace(side, { env: 'lab' }));

export function documentsOf(name, { rules = RULES, bindings = [], isEverywhere, ...fields }) {
  const spec = Object.fromEntries(
    Object.entries(fields).filter(([key]) => !['subject', 'update', 'sub'].includes(key)),
  );
  return isEverywhere
    ? bound(name, { matchConstraints: { resourceRules: rules }, ...spec }, ...bindings)
    : boundToCase(name, { rules, ...spec }, ...bindings);
}

export function subjectOf({ subject }, place, name) {
  return { ...subject, metadata: { ...subject.metadata, name, namespace: place, labels: { case: name } } };
}

/** Writes the subject, and gives the object that is then stored, or else the refusal. */
export async function outcomeOf(oracle, { update, sub, ...fields }, side, name) {
  const written = subjectOf(fields, side, name);
  // The API server's policies answer 503 until they have read the kind's schema, which they do every few seconds.
  let answer = await eventually(async () => {
    const created = await oracle.create(written);
    return created.status !== 503 && created;
  });
  if (update) answer = await oracle.patch(written, update, sub);
  if (answer.status >= 300) return verdictOf(answer);
  const stored = parseJson((await oracle.plane.api(pathOf(written))).text);
  for (const field of ['namespace', 'uid', 'resourceVersion', 'creationTimestamp'])
    delete stored.metadata[field];
  for (const entry of stored.metadata.managedFields) delete entry.time;
  return stored;
}

export function compareMutations(oracle) {
  const cases = Object.entries(MUTATIONS);
  const documents = cases.flatMap(([name, fields]) => documentsOf(name, fields));
  return oracle.both(documents, cases, (...given) => outcomeOf(oracle, ...given));
}
