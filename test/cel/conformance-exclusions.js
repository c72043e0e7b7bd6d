const PROTOBUF =
  /TestAllTypes|TestRequired|GlobalEnum|Value\{|cel\.expr\.|google\.protobuf\.(?!(?:Timestamp|Duration)\b(?!\{))|"(?:objectValue|messageType|wrapper)"/;

/**
 * Kubernetes enables version 2 of cel-go's string library, and these describe later versions.
 * The differential test confirms each against the API server.
 */
export const LATER_STRING_LIBRARY =
  /^string_ext\/(?:value_errors\/(?:last)?indexof_out_of_range|format\/(?:scientific notation|default precision for scientific|dyntype (?:support for (?:scientific|lists|maps)|NaN)|(?:positive|negative) infinity|NaN support for (?:decimal|scientific)|(?:list|map) support))/;

/** The specification wants an error where cel-go, and so the API server, gives a value. */
export const API_SERVER_DIFFERS =
  /^optionals\/optionals\/map_(?:null_entry_no_such_key|present_key_invalid_field)$|^fields\/.*\/map_value_repeat_key/;

/** Why a conformance test does not apply to Kubernetes CEL, in the words of docs/cel.md. */
export function exclusionOf({ path, expr, bindings, typeEnv, value, typedResult }) {
  if (/^(?:math|encoders|bindings|block|proto2)_ext\//.test(path))
    return 'Need a library that Kubernetes does not enable';
  if (PROTOBUF.test(JSON.stringify([expr, bindings, typeEnv, value, typedResult])))
    return 'Need protobuf messages';
  if (LATER_STRING_LIBRARY.test(path)) return 'Need a later string library than Kubernetes enables';
  if (API_SERVER_DIFFERS.test(path)) return 'Fail in the API server too';
  return undefined;
}

/** The tests of a suite, each with its path. */
export const flatten = (suite, path = []) => [
  ...(suite.tests ?? []).map(({ original }) => ({ ...original, path: [...path, original.name].join('/') })),
  ...(suite.suites ?? []).flatMap((child) => flatten(child, [...path, child.name])),
];
