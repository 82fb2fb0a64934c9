# A small shop: two Deployments, a Service and a custom resource.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  creationTimestamp: null
spec:
  paused: false
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      hostNetwork: false
      containers:
      - name: web
        image: example.com/shop:1.0
        args: []
        resources:
          requests: {cpu: 0.5}
          limits: {cpu: 1000m, memory: 1024Mi}
        fieldOfANewerRelease: 9007199254740993
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
  - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  annotations: {}
spec:
  replicas: 0
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers:
      - name: worker
        image: example.com/shop:1.0
        env:
        - {name: DEBUG, value: "on"}
        - {name: QUEUE, value: ""}
---
apiVersion: example.com/v1
kind: Gadget
metadata:
  name: g1
spec:
  image: example.com/gadget:7
