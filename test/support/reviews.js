import jsonpatch from 'jsonpatch';
import { requestFor } from '../../src/manifests/request.js';
import { PolicySet } from '../../src/policy/policy-set.js';

/** The AdmissionReview that an API server would send for a write. */
export const reviewOf = (object, oldObject = null, more = {}) => ({
  apiVersion: 'admission.k8s.io/v1',
  kind: 'AdmissionReview',
  request: { uid: 'a-uid', ...requestFor({ object, oldObject }, new PolicySet([])), ...more },
});

export const patchOf = ({ patch }) => Buffer.from(patch, 'base64').toString();

export const patched = (object, response) =>
  response.patch ? jsonpatch.apply_patch(object, JSON.parse(patchOf(response))) : object;
