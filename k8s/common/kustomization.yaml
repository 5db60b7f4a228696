# What the script and the session cluster share.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configurations:
  - fields.yaml
patches:
  - path: flink-pods.yaml
    target:
      kind: FlinkDeployment
