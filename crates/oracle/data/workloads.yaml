# Seeds: Pods, and the kinds that hold a template.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: plain}, spec: &plain {containers: &containers [{name: web, image: web}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: busy}
  spec: &busy
    serviceAccount: web
    containers:
    - name: web
      image: example.com/web:1
      env:
      - {name: A, value: "1"}
      - {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
      - {name: C, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
      ports: [{containerPort: 53, protocol: UDP}, {containerPort: 80, name: http}]
      resources: {requests: {cpu: 100u}, limits: {cpu: 2000m, memory: 1024Mi}}
      readinessProbe: {httpGet: {port: http}}
      volumeMounts: [{name: tmp, mountPath: /tmp}]
    - {name: log, image: "log:latest", livenessProbe: {grpc: {port: 9000}}, lifecycle: {preStop: {httpGet: {port: 80}}}}
    volumes: [{name: tmp}]
- apiVersion: v1
  kind: Pod
  metadata: {name: host}
  spec: &host
    hostNetwork: true
    terminationGracePeriodSeconds: -1
    runtimeClassName: small
    overhead: {cpu: 100u}
    containers: [{name: web, image: web, ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81}]}]
    initContainers: [{name: init, image: "init:1", ports: [{containerPort: 82}], resources: {limits: {cpu: 1}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: pooled}
  spec:
    resources: {limits: {memory: 4Gi}}
    containers:
    - {name: a, image: a, resources: {requests: {cpu: 1}, limits: {cpu: 2, hugepages-2Mi: 4Mi}}}
    - {name: b, image: b, resources: {limits: {cpu: 500m}}}
    initContainers: [{name: side, image: side, restartPolicy: Always, resources: {limits: {cpu: 1}}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: placed, labels: {app: web, a: b}}
  spec: &placed
    containers: *containers
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}], matchFields: [{key: metadata.name, operator: In, values: [a]}]}]
      podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}, matchLabelKeys: [app]}]
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {}, mismatchLabelKeys: [a, b]}}
    topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [a]}]
    tolerations: [{key: a, operator: Exists}]
- apiVersion: v1
  kind: Pod
  metadata:
    name: guarded
    annotations:
      container.apparmor.security.beta.kubernetes.io/a: localhost/strict
      container.apparmor.security.beta.kubernetes.io/b: runtime/default
  spec:
    securityContext: {seccompProfile: {type: RuntimeDefault}, sysctls: [{name: kernel.shm_rmid_forced, value: "0"}]}
    resourceClaims: [{name: gpu, resourceClaimName: gpu}]
    containers:
    - {name: a, image: a, resources: {claims: [{name: gpu}]}, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}
    - name: b
      image: b
      restartPolicy: Never
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]
      envFrom: [{configMapRef: {name: a}}, {secretRef: {name: a}}]
      env:
      - {name: A, valueFrom: {fileKeyRef: {volumeName: tmp, path: env, key: A}}}
      - {name: B, valueFrom: {secretKeyRef: {name: a, key: a}}}
      - {name: C, valueFrom: {configMapKeyRef: {name: a, key: a}}}
    volumes: [{name: tmp, emptyDir: {}}]
- apiVersion: v1
  kind: Pod
  metadata: {name: files}
  spec: &files
    containers: *containers
    volumes:
    - {name: a, configMap: {name: a, items: [{key: a, path: a}]}}
    - {name: b, secret: {secretName: a}}
    - {name: c, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.name}}]}}
    - {name: d, hostPath: {path: /data}}
    - {name: e, image: {reference: data}}
    - {name: f, ephemeral: {volumeClaimTemplate: {spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: "1.0005"}, limits: {storage: "2.0005"}}}}}}
    - name: g
      projected:
        sources:
        - {serviceAccountToken: {path: token}}
        - {configMap: {name: a}}
        - {secret: {name: a}}
        - {downwardAPI: {items: [{path: b, resourceFieldRef: {containerName: web, resource: limits.cpu}}]}}
        - {clusterTrustBundle: {name: a, path: roots}}
        - {podCertificate: {signerName: example.com/a, keyType: ED25519, credentialBundlePath: bundle}}
    serviceAccountName: web
- apiVersion: v1
  kind: Pod
  metadata: {name: disks}
  spec:
    containers: *containers
    volumes:
    - {name: a, iscsi: &iscsi {targetPortal: "192.0.2.1:3260", iqn: "iqn.2001-04.com.example:storage", lun: 0}}
    - {name: b, rbd: &rbd {monitors: [a], image: a}}
    - {name: c, azureDisk: &azure {diskName: a, diskURI: "https://example.com/a.vhd"}}
    - {name: d, scaleIO: &scale {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
    - {name: e, csi: {driver: example.com}}
    - {name: f, nfs: {server: a, path: /a}}
    - {name: g, persistentVolumeClaim: {claimName: a}}
    - {name: h, fc: {wwids: [a]}}
    - {name: i, flexVolume: &flex {driver: a}}
    - {name: j, cephfs: &ceph {monitors: [a]}}
    - {name: k, cinder: &cinder {volumeID: a}}
    - {name: l, glusterfs: &gluster {endpoints: a, path: a}}
    - {name: m, azureFile: &share {secretName: a, shareName: a}}
    - {name: "n", storageos: &storageos {volumeName: a}}
- apiVersion: v1
  kind: Pod
  metadata: {name: old-disks}
  spec:
    containers: *containers
    volumes:
    - {name: a, awsElasticBlockStore: {volumeID: a}}
    - {name: b, gcePersistentDisk: {pdName: a}}
    - {name: c, gitRepo: {repository: a}}
    - {name: d, flocker: {datasetName: a}}
    - {name: e, quobyte: {registry: "a:1", volume: a}}
    - {name: f, vsphereVolume: {volumePath: a}}
    - {name: g, photonPersistentDisk: {pdID: a}}
    - {name: h, portworxVolume: {volumeID: a}}
- {apiVersion: v1, kind: PodTemplate, metadata: {name: a}, template: {spec: *files}}
- {apiVersion: v1, kind: ReplicationController, metadata: {name: a}, spec: {template: &template {metadata: &labels {labels: {app: web}}, spec: *plain}}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a}, spec: {selector: &selector {matchLabels: {app: web}}, template: {metadata: *labels, spec: *placed}}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: busy, labels: {app: web}}, spec: {selector: *selector, template: {metadata: *labels, spec: *busy}}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: b, annotations: {deprecated.deployment.rollback.to: "+03"}}, spec: {replicas: 0, strategy: {type: Recreate}, selector: *selector, template: *template}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: c, annotations: {deprecated.deployment.rollback.to: ""}}, spec: {strategy: {rollingUpdate: {maxSurge: 1}}, selector: *selector, template: *template}}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: {selector: *selector, template: {metadata: *labels, spec: *host}}}
- {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: b}, spec: {updateStrategy: {type: OnDelete}, selector: *selector, template: *template}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: a}
  spec:
    selector: *selector
    template: *template
    volumeClaimTemplates: [{metadata: {name: data}, spec: *claim, status: {capacity: {storage: 100u}, allocatedResources: {storage: 100u}}}]
- {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: b}, spec: {updateStrategy: {type: RollingUpdate}, selector: *selector, template: *template}}
- {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a}, revision: 1, data: {a: 1}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: &once {metadata: *labels, spec: {restartPolicy: Never, containers: *containers}}}}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: indexed}
  spec: &indexed
    completionMode: Indexed
    completions: 3
    backoffLimitPerIndex: 1
    podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}, {action: FailJob, onExitCodes: {operator: In, values: [1]}}]}
    successPolicy: {rules: [{succeededCount: 1}]}
    template: {spec: {restartPolicy: Never, containers: *containers}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: manual}, spec: {manualSelector: true, parallelism: 2, selector: *selector, template: *once}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: "@daily", jobTemplate: {spec: *indexed}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: *claim}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: b}, spec: {<<: *claim, dataSource: {kind: PersistentVolumeClaim, name: a}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: c}, spec: {<<: *claim, dataSource: {apiGroup: example.com, kind: Backup, name: a}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: d}, spec: {<<: *claim, dataSourceRef: {apiGroup: example.com, kind: Backup, name: a}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: a}, spec: {<<: &volume {capacity: {storage: "1.0005"}, accessModes: [ReadWriteOnce]}, hostPath: {path: /a}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: b}, spec: {<<: *volume, iscsi: *iscsi}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: c}, spec: {<<: *volume, rbd: *rbd}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: d}, spec: {<<: *volume, azureDisk: *azure}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: e}, spec: {<<: *volume, scaleIO: *scale}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: f}, spec: {<<: *volume, csi: &csi {driver: example.com, volumeHandle: a}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: g}, spec: {<<: *volume, flexVolume: *flex}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: h}, spec: {<<: *volume, cephfs: *ceph}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: i}, spec: {<<: *volume, cinder: *cinder}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: j}, spec: {<<: *volume, glusterfs: *gluster}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: k}, spec: {<<: *volume, azureFile: *share}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: l}, spec: {<<: *volume, storageos: *storageos}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: m}, spec: {<<: *volume, local: {path: /a}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: a}, spec: {attacher: example.com, nodeName: a, source: {persistentVolumeName: a}}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: b}, spec: {attacher: example.com, nodeName: a, source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: *csi}}}}
