# The warehouse is on S3, whose endpoint and keys come from the secret mullion-s3.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../session
patches:
  - path: server.yaml
    target:
      kind: Deployment
