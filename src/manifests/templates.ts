/** Tells an unrendered Helm template from YAML that is merely broken. */
import { lineEndOf, lineStartOf } from './lines.js';

export const UNRENDERED = "this is an unrendered Helm template; pipe in the output of 'helm template'";

/** GitHub's `${{ }}` is not one. */
const ACTION =
  /(?<!\$)\{\{-?\s*(?:[.$(]|\/\*|(?:if|range|with|include|template|define|end|toYaml|tpl|default|required|printf|quote)\b)/;

/** The offset of the first template action. */
export const templateAt = (text: string): number | undefined => ACTION.exec(text)?.index;

/** The action that explains a syntax error: one on its line or the line before, or one that starts a line. */
export function templateNear(text: string, offset: number): number | undefined {
  const from = lineStartOf(text, text.slice(0, lineStartOf(text, offset)).trimEnd().length);
  const near = templateAt(text.slice(from, lineEndOf(text, offset)));
  return near === undefined ? /^\{\{/m.exec(text)?.index : from + near;
}
