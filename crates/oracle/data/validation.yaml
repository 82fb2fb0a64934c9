# For validation: seeds that reach what the others do not, then definitions with every keyword and their objects.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Secret, metadata: {name: tls}, type: kubernetes.io/tls, data: {tls.crt: YQ==}, stringData: {tls.key: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
- {apiVersion: v1, kind: Secret, metadata: {name: basic}, type: kubernetes.io/basic-auth, data: {username: YQ==}}
- {apiVersion: v1, kind: Secret, metadata: {name: ssh}, type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: a}}
- {apiVersion: v1, kind: Secret, metadata: {name: token, annotations: {kubernetes.io/service-account.name: a}}, type: kubernetes.io/service-account-token}
- {apiVersion: v1, kind: Namespace, metadata: {name: kept}, spec: {finalizers: [example.com/a]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: scoped}, spec: {hard: {pods: 3, requests.cpu: 1}, scopes: [Terminating, NotBestEffort]}}
- {apiVersion: v1, kind: LimitRange, metadata: {name: claims}, spec: {limits: [{type: PersistentVolumeClaim, min: {storage: 1}, max: {storage: 4}, maxLimitRequestRatio: {storage: 2}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: ranged}, spec: {type: LoadBalancer, loadBalancerClass: a, loadBalancerSourceRanges: [192.0.2.0/24], ports: [{port: 80, nodePort: 30080}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: windows}
  spec:
    os: {name: windows}
    hostNetwork: true
    securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'shop\web'}}
    containers: [{name: web, image: web, securityContext: {windowsOptions: {gmsaCredentialSpecName: a}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: mounted, annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost/a}}
  spec:
    os: {name: linux}
    dnsPolicy: None
    dnsConfig: {nameservers: [192.0.2.1], searches: [example.com], options: [{name: ndots, value: "2"}]}
    hostAliases: [{ip: 192.0.2.1, hostnames: [a]}]
    securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}, fsGroup: 1, supplementalGroups: [1]}
    tolerations: [{key: a, value: b, effect: NoExecute, tolerationSeconds: 1}]
    affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: Gt, values: ["1"]}]}}]}}
    volumes: [{name: disk, persistentVolumeClaim: {claimName: a}}, {name: tmp, emptyDir: {sizeLimit: 1Mi}}]
    containers:
    - name: web
      image: web
      securityContext: {privileged: true, appArmorProfile: {type: Localhost, localhostProfile: a}}
      resources: {limits: {example.com/gpu: 1, cpu: 1, hugepages-2Mi: 2Mi}}
      volumeDevices: [{name: disk, devicePath: /dev/a}]
      volumeMounts: [{name: tmp, mountPath: /a, mountPropagation: Bidirectional, subPath: a}, {name: tmp, mountPath: /b, readOnly: true, recursiveReadOnly: Enabled}]
      startupProbe: {exec: {command: [a]}}
      livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: A, value: b}]}}
      lifecycle: {postStart: {sleep: {seconds: 1}}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: rolled}
  spec:
    serviceName: a
    selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
    updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1, maxUnavailable: 1}}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
    volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]
    template: {metadata: {labels: {app: web}}, spec: {volumes: [{name: tmp, emptyDir: {}}], containers: [{name: a, image: a, volumeMounts: [{name: data, mountPath: /a}]}]}}
- apiVersion: batch/v1
  kind: CronJob
  metadata: {name: zoned}
  spec:
    schedule: 0,30 */2 1-5 jan mon
    timeZone: Europe/Lisbon
    jobTemplate: {spec: {completionMode: Indexed, completions: 5, backoffLimitPerIndex: 1, maxFailedIndexes: 2, successPolicy: {rules: [{succeededIndexes: "0,2-3"}]}, template: {spec: {restartPolicy: OnFailure, containers: [{name: a, image: a}]}}}}
- {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: ranged}, spec: {egress: [{ports: [{port: 80, endPort: 90}], to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/26]}}]}]}}
- {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: secure}, spec: {ingressClassName: a, tls: [{hosts: ["*.a.b"], secretName: a}], defaultBackend: {resource: {apiGroup: a.b, kind: A, name: a}}, rules: [{host: a.b}]}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: urls}, rules: [{nonResourceURLs: [/a], verbs: [get]}]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: far}
  webhooks:
  - {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://example.com/a"}, matchConditions: [{name: a, expression: "true"}]}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicy
  metadata: {name: varied}
  spec:
    paramKind: {apiVersion: example.com/v1, kind: Limit}
    matchConstraints: {resourceRules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*", a/b], resourceNames: [a]}]}
    variables: [{name: a, expression: "1"}]
    validations: [{expression: "true", message: a, messageExpression: "'a'", reason: Invalid}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: hives.farm.example.com}
spec:
  group: farm.example.com
  scope: Namespaced
  names: {plural: hives, kind: Hive}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.frames, statusReplicasPath: .status.frames}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        x-kubernetes-validations: [{rule: "self.metadata.name != 'none'"}]
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 40}}}
          status: {type: object, properties: {frames: {type: integer, minimum: 0}}}
          spec:
            type: object
            required: [keeper]
            x-kubernetes-validations:
            - {rule: "!has(self.frames) || self.frames <= self.capacity", fieldPath: .frames, reason: FieldValueForbidden, messageExpression: "'too many for ' + self.keeper"}
            - {rule: self.keeper == oldSelf.keeper}
            - {rule: "!has(self.rest) || self.rest >= duration('1m')", message: too short}
            properties:
              keeper: {type: string, minLength: 2, maxLength: 20, pattern: '^\w[\w-.]*$'}
              frames: {type: integer, format: int32}
              capacity: {type: integer, default: 12, minimum: 0, exclusiveMinimum: true, maximum: 100, multipleOf: 2}
              weight: {type: number, maximum: 80.5, exclusiveMaximum: true}
              breed: {type: string, enum: [dark, golden], default: dark}
              note: {type: string, nullable: true}
              rest: {type: string, format: duration}
              share: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^\d+%$'}
              flowers: {type: array, minItems: 1, maxItems: 3, x-kubernetes-list-type: set, items: {type: string, maxLength: 10}}
              yields:
                type: object
                maxProperties: 2
                additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self >= 0}]}
                x-kubernetes-validations: [{rule: "self.all(year, year != 'b')"}]
              doors:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [side, level]
                x-kubernetes-validations: [{rule: "self.filter(door, door.main).size() <= 1"}]
                items:
                  type: object
                  required: [side]
                  properties: {side: {type: string}, level: {type: integer, default: 0}, main: {type: boolean, default: false}}
              site:
                type: object
                oneOf: [{required: [field]}, {required: [roof]}]
                not: {required: [cellar]}
                allOf: [{properties: {roof: {minimum: 1}}}]
                properties: {field: {type: string}, roof: {type: integer}, cellar: {type: boolean}}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: object, properties: {a: {type: string}}}}}
              shed: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tags.farm.example.com}
spec:
  group: farm.example.com
  scope: Cluster
  names: {plural: tags, kind: Tag}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          bsonobjectid: {type: string, format: bsonobjectid}
          byte: {type: string, format: byte}
          cidr: {type: string, format: cidr}
          creditcard: {type: string, format: creditcard}
          date: {type: string, format: date}
          datetime: {type: string, format: date-time}
          duration: {type: string, format: duration}
          email: {type: string, format: email}
          hexcolor: {type: string, format: hexcolor}
          hostname: {type: string, format: hostname}
          ipv4: {type: string, format: ipv4}
          ipv6: {type: string, format: ipv6}
          isbn: {type: string, format: isbn}
          k8slongname: {type: string, format: k8s-long-name}
          k8sshortname: {type: string, format: k8s-short-name}
          mac: {type: string, format: mac}
          rgbcolor: {type: string, format: rgbcolor}
          ssn: {type: string, format: ssn}
          uri: {type: string, format: uri}
          uuid: {type: string, format: uuid}
          uuid4: {type: string, format: uuid4}
---
apiVersion: v1
kind: List
items:
- {apiVersion: farm.example.com/v1, kind: Hive, metadata: {name: a}, spec: {keeper: bee-1, frames: 4, weight: 2.5, note: null, rest: 5m, share: 5%}, status: {frames: -1}}
- {apiVersion: farm.example.com/v1, kind: Hive, metadata: {name: b}, spec: {keeper: bee, flowers: [lime, heather], yields: {a.b: 1}, site: {roof: 2}, doors: [{side: a, main: true}, {side: a, level: 1}]}}
- {apiVersion: farm.example.com/v1, kind: Hive, metadata: {name: c}, spec: {keeper: bee, extra: {any: {a: 1}, known: {a: b}}, shed: {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {a: b}}}}}
- {apiVersion: farm.example.com/v1, kind: Tag, metadata: {name: a}, bsonobjectid: 0123456789abcdef01234567, byte: YWJj, cidr: 192.0.2.0/24, creditcard: 4111 1111 1111 1111, date: "2031-07-09", datetime: "2031-07-09T14:05:33.5+01:00", duration: 3 days}
- {apiVersion: farm.example.com/v1, kind: Tag, metadata: {name: b}, email: bee@example.com, hexcolor: "#a0a0a0", hostname: hive.example.com, ipv4: 192.0.2.1, ipv6: "2001:db8::1", isbn: 978-0-00-000000-2, k8slongname: a.b}
- {apiVersion: farm.example.com/v1, kind: Tag, metadata: {name: c}, k8sshortname: a-b, mac: "00:00:5e:00:53:01", rgbcolor: "rgb(1, 2, 3)", ssn: 000-00-0000, uri: "https://example.com/a?b", uuid: 01234567-89ab-cdef-0123-456789abcdef, uuid4: 01234567-89ab-4def-8123-456789abcdef}
