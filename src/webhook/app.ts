import type { ServerResponse } from 'node:http';
import express, { type Express, type RequestHandler } from 'express';
import type { Logger } from 'pino';
import type { Context } from '../engine/context.js';
import { denies } from '../engine/decision.js';
import { mutateNatively } from '../engine/mutate-native.js';
import { mutate, mutateOwn } from '../engine/mutate.js';
import { validate } from '../engine/validate.js';
import { formatPath } from '../json/path.js';
import type { AdmissionRequest } from '../policy/model.js';
import type { PolicySet } from '../policy/policy-set.js';
import { readBody } from './body.js';
import type { Metrics } from './metrics.js';
import { versionsOf } from './native-hooks.js';
import { responseTo, type Verdict } from './response.js';
import { decodeReview, Refusal, type ReviewRequest } from './review.js';

/** What the routes depend on. */
export interface Service {
  /** The policies in force; undefined until they, and what they need of the cluster, are known. */
  policies: PolicySet | undefined;
  /** Ready once the API server also trusts this server's certificate. */
  phase: 'starting' | 'ready' | 'draining';
  contextOf: (set: PolicySet, request: AdmissionRequest) => Context | Promise<Context>;
  readonly metrics: Metrics;
  readonly log: Logger;
}

type Judge = (set: PolicySet, request: AdmissionRequest, context: Context) => Verdict;

export function createApp(service: Service): Express {
  const app = express().disable('x-powered-by').disable('etag');
  app.post('/validate', reviewing('validate', validate, service));
  app.post('/mutate', reviewing('mutate', mutate, service));
  // With MutatingAdmissionPolicies, the registration asks for the two halves of `/mutate` apart.
  app.post('/mutate/own', reviewing('mutate', mutateOwn, service));
  app.post('/mutate/native/:versions', (incoming, response, next) => {
    const judge: Judge = (...given) =>
      mutateNatively(...given, (policy) => versionsOf(policy) === incoming.params.versions);
    return reviewing('mutate', judge, service)(incoming, response, next);
  });
  app.get('/healthz', (_request, response) => sendText(response, 200, 'ok'));
  app.get('/readyz', (_request, response) =>
    sendText(response, service.phase === 'ready' ? 200 : 503, service.phase),
  );
  app.get('/metrics', async (_request, response) => {
    const { registry } = service.metrics;
    send(response, 200, registry.contentType, await registry.metrics());
  });
  app.all(['/validate', '/mutate'], (_request, response) =>
    sendText(response.setHeader('allow', 'POST'), 405, 'send an AdmissionReview by POST'),
  );
  app.use((_request, response) => sendText(response, 404, 'not found'));
  return app;
}

/** The one way out for every review, whatever happens to it. */
function reviewing(webhook: string, judge: Judge, service: Service): RequestHandler {
  return async (incoming, response) => {
    try {
      const body = await readBody(incoming);
      const started = performance.now();
      const request = decodeReview(body);
      const set = service.policies;
      if (!set) throw new Refusal(503, 'the policies are not known yet');
      const verdict = judge(set, request, await service.contextOf(set, request));
      const review = {
        apiVersion: 'admission.k8s.io/v1',
        kind: 'AdmissionReview',
        response: responseTo(request.uid, verdict),
      };
      // A connection that stays open would keep bringing calls to a pod that is going away.
      if (service.phase === 'draining') response.setHeader('connection', 'close');
      send(response, 200, 'application/json', JSON.stringify(review));
      record(service, request, { webhook, verdict, seconds: (performance.now() - started) / 1000 });
    } catch (error) {
      const refusal = error instanceof Refusal ? error : new Refusal(500, 'the review could not be judged');
      service.metrics.countReview(webhook, refusal.status < 500 ? 'malformed' : 'failed');
      // An unforeseen error's message could quote the object, so only its type and its frames are logged.
      const stack =
        refusal === error || !(error instanceof Error)
          ? undefined
          : [error.name, ...(error.stack?.match(/^ {4}at .*/gm) ?? [])];
      service.log[stack ? 'error' : 'warn']({ webhook, status: refusal.status, stack }, refusal.message);
      if (refusal.status === 413) response.setHeader('connection', 'close');
      sendText(response, refusal.status, refusal.message);
    }
  };
}

/** Logs name rules and fields. Messages quote values, so they go to the writer alone. */
function record(
  { metrics, log }: Service,
  request: ReviewRequest,
  answer: { webhook: string; verdict: Verdict; seconds: number },
): void {
  const { webhook, verdict, seconds } = answer;
  const findings = verdict.findings.filter(({ outcome }) => outcome !== 'pass');
  const outcome = findings.some(denies) ? 'denied' : verdict.changes?.length ? 'patched' : 'allowed';
  metrics.countReview(webhook, outcome, seconds);
  for (const finding of findings) metrics.countFinding(finding);

  const level = findings.length > 0 ? 'info' : 'debug';
  if (!log.isLevelEnabled(level)) return;
  const { uid, operation, kind, namespace, name, userInfo, dryRun } = request;
  const results = findings.slice(0, 20).map(({ policy, rule, outcome: result, field }) => ({
    policy,
    rule,
    result,
    field: field && formatPath(field),
  }));
  log[level](
    {
      webhook,
      uid,
      operation,
      kind: kind.kind,
      namespace,
      object: name,
      user: userInfo.username,
      dryRun,
      results,
    },
    outcome,
  );
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(body) }).end(body);
}

const sendText = (response: ServerResponse, status: number, text: string) =>
  send(response, status, 'text/plain; charset=utf-8', `${text}\n`);
