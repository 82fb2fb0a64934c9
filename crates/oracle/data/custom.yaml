# For writes and drift: a definition with every sort of list and map, one with subresources, and seeds.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: gadgets, kind: Gadget}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {ready: {type: boolean}}}
          spec:
            type: object
            properties:
              size: {type: number}
              mode: {type: string, default: a}
              paused: {type: boolean}
              tuning: {type: object, properties: {level: {type: integer, default: 7}, name: {type: string}}}
              notes: {type: object, additionalProperties: {type: string}}
              parts: {type: object, additionalProperties: {type: object, properties: {count: {type: integer}}}}
              selector: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
              tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
              arguments: {type: array, items: {type: string}}
              steps: {type: array, items: {type: object, properties: {name: {type: string}, retries: {type: integer, default: 3}}}}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port]
                  properties: {port: {type: integer}, protocol: {type: string, default: TCP, enum: [TCP, UDP]}, name: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: swarms.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: swarms, kind: Swarm, shortNames: [sw], categories: [all]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
    additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.replicas}]
    selectableFields: [{jsonPath: .spec.queen}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              replicas: {type: integer, default: 1}
              queen: {type: string, nullable: true}
              extras: {type: object, x-kubernetes-preserve-unknown-fields: true}
          status:
            type: object
            required: [phase]
            properties: {replicas: {type: integer}, phase: {type: string}}
---
{apiVersion: example.com/v1, kind: Swarm, metadata: {name: a}, spec: {replicas: 2, queen: a, extras: {a: {b: [1]}}}}
---
apiVersion: example.com/v1
kind: Gadget
metadata: {name: a, labels: {app: web}}
spec: {size: 1, notes: {a: b}, selector: {app: web}, tags: [a, b], arguments: [a, b], ports: [{port: 80}, {port: 53, protocol: UDP, name: dns}]}
---
{apiVersion: example.com/v1, kind: Gadget, metadata: {name: b}, spec: {tuning: {name: a}, parts: {a: {count: 1}}, steps: [{name: a, retries: 1}]}}
---
{apiVersion: example.com/v1, kind: Gadget, metadata: {name: c}, spec: {paused: false, tuning: {}, steps: [{name: a}]}}
---
apiVersion: resource.k8s.io/v1beta2
kind: ResourceClaimTemplate
metadata: {name: a}
spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}
