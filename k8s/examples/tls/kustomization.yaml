# The server presents the certificate of the secret mullion-tls, so that clients can verify it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../session
patches:
  - path: server.yaml
    target:
      kind: Deployment
