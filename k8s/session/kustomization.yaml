apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: mullion
resources:
  - flink.yaml
  - server.yaml
components:
  - ../common
