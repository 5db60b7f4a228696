apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: any
spec:
  image: mullion:local
  imagePullPolicy: IfNotPresent
  # The image has Flink 2.3, which the schema of operator 1.15 lacks. It treats all of 2.x alike.
  flinkVersion: v2_2
  serviceAccount: mullion-flink
  podTemplate:
    metadata:
      labels:
        app.kubernetes.io/name: mullion-flink
    spec:
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
        fsGroup: 9999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: flink-main-container
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: warehouse
              mountPath: /var/lib/mullion
            - name: state
              mountPath: /var/lib/flink
            - name: scratch
              mountPath: /tmp
      volumes:
        - name: warehouse
          persistentVolumeClaim:
            claimName: mullion-warehouse
        - name: state
          persistentVolumeClaim:
            claimName: mullion-flink-state
        # Shuffles and spills.
        - name: scratch
          emptyDir: {}
  jobManager:
    podTemplate:
      spec:
        containers:
          - name: flink-main-container
            # A script's jobs carry these keys to the TaskManagers.
            envFrom:
              - secretRef:
                  name: mullion-s3
                  optional: true
            startupProbe:
              httpGet: {path: /config, port: 8081}
              periodSeconds: 2
              failureThreshold: 150
            readinessProbe:
              httpGet: {path: /config, port: 8081}
              timeoutSeconds: 5
            livenessProbe:
              tcpSocket: {port: 8081}
              failureThreshold: 6
  taskManager:
    podTemplate:
      spec:
        containers:
          - name: flink-main-container
            # No liveness probe: the JobManager replaces a TaskManager whose heartbeat stops.
            readinessProbe:
              tcpSocket: {port: 6122}
