# Runs daily.sql in place of the tour.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: mullion
resources:
  - ../../script
configMapGenerator:
  - name: daily-sql
    files: [daily.sql]
patches:
  - path: job.yaml
    target:
      kind: FlinkDeployment
