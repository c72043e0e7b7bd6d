package main

# conftest gives the manifest itself, and the API server a review of it.
pod := object.get(input, ["request", "object"], input)

deny contains "has-an-app" if not pod.metadata.labels.app

deny contains "team-is-a-word" if {
	team := pod.metadata.labels.team
	not regex.match(`^[a-z][a-z0-9-]*$`, team)
}

deny contains "own-registry" if {
	some container in pod.spec.containers
	not startswith(container.image, "example.com/")
}

deny contains "no-latest" if {
	some container in pod.spec.containers
	endswith(container.image, ":latest")
}

deny contains "memory-limit" if {
	some container in pod.spec.containers
	not container.resources.limits.memory
}

deny contains "cpu-request" if {
	some container in pod.spec.containers
	not container.resources.requests.cpu
}

deny contains "not-privileged" if {
	some container in pod.spec.containers
	container.securityContext.privileged
}

deny contains "no-host-network" if pod.spec.hostNetwork

deny contains "no-host-path" if {
	some volume in pod.spec.volumes
	volume.hostPath
}

deny contains "not-root" if not pod.spec.securityContext.runAsNonRoot

review := {
	"apiVersion": "admission.k8s.io/v1",
	"kind": "AdmissionReview",
	"response": {
		"uid": input.request.uid,
		"allowed": count(deny) == 0,
		"status": {"message": concat(", ", deny)},
	},
}
