apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: hives.bee-keeping.example.com}
spec:
  group: bee-keeping.example.com
  scope: Namespaced
  names: {kind: Hive, plural: hives}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema: &schema
      openAPIV3Schema:
        type: object
        description: "A hive. */ [Hive] <b> https://example.com\r\n\n    assert!(false);\n```\nassert!(false);\n```\n# a\n1. \u202e\n> b\n\n\u202a \u202a \u202a \u202a assert!(false);"
        properties:
          spec:
            type: object
            required: [frames]
            properties:
              type: {type: string, enum: [Top, Box], default: Box}
              frames: {type: integer, format: int32, minimum: 0}
              open: {type: boolean, default: true}
              weight: {type: number}
              queen: {type: string, nullable: true}
              built: {type: string, format: date-time}
              seal: {type: string, format: byte}
              port: {x-kubernetes-int-or-string: true}
              honey: {x-kubernetes-int-or-string: true, pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$'}
              notes: {x-kubernetes-preserve-unknown-fields: true, nullable: true}
              guest: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              grid: {type: array, items: {type: array, items: {type: integer}}}
              gaps: {type: array, items: {type: string, nullable: true}}
              routes: {type: object, additionalProperties: {type: array, items: &text {type: string}}}
              a-b: *text
              a_b: *text
              unknownFields: *text
              "3 \"é\"": *text
              keeper: &person {type: object, properties: {name: *text, value: *text}}
              visitors: {type: array, items: *person}
              selector:
                type: object
                properties:
                  matchLabels: {type: object, additionalProperties: *text}
                  matchExpressions:
                    type: array
                    items: {type: object, properties: {key: *text, operator: *text, values: {type: array, items: *text}}}
              passwordSecret: {type: object, properties: {name: *text, key: *text, optional: {type: boolean}}}
              lock: {type: object, properties: {name: *text, key: *text, optional: {type: boolean}}}
              tolerations:
                type: array
                items:
                  type: object
                  properties: {key: *text, operator: *text, value: *text, effect: *text, tolerationSeconds: {type: integer}}
              wide:
                type: object
                properties: {
                  f00: *text, f01: *text, f02: *text, f03: *text, f04: *text, f05: *text, f06: *text, f07: *text,
                  f08: *text, f09: *text, f10: *text, f11: *text, f12: *text, f13: *text, f14: *text,
                  f15: *text, f16: *text, f17: *text, f18: *text, f19: *text, f20: *text, f21: *text, f22: *text,
                  f23: *text, f24: *text, f25: *text, f26: *text, f27: *text, f28: *text, f29: *text,
                  f30: *text, f31: *text, f32: *text, f33: *text, f34: *text, f35: *text, f36: *text, f37: *text,
                  f38: *text, f39: *text, f40: *text, f41: *text, f42: *text, f43: *text, f44: *text,
                  f45: *text, f46: *text, f47: *text, f48: *text, f49: *text, f50: *text, f51: *text, f52: *text,
                  f53: *text, f54: *text, f55: *text, f56: *text, f57: *text, f58: *text, f59: *text,
                  f60: *text, f61: *text, f62: *text, f63: *text, f64: *text, f65: *text}
          status:
            type: object
            properties:
              observedGeneration: {type: integer}
              conditions:
                type: array
                items:
                  type: object
                  required: [type, status, reason, message, lastTransitionTime]
                  properties: {type: *text, status: *text, reason: *text, message: *text, observedGeneration: {type: integer},
                    lastTransitionTime: {type: string, format: date-time}}
  - {name: v1beta1, served: true, storage: false, schema: *schema}
  - {name: v1alpha1, served: false, storage: false, schema: *schema}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: maps.bee-keeping.example.com}
spec:
  group: bee-keeping.example.com
  scope: Cluster
  names: {kind: Map, plural: maps}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {box: {type: object, properties: {self: &text {type: string}}}}}
          status:
            type: object
            properties:
              conditions:
                type: array
                items:
                  type: object
                  required: [message]
                  properties: {type: *text, status: *text, message: *text, lastUpdateTime: {type: string, format: date-time}}
