import { diff } from '../json/diff.js';
import { EditError, removeAt, setAt } from '../json/edit.js';
import { listAt, resolvePointer, startsWith, valueAt, type Path } from '../json/path.js';
import { isObject, jsonEquals, type Json, type JsonObject } from '../json/value.js';
import type { Edit } from '../policy/model.js';
import { applyRepeatably } from './apply-patch.js';
import { FINALIZERS, isTerminating } from './termination.js';

export interface Author {
  readonly policy: string;
  readonly rule: string;
}

/** What a mutation wants at a path. An undefined value is a removal. */
interface Write {
  readonly author: Author;
  readonly path: Path;
  readonly value: Json | undefined;
}

export interface Conflict {
  readonly path: Path;
  readonly winner: Author;
  readonly loser: Author;
}

/** An object during one pass of the mutations, with a record of who wrote where. */
export class Draft {
  readonly conflicts: Conflict[] = [];
  private readonly writes: Write[] = [];

  constructor(
    public object: JsonObject,
    /** Paths that must be left as they are. */
    private readonly frozen: readonly Path[],
  ) {}

  /**
   * Applies all of one rule's edits, or none.
   * @throws EditError
   */
  apply(edits: readonly Edit[], author: Author): void {
    const edited = edits.reduce<Json>((object, edit) => {
      const next = this.edited(object, edit, author);
      return this.isPermitted(object, next) ? next : object;
    }, this.object);
    if (!isObject(edited)) throw new EditError('the result is not an object');
    this.object = edited;
  }

  private edited(object: Json, edit: Edit, author: Author): Json {
    switch (edit.verb) {
      case 'default': {
        const isVacant = isVacantAt(object, edit.path);
        this.note({ ...edit, author }, isVacant);
        return isVacant ? setAt(object, edit.path, edit.value) : object;
      }
      case 'set':
        this.note({ ...edit, author }, true);
        return hasRoomFor(object, edit.path) ? setAt(object, edit.path, edit.value) : object;
      case 'remove':
        this.note({ ...edit, author, value: undefined }, true);
        return removeAt(object, edit.path);
      case 'finalizer': {
        const present = listAt(object, FINALIZERS);
        const isDue =
          !present.includes(edit.name) && (present.length > 0 || isVacantAt(object, FINALIZERS, []));
        return isDue ? setAt(object, FINALIZERS, [...present, edit.name]) : object;
      }
      case 'patch': {
        const patched = applyRepeatably(object, edit.operations);
        for (const { op, path: pointer, value } of edit.operations) {
          const path = resolvePointer(object, pointer);
          const isInsertion = op !== 'replace' && (typeof path.at(-1) === 'number' || path.at(-1) === '-');
          if (op !== 'test' && !isInsertion && jsonEquals(valueAt(patched, path), value))
            this.note({ author, path, value }, true);
        }
        return patched;
      }
    }
  }

  private isPermitted(before: Json, after: Json): boolean {
    if (before === after) return true;
    // The API server refuses a new finalizer on a terminating object, and with it the whole update.
    const gainsFinalizer = () =>
      listAt(after, FINALIZERS).some((name) => !listAt(before, FINALIZERS).includes(name));
    if (isTerminating(before) && gainsFinalizer()) return false;
    return this.frozen.every(
      (path) => diff(valueAt(before, path) ?? null, valueAt(after, path) ?? null).length === 0,
    );
  }

  private note(write: Write, takesEffect: boolean): void {
    for (const earlier of this.writes) {
      if (earlier.author === write.author || !disagree(earlier, write)) continue;
      const [winner, loser] = takesEffect ? [write.author, earlier.author] : [earlier.author, write.author];
      this.conflicts.push({ path: write.path, winner, loser });
    }
    if (takesEffect) this.writes.push(write);
  }
}

/** Whether every parent of `path` is a map or can be made one. A mistyped parent is for validation to report. */
function hasRoomFor(object: Json, path: Path): boolean {
  return path.every((step, depth) => {
    const parent = valueAt(object, path.slice(0, depth)) ?? {};
    return typeof step === 'number' ? valueAt(parent, [step]) !== undefined : isObject(parent);
  });
}

function isVacantAt(object: Json, path: Path, alsoEmpty: Json = null): boolean {
  return jsonEquals(valueAt(object, path) ?? alsoEmpty, alsoEmpty) && hasRoomFor(object, path);
}

/** Two writes disagree if they give one path two values. Adding a key inside the other's map is no quarrel. */
function disagree(a: Write, b: Write): boolean {
  const [outer, inner] = a.path.length <= b.path.length ? [a, b] : [b, a];
  if (!startsWith(inner.path, outer.path)) return false;
  const implied = valueAt(outer.value, inner.path.slice(outer.path.length));
  if (implied === undefined && outer === a && outer.value !== undefined) return false;
  return !jsonEquals(implied, inner.value);
}
