# Streams clicks from Kafka into a table, with the image's examples/clickstream.sql.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: mullion
resources:
  - flink.yaml
components:
  - ../../common
