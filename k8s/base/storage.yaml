# The tables. The file system must have hard links, and file locks that hold across nodes.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: mullion-warehouse
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 100Gi
---
# Flink's checkpoints, savepoints and high-availability data.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: mullion-flink-state
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
