# Kustomize does not know the operator's kinds, and would silently leave these fields alone.
images:
  - kind: FlinkDeployment
    path: spec/image
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - kind: FlinkDeployment
        path: spec/podTemplate/spec/volumes/configMap/name
