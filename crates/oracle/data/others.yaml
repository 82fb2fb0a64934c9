# Seeds: every other stable kind that can be created. The certificates' key was thrown away.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [example.com/a, example.com/b]}, data: {a: "<é>", b: ""}, binaryData: {c: AP8=}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: b, ownerReferences: [&owner {apiVersion: v1, kind: Pod, name: a, uid: "1"}, *owner]}}
- {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {a: YQ==, b: Yg==}, stringData: {b: new, c: ""}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, secrets: [{name: a, namespace: b}], imagePullSecrets: [{name: a}]}
- {apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: b}}
- {apiVersion: v1, kind: Node, metadata: {name: a}, spec: {podCIDR: 192.0.2.0/24, taints: [{key: a, effect: NoSchedule}]}}
- {apiVersion: v1, kind: Node, metadata: {name: b}, spec: {podCIDRs: [192.0.2.0/24], configSource: {configMap: {name: a, namespace: a, kubeletConfigKey: a}}}}
- {apiVersion: v1, kind: Event, metadata: {name: a}, involvedObject: {namespace: default}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {cpu: 100u}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: Exists}]}}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: "2.0005"}, min: {memory: 100u}, maxLimitRequestRatio: {memory: "1.0005"}}]}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: b}, spec: {limits: [{type: Container, default: {cpu: "1.0005"}, defaultRequest: {cpu: 100u}}, {type: Pod, max: {cpu: 4}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {selector: {app: web}, ports: [{name: a, port: 80}, {name: b, port: 53, protocol: UDP, targetPort: ""}]}}
- {apiVersion: v1, kind: Service, metadata: {name: b}, spec: {clusterIP: None, sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}}}
- {apiVersion: v1, kind: Service, metadata: {name: c}, spec: {type: NodePort, sessionAffinity: ClientIP, ports: [{port: 80, targetPort: http}]}}
- {apiVersion: v1, kind: Service, metadata: {name: d}, spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}
- {apiVersion: v1, kind: Service, metadata: {name: e}, spec: {type: ExternalName, externalName: example.com, internalTrafficPolicy: Cluster}}
- {apiVersion: v1, kind: Service, metadata: {name: f}, spec: {externalIPs: [192.0.2.1], ipFamilyPolicy: PreferDualStack, ports: [{port: 80}]}}
- {apiVersion: v1, kind: Endpoints, metadata: {name: a}, subsets: [{addresses: [{ip: 192.0.2.2}, {ip: 192.0.2.1}], ports: [{port: 80}]}]}
- {apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv4, endpoints: [{addresses: [192.0.2.1], deprecatedTopology: {a: b}, hints: {}}], ports: [{port: 80}]}
- {apiVersion: events.k8s.io/v1, kind: Event, metadata: {name: a}, eventTime: "2031-07-09T14:05:33.000250Z", type: Normal, action: a, reason: a, reportingController: example.com/a, reportingInstance: a, regarding: {namespace: default}}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a}, spec: {holderIdentity: a}}
- {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a, annotations: {autoscaling.alpha.kubernetes.io/scale-up-tolerance: "1"}}, spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3}}
- {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: b, annotations: {autoscaling.alpha.kubernetes.io/conditions: "[]"}}, spec: {scaleTargetRef: *target, maxReplicas: 3, behavior: {}}}
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: c}
  spec:
    scaleTargetRef: *target
    maxReplicas: 3
    behavior: {scaleDown: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
    metrics:
    - {type: Pods, pods: {metric: {name: a}, target: &average {type: AverageValue, averageValue: 100u}}}
    - {type: Object, object: {metric: {name: a}, describedObject: *target, target: *average}}
    - {type: External, external: {metric: {name: a}, target: *average}}
    - {type: ContainerResource, containerResource: {name: cpu, container: a, target: *average}}
    - {type: Resource, resource: {name: cpu, target: *average}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1, selector: &selector {matchLabels: {app: web}}}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a}, spec: {podSelector: *selector, ingress: [{ports: [{port: 80}], from: [{ipBlock: {cidr: 192.0.2.0/24}}]}]}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: b}, spec: {podSelector: {}, egress: [{to: [{podSelector: {}}]}]}}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]}}
- {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: a}, spec: {controller: example.com/a, parameters: {kind: A, name: a}}}
- {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 192.0.2.1}, spec: {parentRef: {resource: services, name: a}}}
- {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: a}, spec: {cidrs: [192.0.2.0/24]}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: a, overhead: {podFixed: {cpu: 100u}}, scheduling: {}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}, aggregationRule: {clusterRoleSelectors: [*selector]}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: a}, subjects: [{kind: User, name: a}, {kind: ServiceAccount, name: a}]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a}, roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: Group, name: a}]}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: a}, provisioner: example.com/a, allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a]}]}]}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: example.com}, spec: {tokenRequests: [{audience: a}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: example.com, nodeID: a}]}}
- {apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: a}, storageClassName: a, capacity: 100u}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: a}, driverName: example.com, parameters: {a: b}}
- {apiVersion: storagemigration.k8s.io/v1, kind: StorageVersionMigration, metadata: {name: a}, spec: {resource: {group: apps, resource: deployments}}}
- {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: a}, spec: {signerName: example.com/a, usages: [client auth], request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHT01FSUNBUUF3RHpFTk1Bc0dBMVVFQXd3RWMyVmxaREFxTUFVR0F5dGxjQU1oQUptOUxVTGRWbUZFUU5yMwozSUlyNitkOUdVL2VyUWdEbVg1SG5yOHZLYkpSb0FBd0JRWURLMlZ3QTBFQWVaTWN0Rk5pc08vdWsyTW9idDhTCmoxSXFEMml5cHZiTFF6b3JCU0xWc1ZIOWswMitrejlaSVJqVGs4Y29yOEpteTVuTXNNanRxdUhRUjJaeUc5TWYKQlE9PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K}}
- {apiVersion: certificates.k8s.io/v1, kind: ClusterTrustBundle, metadata: {name: a}, spec: {trustBundle: "-----BEGIN CERTIFICATE-----\nMIIBEzCBxqADAgECAhQdO2MD6UjbsTdPZ5dOKkmluRXhfTAFBgMrZXAwDzENMAsG\nA1UEAwwEc2VlZDAgFw0yNjEyMjcxMjU3MjhaGA8yMTI2MTIwMzEyNTcyOFowDzEN\nMAsGA1UEAwwEc2VlZDAqMAUGAytlcAMhAJm9LULdVmFEQNr33IIr6+d9GU/erQgD\nmX5Hnr8vKbJRozIwMDAdBgNVHQ4EFgQU5l2kMqorZ2iATFvBOokkzqHHcwkwDwYD\nVR0TAQH/BAUwAwEB/zAFBgMrZXADQQAwEJq8Tj+ycUaFfniwA0q3atGN9CWuPkdi\npR0XEZ3eawc599stZR3MDBcJh2wvk4dV7Wa2JGyIknJBScYRcWgL\n-----END CERTIFICATE-----\n"}}
- apiVersion: certificates.k8s.io/v1
  kind: PodCertificateRequest
  metadata: {name: a}
  spec: {signerName: example.com/a, podName: a, podUID: a, serviceAccountName: a, serviceAccountUID: a, nodeName: a, nodeUID: a, stubPKCS10Request: MIGOMEICAQAwDzENMAsGA1UEAwwEc2VlZDAqMAUGAytlcAMhAJm9LULdVmFEQNr33IIr6+d9GU/erQgDmX5Hnr8vKbJRoAAwBQYDK2VwA0EAeZMctFNisO/uk2Mobt8Sj1IqD2iypvbLQzorBSLVsVH9k02+kz9ZIRjTk8cor8Jmy5nMsMjtquHQR2ZyG9MfBQ==}
- {apiVersion: authentication.k8s.io/v1, kind: TokenRequest, metadata: {name: tokens}, spec: {audiences: [a]}}
- {apiVersion: authentication.k8s.io/v1, kind: TokenReview, spec: {token: a}}
- {apiVersion: authentication.k8s.io/v1, kind: SelfSubjectReview}
- {apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview, spec: {user: a, nonResourceAttributes: {path: /a, verb: get}}}
- {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectAccessReview, spec: {resourceAttributes: {verb: get, fieldSelector: {requirements: [{key: a, operator: Exists}]}, labelSelector: {rawSelector: a}}}}
- {apiVersion: authorization.k8s.io/v1, kind: LocalSubjectAccessReview, spec: {user: a, resourceAttributes: {namespace: default}}}
- {apiVersion: authorization.k8s.io/v1, kind: SelfSubjectRulesReview, spec: {namespace: default}}
- apiVersion: flowcontrol.apiserver.k8s.io/v1
  kind: FlowSchema
  metadata: {name: a}
  spec:
    priorityLevelConfiguration: {name: a}
    rules:
    - subjects: [{kind: User, user: {name: a}}, {kind: Group, group: {name: a}}, {kind: ServiceAccount, serviceAccount: {name: a, namespace: a}}]
      resourceRules: [{verbs: [get], apiGroups: [a], resources: [a], clusterScope: true}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
- {apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: a}, spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
- {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.api.example.com}, spec: {group: api.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: &service {namespace: a, name: a}}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: a}
  webhooks: &webhooks
  - name: a.example.com
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: *service}
    rules: &rules [{operations: [CREATE], apiGroups: [a], apiVersions: [v1], resources: [a]}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: a}, webhooks: *webhooks}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: a}, spec: {matchConstraints: {resourceRules: *rules}, validations: [{expression: "true"}], auditAnnotations: [{key: a, valueExpression: "'a'"}]}}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: a}, spec: {policyName: a, validationActions: [Deny], paramRef: &parameters {name: a, parameterNotFoundAction: Deny}, matchResources: {}}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingAdmissionPolicy
  metadata: {name: a}
  spec:
    matchConstraints: {resourceRules: *rules}
    reinvocationPolicy: Never
    mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}, {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/a'}]"}}]
- {apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicyBinding, metadata: {name: a}, spec: {policyName: a, paramRef: *parameters, matchResources: {excludeResourceRules: *rules}}}
- {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a}, spec: {selectors: [{cel: {expression: "true"}}], config: [&opaque {opaque: {driver: example.com, parameters: {a: 1}}}]}}
- {apiVersion: resource.k8s.io/v1, kind: DeviceTaintRule, metadata: {name: a}, spec: {taint: &taint {key: a, effect: NoSchedule}, deviceSelector: {}}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceClaim
  metadata: {name: a}
  spec: &devices
    devices:
      requests:
      - {name: a, exactly: {deviceClassName: a, tolerations: [{key: a}]}}
      - {name: b, firstAvailable: [{name: a, deviceClassName: a}, {name: b, deviceClassName: a, allocationMode: All}]}
      constraints: [{matchAttribute: example.com/a}]
      config: [*opaque]
- {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a}, spec: {spec: *devices}}
- apiVersion: resource.k8s.io/v1
  kind: ResourceSlice
  metadata: {name: a}
  spec:
    driver: example.com
    pool: &pool {name: a, generation: 1, resourceSliceCount: 1}
    allNodes: true
    devices:
    - {name: a, attributes: {a: {int: 1}}, taints: [*taint], consumesCounters: [{counterSet: a, counters: {a: {value: 100u}}}]}
    - {name: b, allowMultipleAllocations: true, capacity: {a: {value: 4, requestPolicy: {default: 1, validRange: {min: 1}}}}}
- {apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: b}, spec: {driver: example.com, pool: *pool, nodeName: a, sharedCounters: [{name: a, counters: {a: {value: 1}}}]}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec:
    group: example.com
    scope: Namespaced
    names: {plural: widgets, kind: Widget}
    conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: *service}}}
    versions:
    - name: v1
      served: true
      storage: true
      subresources: {scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}}
      additionalPrinterColumns: [{name: a, type: string, jsonPath: .a}]
      schema: {openAPIV3Schema: {type: object, properties: {a: {type: number, default: 1, enum: [1, 2.5], example: 1, x-kubernetes-validations: [{rule: "true"}]}}}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: gizmos.example.com}
  spec: {group: example.com, scope: Cluster, names: {plural: gizmos, kind: Gizmo}, versions: [&version {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: knobs.example.com}
  spec: {group: example.com, scope: Cluster, names: {plural: knobs, kind: Knob}, conversion: {strategy: None, webhook: {}}, versions: [*version]}
