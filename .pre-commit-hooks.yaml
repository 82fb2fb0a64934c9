# Both need `k8s-types` on the PATH. They take folders, so that CRDs are found and files that are no manifest are skipped.
- id: k8s-types-validate
  name: Validate Kubernetes manifests
  entry: k8s-types validate
  args: ["."]
  language: system
  pass_filenames: false
  files: \.(ya?ml|json)$
- id: k8s-types-check
  name: Check the fields of Kubernetes manifests
  entry: k8s-types check
  args: ["."]
  language: system
  pass_filenames: false
  files: \.(ya?ml|json)$
