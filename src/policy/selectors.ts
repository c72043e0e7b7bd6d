import { textAt } from '../json/path.js';
import type { Json } from '../json/value.js';
import type { LabelSelector } from './specs.js';

export const selectsEverything = (selector: LabelSelector | undefined): boolean =>
  !selector || (Object.keys(selector.matchLabels ?? {}).length === 0 && !selector.matchExpressions?.length);

export function selects({ matchLabels = {}, matchExpressions = [] }: LabelSelector, object: Json): boolean {
  const label = (key: string) => textAt(object, ['metadata', 'labels', key]);
  return (
    Object.entries(matchLabels).every(([key, value]) => label(key) === value) &&
    matchExpressions.every(({ key, operator, values = [] }) => {
      const value = label(key);
      const isHeld = value !== undefined && (operator.endsWith('In') ? values.includes(value) : true);
      return isHeld === (operator === 'In' || operator === 'Exists');
    })
  );
}
