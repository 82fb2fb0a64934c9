# Objects for the defaults that changes to the seeds seldom reach. Their answers are always kept.
apiVersion: v1
kind: List
items:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: dials.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {plural: dials, kind: Dial}
    versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {a: {type: number, default: 0.000001, enum: [0.000001], example: 0.000001}}}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: noted, annotations: {a: b, autoscaling.alpha.kubernetes.io/metrics: "[]"}}
  spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: covered, labels: {app: a}}
  spec:
    resources: {requests: {cpu: 1}}
    containers: [{name: a, image: a, resources: {requests: {cpu: 1}, limits: {cpu: 2}}}]
    affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, mismatchLabelKeys: [app]}]}}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: outward}
  spec: {egress: [{ports: [{port: 53}]}]}
