# One object of each kind that a new server has none of. The other tests also start from these.
{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: seed}, data: {a: "<é>"}, binaryData: {b: AP8=}}
- {apiVersion: v1, kind: Namespace, metadata: {name: seed}}
- {apiVersion: v1, kind: Secret, metadata: {name: seed}, stringData: {a: b, empty: ""}}
- apiVersion: v1
  kind: Pod
  metadata: {name: seed}
  spec: &pod
    containers:
    - name: web
      image: example.com/web:1
      env: [{name: A, value: "1"}, {name: B, value: "2"}]
      ports: [{containerPort: 53, protocol: TCP}, {containerPort: 80, name: http}]
      resources: {requests: {cpu: 0.25, memory: 1.5Gi}}
      readinessProbe: {httpGet: {port: http}}
    - {name: log, image: example.com/log:1}
    volumes: [{name: tmp, emptyDir: {}}]
- {apiVersion: v1, kind: PodTemplate, metadata: {name: seed}, template: &template {metadata: {labels: {app: web}}, spec: *pod}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: seed}, spec: {template: *template}}
- {apiVersion: v1, kind: Service, metadata: {name: seed}, spec: {ports: [{port: 80, targetPort: http}]}}
- {apiVersion: v1, kind: Endpoints, metadata: {name: seed}, subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{port: 80}]}]}
- {apiVersion: v1, kind: Node, metadata: {name: seed}, spec: {taints: [{key: a, effect: NoSchedule}]}, status: {capacity: {cpu: 4}}}
- {apiVersion: v1, kind: Event, metadata: {name: seed}, involvedObject: {namespace: default}, firstTimestamp: "2031-07-09T14:05:33Z"}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: seed}, spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /data}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: seed}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: seed}, spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 1Ti}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: seed}, spec: {hard: {services.loadbalancers: 2}}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: seed}, spec: &workload {selector: &selector {matchLabels: {app: web}}, template: *template}}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: seed}, spec: *workload}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: seed}, spec: *workload}
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: seed}, spec: {<<: *workload, volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}}
- {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: seed}, revision: 1, data: {a: [1]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: seed}, spec: &job {template: {spec: {<<: *pod, restartPolicy: Never}}}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: seed}, spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: seed}
  spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: seed}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: seed}, spec: {minAvailable: 50%, selector: *selector}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: seed}, value: -5}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: seed}
  spec: {priorityLevelConfiguration: {name: workload-low}, matchingPrecedence: 9000}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: seed}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [none]}]}
    validations: [{expression: "1 < 2"}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: seed}, spec: {policyName: seed, validationActions: [Warn]}}
# These have no rules, so they are never called.
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: seed}
  webhooks: &webhooks [{name: a.example.com, clientConfig: {service: {namespace: default, name: seed}}, sideEffects: None, admissionReviewVersions: [v1]}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: seed}, webhooks: *webhooks}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: seed}, spec: {renewTime: "2031-07-09T14:05:33.123456Z"}}
- {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: seed}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}]}
- apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: seed}
  spec: {rules: [{host: example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: seed, port: {number: 80}}}}]}}]}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: seed}, spec: {controller: example.com/ingress}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: seed}, spec: {podSelector: {}, ingress: [{}]}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: seed}, handler: runc}
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: seed}, spec: {config: [{opaque: {driver: example.com, parameters: {a: 1}}}]}}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: seed}, spec: &devices {devices: {requests: [{name: a, exactly: {deviceClassName: seed}}]}}}
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: seed}, spec: {spec: *devices}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: seed}
  spec: {driver: example.com, nodeName: seed, pool: {name: a, resourceSliceCount: 1}, devices: [{name: a, attributes: {size: {int: 0}}}]}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: seed}, provisioner: example.com/disk}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: seed}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: seed}, spec: {drivers: [{name: seed, nodeID: a}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: seed}, storageClassName: seed, capacity: 1Ti}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: seed}, spec: {attacher: seed, nodeName: seed, source: {persistentVolumeName: seed}}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: seed}, driverName: seed, parameters: {a: b}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: seeds.example.com}
  spec:
    group: example.com
    scope: Cluster
    names: {kind: Seed, plural: seeds}
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: number, maximum: 1.5, default: 1}}}}}]
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  metadata: {name: seed}
  spec:
    signerName: example.com/seed
    usages: [client auth]
    request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHT01FSUNBUUF3RHpFTk1Bc0dBMVVFQXd3RWMyVmxaREFxTUFVR0F5dGxjQU1oQUlhRVdVbTIwV1NVWWdiUgpmQk5wTktoelk3eElCQTRKYWZDazNXMVBqWm4xb0FBd0JRWURLMlZ3QTBFQWRmcG43ZUJaaGRYUmpHbWZFTFhaCmtIcStETzhnclVmOUhPck1ReUhPSjU0dDdUYk01MHVWRVY0QlZrUS83ZVJ4K3lGMWMzelBJMERYS1d6OUVod0QKQlE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
- apiVersion: admissionregistration.k8s.io/v1beta1
  kind: MutatingAdmissionPolicy
  metadata: {name: seed}
  spec:
    matchConstraints: {resourceRules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [none]}]}
    reinvocationPolicy: Never
    mutations: [{patchType: JSONPatch, jsonPatch: {expression: '[JSONPatch{op: "remove", path: "/a"}]'}}]
- {apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingAdmissionPolicyBinding, metadata: {name: seed}, spec: {policyName: seed}}
- apiVersion: coordination.k8s.io/v1beta1
  kind: LeaseCandidate
  metadata: {name: seed}
  spec: {leaseName: seed, binaryVersion: 1.34.0, emulationVersion: 1.34.0, strategy: OldestEmulationVersion}
- {apiVersion: resource.k8s.io/v1alpha3, kind: DeviceTaintRule, metadata: {name: seed}, spec: {taint: {key: a, effect: NoSchedule}}}
- {apiVersion: internal.apiserver.k8s.io/v1alpha1, kind: StorageVersion, metadata: {name: example.com.seeds}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: seed}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
# Older servers lack these.
- {apiVersion: resource.k8s.io/v1alpha3, kind: ResourcePoolStatusRequest, metadata: {name: seed}, spec: {driver: example.com}}
- {apiVersion: storagemigration.k8s.io/v1, kind: StorageVersionMigration, metadata: {name: seed}, spec: {resource: {group: example.com, resource: seeds}}}
- apiVersion: certificates.k8s.io/v1
  kind: PodCertificateRequest
  metadata: {name: seed}
  spec:
    signerName: example.com/seed
    podName: seed
    podUID: a
    serviceAccountName: default
    serviceAccountUID: b
    nodeName: seed
    nodeUID: c
    stubPKCS10Request: MIGOMEICAQAwDzENMAsGA1UEAwwEc2VlZDAqMAUGAytlcAMhAIaEWUm20WSUYgbRfBNpNKhzY7xIBA4JafCk3W1PjZn1oAAwBQYDK2VwA0EAdfpn7eBZhdXRjGmfELXZkHq+DO8grUf9HOrMQyHOJ54t7TbM50uVEV4BVkQ/7eRx+yF1c3zPI0DXKWz9EhwDBQ==
- apiVersion: certificates.k8s.io/v1
  kind: ClusterTrustBundle
  metadata: {name: seed}
  spec:
    trustBundle: |
      -----BEGIN CERTIFICATE-----
      MIH0MIGnoAMCAQICFHMUF8dqQYEyBeOyZBZ+vn5otEgZMAUGAytlcDAPMQ0wCwYD
      VQQDDARzZWVkMCAXDTI2MTIyNzEyMTQwOVoYDzIxMjYxMjAzMTIxNDA5WjAPMQ0w
      CwYDVQQDDARzZWVkMCowBQYDK2VwAyEAyr+KehMwD17ZqS73RENvXZh5SY72jwRJ
      fhS4bMrv/TCjEzARMA8GA1UdEwEB/wQFMAMBAf8wBQYDK2VwA0EAJpraIRJTGwPX
      1hNydpeRZhY1hqQms5A0mvF4rYoQbana2Jm4PENXpm5JOH/68LbMjaOOq9IenxL4
      jbFV2G2fDw==
      -----END CERTIFICATE-----
