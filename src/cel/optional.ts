import { equals } from './equality.js';
import { Boxed, type Value } from './values.js';

export class Optional extends Boxed {
  static readonly none = new Optional(undefined);

  static of(value: Value | undefined): Optional {
    return value === undefined ? Optional.none : new Optional(value);
  }

  readonly typeName = 'optional_type';

  private constructor(readonly value: Value | undefined) {
    super();
  }

  equals(other: Value): boolean {
    if (!(other instanceof Optional)) return false;
    if (this.value === undefined || other.value === undefined) return this.value === other.value;
    return equals(this.value, other.value);
  }
}
