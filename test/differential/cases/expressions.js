// Expressions by library, one to a line. `object.spec` is SPEC.
export const SPEC = {
  s: 'text',
  i: 3,
  d: 1.5,
  b: true,
  big: 9007199254740993n,
  ints: [3, 1, 2],
  texts: ['b', 'a'],
  mixed: [1, 'a', 2.5],
  numbers: [1, 2.5],
  empty: [],
  nested: [[1], [2, [3]]],
  m: { k: 'v' },
  deep: { list: [{ a: 1 }, { b: 2 }], 'x-y': 1, namespace: 'n' },
  holes: [null],
};

/** `$` stands for `object.spec`. */
export const lines = (...template) =>
  String.raw(...template)
    .trim()
    .split(/\s*\n\s*/)
    .map((line) => line.replace(/\$(?=\.[a-z?]|\[)/g, 'object.spec'));

/** Each form with each text for `@`. The sum keeps the API server from computing it on load. */
export const over = (forms, texts) =>
  [forms]
    .flat()
    .flatMap((form) => texts.map((text) => form.replaceAll('@', () => `(${JSON.stringify(text)} + '')`)));

export const words = (text) => ['', ...text.trim().split(/\s+/)];

export const LANGUAGE = {
  operators: lines`
    $.i + 1
    $.big + 2
    $.big == 9007199254740992
    $.big > 9007199254740992.0
    $.big * $.big
    -9223372036854775808 - $.i
    -(-9223372036854775805 - $.i)
    $.i / 0
    $.i % 0
    -7 / $.i + -7 % $.i
    $.d / 0.0
    0u - uint($.i)
    $.i + $.d
    $.s + 1
    $.b + 1
    $.m + $.m
    $.d % 2
    -$.s
    !$.s
    $.s < 1
    $.m < $.m
    $.holes[0] < 1
    $.i < 3.5 && $.i == 3.0 && 1u < 2
    $.s == 1
    $.ints == [3.0, 1.0, 2.0]
    $.ints + $.texts
    'é' < '😀' && '\uFFFD' < '😀'
    b'a' + b'\x62'
    $.i in $.ints
    'k' in $.m
    1 in $.m
    1 in $.s
    $.i in [1.0, 3.0]
    $.m in ['a']
    $.none in ['a']
    $.none in []
    $.s * 2
    $.m - 1
    dyn(duration('1s')) * 2
    $.none || true
    $.none && false
    $.none || $.other
    $.s || false
    $.s && $.none
    $.s ? 1 : 2
    $.b ? 1 : $.none
    size($.s) + size($.m) + $.ints.size() + size('é😀') + size(b'é')
    size($.i)
    $.holes[0].size()
    double('NaN') < $.d
    double('NaN') == double('NaN')
  `,
  fields: lines`
    $.none
    $.none.deeper
    $.s.field
    $.i.field
    $.ints.field
    $.holes[0].field
    $.ints[3]
    $.ints[-1]
    $.ints[dyn(1.0)]
    $.ints[$.d]
    $.ints[$.s]
    $.ints[dyn(1u)]
    $.m['none']
    $.m[1]
    $.m[$.m]
    $.ints[$.ints]
    $.s[0]
    $.deep['x-y']
    $.deep.namespace
    $.deep.__namespace__
    $.m.constructor
    has($.none)
    has($.none.deeper)
    has($.s.field)
    has($.ints.field)
    has($.holes[0].field)
    has(oldObject.spec)
    oldObject.spec
    oldObject == null
    {'a': 1}['b']
    {1: 'a', 2: 'b'}[$.i]
    {'a': 1, 'a': 2}
    {string($.s): 1, 'text': 2}
    [request.operation, request.name, request.namespace, request.kind.kind, request.resource.resource]
    request.subResource
    has(request.subResource)
    request.userInfo.extra
    namespaceObject.metadata.labels
    namespaceObject.metadata.annotations
    namespaceObject.metadata.UID
    has(dyn(namespaceObject).kind)
    has(dyn(namespaceObject).metadata.managedFields)
    [dyn(namespaceObject.status.phase), dyn(namespaceObject.spec.finalizers)]
  `,
  macros: lines`
    $.ints.all(x, x > 0)
    $.mixed.all(x, x > 0)
    $.mixed.all(x, x > 2)
    $.mixed.exists(x, x > 2)
    $.mixed.exists_one(x, x > 2)
    $.ints.exists_one(x, x > 2)
    $.ints.all(x, x)
    $.ints.filter(x, x)
    $.deep.list.all(x, x.c == 1 || x.a == 1)
    $.deep.list.exists(x, x.b == 1 || x.a == 2)
    $.deep.list.map(x, x.a)
    $.ints.map(x, x > 1, x * 2)
    $.ints.filter(x, x != 1)
    $.m.map(k, k + $.m[k])
    $.s.all(x, true)
    $.i.map(x, x)
    $.holes[0].exists(x, true)
    $.empty.all(x, false)
    $.ints.map(x, $.ints.filter(x, x > 2).size() + x)
    $.ints.all(i, v, i < v)
    $.m.exists(k, v, k == 'k' && v == 'v')
    $.ints.existsOne(i, v, i == v)
    $.ints.exists_one(i, v, i == v)
    $.s.all(i, v, true)
    $.ints.transformList(i, v, i + v)
    $.ints.transformList(i, v, i > 0, v)
    $.ints.transformMap(i, v, v * 2)
    $.m.transformMap(k, v, k == 'k', v + v)
    $.m.transformMapEntry(k, v, {v: k})
    $.ints.transformMapEntry(i, v, i > 0, {v: i})
    $.ints.transformMapEntry(i, v, {'same': v})
  `,
  conversions: [
    ...lines`
      [1e5, 1e6, 123456789.0, 1e20, 1e21, 1e-4, 1e-5, 0.1, -0.0, 2.0, 1.0 / 0.0].map(x, string(x))
      [string(1u), string(true), string(b'ab'), string($.big)]
      string(b'\xff' + b'')
      string($.m)
      string($.holes[0])
      int($.ints)
      int($.b)
      bool($.i)
      bytes($.i)
      double($.m)
      [int($.d), int(-$.d), int(uint($.d))]
      int($.d * 1e19)
      uint(-$.i)
      uint(-$.d)
      int(18446744073709551615u + 0u)
      string(double($.big))
      [$.i, $.d, $.m, $.ints, $.holes[0], dyn(type($.s))].map(x, type(x))
      type($.i) == int && type($.s) != bytes
      bytes($.s)
    `,
    ...over(['int(@)', 'uint(@)'], words('12 +12 -12 012 0x1f 1_000 1.0 9223372036854775808')),
    ...over('string(double(@))', words('1 .5 5. 1e3 1e999 -Inf infinity nan +nan 0x1p-2 1_0 1,5')),
    ...over('bool(@)', words('true True TRUE t 1 tRuE yes 0 F')),
  ],
  time: [
    ...over('string(duration(@))', words('0 1h30m -1.5s +.5ms 1µs 1ns 1d 1 1.s .s 2562048h 100000h1ns')),
    ...over(
      'string(timestamp(@))',
      words(`2024-02-29T23:59:59Z 2023-02-29T00:00:00Z 2024-01-01T01:02:03.120+05:30 2024-01-01 2024-01-01t00:00:00z
        2024-01-01T24:00:00Z 2024-01-01T00:00:60Z 2024-01-01T1:00:00Z 2024-01-01T00:00:00,5Z 0000-01-01T00:00:00Z`),
    ),
    ...'FullYear Month Date DayOfMonth DayOfWeek DayOfYear Hours Minutes Seconds Milliseconds'
      .split(' ')
      .flatMap((part) =>
        ['', "'Asia/Kolkata'", "'-03:30'"].map(
          (zone) => `timestamp('2024-12-31T22:45:06.789+01:00').get${part}(${zone})`,
        ),
      ),
    ...over("timestamp('2024-01-01T00:00:00Z').getMinutes(@)", words('Mars/Base -00:30 1:x')),
    ...lines`
      [duration('3723456ms')].map(d, [d.getHours(), d.getMinutes(), d.getSeconds(), d.getMilliseconds()])
      timestamp('2024-01-02T00:00:00Z') - timestamp('2024-01-01T00:00:00+02:00')
      timestamp('9999-12-31T23:59:59Z') + duration('1s')
      timestamp('9999-12-31T23:59:59Z') - timestamp('0001-01-01T00:00:00Z')
      duration('2562047h') + duration('1h')
      duration('1h') - duration('1m') < duration('1h')
      [int(timestamp('2024-01-01T00:00:00Z')), int(duration('2s'))]
      timestamp($.i)
      timestamp($.big)
      timestamp($.d)
      duration($.i)
      $.s.getHours()
      timestamp(object.metadata.creationTimestamp) > timestamp(0)
    `,
  ],
  optionals: lines`
    $.?none.orValue('other')
    $.?s.orValue('other')
    $.?none.deeper.hasValue()
    $.?m.none.hasValue()
    $.?s.field.hasValue()
    $.s.?field.hasValue()
    $.?ints.field.hasValue()
    $.?holes[0].field.hasValue()
    $.holes[0].?field.hasValue()
    oldObject.?spec.hasValue()
    oldObject.?spec.s.orValue('none')
    $.none.?field.hasValue()
    $.ints[?7].hasValue()
    $.ints[?-1].hasValue()
    $.m[?'k'].value()
    $.s[?0].hasValue()
    $.?none.value()
    $.holes[?0].orValue(1)
    $.?none.or($.?s).value()
    $.s.orValue('other')
    $.s.or($.?i)
    $.s.hasValue()
    $.s.value()
    has($.?m.k)
    has($.?none.k)
    [?$.?none, ?$.?s]
    {?'a': $.?none, ?'b': $.?s}
    $.?s.optMap(s, s + s).value()
    $.?none.optMap(s, s + s).hasValue()
    $.?m.optFlatMap(m, m.?none).hasValue()
    [dyn(0), dyn(''), dyn([]), dyn({}), dyn(null), dyn(false), dyn(0.0), dyn(1)].map(x, optional.ofNonZeroValue(x).hasValue())
    optional.of(1) == optional.of(1) && optional.none() != optional.of(1)
    $.?s == 'text'
    $.?s == optional.of('text')
    [$.ints.first().value(), $.ints.last().value()]
    $.empty.first().hasValue()
    optional.unwrap([$.?s, $.?none])
    [$.?s, $.?none].unwrapOpt()
    optional.unwrap($.ints)
    type($.?s)
  `,
  cost: lines`
    'x'.replace('x', 'xxxxxxxxxx').replace('x', 'xxxxxxxxxx').split('').all(a, $.ints.all(b, a != b))
    ['xxxxxxxxxx'.replace('x', 'xxxxxxxxxx').split('')].all(l, l.all(a, l.all(b, l.all(c, a == c))))
    ['xxxxxxxxxx'.replace('x', 'xxxxxxxxxx').split('')].all(l, l.all(a, l.all(b, l.all(c, a == c)))) || true
    ['xxxxxxxxxx'.replace('x', 'xxxxxxxxxx').split('')].all(l, l.all(a, l.all(b, a == b)))
  `,
  'checks on load': lines`
    1 +
    1 == 1.0
    1 < 1.5
    1 + 1.0
    'a' == null
    [1] == null
    [1, 'a']
    [[1], ['a']]
    [[], [1]]
    [1, null]
    {'a': 1, 'b': 'c'}
    {'a': 1, 2: 1}
    true ? 1 : 'a'
    true ? 'a' : null
    true ? $.s : null
    unknown
    params
    variables.none
    request.uid
    request.object
    request.name == 1
    request.userInfo == null
    namespaceObject.metadata.uid
    namespaceObject == null
    math.greatest(1, 2)
    base64.encode(b'a')
    cel.bind(x, 1, x)
    'abc'.reverse()
    jsonpatch.escapeKey('a/b')
    Object{}
    quantity('1').sign()
    has($['s'])
    has(object)
    $.ints.existsOne(x, true)
    $.ints.all(x, x, true)
    $.ints.all(1, true)
    'a'.all(x, true)
    $.s.matches('(?=a)')
    $.s.find('(')
    duration('1d')
    timestamp('today')
    int('one')
    uint(-1)
    9223372036854775808
    '\q'
    r'\q' + """a"b""" + '\101\x41\u0041'
    0x1F + -0x1
    .5 + 1e3
    [1, 2,].size() + {'a': 1,}.size()
    - -1
    !!true
    $.in
    $.if
    .object.spec.s
    '%d'.format(['a'])
    '%d %d'.format([1])
    '%d'.format([1, 2])
    '%q'.format([1])
    '%s %d'.format(['a', 1])
    '%f'.format([1])
    '%s'.format([$.?s])
    '%x %b %f %s'.format(['a', true, 'NaN', {}])
    '%d%%'.format([$.i])
    type(url('/a')) == kubernetes.URL
    type(ip('::1')) == net.IP
    type(duration('1s')) == google.protobuf.Duration
  `,
};

/** The API server's checker refuses these. They have a plain meaning, so Plimsoll runs them, as docs/cel.md says. */
export const ONLY_IN_PLIMSOLL = lines`
  [1, $.s]
  {'a': $.s, 'b': 'c'}
  request['name']
  size(request)
  namespaceObject.spec.none
`;
