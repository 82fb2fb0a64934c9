# The custom resource of `cargo xtask oracle bench`: a keyed list with defaults, a pattern and rules.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: routers.bench.example.com}
spec:
  group: bench.example.com
  scope: Namespaced
  names: {kind: Router, plural: routers}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          spec:
            type: object
            properties:
              routes:
                type: array
                maxItems: 2000
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name, path]
                  x-kubernetes-validations:
                  - {rule: "self.path.startsWith('/') && !self.path.contains('//')"}
                  - {rule: "self.weight <= 100 || has(self.timeout)"}
                  - {rule: "self.path == oldSelf.path"}
                  properties:
                    name: {type: string, maxLength: 63, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
                    path: {type: string, maxLength: 200}
                    weight: {type: integer, minimum: 0, default: 1}
                    timeout: {type: string, format: duration}
