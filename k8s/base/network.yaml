# Flink's ports have no login, and whoever reaches them can run any code. So nothing in the
# namespace accepts a connection unless a policy allows it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-ingress
spec:
  podSelector: {}
  policyTypes: [Ingress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: mullion-flink
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: mullion-flink
  policyTypes: [Ingress]
  ingress:
    # TaskManagers exchange data on ports that they choose.
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: mullion-flink
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: mullion-server
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: flink-operator
          podSelector:
            matchLabels:
              app.kubernetes.io/name: flink-kubernetes-operator
      ports:
        - port: 8081
