# Applied by itself, so that deleting a script or the server never deletes the data.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: mullion
resources:
  - namespace.yaml
  - account.yaml
  - storage.yaml
  - network.yaml
