import { request } from 'node:https';
import { text } from 'node:stream/consumers';

/** One HTTPS call. A body that is not text is sent as JSON. Without `ca`, any certificate will do. */
export async function call(url, { body, headers, ca, ...options } = {}) {
  const settings = {
    method: body === undefined ? 'GET' : 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    ca,
    rejectUnauthorized: ca !== undefined,
    ...options,
  };
  const response = await new Promise((resolve, reject) =>
    request(url, settings, resolve)
      .on('error', reject)
      .end(typeof body === 'object' ? JSON.stringify(body) : body),
  );
  const answer = await text(response);
  const isJson = response.headers['content-type']?.startsWith('application/json');
  return {
    status: response.statusCode,
    headers: response.headers,
    warnings: (response.headersDistinct.warning ?? []).map((warning) =>
      JSON.parse(warning.replace(/^299 - /, '')),
    ),
    text: answer,
    body: isJson ? JSON.parse(answer) : undefined,
  };
}
