apiVersion: v1
kind: ServiceAccount
metadata:
  name: mullion-flink
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: mullion-flink
rules:
  # A JobManager starts its TaskManagers, and keeps its leadership in ConfigMaps.
  - apiGroups: [""]
    resources: [pods, configmaps]
    verbs: [get, list, watch, create, update, patch, delete]
  # Its own Deployment owns those pods, and goes when the cluster shuts down.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, delete]
  - apiGroups: [apps]
    resources: [deployments/finalizers]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: mullion-flink
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: mullion-flink
subjects:
  - kind: ServiceAccount
    name: mullion-flink
    namespace: mullion
